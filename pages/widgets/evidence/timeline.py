"""Members taking a drug and reporting, period by period. A column opens its posts."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from neat.evidence.statements import Kind
from neat.evidence.table_rows import FEWEST_TAKERS, SHARE, period_rows
from neat.evidence.timeline import Period
from pages.widgets.charts import BLUE, GREY, show_chart
from pages.widgets.evidence.table import show_table
from pages.widgets.search.filter_bar import set_in_url

NAME = "Members by period"


def show_periods(periods: list[Period], effect: str | None) -> None:
    def posts(period: str, column: str) -> dict[str, Any]:
        kinds = {"Period": Kind.DISCUSSES, "Discussing": Kind.DISCUSSES, "Takers": Kind.TAKES}
        if column in kinds:
            return {"posts": kinds[column], "period": period}
        kind = Kind.REPORTS if effect else Kind.REPORTS_ANY
        return {"posts": kind, "effect": effect, "period": period}

    # A new key forgets the selection, which would otherwise reopen the posts on every run.
    key = f"periods-{st.session_state.setdefault('period-clicks', 0)}"
    if clicked := show_chart(_figure(periods), key=key, alt=NAME, height=300, clickable=True):
        st.session_state["period-clicks"] += 1
        set_in_url(**posts(*clicked))
        st.rerun()
    active = [period for period in periods if period.discussing]
    shares = {SHARE: [each.share if each.takers >= FEWEST_TAKERS else None for each in active]}
    show_table(
        NAME, period_rows(active), lambda row, column: posts(active[row].name, column), shares
    )


def _figure(periods: list[Period]) -> go.Figure:
    names, takers = [period.name for period in periods], [period.takers for period in periods]
    series = (
        ("Takers", takers, {"color": GREY, "opacity": 0.4}),
        ("Reporting", [period.reporting for period in periods], {"color": BLUE}),
    )
    bars = [
        go.Bar(x=names, y=members, name=name, marker=marker, customdata=[[n, name] for n in names])
        for name, members, marker in series
    ]
    x_axis = {"type": "category", "fixedrange": True, "nticks": 10, "tickangle": 0}
    y_axis = {"title": "Members", "fixedrange": True, "dtick": 1 if max(takers) < 6 else None}
    return go.Figure(bars, {"barmode": "overlay", "xaxis": x_axis, "yaxis": y_axis})
