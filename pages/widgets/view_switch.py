"""A row of buttons that chooses what a screen shows. The choice is kept in the URL."""

from collections.abc import Mapping
from typing import TypeVar

import streamlit as st

from pages.widgets.search.filter_bar import in_url, set_in_url

View = TypeVar("View", bound=str)


def view_switch(titles: Mapping[View, str], *, name: str = "view", label: str = "View") -> View:
    """The first view is the default. Switching closes the post that is open."""
    view = next((each for each in titles if each == st.query_params.get(name)), next(iter(titles)))
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **in_url(name, view, lambda chosen: set_in_url(**{name: chosen, "post": None})),
    )
    return view
