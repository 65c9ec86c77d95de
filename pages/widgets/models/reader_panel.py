"""The Reader tab, and its first view: the built-in reader, its accuracy and its tuning."""

import streamlit as st

from neat.evidence.wording import counted
from neat.text.published_accuracy import MENTION_ACCURACY
from neat.workflows.project import Project, Role
from neat.workflows.reading.readers import (
    FEWEST_POSTS,
    latest_evaluation,
    score_table,
    tuned_reader,
)
from neat.workflows.reading.span_marks import TeamSpans
from pages.widgets.job_status import job_button
from pages.widgets.links import link
from pages.widgets.models.second_readers import show_comparison, show_second_readers
from pages.widgets.session import current_project
from pages.widgets.text import literal
from pages.widgets.view_switch import view_switch

TRAIN = "neat.workflows.train_spans:train_spans"
REMOVE = "neat.workflows.train_spans:use_shipped_reader"


def render_reader() -> None:
    views = {
        "Built-in": _show_built_in,
        "Second readers": show_second_readers,
        "Compare": show_comparison,
    }
    view = view_switch({title: title for title in views}, name="part")
    views[view](current_project())


def _show_built_in(project: Project) -> None:
    tuned, marked = tuned_reader(project), len(TeamSpans(project).effect_spans())
    which = f"tuned on {counted(tuned.card['posts'], 'post')} here" if tuned else "as shipped"
    st.markdown(
        f"NEAT's own reader, **{which}**, finds who had what from which drug. "
        "People's spans always win over it."
    )
    with st.expander("How well the shipped reader does on other forums", expanded=not tuned):
        names = ("Measure", "Data", "Result")
        st.table([dict(zip(names, row, strict=True)) for row in MENTION_ACCURACY], hide_index=True)
        st.caption("Your forum may differ. To measure it there, check a drug on the Drugs screen.")
    if evaluation := latest_evaluation(project):
        st.table(score_table(evaluation), hide_index=True)
        marker = literal(evaluation.get("teacher") or "people")
        st.caption(
            f"The latest test of tuning: {counted(evaluation['spans'], 'span')} in "
            f"{counted(evaluation['posts'], 'post')} that neither reader learned from, with 95% "
            f"intervals. Precision is the share of found spans that {marker} marked, recall the "
            "share of marked spans that were found, and F1 balances the two."
        )
    if not project.actor.may_act_as(Role.ADMIN):
        st.caption("Admins can tune the reader here.")
        return
    if marked < FEWEST_POSTS:
        st.info(
            f"The reader can learn from your team once side effects are marked in {FEWEST_POSTS} "
            f"posts. So far: {marked}. Mark every side effect in a post, or the rest count as none."
        )
        link("annotate", "Mark side effects", icon=":material/edit_note:")
    else:
        job_button(f"Tune on {counted(marked, 'marked post')}", "Reader", TRAIN, primary=not tuned)
        st.caption("The tuned reader replaces the one in use only if it does better in a test.")
    if tuned:
        job_button("Go back to the shipped reader", "Reading posts", REMOVE)
