"""The History tab: past imports, each of which an admin can take back."""

import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.importing_history import UNDO_TASK, PastImport, list_imports, undo_effect
from neat.workflows.jobs.control import latest_job, start_job
from neat.workflows.project import Role
from pages.widgets.job_status import show_job
from pages.widgets.session import current_project
from pages.widgets.text import day, literal, showing_errors

IMPORTS_SHOWN = 50


def render_history() -> None:
    project = current_project()
    job = latest_job(project, UNDO_TASK)
    show_job(job)
    past = list_imports(project)
    if not past:
        st.info("Nothing has been imported yet. Upload a forum export in the Import tab.")
    may_undo = project.actor.may_act_as(Role.ADMIN) and not (job and job.state == "running")
    for batch in past[:IMPORTS_SHOWN]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.markdown(f"**{literal(batch.files)}** · {_added(batch)}")
                facts = f"{day(batch.created_at)} · source {batch.source} · by {batch.imported_by}"
                st.caption(literal(f"Import {batch.id} · {facts}"))
            if may_undo and st.button("Take back", key=f"undo-{batch.id}", icon=":material/undo:"):
                _confirm_undo(batch)
    if len(past) > IMPORTS_SHOWN:
        st.caption("`neat imports` lists the older ones too.")


def _added(batch: PastImport) -> str:
    counts = {
        "post": batch.new_posts,
        "label": batch.labels,
        "span": batch.spans,
        "changed thanks count": batch.updated_thanks,
        "updated post": batch.updated_posts,
        "known post": batch.known_posts,
    }
    return ", ".join(counted(n, noun) for noun, n in counts.items() if n) or "nothing new"


@st.dialog("Take this import back?")
def _confirm_undo(batch: PastImport) -> None:
    project = current_project()
    with showing_errors():
        effect = undo_effect(project, batch.id)
        st.markdown(f"This undoes what **{literal(batch.files)}** brought: {_added(batch)}.")
        st.markdown(f"{counted(effect.posts, 'post')} will go. What another import holds stays.")
        if effect.later_imports:
            st.caption("Imports by an earlier NEAT may have held some of them too. Repeat those.")
        agreed = False
        if effect.other_work:
            st.warning(
                f"Work done since then would be deleted too: {effect.describe_other_work()}. "
                "Only a backup could bring it back.",
                icon=":material/warning:",
            )
            agreed = st.checkbox("Delete that work too")
        if st.button(
            "Take it back", type="primary", disabled=bool(effect.other_work) and not agreed
        ):
            start_job(project, "Taking back", UNDO_TASK, import_id=batch.id, delete_work=agreed)
            st.rerun()
