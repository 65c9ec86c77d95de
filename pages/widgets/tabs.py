"""Tabs of which only the open one is drawn, and which survive a refresh."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.elements.lib.mutable_tab_container import TabContainer

from pages.widgets.search.filter_bar import in_url


def tabs_in_url(titles: Collection[str], key: str) -> Sequence[TabContainer]:
    """Streamlit's own binding loses the tab on Back from a screen that binds the same name."""
    chosen = st.query_params.get(key, "")
    return st.tabs(list(titles), **in_url(key, chosen if chosen in titles else next(iter(titles))))


def show_open_tab(
    views: Mapping[str, Callable[..., object]], *arguments: Any, key: str = "view"
) -> None:
    """Call the open tab's function with `arguments`. `key` names the URL parameter."""
    for tab, show in zip(tabs_in_url(views, key), views.values(), strict=True):
        if tab.open:
            with tab:
                show(*arguments)
