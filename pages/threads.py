"""Threads: search and filter the forum, and read one thread with its highlights."""

import math
from dataclasses import replace
from typing import Any

import streamlit as st

from neat.text.search_query import search_words
from neat.workflows.project import Project, Role
from neat.workflows.search import Order, results_among, search_posts, thread_titles
from neat.workflows.selection import PostFilter, filter_target
from neat.workflows.similar import search_by_meaning, similar_posts
from neat.workflows.storage.post_index import post_index
from pages.widgets.discovery.thread import show_predictions
from pages.widgets.links import link, number_in_url
from pages.widgets.search.filter_bar import in_url, set_in_url, show_filters
from pages.widgets.search.hit_list import show_hits
from pages.widgets.search.post_filter import filter_from_url, filter_parameters
from pages.widgets.session import current_project
from pages.widgets.text import counted, literal
from pages.widgets.thread_view.mount import show_thread

PAGE_SIZE = 15
NEAREST = 40


def render() -> None:
    project, wanted = current_project(), filter_from_url()
    if (thread_id := number_in_url("thread")) is not None:
        return _thread(project, thread_id, wanted)
    st.title("Threads")
    if not len(post_index(project).ids):
        st.info("There are no posts yet.")
        return link("data", "Import a forum", icon=":material/upload:")
    by_meaning = st.query_params.get("meaning") == "true"
    show_filters(project, wanted, by_meaning=by_meaning)
    if (post_id := number_in_url("like")) is not None:
        return _like(project, post_id, wanted)
    if by_meaning:
        return _by_meaning(project, wanted)
    return _results(project, wanted)


def _search_in_url() -> dict[str, Any]:
    """The parameters of the list of results, without those of an open thread."""
    kept = {name: st.query_params.get(name) for name in ("order", "page", "meaning", "like")}
    return filter_parameters(filter_from_url()) | kept


def _thread(project: Project, thread_id: int, wanted: PostFilter) -> None:
    link("threads", "Back to the threads", icon=":material/arrow_back:", **_search_in_url())
    title = thread_titles(project, [thread_id]).get(thread_id)
    st.title(literal(title or "There is no such thread"))
    if title:
        show_predictions(thread_id)
        words = search_words(wanted.query)
        show_thread(thread_id, focus_post=number_in_url("post"), search_words=words)


def _results(project: Project, wanted: PostFilter) -> None:
    orders = _orders(project, wanted)
    order: Order = next((name for name in orders if name == st.query_params.get("order")), "score")
    page = max(1, number_in_url("page") or 1)
    browsing = replace(wanted, target=None) == PostFilter()
    found = search_posts(
        project,
        wanted,
        order=order,
        offset=(page - 1) * PAGE_SIZE,
        limit=PAGE_SIZE,
        by_thread=browsing,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        total = f"**{counted(found.total, 'post')}** in {counted(found.threads, 'thread')}"
        st.markdown(total, width="stretch")
        if found.total and not browsing and project.actor.may_act_as(Role.ANNOTATOR):
            link(
                "annotate", "Label these", icon=":material/edit_note:", **filter_parameters(wanted)
            )
        st.toggle("By meaning", **in_url("meaning", False))
        st.selectbox(
            "Order",
            list(orders),
            format_func=orders.__getitem__,
            label_visibility="collapsed",
            width=230,
            **in_url("order", order),
        )
    if not found.total:
        st.info("No post matches. Try fewer words or filters, or search by meaning.")
    show_hits(project, found.hits, **_search_in_url())
    _pager(page, math.ceil((found.threads if browsing else found.total) / PAGE_SIZE))


def _orders(project: Project, wanted: PostFilter) -> dict[Order, str]:
    index = post_index(project)
    offered: dict[Order, str | None] = {
        "score": f"{filter_target(project, wanted).title} score",
        "match": "Best match" if wanted.query else None,
        "newest": "Newest" if index.has_dates else "Last imported",
        "oldest": "Oldest" if index.has_dates else "First imported",
        "thanks": "Most thanks" if index.has_thanks else None,
        "length": "Longest thread",
    }
    return {order: label for order, label in offered.items() if label}


def _pager(page: int, pages: int) -> None:
    if pages > 1 or page > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            before, after = {"page": min(page - 1, max(1, pages))}, {"page": page + 1}
            st.button("Previous", disabled=page == 1, on_click=set_in_url, kwargs=before)
            st.markdown(f"Page {page:,} of {pages:,}", width="content")
            st.button("Next", disabled=page >= pages, on_click=set_in_url, kwargs=after)


def _by_meaning(project: Project, wanted: PostFilter) -> None:
    st.toggle("By meaning", **in_url("meaning", True))
    if not wanted.query.strip():
        st.info("Describe what to find, such as: I cannot sleep since I started the tablets")
        return
    with st.spinner("Searching"):
        _nearest(project, search_by_meaning(project, wanted.query, NEAREST), wanted)


def _like(project: Project, post_id: int, wanted: PostFilter) -> None:
    leave = {"like": None}
    st.button("Like the chosen post", icon=":material/close:", on_click=set_in_url, kwargs=leave)
    _nearest(project, similar_posts(project, post_id, NEAREST), wanted)


def _nearest(project: Project, post_ids: list[int], wanted: PostFilter) -> None:
    found = results_among(project, post_ids, wanted)
    st.markdown(f"The **{counted(found.total, 'post')}** nearest in meaning")
    show_hits(project, found.hits, **_search_in_url())
