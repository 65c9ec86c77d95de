"""The reference tables in use, and loading, fetching and removing them."""

import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.jobs.control import latest_job, start_job
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project, Role
from neat.workflows.reference_download import PUBLIC_TABLES, TASK
from neat.workflows.references import add_reference, list_references, remove_reference
from pages.widgets.job_status import show_job
from pages.widgets.knowledge.upload_form import show_upload_form
from pages.widgets.text import day, literal


def show_references(project: Project) -> None:
    st.caption(
        "A reference says which side effects are already listed for each drug. NEAT trains on it, "
        "and uses it to tell listed effects from unlisted ones."
    )
    is_admin = project.actor.may_act_as(Role.ADMIN)
    _in_use(project, is_admin)
    if is_admin:
        _fetch(project)
        show_upload_form(
            "Load a table from files",
            "A CSV file with a drug and a side effect on each row, SIDER's files, "
            "an OnSIDES archive or the People on Drugs table",
            lambda path: add_reference(project, path).summary,
        )
    else:
        st.caption("An admin can load or remove tables.")


def _in_use(project: Project, is_admin: bool) -> None:
    st.subheader("In use")
    tables = list_references(project)
    for table in tables:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            added = literal(f"added by {table.added_by} on {day(table.added_at)}")
            st.markdown(
                f"**{literal(table.name)}** · {counted(table.entries, 'drug')} · {added}",
                width="stretch",
            )
            if is_admin:
                with st.popover("Remove", key=f"remove-{table.name}"):
                    st.caption("To use it again, you will have to load it again.")
                    if st.button("Remove this table", key=f"confirm-{table.name}", type="primary"):
                        remove_reference(project, table.name)
                        st.rerun()
    described = sum(bool(drug.side_effects) for drug in project_vocabulary(project).drugs.values())
    st.markdown(
        f"**The built-in table**: {described:,} drugs with their common effects only. A language "
        "model compiled it, and no pharmacist has checked it."
    )
    if tables:
        st.caption(
            "Loaded tables are used together. The built-in one answers only for a drug that none "
            "of them has."
        )


def _fetch(project: Project) -> None:
    st.subheader("Download a full table")
    job = latest_job(project, TASK)
    show_job(job)
    running = job is not None and job.state == "running"
    for column, (name, table) in zip(
        st.columns(2, border=True), PUBLIC_TABLES.items(), strict=True
    ):
        column.markdown(table.about)
        column.caption(f"Licence: {table.licence}")
        if column.button(f"Download {table.name}", icon=":material/download:", disabled=running):
            start_job(project, f"Fetching {table.name}", TASK, name=name)
            st.rerun()
