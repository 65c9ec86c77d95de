"""Drugs: what members report for one drug, with the posts behind every number."""

import streamlit as st

from neat.errors import NeatError
from neat.evidence import wording
from neat.evidence.records import DrugSummary
from neat.workflows.drug_evidence import DiscussedDrug, discussed_drugs, drug_summary, find_drug
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project
from pages.widgets.evidence.downloads import show_drug_downloads
from pages.widgets.evidence.posts import show_posts_in_url
from pages.widgets.evidence.state import has_evidence
from pages.widgets.evidence.table import show_table
from pages.widgets.evidence.views import VIEWS, minimum_in_url
from pages.widgets.links import link
from pages.widgets.search.filter_bar import in_url, set_in_url
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab
from pages.widgets.text import counted, literal, show_error


def render() -> None:
    project, name = current_project(), st.query_params.get("drug")
    drug, problem = None, None
    try:
        drug = find_drug(project, name) if name else None
    except NeatError as error:
        problem = error
    discussed = discussed_drugs(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(literal(drug.capitalize()) if drug else "Drugs", anchor=False)
        _picker(project, discussed, drug)
        if drug:
            show_drug_downloads(project, drug, minimum_in_url())
    if problem:
        show_error(problem)
    if not has_evidence(project):
        return
    _drug(project, drug_summary(project, drug)) if drug else _overview(discussed)


def _picker(project: Project, discussed: list[DiscussedDrug], drug: str | None) -> None:
    """Brands are part of each option's label, so that typing one finds its drug."""
    known = project_vocabulary(project).drugs
    names = dict.fromkeys([*(row.drug for row in discussed), *([drug] if drug else [])])
    brands = {name: ", ".join(known[name].synonyms) if name in known else "" for name in names}
    st.selectbox(
        "Drug or brand",
        list(names),
        index=None,
        format_func=lambda name: f"{name} ({brands[name]})" if brands.get(name) else name,
        placeholder="Type a drug or a brand",
        filter_mode="contains",
        accept_new_options=True,
        label_visibility="collapsed",
        icon=":material/search:",
        width=320,
        **in_url("drug", drug, lambda chosen: set_in_url(drug=chosen, only=None)),
    )


def _overview(discussed: list[DiscussedDrug]) -> None:
    if not discussed:
        st.info("No post names a drug that NEAT knows.")
        link("vocabulary", "Add the forum's drugs to the vocabulary", icon=":material/dictionary:")
        return
    st.caption(f"{counted(len(discussed), 'drug')} in this forum. Click one to see its evidence.")
    rows: list[wording.Row] = [
        {
            "Drug": row.drug,
            "Members discussing": row.discussing,
            "Reporting a side effect": row.reporting,
            "Most reported": ", ".join(row.top_effects) or None,
        }
        for row in discussed
    ]
    posts = {"Members discussing": "discussing", "Reporting a side effect": "reporting"}
    show_table("Drugs", rows, lambda row, at: {"drug": discussed[row].drug, "posts": posts.get(at)})


def _drug(project: Project, summary: DrugSummary) -> None:
    if not summary.posts:
        st.info(literal(f"No post in this project discusses {summary.drug}."))
        return
    _headline(summary)
    show_open_tab(VIEWS, project, summary)
    show_posts_in_url(project, summary.drug)


def _headline(summary: DrugSummary) -> None:
    counts = {
        "discussing": f"Discussed by **{counted(summary.discussing, 'member')}**",
        "reporting": f"Side effects reported by **{summary.reporting:,}** of them",
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        for kind, label in counts.items():
            st.button(label, icon=":material/group:", on_click=set_in_url, kwargs={"posts": kind})
        if summary.reference_built_in or not summary.in_reference:
            link("vocabulary", "Load a full reference table", icon=":material/library_add:")
    notes = [wording.CAUTION, wording.reference_note(summary)]
    if summary.anonymous:
        threads = counted(summary.anonymous, "thread")
        notes.append(f"Posts without an author count as one member a thread, here in {threads}.")
    st.caption(literal(" ".join(notes)))
