"""Vocabulary: reference tables, the words that name drugs and effects, and standard terms."""

import streamlit as st

from pages.widgets.evidence.state import show_staleness
from pages.widgets.knowledge.reference_panel import show_references
from pages.widgets.knowledge.terms_panel import show_standard_terms
from pages.widgets.knowledge.word_panel import show_unknown_words, show_words
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab


def render() -> None:
    project = current_project()
    st.title("Vocabulary")
    if message := st.session_state.pop("vocabulary-done", None):
        st.success(message)
    show_staleness(project)
    views = {
        "Reference tables": show_references,
        "Words": show_words,
        "Unknown words": show_unknown_words,
        "Standard terms": show_standard_terms,
    }
    show_open_tab(views, project)
