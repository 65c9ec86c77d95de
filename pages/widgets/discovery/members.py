"""What the Members and Clusters screens share: tables of members, and the empty state."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from neat.workflows import analysis
from neat.workflows.discovery_results import DiscoveryStatus, cluster_names
from neat.workflows.member_ranking import MemberTable
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index
from pages.widgets.job_status import job_button
from pages.widgets.links import go_to, link
from pages.widgets.text import literal

MOST_ROWS = 1000
RANKINGS = {
    "credibility": "Credibility",
    "post-frequency": "Number of posts",
    "question-frequency": "Threads started",
    "random": "Random",
}


def show_missing_model(project: Project, status: DiscoveryStatus) -> None:
    """Say why there are no results, and what to do about it."""
    if not len(post_index(project).ids):
        st.info("There are no posts yet.")
        link("data", "Import a forum", icon=":material/upload:")
    elif status.obstacle and analysis.is_analysed(project):
        st.info(literal(status.obstacle))
        link("vocabulary", "Drugs and reference tables", icon=":material/dictionary:")
    else:
        st.info(literal(status.obstacle or "NEAT has not read this forum yet."))
        job_button("Analyse", analysis.TITLE, analysis.TASK, primary=True)


def picked_row(columns: Mapping[str, Any], key: str, **options: Any) -> int | None:
    """Show a table, and return the number of the row that was clicked."""
    event = st.dataframe(
        dict(columns),
        key=key,
        hide_index=True,
        placeholder="–",
        on_select="rerun",
        selection_mode="single-cell",
        **options,
    )
    return event.selection.cells[0][0] if event.selection.cells else None


def show_members(
    project: Project, table: MemberTable, ids: np.ndarray, *, key: str, brief: bool = False
) -> None:
    """A click opens the member."""
    shown, names = ids[:MOST_ROWS], cluster_names(project)
    columns: dict[str, Any] = {
        "Member": table.names[shown],
        "Credibility": np.where(table.rated, table.credibility, np.nan)[shown],
        "Drug threads": table.threads[shown],
        "Posts": table.posts[shown],
    }
    if table.has_thanks:
        columns["Thanks"] = table.thanks[shown]
    if table.has_thanks and not brief:
        columns["Thanks per post"] = table.thanks_measure(per_post=True)[shown]
    if names and not brief:
        columns["Cluster"] = [
            f"{n}. {names[n]}" if n in names else None for n in table.cluster[shown]
        ]
    formats = {"Credibility": "%.2f", "Thanks": "%d", "Thanks per post": "%.1f"}
    config = {name: st.column_config.NumberColumn(format=spec) for name, spec in formats.items()}
    if (row := picked_row(columns, key, column_config=config)) is not None:
        go_to("members", member=int(shown[row]))
    if len(ids) > len(shown):
        st.caption(f"The first {len(shown):,} of {len(ids):,}. The Data screen exports them all.")
