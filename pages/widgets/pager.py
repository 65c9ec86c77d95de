"""Paging through a list. The page is kept in the URL, so Back and a refresh return to it."""

import math

import streamlit as st

from pages.widgets.links import number_in_url
from pages.widgets.search.filter_bar import set_in_url


def page_in_url() -> int:
    return max(1, number_in_url("page") or 1)


def page_count(total: int, page_size: int) -> int:
    return max(1, math.ceil(total / page_size))


def show_pager(page: int, pages: int) -> None:
    """Goes under the list. The frame scrolls back to the top when the page changes."""
    if pages > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            before, after = {"page": page - 1 if page > 2 else None}, {"page": page + 1}
            st.button("Previous", disabled=page == 1, on_click=set_in_url, kwargs=before)
            st.markdown(f"Page {page:,} of {pages:,}", width="content")
            st.button("Next", disabled=page >= pages, on_click=set_in_url, kwargs=after)
