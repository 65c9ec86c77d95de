"""What a screen offers while the project has no posts, or has not been analysed."""

import streamlit as st

from neat.workflows import analysis
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index
from pages.widgets.job_status import job_button
from pages.widgets.links import next_step


def has_posts(project: Project) -> bool:
    """If not, the page already says what to do."""
    if len(post_index(project).ids):
        return True
    st.info("There are no posts yet.")
    offer_import(project)
    return False


def offer_import(project: Project) -> None:
    if project.actor.may_act_as(Role.ADMIN):
        next_step("data", "Import a forum", icon=":material/upload:")
    else:
        st.caption("An admin can import a forum.")


def offer_analysis(*, primary: bool = True) -> None:
    job_button("Analyse the forum", analysis.TITLE, analysis.TASK, primary=primary)
