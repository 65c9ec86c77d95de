"""The project, acting as whoever is looking at the page."""

import streamlit as st

from neat.workflows.access.sign_in import sign_out
from neat.workflows.project import Project
from pages.server.guard import cookie_name, visitor_project


def current_project() -> Project:
    """Call it on every run, in fragments and callbacks too: roles can change at any time."""
    project = visitor_project(st.context.cookies)
    if project is None:
        # The guard answers the reload with the sign-in form, which leads back here.
        st.html("<script>location.reload()</script>", unsafe_allow_javascript=True)
        st.stop()
    return project


def end_session() -> None:
    project = current_project()
    sign_out(project, st.context.cookies[cookie_name(project)])
