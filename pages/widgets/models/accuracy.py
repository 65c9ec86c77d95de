"""The current classifier against labels it had not seen: accuracy, threshold and mistakes."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from neat.evidence.wording import counted
from neat.intervals import Estimate
from neat.relevance.evaluation.metrics import MIN_OF_EACH, Accuracy, precision_recall_curve
from neat.workflows.classifiers.models import chosen_threshold, set_threshold, threshold_in_use
from neat.workflows.labels import Target
from neat.workflows.project import Project, Role
from neat.workflows.relevance_report import AUDIT, HeldOut, held_out_labels
from neat.workflows.selection import PostFilter, select_posts
from pages.widgets.charts import BLUE, GREY, ORANGE, show_chart
from pages.widgets.links import link
from pages.widgets.models.posts import show_labelled_posts

RANDOM_SAMPLE, ALL_LABELS = "Random sample", "All labels"
# Label and prediction of each cell of the confusion matrix.
CELLS = {
    "found": (True, True),
    "missed": (True, False),
    "false alarms": (False, True),
    "rightly passed": (False, False),
}


def show_accuracy(project: Project, target: Target) -> None:
    if (sample := choose_sample(project, target)) is None:
        return
    threshold = threshold_in_use(project, target.name)
    _figures(sample.accuracy(threshold))
    cells = {
        name: sample.cell(positive=positive, predicted=predicted, threshold=threshold)
        for name, (positive, predicted) in CELLS.items()
    }
    matrix, posts = st.columns([2, 3], gap="large")
    chosen = name if (name := st.query_params.get("cell", "")) in CELLS else "missed"
    with matrix:
        _matrix(cells, chosen)
    with posts:
        st.markdown(f"**{chosen.capitalize()}**, the most confident first")
        show_labelled_posts(project, target, cells[chosen], key=chosen)


def _labels(project: Project, target: Target) -> HeldOut | None:
    labels = held_out_labels(project, target.name)
    if labels is None:
        st.info("The paper's models are measured by cross-validation. Run it under Compare.")
    elif not labels.is_enough:
        yes = int(labels.positive.sum())
        st.info(
            f"Measuring this model takes at least {MIN_OF_EACH} labels of each answer. So far: "
            f"{yes} yes and {len(labels.positive) - yes} no. Its scores are a rough guide."
        )
        if project.actor.may_act_as(Role.ANNOTATOR):
            link("annotate", "Label posts", icon=":material/edit_note:")
    return labels if labels and labels.is_enough else None


def choose_sample(project: Project, target: Target) -> HeldOut | None:
    """The audit sample where it is large enough. Any other sample comes with a warning."""
    if (labels := _labels(project, target)) is None:
        return None
    audit = labels.sample(AUDIT)
    choice = audit.is_enough and st.radio(
        "Measured on",
        [RANDOM_SAMPLE, ALL_LABELS],
        horizontal=True,
        key="sample",
        bind="query-params",
    )
    if choice == RANDOM_SAMPLE:
        st.caption(
            f"From {counted(len(audit.scores), 'post')} picked at random, each scored by a model "
            "that had not seen its thread."
        )
        return audit
    lacking = (
        f" The random sample has {audit.positive.sum()} yes and {(~audit.positive).sum()} no so "
        f"far, and takes over at {MIN_OF_EACH} of each."
    )
    st.warning(
        f"These figures are cross-validated on {counted(len(labels.scores), 'label')} that are not "
        f"a random sample, so they may not hold for the forum.{'' if audit.is_enough else lacking}",
        icon=":material/warning:",
    )
    return labels


def _figures(found: Accuracy) -> None:
    chance = found.positives / found.posts
    figures: list[tuple[str, Estimate | None, str]] = [
        ("Precision", found.precision, f"Flagged posts that are a yes. By chance: {chance:.2f}."),
        ("Recall", found.recall, f"Share of the {found.positives:,} yes posts that are flagged."),
        ("F1", found.f1, f"Both in one. Flagging every post: {found.baseline_f1:.2f}."),
    ]
    for column, (name, estimate, meaning) in zip(st.columns(3, border=True), figures, strict=True):
        column.metric(name, f"{estimate.value:.2f}" if estimate else "None flagged")
        interval = (
            f"95% interval {estimate.low:.2f} to {estimate.high:.2f}.  \n" if estimate else ""
        )
        column.caption(interval + meaning)


def _matrix(cells: dict[str, HeldOut], chosen: str) -> None:
    names = list(cells)
    for heading, row in (("Labelled yes", names[:2]), ("Labelled no", names[2:])):
        st.markdown(f"**{heading}**")
        for column, name in zip(st.columns(2), row, strict=True):
            column.button(
                f"**{len(cells[name].scores):,}** {name}",
                key=f"cell-{name}",
                type="primary" if name == chosen else "secondary",
                width="stretch",
                on_click=st.query_params.update,
                kwargs={"cell": name},
            )
    st.caption("Left: the model said yes. Right: it said no. Choose a cell to read its posts.")


def show_threshold(project: Project, target: Target) -> None:
    sample, in_use = choose_sample(project, target), threshold_in_use(project, target.name)
    shown = min(0.99, max(0.01, round(in_use, 2)))
    label = "Count a post as yes from this score on. Lower finds more, higher is right more often."
    # The key leaves the model out, so that a colleague's label does not move the slider.
    automatic = chosen_threshold(project, target) is None
    threshold = st.slider(label, 0.01, 0.99, shown, 0.01, key=f"threshold-{target.id}-{automatic}")
    threshold = in_use if threshold == shown else threshold  # one in use may lie between two steps
    flagged = len(select_posts(project, PostFilter(target=target.name, min_score=threshold)))
    with st.container(horizontal=True, vertical_alignment="center"):
        if project.actor.may_act_as(Role.ADMIN):
            if st.button("Use this threshold", type="primary"):
                set_threshold(project, target.name, threshold)
                st.rerun()
            if not automatic and st.button("Let the model choose"):
                set_threshold(project, target.name, None)
                st.rerun()
        flags = f"It flags {counted(flagged, 'post')}"
        link("threads", flags, icon=":material/forum:", target=target.name, min_score=threshold)
        st.caption(
            f"In use: {in_use:.2f}, {'chosen by the model' if automatic else 'set by an admin'}."
        )
    if sample is not None:
        _figures(found := sample.accuracy(threshold))
        st.caption(_against_the_best(sample, in_use))
        show_chart(_curve(sample, found), key="curve", alt="Precision against recall", height=320)


def _against_the_best(sample: HeldOut, in_use: float) -> str:
    by_step = {step / 100: sample.accuracy(step / 100).f1 for step in range(1, 100)}
    f1 = {threshold: found.value for threshold, found in by_step.items() if found}
    best, now = max(f1, key=f1.__getitem__), sample.accuracy(in_use).f1
    assert now is not None  # the sample holds a yes
    if f1[best] < now.value + 0.005:
        return f"On these labels, no threshold has a higher F1 than {in_use:.2f} has."
    verdict = "may be chance" if f1[best] <= now.high else "is beyond the 95% interval"
    return (
        f"On these labels, F1 is {now.value:.2f} at {in_use:.2f} and highest at {best:.2f}, with "
        f"{f1[best]:.2f}. The difference {verdict}. A model chooses from its scores for the whole "
        "forum, since a threshold fitted to these labels would flatter their figures."
    )


def _curve(sample: HeldOut, chosen: Accuracy) -> go.Figure:
    curve = precision_recall_curve(sample.positive, np.round(sample.scores, 3))
    hover = "From %{text:.2f}: recall %{x:.2f}, precision %{y:.2f}<extra></extra>"
    figure = go.Figure()
    figure.add_scatter(
        x=curve.recall,
        y=curve.precision,
        text=curve.thresholds,
        name="All thresholds",
        mode="lines",
        line_color=BLUE,
        hovertemplate=hover,
    )
    chance, dashed = [sample.positive.mean()] * 2, {"color": GREY, "dash": "dash"}
    figure.add_scatter(x=[0, 1], y=chance, name="By chance", mode="lines", line=dashed)
    if chosen.recall and chosen.precision:
        point = {"x": [chosen.recall.value], "y": [chosen.precision.value], "mode": "markers"}
        marker = {"color": ORANGE, "size": 13, "symbol": "diamond"}
        figure.add_scatter(name="This threshold", marker=marker, **point)
    figure.update_xaxes(title="Recall", range=[0, 1.02])
    return figure.update_yaxes(title="Precision", range=[0, 1.04])


def show_mistakes(project: Project, target: Target) -> None:
    if (labels := _labels(project, target)) is None:
        return
    suspects = labels.suspects()
    st.caption(
        f"For {len(suspects.scores):,} of {counted(len(labels.scores), 'label')}, a model that had "
        "not seen the thread was confident of the opposite. Either of the two may be wrong: open "
        "a post to read it in its thread."
    )
    show_labelled_posts(project, target, suspects, key="suspects")
