"""Review: disagreements side by side, decisions, and how well people agree."""

import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.checks.desk import members_waiting
from neat.workflows.drug_check import checked_drugs
from neat.workflows.project import Project, Role
from neat.workflows.review import CaseKind, review_cases
from pages.widgets.evidence.check import TAB as CHECK_TAB
from pages.widgets.links import link, number_in_url
from pages.widgets.session import current_project
from pages.widgets.study.agreement_tables import show_agreement
from pages.widgets.text import literal
from pages.widgets.thread_view.mount import show_cases
from pages.widgets.view_switch import view_switch

AGREEMENT = "agreement"
VIEWS = {
    CaseKind.DISAGREED: "Disagreements",
    CaseKind.UNSURE: "Unsure",
    CaseKind.FLAGGED: "Flagged",
    CaseKind.SPANS: "Different spans",
    CaseKind.DECIDED: "Decided",
    AGREEMENT: "Agreement",
}
NOTHING = {
    CaseKind.DISAGREED: "No post has labels that differ between two people.",
    CaseKind.UNSURE: "No post has only the answer Unsure.",
    CaseKind.FLAGGED: "No post is flagged. Press F while labelling to flag one for discussion.",
    CaseKind.SPANS: "No two people have marked different spans in a post.",
    CaseKind.DECIDED: "Nothing has been decided yet.",
}


def render() -> None:
    project = current_project()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Review", width="content")
        view = view_switch(VIEWS)
    if view == AGREEMENT:
        return show_agreement(project)
    if view == CaseKind.DISAGREED:
        _disputed_checks(project)
    cases = review_cases(project, CaseKind(view))
    if cases.concealed:
        st.caption(f"Hidden until you have answered them: {counted(cases.concealed, 'post')}.")
    if not cases.post_ids:
        return _no_cases(project, CaseKind(view))
    return show_cases(CaseKind(view), post_id=number_in_url("post"))


def _disputed_checks(project: Project) -> None:
    """They are settled beside the drug, but people look for them here."""
    for drug in checked_drugs(project):
        if disputed := members_waiting(project, drug, ruling=True):
            label = f"The check of {literal(drug)} has {counted(disputed, 'disagreement')}"
            link("drugs", label, drug=drug, view=CHECK_TAB)


def _no_cases(project: Project, kind: CaseKind) -> None:
    st.info(NOTHING[kind])
    if kind == CaseKind.DISAGREED and project.actor.may_act_as(Role.ADMIN):
        link("study", "Set how many people label each post", view="overlap")
