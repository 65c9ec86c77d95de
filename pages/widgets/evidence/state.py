"""Tells the reader when the counts are missing or behind, and offers to bring them up to date."""

import streamlit as st

from neat.workflows import analysis
from neat.workflows.evidence.counting import staleness
from neat.workflows.project import Project
from neat.workflows.reading.state import mention_state
from neat.workflows.storage.post_index import post_index
from pages.widgets.job_status import job_button
from pages.widgets.links import link


def show_staleness(project: Project) -> None:
    if warning := staleness(project):
        st.info(warning, icon=":material/update:")
        job_button("Analyse now", analysis.TITLE, analysis.TASK, primary=True)


def has_evidence(project: Project) -> bool:
    """Whether there is anything to count. If not, the page already says what to do."""
    if not len(post_index(project).ids):
        st.info("There are no posts yet.")
        link("data", "Import a forum", icon=":material/upload:")
        return False
    show_staleness(project)
    return mention_state(project).last_post > 0
