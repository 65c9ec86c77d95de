"""Drugs: what those who take a drug report, with the posts behind every number."""

from functools import partial
from typing import Any

import streamlit as st

from neat.errors import NeatError
from neat.evidence import table_rows, wording
from neat.evidence.cohort import Cohort
from neat.evidence.records import DrugSummary
from neat.evidence.statements import Kind
from neat.evidence.wording import counted
from neat.workflows.drug_evidence import discussed_drugs, drug_summary
from neat.workflows.drug_files import write_overview
from neat.workflows.evidence.cohorts import brand_named, find_cohort, narrowed
from neat.workflows.evidence.tally import EVERY_DRUG
from neat.workflows.project import Project
from neat.workflows.second_reading.stored import read_by
from pages.widgets.evidence import cohorts
from pages.widgets.evidence.downloads import show_drug_downloads, show_table_downloads
from pages.widgets.evidence.posts import show_posts_in_url
from pages.widgets.evidence.state import has_evidence
from pages.widgets.evidence.table import show_table
from pages.widgets.evidence.views import VIEWS, effect_in_url, minimum_in_url
from pages.widgets.links import link
from pages.widgets.search.filter_bar import in_url, set_in_url
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab
from pages.widgets.text import literal, show_error


def render() -> None:
    project, name = current_project(), st.query_params.get("drug")
    cohort, problem = None, None
    try:
        filters = cohorts.filters_in_url()
        whole = find_cohort(project, name) if name else EVERY_DRUG
        cohort = narrowed(project, whole, **filters)
    except NeatError as error:
        problem = error
    _header(project, cohort)
    cohorts.show_active_filters()
    if cohort is None:
        show_error(problem)
    elif has_evidence(project):
        _drug(project, drug_summary(project, cohort)) if name else _overview(project, cohort)


def _header(project: Project, cohort: Cohort | None) -> None:
    def choose(drug: str | None) -> None:
        of_the_last_drug = dict.fromkeys(["brand", "only", "other", "checking"])
        set_in_url(drug=drug, **of_the_last_drug, **cohorts.no_filters(cohorts.OTHER))

    drug = cohort.name if cohort and cohort.drugs else None
    options = cohorts.drug_options(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        title = (cohort.brand or drug) if cohort else None
        st.title(literal(wording.capital(title or "Drugs")), anchor=False)
        cohorts.show_drug_choice(
            "Drug or brand",
            options | ({drug: drug} if drug and drug not in options else {}),
            label_visibility="collapsed",
            icon=":material/search:",
            **in_url("drug", drug, choose),
        )
        if cohort and options:
            cohorts.show_filter_menu(project, cohort)
            if drug:
                show_drug_downloads(
                    project, cohort, minimum_in_url(), effect_in_url(project, cohort)
                )
            else:
                show_table_downloads("drugs", partial(write_overview, project, among=cohort))


def _overview(project: Project, among: Cohort) -> None:
    if not (discussed := discussed_drugs(project, among)):
        if among.limits:
            st.info("No post that passes the filters names a drug.")
            return
        st.info("No post names a drug that NEAT knows.")
        link("vocabulary", "Add the forum's drugs to the vocabulary", icon=":material/dictionary:")
        return

    def posts(row: int, column: str) -> dict[str, Any]:
        outcome = {title: name for name, title in wording.OUTCOME_TITLES.items()}.get(column)
        kinds = {"Discussing": Kind.DISCUSSES, "Takers": Kind.TAKES, "Reporting": Kind.REPORTS_ANY}
        kind = Kind.OUTCOME if outcome else kinds.get(column)
        # A class's row counts only the posts that name the class, and its page all its drugs'.
        if kind and find_cohort(project, discussed[row].drug).is_class:
            kind = outcome = None
        return {"drug": discussed[row].drug, "posts": kind, "value": outcome}

    st.caption(
        f"{counted(len(discussed), 'drug')}, in distinct members by the model's reading. Helped, "
        "no effect and worse are about the illness. Click a drug to see its evidence. "
        + literal(read_by(project))
    )
    show_table("Drugs", table_rows.drug_rows(discussed), posts)


def _drug(project: Project, summary: DrugSummary) -> None:
    brand = brand_named(project, st.query_params["drug"])
    if brand and not summary.cohort.brand:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(literal(wording.brand_note(brand, summary.drug)), icon=":material/info:")
            st.button(literal(f"Only {brand}"), on_click=set_in_url, kwargs={"brand": brand})
    if not summary.posts:
        st.info(literal(f"No post in this project discusses {summary.cohort.label}."))
        return
    _headline(summary)
    show_open_tab(VIEWS, project, summary)
    show_posts_in_url(project, summary.cohort)


def _headline(summary: DrugSummary) -> None:
    counts = {
        Kind.DISCUSSES: (summary.discussing, "Discussed by"),
        Kind.TAKES: (summary.takers, "Taken by"),
        Kind.REPORTS_ANY: (summary.reporting, "Side effects reported by"),
        Kind.STOPPED: (summary.stopped, "Stopped by"),
        Kind.SERIOUS_ANY: (summary.serious, "Serious for"),
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for kind, (count, label) in counts.items():
            members = counted(count, "member") if kind == Kind.DISCUSSES else f"{count:,}"
            if count or kind in (Kind.TAKES, Kind.REPORTS_ANY):  # "Serious for 0" would reassure
                st.button(f"{label} **{members}**", on_click=set_in_url, kwargs={"posts": kind})
    notes = [wording.CAUTION, summary.read_by]
    if summary.anonymous:
        threads = counted(summary.anonymous, "thread")
        notes.append(f"Posts without an author count as one member a thread, here in {threads}.")
    st.caption(literal(" ".join(notes)))
