"""A post with some of its words marked, as escaped HTML."""

import html
from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st

from neat.discovery.highlights import WeightedSpan
from neat.workflows.posts import Post
from pages.widgets.links import link
from pages.widgets.text import literal

CONTEXT = 110  # characters on either side of a mark, in an excerpt
EXCERPT_MARKS = 6


def show_marked(text: str, marks: Iterable[WeightedSpan], *, excerpt: bool = False) -> None:
    """Stronger marks are darker, and all are underlined so that colour is not the only cue."""
    marks = list(marks)
    if excerpt:
        marks = sorted(marks, key=lambda mark: -mark.strength)[:EXCERPT_MARKS]
    parts: list[str] = []
    position = 0
    for start, end, strength in sorted(marks):
        if start >= position:
            parts.append(_between(text[position:start], excerpt, first=not parts))
            parts.append(_mark(text[start:end], strength))
            position = end
    rest = text[position:]
    parts.append(html.escape(rest[:CONTEXT] + "…" if excerpt and len(rest) > CONTEXT else rest))
    st.html(f'<p style="max-width:75ch;margin:0;overflow-wrap:anywhere">{"".join(parts)}</p>')


def show_excerpts(
    posts: Iterable[Post], marks: Mapping[int, list[WeightedSpan]], **kept: Any
) -> None:
    """Each under its author's name, which opens the post with the `kept` parameters."""
    for post in posts:
        with st.container(gap=None):
            place = {"thread": post.thread_id, "post": post.id}
            link(
                "threads",
                literal(post.author or "No author"),
                icon=":material/chat:",
                **kept,
                **place,
            )
            show_marked(post.text, marks[post.id], excerpt=True)


def _between(text: str, excerpt: bool, *, first: bool) -> str:
    if excerpt and len(text) > (CONTEXT if first else 2 * CONTEXT):
        opening = "" if first else text[:CONTEXT].rpartition(" ")[0]
        text = f"{opening} … {text[-CONTEXT:].partition(' ')[2]}"
    return html.escape(text)


def _mark(text: str, strength: float) -> str:
    shade = f"rgba(230,159,0,{0.08 + 0.42 * strength:.2f})"
    style = f"background:{shade};color:inherit;border-bottom:2px solid #E69F00;border-radius:2px"
    return f'<mark style="{style}">{html.escape(text)}</mark>'
