"""A table in which every number opens the posts behind it.

Streamlit's own table is a canvas: it cannot draw intervals, and screen readers get little from it.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import streamlit as st

from neat.evidence.table_rows import EXPLANATIONS, Row
from neat.intervals import Estimate
from pages.widgets.search.filter_bar import set_in_url

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

# Takes a row's number and a column's name, and gives the URL parameters that a click there sets.
Destination = Callable[[int, str], dict[str, Any]]
Bars = Sequence[Estimate | None]


def show_table(
    name: str,
    rows: list[Row],
    destination: Destination | None = None,
    bars: Mapping[str, Bars] | None = None,
    *,
    clickable: bool = True,
    explained: bool = True,
    order: tuple[str, bool] | None = None,
) -> int | None:
    """Returns the row that was just clicked. `bars` gives, by column, the estimates to draw.

    For one page of a longer list, `order` has the column that all of it is sorted by, and whether
    descending. A click on a heading then sets `sort` and `ascending` in the URL.
    """
    key = f"table-{name}"

    # The columns before the first count say what the row is about.
    naming = list(takewhile(lambda title: isinstance(rows[0][title], str), rows[0]))
    names = ["\n".join(str(row[title]) for title in naming) for row in rows]

    def clicked(cell: Any) -> tuple[int, str] | None:
        """By the row's name: a colleague's work may have moved it since it was drawn."""
        return (names.index(cell[0]), cell[1]) if cell and cell[0] in names else None

    def follow() -> None:
        if destination and (cell := clicked(st.session_state[key].get("opened"))):
            set_in_url(**destination(*cell))

    def sort() -> None:
        if asked := st.session_state[key].get("sorted"):
            set_in_url(sort=asked[0], ascending=not asked[1])

    columns = [
        _column(
            title, [row[title] for row in rows], (bars or {}).get(title, ()), names=title in naming
        )
        for title in rows[0]
        if any(row[title] is not None for row in rows)
    ]
    table = st.components.v2.component(
        "evidence_table", html='<div class="evidence"></div>', css=_STYLE, js=_SCRIPT
    )
    data = {"caption": name, "columns": columns, "names": names, "clickable": clickable}
    shown = table(
        key=key, data=data | {"order": order}, on_opened_change=follow, on_sorted_change=sort
    )
    opened = clicked(shown.opened)
    if explained and (notes := [f"**{c['name']}.** {c['help']}" for c in columns if c["help"]]):
        st.caption("  \n".join(notes))
    return opened[0] if opened else None


def _column(title: str, cells: list[Any], bars: Bars, *, names: bool) -> dict[str, Any]:
    fractions = any(isinstance(cell, float) for cell in cells)
    counts = any(isinstance(cell, int) for cell in cells)
    return {
        "name": title,
        "help": EXPLANATIONS.get(title),
        "cells": cells,
        "numeric": counts or fractions,
        "decimals": int(fractions),
        "opens": names or counts,
        "bars": [bar and [bar.value, bar.low, bar.high] for bar in bars] if any(bars) else None,
    }
