"""Two tabs of the Data screen: exports, and the backup with forgetting a member."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.exports.work import WORK_ROLE, work_counts
from neat.workflows.project import Project, Role
from neat.workflows.reading.state import mention_state
from neat.workflows.status import ProjectStatus, project_status
from pages.widgets.data.forget_form import render_forget_form
from pages.widgets.session import current_project

WIDTH = 820
FORMATS = {".csv": "CSV", ".xlsx": "Excel", ".jsonl": "JSON Lines", ".parquet": "Parquet"}


class Offer(NamedTuple):
    title: str
    about: str
    needs: str  # what there must be some of
    zipped: bool = False  # several files, whose rows are not counted here


FINDINGS = {
    "posts": Offer("Posts", "Each post with its scores and predictions.", "post"),
    "mentions": Offer("Mentions", "The drugs, side effects and coping found in posts.", "mention"),
    "cases": Offer("Cases", "Each member, drug and side effect that is counted.", "mention"),
    "exposures": Offer("Exposures", "Each post whose writer takes or took a drug.", "mention"),
    "members": Offer("Members", "Each member's posts, thanks, credibility and cluster.", "member"),
}
TEAM_WORK = {
    "labels": Offer("Labels", "Every annotator's answers.", "label"),
    "spans": Offer("Spans", "The words that people marked.", "span"),
    "links": Offer("Links", "From effects to drugs, and from coping to effects.", "link"),
    "decisions": Offer("Decisions", "How reviewers settled disagreements.", "decision"),
    "splits": Offer(
        "Training, development and test files",
        "Settled labels, split by thread.",
        "label",
        zipped=True,
    ),
}
OTHER_TOOLS = {
    "label-studio.json": "Label Studio",
    "doccano.jsonl": "doccano",
    "brat.zip": "brat",
    "spacy.spacy": "spaCy",
}


def render_exports() -> None:
    project = current_project()
    status = project_status(project)
    if not status.posts:
        st.info("There is nothing to export yet. Upload a forum export in the Import tab.")
    else:
        with st.container(width=WIDTH):
            _render_tables(project, status)


def render_safekeeping() -> None:
    if not current_project().actor.may_act_as(Role.ADMIN):
        st.info("Only admins make backups and forget members.")
        return
    with st.container(width=WIDTH):
        _render_backup()
        render_forget_form()


def _render_tables(project: Project, status: ProjectStatus) -> None:
    st.caption(
        "Members' names, e-mail addresses and phone numbers are masked. The posts are still health "
        "data that a search engine can trace to their authors, so share them with care."
    )
    chosen = st.segmented_control(
        "Format",
        list(FORMATS.values()),
        default="CSV",
        required=True,
        key="format",
        bind="query-params",
    )
    suffix = next(suffix for suffix, name in FORMATS.items() if name == chosen)
    analysed = mention_state(project).last_post > 0
    counts = {"post": status.posts, "member": status.members, "mention": None if analysed else 0}
    _render_offers(FINDINGS, suffix, counts)
    st.subheader("Labels and spans")
    if not project.actor.may_act_as(WORK_ROLE):
        st.caption("Only admins download these, so that annotators never see each other's answers.")
        return
    work = {"label": status.labels, **work_counts(project)}
    _render_offers(TEAM_WORK, suffix, work)
    st.caption("The annotated posts, with their labels, spans and links, for another tool:")
    with st.container(horizontal=True):
        for name, tool in OTHER_TOOLS.items():
            _download_button(tool, name, available=any(work.values()))


def _render_offers(offers: dict[str, Offer], suffix: str, counts: Mapping[str, int | None]) -> None:
    with st.container(border=True):
        for kind, offer in offers.items():
            count = counts[offer.needs]
            amount = "" if count and offer.zipped else _amount(count, offer.needs)
            with st.container(horizontal=True, vertical_alignment="center"):
                with st.container(gap=None):
                    st.markdown(f"**{offer.title}**")
                    st.caption(f"{offer.about} {amount}")
                name = kind + suffix
                label = f"{kind}.zip" if offer.zipped else name
                _download_button(label, name, available=count != 0, width=190)


def _amount(count: int | None, noun: str) -> str:
    if count == 0:
        return "Run the analysis on Home first." if noun == "mention" else f"No {noun}s yet."
    return "" if count is None else f"{counted(count, noun)}."


def _render_backup() -> None:
    st.subheader("Backup")
    st.caption(
        "Posts, labels, accounts, vocabulary and models in one file, with nothing masked. People "
        "can go on labelling meanwhile. Bring it back with `neat restore FILE`."
    )
    _download_button("Download a backup", "backup.zip")


def _download_button(label: str, name: str, *, available: bool = True, **layout: Any) -> None:
    st.link_button(
        label,
        f"/api/download/{name}",
        key=f"download-{name}",
        icon=":material/download:",
        disabled=not available,
        **layout,
    )
