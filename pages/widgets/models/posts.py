"""Labelled posts beside the score that they got, with the sentence behind it marked."""

from html import escape

import numpy as np
import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.classifiers.explain import telling_sentence
from neat.workflows.labels import Target
from neat.workflows.posts import Post, load_posts
from neat.workflows.project import Project
from neat.workflows.relevance_report import HeldOut, visible_part
from pages.widgets.links import link

PAGE = 5
AROUND = 200  # characters on either side of the marked sentence


def show_labelled_posts(project: Project, target: Target, labels: HeldOut, *, key: str) -> None:
    shown = visible_part(project, target.name, labels)
    if hidden := len(labels.post_ids) - len(shown.post_ids):
        st.caption(f"{counted(hidden, 'post')} hidden until you have given your own answer.")
    elif len(shown.post_ids) == 0:
        st.caption("There are none.")
    place, pages = st.container(gap=None, key=f"hits-{key}"), -(-len(shown.post_ids) // PAGE)
    page = st.pagination(pages, key=f"page-{target.id}-{key}-{pages}") if pages > 1 else 1
    rows = np.arange(len(shown.post_ids))[(page - 1) * PAGE :][:PAGE]
    row_of = dict(zip(shown.post_ids[rows].tolist(), rows.tolist(), strict=True))
    with place:
        for post in load_posts(project, row_of):
            row = row_of[post.id]
            verdict = (
                f"Labelled {'yes' if shown.positive[row] else 'no'}, scored {shown.scores[row]:.2f}"
            )
            link("threads", f"**{verdict}**", thread=post.thread_id, post=post.id)
            excerpt = _excerpt(project, target.name, post, float(shown.scores[row]))
            st.html(f'<p class="hit">{excerpt}</p>')
    if len(rows):
        st.caption("Marked: the sentence that speaks most for a yes.")


@st.cache_data(max_entries=200, show_spinner=False)
def _excerpt(_project: Project, target: str, post: Post, score: float) -> str:
    """`score` only keys the cache: it changes with the model."""
    start, end = telling_sentence(_project, target, post.id) or (0, 0)
    before, after = post.text[:start], post.text[end:]
    if len(before) > AROUND:
        before = "… " + before[-AROUND:].partition(" ")[2]
    if len(after) > AROUND:
        after = after[:AROUND].rpartition(" ")[0] + "\N{NO-BREAK SPACE}…"
    return f"{escape(before)}<mark>{escape(post.text[start:end])}</mark>{escape(after)}"
