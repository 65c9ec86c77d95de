"""The figures of the Members, Clusters and Models screens."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from neat.workflows.member_ranking import MemberTable, in_order
from pages.widgets.charts import BLUE, GREEN, GREY, ORANGE, PINK
from pages.widgets.text import chart_label

MOST_POINTS = 1000  # each costs the browser a tenth of a millisecond
EXTREMES = 10
COLOURS = (BLUE, ORANGE, GREEN, PINK, "#56B4E9", "#D55E00", GREY)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")


def drawn(ids: np.ndarray, *always: np.ndarray) -> np.ndarray:
    """All the members or, when a chart would drown, a fixed random sample and those in `always`."""
    sample = np.random.default_rng(0).permutation(ids)[:MOST_POINTS]
    return np.intersect1d(np.concatenate([sample, *always]), ids)


def extremes(ids: np.ndarray, values: np.ndarray) -> np.ndarray:
    ordered = in_order(ids, values)
    return np.concatenate([ordered[:EXTREMES], ordered[-EXTREMES:]])


def credibility_scatter(
    table: MemberTable, ids: np.ndarray, axes: Mapping[str, np.ndarray], *, shares: bool
) -> go.Figure:
    """`axes` has x and y by title. Unless x holds `shares`, its axis is logarithmic in both
    directions, since thanks can be 0 or negative."""
    (x_title, x), (y_title, y) = axes.items()
    points = go.Scatter(
        x=x[ids] if shares else np.arcsinh(x[ids]),
        y=y[ids],
        mode="markers",
        marker={"color": BLUE, "opacity": 0.6, "size": 5 + 2 * np.log2(table.statements[ids])},
        customdata=ids[:, None].tolist(),
        hovertext=[
            f"{chart_label(table.names[n])}<br>Statements: {table.statements[n]:,}"
            f"<br>{x_title}: {x[n]:{'.0%' if shares else '.5g'}}"
            for n in ids
        ],
        hovertemplate=f"%{{hovertext}}<br>{y_title}: %{{y:.2f}}<extra></extra>",
    )
    ticks = np.array([-100, -10, -3, 0, 1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000])
    marks = {"tickvals": np.arcsinh(ticks), "ticktext": [f"{tick:,}" for tick in ticks]}
    x_axis = {"title": x_title, **({"tickformat": ".0%"} if shares else marks)}
    # `add_hline` would take as long as all the rest of the figure.
    across = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 1, "y1": 1}
    average = across | {"line": {"color": GREY, "dash": "dot", "width": 1}}
    return go.Figure(points, {"xaxis": x_axis, "yaxis": {"title": y_title}, "shapes": [average]})


def member_map(table: MemberTable, names: Mapping[int, str], chosen: int) -> go.Figure:
    ids = drawn(np.flatnonzero(table.cluster))
    # Members who take the same drugs coincide exactly, so they are spread a little.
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
