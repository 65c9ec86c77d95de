"""Search results: each post's thread, matching words, author and scores."""

from html import escape
from typing import Any

import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.labels import list_targets
from neat.workflows.project import Project
from neat.workflows.search import SearchHit
from pages.widgets.links import link
from pages.widgets.text import day, literal


def show_hits(project: Project, hits: list[SearchHit], **search: Any) -> None:
    """`search` travels in each link, so that the thread can lead back to these results."""
    titles = {target.name: target.title for target in list_targets(project)}
    with st.container(gap=None, key=f"hits-{hits[0].post.id}" if hits else None):
        for hit in hits:
            title = f"**{literal(hit.thread_title)}**"
            link("threads", title, icon="", **search, thread=hit.post.thread_id, post=hit.post.id)
            st.html(f'<p class="hit">{_snippet(hit)}<small>{_facts(hit, titles)}</small></p>')


def _snippet(hit: SearchHit) -> str:
    return "".join(
        f"<mark>{escape(text)}</mark>" if marked else escape(text) for text, marked in hit.snippet
    )


def _facts(hit: SearchHit, titles: dict[str, str]) -> str:
    post = hit.post
    facts = [
        post.author,
        None if post.created_at is None else day(post.created_at),
        post.board,
        None if post.thanks is None else f"{post.thanks:,} thanks",
        f"{counted(hit.thread_posts, 'post')} in the thread",
        *(f"{titles.get(name, name)} {score:.0%}" for name, score in hit.scores.items()),
    ]
    return escape(" · ".join(filter(None, facts)))
