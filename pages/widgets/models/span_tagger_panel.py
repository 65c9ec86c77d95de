"""The span tagger: what finds side effects now, how well, and the button that trains it."""

import streamlit as st

from neat.workflows.project import Role
from neat.workflows.reading.span_marks import TeamSpans
from neat.workflows.reading.tagger_state import (
    FEWEST_POSTS,
    current_tagger,
    latest_evaluation,
    score_table,
)
from pages.widgets.job_status import job_button
from pages.widgets.links import link
from pages.widgets.session import current_project
from pages.widgets.text import counted

_WORKFLOW = "neat.workflows.train_spans"


def render_span_tagger() -> None:
    project = current_project()
    tagger, marked = current_tagger(project), len(TeamSpans(project).effect_spans())
    source = "a tagger trained on your team's spans" if tagger else "the vocabulary and its rules"
    st.markdown(f"Side effects are found by **{source}**. People's own spans always win over it.")
    if evaluation := tagger.card["evaluation"] if tagger else latest_evaluation(project):
        st.table(score_table(evaluation), hide_index=True)
        st.caption(
            f"{counted(evaluation['spans'], 'span')} in {counted(evaluation['posts'], 'post')}, "
            "each tested with its thread held out; 95% intervals in brackets. Precision is the "
            "share of found spans that people marked, recall the share of marked spans that were "
            "found, and F1 balances the two. The tagger is used only if its overlap F1 is higher."
        )
    if not project.actor.may_act_as(Role.ADMIN):
        st.caption("Admins can train a tagger here.")
        return
    if marked < FEWEST_POSTS:
        st.info(
            f"A tagger can learn from your team once side effects are marked in {FEWEST_POSTS} "
            f"posts. So far: {marked}. Mark every side effect in a post, or the rest count as none."
        )
        link("annotate", "Mark side effects", icon=":material/edit_note:")
    else:
        label = f"Train a tagger on {counted(marked, 'marked post')}"
        job_button(label, "Span tagger", f"{_WORKFLOW}:train_spans", primary=tagger is None)
    if tagger:
        job_button("Go back to the vocabulary", "Finding mentions", f"{_WORKFLOW}:use_vocabulary")
