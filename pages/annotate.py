"""Annotate: label posts in their threads, from the keyboard."""

import streamlit as st

from neat.annotation.strategies import Strategy
from neat.workflows.labels import list_targets
from neat.workflows.project import Project
from neat.workflows.queue import QueueOptions
from pages.widgets.first_steps import has_posts
from pages.widgets.links import number_in_url
from pages.widgets.search.filter_bar import in_url, show_filters
from pages.widgets.search.post_filter import filter_from_url
from pages.widgets.session import current_project
from pages.widgets.text import literal
from pages.widgets.thread_view.mount import show_workbench
from pages.widgets.view_switch import view_switch

STRATEGIES = {
    Strategy.LEARN: "Learn fastest",
    Strategy.FIND: "Find the most",
    Strategy.RANDOM: "Random",
}


def render() -> None:
    project = current_project()
    header = st.container(horizontal=True, vertical_alignment="center")
    header.title("Annotate", width="content")
    if not has_posts(project):
        return None
    titles = {target.name: target.title for target in list_targets(project)}
    with header:
        strategy = view_switch(STRATEGIES, name="queue", label="Which posts come first")
        options = _options_in_url(strategy, titles)
        _what_to_find(options, titles)
        with st.popover("Filter: on" if options.narrowed else "Filter", icon=":material/search:"):
            _filters(project, options)
        with st.popover("Options", icon=":material/tune:"):
            _other_options(options, titles)
    return show_workbench(options, post_id=number_in_url("post"))


def _options_in_url(strategy: Strategy, titles: dict[str, str]) -> QueueOptions:
    given = st.query_params
    return QueueOptions(
        strategy=strategy,
        targets=tuple(name for name in titles if name in given.get_all("ask")),
        find=given.get("find"),
        only=filter_from_url(),
        preselected=given.get("preselected") == "true",
        whole_threads=given.get("threads") == "true",
    )


def _what_to_find(options: QueueOptions, titles: dict[str, str]) -> None:
    asked = options.targets or list(titles)
    if options.strategy == Strategy.FIND and len(asked) > 1:
        st.selectbox(
            "What to find",
            asked,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            width=150,
            **in_url("find", options.find if options.find in asked else asked[0]),
        )


def _filters(project: Project, options: QueueOptions) -> None:
    show_filters(project, options.only, by_meaning=False)
    st.checkbox(
        "Only threads that name a drug and are mostly personal experience",
        help="How Dirkson et al. (2020) chose the threads to label.",
        **in_url("preselected", options.preselected),
    )


def _other_options(options: QueueOptions, titles: dict[str, str]) -> None:
    def store(names: list[str]) -> None:
        st.query_params["ask"] = names if len(names) < len(titles) else []

    st.toggle("Label whole threads", **in_url("threads", options.whole_threads))
    st.pills(
        "Questions to answer",
        list(titles),
        selection_mode="multi",
        format_func=lambda name: literal(titles[name]),
        **in_url("ask", list(options.targets or titles), store),
    )
