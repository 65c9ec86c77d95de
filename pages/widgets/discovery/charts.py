"""The figures of the Members, Clusters and Models screens."""

from collections.abc import Mapping, Sequence
from typing import Any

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
    """The members, or a fixed random sample when a chart would drown, and those in `always`."""
    sample = np.random.default_rng(0).permutation(ids)[:MOST_POINTS]
    return np.unique(np.concatenate([sample, *always]))


def extremes(ids: np.ndarray, values: np.ndarray) -> np.ndarray:
    ordered = in_order(ids[~np.isnan(values[ids])], values)
    return np.concatenate([ordered[:EXTREMES], ordered[-EXTREMES:]])


def credibility_scatter(
    table: MemberTable, ids: np.ndarray, axes: Mapping[str, np.ndarray], *, shares: bool
) -> go.Figure:
    """`axes` has x and y by title. Members without a y stand in a strip below the others.

    Unless x holds `shares`, its axis is logarithmic both ways, since thanks can be 0 or negative.
    """
    (x_title, x), (y_title, y) = axes.items()

    def points(own: np.ndarray, **style: Any) -> go.Scatter:
        facts = [
            f"{chart_label(table.names[n])}<br>Statements: {table.statements[n]:,}"
            f"<br>{x_title}: {x[n]:{'.0%' if shares else '.5g'}}"
            + ("" if np.isnan(y[n]) else f"<br>{y_title}: {y[n]:.2f}")
            for n in own
        ]
        along, members = x[own] if shares else np.arcsinh(x[own]), own[:, None].tolist()
        return go.Scatter(
            x=along, mode="markers", customdata=members, hovertext=facts, hoverinfo="text", **style
        )

    rated, unrated = ids[~np.isnan(y[ids])], ids[np.isnan(y[ids])]
    sizes = 5 + 2 * np.log2(table.statements[rated].clip(min=1))
    traces = [
        points(rated, y=y[rated], marker={"color": BLUE, "opacity": 0.6, "size": sizes}),
        points(
            unrated,
            y=["not rated"] * len(unrated),
            yaxis="y2",
            marker={"color": GREY, "symbol": "circle-open"},
        ),
    ]
    ticks = np.array([-100, -10, -3, 0, 1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000])
    marks = {"tickvals": np.arcsinh(ticks), "ticktext": [f"{tick:,}" for tick in ticks]}
    across = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 1, "y1": 1}
    layout = {
        "xaxis": {"title": x_title, "anchor": "y2", **({"tickformat": ".0%"} if shares else marks)},
        "yaxis": {"title": y_title, "domain": [0.1, 1]},
        "yaxis2": {"domain": [0, 0.07], "type": "category", "showgrid": False},
        "shapes": [across | {"line": {"color": GREY, "dash": "dot", "width": 1}}],
        "showlegend": False,
    }
    return go.Figure(traces, layout)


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
            from_middle = np.linalg.norm(places[own] - np.median(places[own], axis=0), axis=1)
            x, y = places[own][from_middle.argmin()]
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
