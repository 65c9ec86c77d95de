"""The search box and filters of the Threads screen. The URL is their only state."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

import streamlit as st

from neat.text.search_query import search_hint
from neat.workflows.discovery_results import cluster_names
from neat.workflows.labels import list_targets
from neat.workflows.posts import load_members, source_names
from neat.workflows.project import Project
from neat.workflows.selection import PostFilter, filter_target, mentioned_concepts
from neat.workflows.storage.post_index import post_index
from pages.widgets.search.post_filter import filter_parameters
from pages.widgets.text import literal

SYNTAX = 'All words must occur. Also: "a phrase", this or that, -without, prefix*'
LABELS = {
    "yes": "Labelled yes",
    "no": "Labelled no",
    "unsettled": "Unsure or tied",
    "unlabelled": "Not labelled",
}
EARLIEST = date(1970, 1, 1)


def set_in_url(**values: Any) -> None:
    """Change the search, which also returns to its first page."""
    for name, value in {"page": None, **values}.items():
        if value is None or value is False or value == "":
            st.query_params.pop(name, None)
        else:
            st.query_params[name] = str(value).lower() if value is True else str(value)


def in_url(name: str, value: Any, on_change: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """Keywords for a widget that shows `value` and writes its changes to the URL."""
    key = f"filter-{name}"
    st.session_state[key] = value
    store = on_change or (lambda changed: set_in_url(**{name: changed}))
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def show_filters(project: Project, wanted: PostFilter, *, by_meaning: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Search",
            placeholder="Describe what to find" if by_meaning else "Words in the posts",
            icon=":material/search:",
            help=None if by_meaning else SYNTAX,
            # A new search takes the place of "More like this".
            **in_url("query", wanted.query, lambda query: set_in_url(query=query, like=None)),
        )
        for name, label, value in (
            ("drug", "Drug", wanted.drug),
            ("effect", "Effect", wanted.effect),
        ):
            concepts = {concept: concept for concept in mentioned_concepts(project, name)}
            _choice(label, name, concepts, value, width=190)
        with st.popover("More", icon=":material/tune:"):
            _more_filters(project, wanted)
    if not by_meaning and (hint := search_hint(wanted.query)):
        st.caption(literal(hint))
    _active_filters(project, wanted)


def _choice(label: str, name: str, options: Mapping[Any, str], value: Any, **layout: Any) -> None:
    shown = {**({} if value is None else {value: str(value)}), **options}
    st.selectbox(
        label,
        list(shown),
        index=None,
        format_func=shown.__getitem__,
        placeholder="Any" if shown else "None found",
        disabled=not shown,
        **in_url(name, value),
        **layout,
    )


def _more_filters(project: Project, wanted: PostFilter) -> None:
    st.checkbox(
        "Only effects that somebody had",
        help="Not the doubtful, denied or feared ones, the illness, withdrawal or benefits.",
        **in_url("reported", wanted.reported),
    )
    left, right = st.columns(2)
    with left:
        targets = {target.name: target.title for target in list_targets(project)}
        _choice("Scores and labels of", "target", targets, filter_target(project, wanted).name)
        _choice("Cluster", "cluster", cluster_names(project), wanted.cluster)
    with right:
        _choice("Label", "label", LABELS, wanted.label)
        _member_filter(project, wanted)
    scores = in_url("scores", (wanted.min_score, wanted.max_score), _store_scores)
    st.slider("Score", 0.0, 1.0, step=0.05, format="percent", **scores)
    if post_index(project).has_dates:
        left, right = st.columns(2)
        left.date_input("From", None, EARLIEST, **in_url("since", wanted.since))
        right.date_input("Until", None, EARLIEST, **in_url("until", wanted.until))
    if len(sources := source_names(project)) > 1:
        _choice("Source", "source", {name: name for name in sources.values()}, wanted.source)


def _store_scores(scores: tuple[float, float]) -> None:
    low, high = scores
    set_in_url(min_score=low or None, max_score=high if high < 1 else None)


def _member_filter(project: Project, wanted: PostFilter) -> None:
    def store(name: str) -> None:
        found = load_members(project, name=name.strip())
        if name and not found:
            st.toast(f"No member is called {literal(name)}.")
        set_in_url(member=found[0].id if found else None)

    name = _member_name(project, wanted.member)
    st.text_input("Member", placeholder="Their name here", **in_url("member", name, store))


def _member_name(project: Project, member_id: int | None) -> str:
    found = load_members(project, [] if member_id is None else [member_id])
    return found[0].name if found else ""


def _active_filters(project: Project, wanted: PostFilter) -> None:
    """A button for each condition that is out of sight, which takes it away."""
    active = filter_parameters(wanted)
    described: dict[str, Callable[[Any], str]] = {
        "reported": lambda _: "Somebody had it",
        "min_score": "Score from {:.0%}".format,
        "max_score": "Score up to {:.0%}".format,
        "label": lambda label: LABELS.get(label, label),
        "cluster": lambda number: f"Cluster: {cluster_names(project).get(number, number)}",
        "member": lambda member: f"By {_member_name(project, member)}",
        "source": "From {}".format,
        "since": "From {}".format,
        "until": "Until {}".format,
    }
    if hidden := [name for name in described if name in active]:
        with st.container(horizontal=True, gap="xsmall"):
            for name in hidden:
                label = literal(described[name](active[name]))
                st.button(label, icon=":material/close:", on_click=set_in_url, kwargs={name: None})
