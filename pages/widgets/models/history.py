"""The learning curve, the kept classifiers, and the way back to one."""

from datetime import UTC, datetime

import plotly.graph_objects as go
import streamlit as st

from neat.relevance.evaluation.metrics import Accuracy
from neat.workflows.classifiers.explain import learning_curve
from neat.workflows.classifiers.models import threshold_in_use
from neat.workflows.labels import Target
from neat.workflows.project import Project, Role
from neat.workflows.relevance_report import ALL, AUDIT, HeldOut, ModelSummary, label_outlook
from pages.widgets.charts import BLUE, GREY, show_chart
from pages.widgets.error_bars import error_bars
from pages.widgets.job_status import job_button
from pages.widgets.models.accuracy import choose_sample

RESTORE = "neat.workflows.choose_relevance:restore_relevance"


def show_learning_curve(project: Project, target: Target, model: ModelSummary) -> None:
    if (sample := choose_sample(project, target)) is None:
        return
    name, threshold = AUDIT if sample.audit.all() else ALL, threshold_in_use(project, target.name)
    points = _points(project, target.name, model.created_at)
    if not (curve := {size: point.sample(name) for size, point in points.items()}):
        return  # one of the paper's models has just taken over
    st.markdown(f"**{label_outlook(curve, threshold)}**")
    figure = _figure({size: point.accuracy(threshold) for size, point in curve.items()})
    show_chart(figure, key="learning", alt="F1 by number of labels", height=320)
    st.caption(
        "The model was trained again on random parts of its labels. Every point is measured on the "
        f"same posts, at the threshold in use ({threshold:.2f}), with its 95% interval."
    )


@st.cache_data(max_entries=10, show_spinner="Training on fewer labels")
def _points(_project: Project, target: str, trained_at: float) -> dict[int, HeldOut]:
    """`trained_at` only keys the cache: it changes with the model."""
    return learning_curve(_project, target)


def _figure(curve: dict[int, Accuracy]) -> go.Figure:
    points = {size: found.f1 for size, found in curve.items() if found.f1}
    sizes, values = list(points), [f1.value for f1 in points.values()]
    figure, bars = go.Figure(), error_bars(points.values())
    figure.add_scatter(x=sizes, y=values, name="The model", marker_color=BLUE, error_y=bars)
    floor, dashed = [curve[size].baseline_f1 for size in sizes], {"color": GREY, "dash": "dash"}
    figure.add_scatter(x=sizes, y=floor, name="Flagging every post", mode="lines", line=dashed)
    return figure.update_xaxes(title="Labels learned from").update_yaxes(
        title="F1", range=[0, 1.02]
    )


def show_history(project: Project, target: Target, history: list[ModelSummary]) -> None:
    rows, widths = list(map(_row, history)), {"Model": st.column_config.Column(width=95)}
    st.dataframe(rows, hide_index=True, placeholder="–", column_config=widths)
    st.caption(
        "Each model is measured on the labels of its time, at its own threshold. To see what more "
        "labels brought, open the learning curve."
    )
    if project.actor.may_act_as(Role.ADMIN):
        _restore(target, [model.version for model in history])


def _restore(target: Target, versions: list[int]) -> None:
    """The list changes whenever anybody labels, so the choice has a key and no default."""
    key = f"restore-{target.id}"
    if (earlier := st.session_state.get(key)) not in (None, *versions):
        st.warning(f"Model {earlier} is no longer kept: newer ones took its place.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        version = st.selectbox("Go back to model", versions, index=None, width=180, key=key)
        if version in versions:
            title = "Restoring a classifier"
            job_button(
                f"Restore model {version}", title, RESTORE, target=target.name, version=version
            )


def _row(model: ModelSummary) -> dict[str, object]:
    return {
        "Model": f"{model.version}{' (in use)' if model.current else ''}",
        "Kind": model.kind if model.encoder else f"{model.kind}, no embeddings",
        "Trained (UTC)": f"{datetime.fromtimestamp(model.created_at, UTC):%d %b %Y %H:%M}",
        "Labels": model.labels,
        "Yes": model.positives,
        "Threshold": f"{model.threshold:.2f}",
        "F1, random sample": _f1(model.audit),
        "F1, all labels": _f1(model.all_labels),
    }


def _f1(found: Accuracy | None) -> str | None:
    return f"{found.f1:.2f}, n = {found.posts:,}" if found else None
