"""What surrounds every screen: the logo, the navigation and who is signed in."""

import time
from itertools import groupby
from pathlib import Path

import streamlit as st

from neat.workflows.project import OWNER
from neat.workflows.status import is_synthetic
from pages.widgets.links import SCREENS, page
from pages.widgets.session import current_project, end_session
from pages.widgets.text import literal

_FOLDER = Path(__file__).parent
_LOGO = (_FOLDER / "logo.svg").read_text(encoding="utf-8")
_ICON = (_FOLDER / "icon.svg").read_text(encoding="utf-8")


def show_frame() -> st.Page:
    """Returns the screen that the URL asks for."""
    project = current_project()
    allowed = [name for name, screen in SCREENS.items() if project.actor.may_act_as(screen.role)]
    chosen = st.navigation([page(name) for name in allowed], position="hidden")
    st.set_page_config(f"{chosen.title} · NEAT", _ICON, "wide", initial_sidebar_state=210)
    st.html(_FOLDER / "frame.css")
    # A module runs once, however often Streamlit draws its tag. It tells runs apart by their time.
    script = f'<script type="module" src="/frame.js" data-run="{time.monotonic_ns()}"></script>'
    st.html(script, unsafe_allow_javascript=True)
    st.logo(_LOGO, icon_image=_ICON)
    _menu(allowed)
    if project.actor is not OWNER:
        label = f"Sign out {literal(project.actor.name)}"
        st.sidebar.button(label, icon=":material/logout:", type="tertiary", on_click=end_session)
    if is_synthetic(project):
        st.badge(
            "Synthetic demo: these posts are generated, and say nothing about real drugs",
            icon=":material/science:",
            color="orange",
        )
    return chosen


def _menu(names: list[str]) -> None:
    """Streamlit's own menu nests its lists in a way that screen readers cannot follow."""
    for section, members in groupby(names, lambda name: SCREENS[name].section):
        with st.sidebar.container(gap="xxsmall"):
            if section:
                st.caption(section)
            for name in members:
                st.page_link(page(name), icon=f":material/{SCREENS[name].icon}:")
