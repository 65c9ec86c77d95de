"""What the Members and Clusters screens share: tables of members, and the empty state."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from neat.evidence.table_rows import Row
from neat.workflows import analysis
from neat.workflows.discovery_results import DiscoveryStatus, cluster_names
from neat.workflows.member_ranking import MemberTable, in_order
from neat.workflows.project import Project
from pages.widgets.evidence.table import show_table
from pages.widgets.first_steps import has_posts, offer_analysis
from pages.widgets.links import go_to, link
from pages.widgets.pager import page_count, page_in_url, show_pager
from pages.widgets.text import literal

PAGE_SIZE = 20
CREDIBILITY, LEARNT = "Credibility", "Learnt weight"
TOTAL, PER_POST, IN_THREAD = "Total thanks", "Thanks per post", "Thanks in thread"
FORMATS = {LEARNT: ".2f", IN_THREAD: ".0%"}


def show_missing_model(project: Project, status: DiscoveryStatus) -> None:
    """Say why there are no results, and what to do about it."""
    if not has_posts(project):
        return
    if status.obstacle and analysis.is_analysed(project):
        st.info(literal(status.obstacle))
        link("vocabulary", "Drugs and reference tables", icon=":material/dictionary:")
    else:
        st.info(literal(status.obstacle or "NEAT has not read this forum yet."))
        offer_analysis()


def members_on_page(table: MemberTable, ids: np.ndarray) -> np.ndarray:
    """The page of these members that the URL asks for, after sorting all of them."""
    column, descending = _order(table)
    first = (min(page_in_url(), page_count(len(ids), PAGE_SIZE)) - 1) * PAGE_SIZE
    return in_order(ids, _columns(table)[column], descending=descending)[first : first + PAGE_SIZE]


def show_member_pages(project: Project, table: MemberTable, ids: np.ndarray, *, key: str) -> None:
    shown, pages = members_on_page(table, ids), page_count(len(ids), PAGE_SIZE)
    show_members(table, shown, key=key, clusters=cluster_names(project), order=_order(table))
    show_pager(min(page_in_url(), pages), pages)


def show_members(
    table: MemberTable,
    ids: np.ndarray,
    *,
    key: str,
    only: Sequence[str] = (),
    clusters: Mapping[int, str] | None = None,
    order: tuple[str, bool] | None = None,
) -> None:
    """A click opens the member. `only` names the columns to show."""
    columns = {name: by_id for name, by_id in _columns(table).items() if name in only or not only}
    intervals = [table.interval(member) for member in ids]
    rows: list[Row] = [
        {name: _cell(name, by_id[n]) for name, by_id in columns.items()} for n in ids
    ]
    for row, member, interval in zip(rows, ids, intervals, strict=True):
        row[CREDIBILITY] = str(interval or "not rated")
        if "Cluster" in row:
            row["Cluster"] = (clusters or {}).get(table.cluster[member], "").partition(":")[
                0
            ] or None
    bars = {} if only else {CREDIBILITY: intervals}
    if (clicked := show_table(key, rows, bars=bars, explained=False, order=order)) is not None:
        go_to("members", member=int(ids[clicked]))


def _columns(table: MemberTable) -> dict[str, np.ndarray]:
    columns = {
        "Member": table.names,
        "Source": table.sources,
        "Statements": table.statements,
        CREDIBILITY: table.credibility,
        LEARNT: table.learnt_weight,
        "Posts": table.posts,
        **thanks_measures(table),
        "Cluster": np.where(table.cluster > 0, table.cluster, np.nan),
    }
    if len(table.source_names) < 2:
        del columns["Source"]
    return columns


def thanks_measures(table: MemberTable) -> dict[str, np.ndarray]:
    measures = {
        TOTAL: table.thanks,
        PER_POST: table.thanks_per_post,
        IN_THREAD: table.thanks_in_thread,
    }
    return {name: values for name, values in measures.items() if not np.isnan(values).all()}


def _order(table: MemberTable) -> tuple[str, bool]:
    column = st.query_params.get("sort", "")
    return column if column in _columns(table) else CREDIBILITY, "ascending" not in st.query_params


def _cell(column: str, value: Any) -> str | int | float | None:
    if isinstance(value, str):
        return value
    if np.isnan(value):
        return None
    if column == PER_POST:
        return round(float(value), 1)
    return format(value, FORMATS[column]) if column in FORMATS else int(value)
