"""Forgetting a member: look them up, see what would go, and confirm."""

import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.erasure.forget import TASK, is_unfinished, start_forgetting
from neat.workflows.erasure.plan import find_member, labels_on_posts_of
from neat.workflows.jobs.control import Job, latest_job
from neat.workflows.posts import Member, source_names
from pages.widgets.job_status import show_job
from pages.widgets.session import current_project
from pages.widgets.text import literal, showing_errors

ANY_SOURCE = "Any source"


def render_forget_form() -> None:
    project = current_project()
    st.subheader("Forget a member")
    st.caption(
        "For somebody who asks to be removed. Their posts are erased from everything in the "
        "project, and later imports leave them out."
    )
    job = latest_job(project, TASK)
    show_job(job)
    if job and job.state == "running":
        return
    _show_outcome(job, unfinished=is_unfinished(project))
    sources = list(source_names(project).values())
    with (
        st.form("forget", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        author = st.text_input("Their name on the forum, or their pseudonym", autocomplete="off")
        source = (
            st.selectbox("Source", sources, index=None, placeholder=ANY_SOURCE, width=200)
            if len(sources) > 1
            else None
        )
        asked = st.form_submit_button("Look up")
    if asked and author.strip():
        with showing_errors():
            if member := find_member(project, author, source=source):
                _confirm(member, author)
            else:
                st.info("This member has been forgotten already.")


def _show_outcome(job: Job | None, *, unfinished: bool) -> None:
    if unfinished:
        st.warning("Forgetting was stopped halfway: traces of the member remain.")
        if st.button("Finish erasing", type="primary"):
            start_forgetting(current_project())
            st.rerun()
    elif job and job.state == "done" and job.id == st.session_state.get("forget-job"):
        st.success("The member is forgotten. Replace earlier exports, reports and backups.")
        for folder in job.result["unreadable_copies"]:
            st.warning(f"{literal(folder)} could not be opened and may still hold them.")


@st.dialog("Forget this member?")
def _confirm(member: Member, author: str) -> None:
    project = current_project()
    st.markdown(
        f"This erases **{literal(member.name)}** of the source {literal(member.source)}:\n"
        f"- {counted(member.posts, 'post')}, with "
        f"{counted(labels_on_posts_of(project, member), 'label')} and any spans and notes\n"
        "- their name and quotes of their words in other posts\n"
        "- all models and evaluations; the default models are then trained again"
    )
    st.warning("This cannot be undone.", icon=":material/warning:")
    if st.button("Forget for good", type="primary"):
        st.session_state["forget-job"] = start_forgetting(project, author, source=member.source)
        st.rerun()
