"""Tells the reader when the counts are missing or behind, and offers to bring them up to date."""

import streamlit as st

from neat.workflows.evidence.counting import staleness
from neat.workflows.project import Project
from neat.workflows.reading.state import mention_state
from pages.widgets.first_steps import has_posts, offer_analysis


def show_staleness(project: Project) -> None:
    if warning := staleness(project):
        st.info(warning, icon=":material/update:")
        offer_analysis()


def has_evidence(project: Project) -> bool:
    """Whether there is anything to count. If not, the page already says what to do."""
    if not has_posts(project):
        return False
    show_staleness(project)
    return mention_state(project).last_post > 0
