"""Whether yes posts cluster in threads: the two figures of Dirkson et al. (2020)."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from neat.evidence.wording import counted
from neat.intervals import Estimate
from neat.relevance.paper.structure import Clustering, Correlation
from neat.workflows.project import Project
from neat.workflows.thread_structure import ThreadStructure, structure_revision, thread_structure
from pages.widgets.charts import BLUE, GREY, ORANGE, show_chart
from pages.widgets.error_bars import error_bars
from pages.widgets.links import link

LABELS, PREDICTIONS = "Labels", "Predictions"
MIN_POSTS = 10  # behind a point
STRONGEST = 12


def render_paper_figures(project: Project, target: str) -> None:
    source = st.segmented_control(
        "Count a post as yes by",
        [LABELS, PREDICTIONS],
        default=LABELS,
        required=True,
        key="structure",
        bind="query-params",
    )
    predicted = source == PREDICTIONS
    revision = f"{project.folder} {structure_revision(project, target)}"
    found = _structure(project, revision, target, predicted)
    if found is None or found.clustering.overall is None:
        st.info(
            "No post has a score yet. Run the analysis from Home."
            if predicted
            else "No post is labelled yet. Label some on Annotate, or switch to Predictions."
        )
        return
    _show_basis(found, found.clustering.overall, predicted)
    _show_clustering(found.clustering, found.clustering.overall, predicted)
    _show_correlations(found.correlations, predicted)
    yes = {"min_score": found.threshold} if predicted else {"label": "yes"}
    link("threads", "Read the yes posts", icon=":material/forum:", target=target, **yes)


@st.cache_data(max_entries=8, show_spinner="Reading the threads")
def _structure(
    _project: Project, revision: str, target: str, predicted: bool
) -> ThreadStructure | None:
    return thread_structure(_project, target, predicted=predicted)


def _show_basis(found: ThreadStructure, overall: Estimate, predicted: bool) -> None:
    posts = counted(overall.n, "scored post" if predicted else "labelled post")
    threads = counted(found.threads, "randomly drawn thread" if found.sampled else "thread")
    caveat = (
        "A model that uses thread context makes its predictions cluster."
        if predicted
        else "Posts that a model picked for labelling are not a fair sample of the forum."
    )
    st.caption(
        f"From {posts} in {threads}. {caveat} The 95% intervals treat posts as independent, "
        "so they are somewhat too narrow."
    )


def _show_clustering(found: Clustering, overall: Estimate, predicted: bool) -> None:
    following = found.after_yes[0]
    if following is None or following.n < MIN_POSTS:
        remedy = "" if predicted else " Label whole threads, or switch to Predictions."
        st.info(
            f"To tell whether yes posts cluster, {MIN_POSTS} answered posts must directly follow "
            f"a yes in their thread. So far: {following.n if following else 0}.{remedy}"
        )
        return
    st.markdown(
        f"After a yes, the next post is a yes in **{following:.0%}** of {following.n:,} cases, "
        f"against **{overall:.0%}** of all posts."
    )
    threads, nearby, parts = st.columns(3, gap="medium")
    with threads:
        st.caption("Threads by their share of yes")
        show_chart(_threads(found), key="by-thread", alt="Threads by share of yes", height=280)
    with nearby:
        st.caption("Share of yes, so many posts after a yes")
        lags = {str(lag): share for lag, share in enumerate(found.after_yes, 1)}
        show_chart(_shares(lags, overall), key="by-lag", alt="Yes after a yes", height=280)
    with parts:
        st.caption("Share of yes by place in the thread")
        show_chart(_shares(found.by_part, overall), key="by-part", alt="Yes by place", height=280)


def _threads(found: Clustering) -> go.Figure:
    bands, counts = list(found.threads), list(found.threads.values())
    by_chance = [round(count, 1) for count in found.threads_by_chance.values()]
    diamonds = {"color": ORANGE, "symbol": "diamond", "size": 9}
    return go.Figure(
        [
            go.Bar(x=bands, y=counts, name="Found", marker_color=BLUE),
            go.Scatter(x=bands, y=by_chance, name="By chance", mode="markers", marker=diamonds),
        ]
    )


def _shares(shares: Mapping[str, Estimate | None], overall: Estimate) -> go.Figure:
    names, values, points = _points(shares, ".0%", axis="y")
    dashed = {"color": GREY, "dash": "dash"}
    level = [overall.value] * len(shares)
    figure = go.Figure(
        [
            go.Scatter(x=list(shares), y=level, name="All posts", mode="lines", line=dashed),
            go.Scatter(x=names, y=values, name="Found", marker_color=BLUE, **points),
        ]
    )
    return figure.update_xaxes(type="category").update_yaxes(tickformat=".0%", rangemode="tozero")


def _show_correlations(found: list[Correlation], predicted: bool) -> None:
    ranked = sorted(
        (row for row in found if row.with_label),
        key=lambda row: abs(row.with_label.value) if row.with_label else 0,
    )
    st.markdown("**What goes with a yes**")
    if not ranked:
        st.caption("Correlations need a few dozen answered posts, both yes and no.")
        return
    st.caption(
        "The correlation of each thread feature with a post's answer and with the current model's "
        "score; 0 is no relation. Where the two agree, the feature has little to add to the model, "
        "though a model always agrees more with the labels that it learned from."
    )
    if len(ranked) > STRONGEST and not st.toggle(f"Show all {len(ranked)}, not only the strongest"):
        ranked = ranked[-STRONGEST:]
    answers = {row.description: row.with_label for row in ranked}
    scores = {row.description: row.with_score for row in ranked}
    figure = go.Figure()
    for name, series, colour, symbol in (
        ("Prediction" if predicted else "Label", answers, BLUE, "circle"),
        ("Model's score", scores, ORANGE, "diamond"),
    ):
        names, values, points = _points(series, ".2f", axis="x")
        marker = {"color": colour, "symbol": symbol}
        figure.add_scatter(x=values, y=names, name=name, orientation="h", marker=marker, **points)
    figure.update_layout(scattermode="group", scattergap=0.5).add_vline(0, line_color=GREY)
    figure.update_yaxes(dtick=1).update_xaxes(title="Correlation")
    show_chart(figure, key="correlations", alt="Correlations", height=100 + 26 * len(ranked))


def _points(
    estimates: Mapping[str, Estimate | None], spec: str, *, axis: str
) -> tuple[list[str], list[float], dict[str, Any]]:
    """Names, values and trace options for the estimates that rest on enough posts."""
    kept = {name: found for name, found in estimates.items() if found and found.n >= MIN_POSTS}
    bars = error_bars(kept.values())
    notes = [f"{found:{spec}}, {counted(found.n, 'post')}" for found in kept.values()]
    options = {"mode": "markers", f"error_{axis}": bars, "hovertext": notes, "hoverinfo": "text"}
    return list(kept), [found.value for found in kept.values()], options
