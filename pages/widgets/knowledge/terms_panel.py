"""Each effect's organ class and MedDRA term, and loading and removing a MedDRA release."""

import streamlit as st

from neat.workflows.knowledge import standard_terms
from neat.workflows.project import Project, Role
from neat.workflows.references import add_meddra, remove_meddra
from pages.widgets.knowledge.upload_form import show_upload_form
from pages.widgets.text import literal, showing_errors


def show_standard_terms(project: Project) -> None:
    terms = standard_terms(project)
    st.caption(
        "Every side effect has one of NEAT's own organ classes. If you hold a MedDRA licence, load "
        "a release to get its preferred terms and codes too. A term is found by the effect's "
        "name, not coded from each post, so check those that you publish."
    )
    st.markdown(literal(terms.summary))
    titles = ("Side effect", "Organ class", "Preferred term", "Code", "System organ class")
    shown = titles if terms.release else titles[:2]
    rows = [(name, *(value or "" for value in terms[name])) for name in sorted(terms)]
    st.dataframe([dict(zip(shown, row, strict=False)) for row in rows], hide_index=True, height=320)
    if not project.actor.may_act_as(Role.ADMIN):
        st.caption("An admin can load or remove MedDRA.")
        return
    if terms.release:
        with st.popover("Remove MedDRA"):
            st.caption("To use it again, you will have to load it again.")
            if st.button("Remove this release", type="primary"):
                with showing_errors():
                    remove_meddra(project)
                    st.rerun()
    show_upload_form(
        "Load a MedDRA release",
        "`llt.asc`, `mdhier.asc` and `meddra_release.asc`, from the English release's folder "
        "MedAscii. The terms are kept in the project and in its backups.",
        lambda path: f"Loaded {add_meddra(project, path).release}.",
    )
