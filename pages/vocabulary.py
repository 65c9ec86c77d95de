"""Vocabulary: the reference tables in use, and the words that name drugs and side effects."""

import streamlit as st

from pages.widgets.evidence.state import show_staleness
from pages.widgets.knowledge.reference_panel import show_references
from pages.widgets.knowledge.word_panel import show_words
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab


def render() -> None:
    project = current_project()
    st.title("Vocabulary")
    if message := st.session_state.pop("vocabulary-done", None):
        st.success(message)
    show_staleness(project)
    show_open_tab({"Reference tables": show_references, "Words": show_words}, project)
