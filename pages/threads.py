"""Threads: search and filter the forum, and read one thread with its highlights."""

from dataclasses import replace
from functools import partial
from textwrap import shorten

import streamlit as st

from neat.evidence.wording import counted
from neat.text.search_query import search_words
from neat.workflows.posts import load_posts, post_texts
from neat.workflows.project import Project, Role
from neat.workflows.search import Order, results_among, search_posts, thread_titles
from neat.workflows.selection import PostFilter, filter_target
from neat.workflows.similar import not_yet_embedded, search_by_meaning, similar_posts
from neat.workflows.storage.post_index import post_index
from pages.widgets.discovery.thread import show_findings
from pages.widgets.first_steps import has_posts
from pages.widgets.links import link, number_in_url
from pages.widgets.pager import page_count, page_in_url, show_pager
from pages.widgets.search.filter_bar import in_url, set_in_url, show_filters
from pages.widgets.search.hit_list import show_hits
from pages.widgets.search.post_filter import filter_from_url, filter_parameters, search_in_url
from pages.widgets.session import current_project
from pages.widgets.text import literal
from pages.widgets.thread_view.mount import show_thread

PAGE_SIZE = 15
NEAREST = 40


def render() -> None:
    project, wanted = current_project(), filter_from_url()
    if (thread_id := _thread_in_url(project)) is not None:
        return _thread(project, thread_id, wanted)
    st.title("Threads")
    if not has_posts(project):
        return None
    by_meaning = st.query_params.get("meaning") == "true"
    show_filters(project, wanted, by_meaning=by_meaning)
    if (post_id := number_in_url("like")) is not None:
        return _like(project, post_id, wanted)
    if by_meaning:
        return _by_meaning(project, wanted)
    return _results(project, wanted)


def _thread_in_url(project: Project) -> int | None:
    """A link may name a post alone. 0 is the thread of a post that does not exist."""
    thread_id, post_id = number_in_url("thread"), number_in_url("post")
    if thread_id is not None or post_id is None:
        return thread_id
    return next((post.thread_id for post in load_posts(project, [post_id])), 0)


def _thread(project: Project, thread_id: int, wanted: PostFilter) -> None:
    link("threads", "Back to the threads", icon=":material/arrow_back:", **search_in_url())
    title = thread_titles(project, [thread_id]).get(thread_id) if thread_id else None
    st.title(literal(title or "There is no such thread"))
    if title:
        show_findings(thread_id)
        words = [] if st.query_params.get("meaning") else search_words(wanted.query)
        show_thread(thread_id, focus_post=number_in_url("post"), search_words=words)


def _results(project: Project, wanted: PostFilter) -> None:
    orders = _orders(project, wanted)
    order: Order = next((name for name in orders if name == st.query_params.get("order")), "score")
    browsing = replace(wanted, target=None) == PostFilter()
    search = partial(
        search_posts, project, wanted, order=order, limit=PAGE_SIZE, by_thread=browsing
    )
    page = page_in_url()
    found = search(offset=(page - 1) * PAGE_SIZE)
    pages = page_count(found.threads if browsing else found.total, PAGE_SIZE)
    if page > pages:
        page, found = pages, search(offset=(pages - 1) * PAGE_SIZE)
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
    show_hits(project, found.hits, **search_in_url())
    show_pager(page, pages)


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


def _by_meaning(project: Project, wanted: PostFilter) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        total = st.container(width="stretch")
        st.toggle("By meaning", **in_url("meaning", True))
    if not wanted.query.strip():
        st.info("Describe what to find, such as: I cannot sleep since I started the tablets")
        return
    with total, st.spinner("Searching"):
        post_ids = search_by_meaning(project, wanted.query, NEAREST, only=wanted)
    total.markdown(f"The **{counted(len(post_ids), 'post')}** nearest in meaning")
    _nearest(project, post_ids, wanted)


def _like(project: Project, post_id: int, wanted: PostFilter) -> None:
    with st.spinner("Searching"):
        post_ids = similar_posts(project, post_id, NEAREST, only=wanted)
    words = shorten(post_texts(project, [post_id])[0][:500], 90, placeholder=" …")
    with st.container(horizontal=True, vertical_alignment="center"):
        total = f"The **{counted(len(post_ids), 'post')}** most like “{literal(words)}”"
        st.markdown(total, width="stretch")
        st.button("Clear", icon=":material/close:", on_click=set_in_url, kwargs={"like": None})
    _nearest(project, post_ids, wanted)


def _nearest(project: Project, post_ids: list[int], wanted: PostFilter) -> None:
    if waiting := not_yet_embedded(project, wanted):
        st.caption(f"Left out until the analysis has ended: {counted(waiting, 'post')}.")
    elif not post_ids:
        st.info("No post passes these filters.")
    show_hits(project, results_among(project, post_ids, wanted).hits, **search_in_url())
