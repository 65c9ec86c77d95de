"""The form that loads a reference table or a MedDRA release from uploaded files."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from neat.workflows.references import uploaded
from pages.widgets.text import literal, show_error, showing_errors


def show_upload_form(title: str, about: str, load: Callable[[Path], str]) -> None:
    """`load` gets the file, or a folder of several, and returns what to tell the user."""
    st.subheader(title)
    with st.form(title, clear_on_submit=True, border=False):
        files = st.file_uploader(about, accept_multiple_files=True)
        if not st.form_submit_button("Load"):
            return
    if not files:
        show_error("Upload the files first.")
        return
    contents = {file.name: file.getvalue() for file in files}
    with showing_errors(), st.spinner("Reading the files"), uploaded(contents) as path:
        st.session_state["vocabulary-done"] = literal(load(path))
        st.rerun()
