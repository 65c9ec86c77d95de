"""The figures of the Members, Clusters and Models screens."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from neat.workflows.member_ranking import MemberTable
from pages.widgets.charts import BLUE, GREEN, GREY, ORANGE, PINK
from pages.widgets.text import chart_label, counted

MOST_POINTS = 1000  # each costs the browser a tenth of a millisecond
COLOURS = (BLUE, ORANGE, GREEN, PINK, "#56B4E9", "#D55E00", GREY)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")


def drawn(ids: np.ndarray) -> np.ndarray:
    """All the members, or a fixed random sample when a chart would drown in them."""
    return np.random.default_rng(0).permutation(ids)[:MOST_POINTS]


def sample_note(members: int) -> str:
    sample = f"A random {MOST_POINTS:,} of " if members > MOST_POINTS else ""
    return f"{sample}{counted(members, 'member')}."


def credibility_scatter(
    table: MemberTable, ids: np.ndarray, x: np.ndarray, title: str
) -> go.Figure:
    """The x axis is logarithmic in both directions, since thanks can be 0 or negative."""
    ticks = np.array([-100, -10, -3, 0, 1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000])
    points = go.Scatter(
        x=np.arcsinh(x[ids]),
        y=table.credibility[ids],
        mode="markers",
        marker={"color": BLUE, "opacity": 0.65, "size": 5 + np.log2(table.threads[ids]) * 1.5},
        customdata=ids[:, None].tolist(),
        hovertext=[
            f"{chart_label(table.names[n])}<br>Posts: {table.posts[n]:,}<br>{title}: {x[n]:.5g}"
            for n in ids
        ],
        hovertemplate="%{hovertext}<br>Credibility: %{y:.2f}<extra></extra>",
    )
    x_axis = {"title": title, "tickvals": np.arcsinh(ticks), "ticktext": [f"{t:,}" for t in ticks]}
    figure = go.Figure(points, {"xaxis": x_axis, "yaxis": {"title": "Credibility"}})
    return figure.add_hline(1, line={"color": GREY, "dash": "dot", "width": 1})


def member_map(table: MemberTable, names: Mapping[int, str], chosen: int) -> go.Figure:
    ids = drawn(np.flatnonzero(table.cluster))
    # Members who discuss the same drugs coincide exactly, so they are spread a little.
    spread = 0.022 * np.ptp(table.position[ids], axis=0).max()
    places = table.position[ids] + np.random.default_rng(0).normal(0, spread, (len(ids), 2))
    hidden = {"showticklabels": False, "showgrid": False, "zeroline": False}
    figure = go.Figure(layout={"xaxis": hidden, "yaxis": hidden, "showlegend": False})
    for number, name in names.items():
        own = table.cluster[ids] == number
        if own.any():
            figure.add_trace(_cluster_points(table, ids[own], places[own], number, name, chosen))
            x, y = np.median(places[own], axis=0)
            label = {"font": {"color": "white"}, "bgcolor": "#14202B", "borderpad": 3}
            figure.add_annotation(x=x, y=y, text=f"<b>{number}</b>", showarrow=False, **label)
    return figure


def _cluster_points(
    table: MemberTable, ids: np.ndarray, places: np.ndarray, number: int, name: str, chosen: int
) -> go.Scatter:
    return go.Scatter(
        x=places[:, 0],
        y=places[:, 1],
        mode="markers",
        marker={
            "color": COLOURS[(number - 1) % len(COLOURS)],
            "symbol": SYMBOLS[(number - 1) % len(SYMBOLS)],
            "size": 7,
            "opacity": 0.85 if number == chosen else 0.4,
        },
        customdata=ids[:, None].tolist(),
        hovertext=[chart_label(member) for member in table.names[ids]],
        hovertemplate=f"%{{hovertext}}<br>{number}. {chart_label(name)}<extra></extra>",
    )


def line(x: Sequence[int], y: Sequence[float], x_title: str, y_title: str) -> go.Figure:
    trace = go.Scatter(
        x=list(x), y=list(y), mode="lines+markers", marker={"color": BLUE, "size": 5}
    )
    return go.Figure(trace, {"xaxis": {"title": x_title}, "yaxis": {"title": y_title}})
