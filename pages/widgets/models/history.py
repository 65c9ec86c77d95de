"""The kept classifiers: the learning curve, the list, and the way back to one."""

from datetime import UTC, datetime

import plotly.graph_objects as go
import streamlit as st

from neat.relevance.evaluation.metrics import Accuracy
from neat.workflows.labels import Target
from neat.workflows.project import Project, Role
from neat.workflows.relevance_report import ModelSummary
from pages.widgets.charts import BLUE, GREY, ORANGE, show_chart
from pages.widgets.error_bars import error_bars
from pages.widgets.job_status import job_button

RESTORE = "neat.workflows.choose_relevance:restore_relevance"
SAMPLES = {
    "audit": ("Random sample", BLUE, "circle"),
    "all_labels": ("All labels", ORANGE, "diamond"),
}


def show_history(project: Project, target: Target, history: list[ModelSummary]) -> None:
    latest_by_size = {model.labels: model for model in reversed(history) if model.all_labels}
    if len(latest_by_size) > 1:
        curve = _learning_curve([latest_by_size[size] for size in sorted(latest_by_size)])
        show_chart(curve, key="learning", alt="F1 by number of labels", height=300)
        st.caption(
            "F1 on posts from unseen threads, with 95% intervals. Once it is flat, more labels add "
            "little. “All labels” runs low when the queue picks the hardest posts."
        )
    else:
        st.caption("A learning curve appears here as the labels grow.")
    rows, widths = list(map(_row, history)), {"Model": st.column_config.Column(width=95)}
    st.dataframe(rows, hide_index=True, placeholder="–", column_config=widths)
    earlier = [model.version for model in history if not model.current]
    if earlier and project.actor.may_act_as(Role.ADMIN):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            version = st.selectbox("Go back to model", earlier, width=180)
            title = "Restoring a classifier"
            job_button("Restore", title, RESTORE, target=target.name, version=version)


def _row(model: ModelSummary) -> dict[str, object]:
    return {
        "Model": f"{model.version}{' (in use)' if model.current else ''}",
        "Kind": model.kind if model.encoder else f"{model.kind}, words only",
        "Trained (UTC)": f"{datetime.fromtimestamp(model.created_at, UTC):%d %b %Y %H:%M}",
        "Labels": model.labels,
        "Yes": model.positives,
        "F1, random sample": _f1(model.audit),
        "F1, all labels": _f1(model.all_labels),
    }


def _f1(found: Accuracy | None) -> str | None:
    return f"{found.f1:.2f}, n = {found.posts:,}" if found else None


def _learning_curve(models: list[ModelSummary]) -> go.Figure:
    figure = go.Figure()
    for sample, (name, colour, symbol) in SAMPLES.items():
        points = {m.labels: found.f1 for m in models if (found := getattr(m, sample))}
        bars = error_bars(points.values())
        values, marker = [f1.value for f1 in points.values()], {"color": colour, "symbol": symbol}
        figure.add_scatter(x=list(points), y=values, name=name, marker=marker, error_y=bars)
    floor = {model.labels: model.all_labels.baseline_f1 for model in models if model.all_labels}
    dashed, name = {"color": GREY, "dash": "dash"}, "Flagging every labelled post"
    figure.add_scatter(x=list(floor), y=list(floor.values()), name=name, mode="lines", line=dashed)
    return figure.update_xaxes(title="Labels").update_yaxes(title="F1", range=[0, 1.02])
