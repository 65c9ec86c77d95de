"""Study: the targets and their guidelines, how many people label each post, and all changes."""

from datetime import UTC, datetime

import streamlit as st

from neat.workflows import study
from neat.workflows.labelling.changes import annotation_changes, annotators
from neat.workflows.project import Project, Role
from pages.widgets.links import url
from pages.widgets.search.filter_bar import in_url
from pages.widgets.session import current_project
from pages.widgets.study.target_forms import show_targets
from pages.widgets.text import showing_errors
from pages.widgets.view_switch import view_switch

VIEWS = {"targets": "Targets and guideline", "overlap": "People per post", "changes": "Changes"}
CHANGES_SHOWN = 500


def render() -> None:
    project = current_project()
    project.require(Role.ADMIN)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Study", width="content")
        view = view_switch(VIEWS)
    {"targets": show_targets, "overlap": _overlap, "changes": _changes}[view](project)


def _overlap(project: Project) -> None:
    overlap = study.study_overlap(project)
    with st.form("overlap", width=640):
        people = st.number_input("People who label every post", 1, study.MAX_PEOPLE, overlap.people)
        percent = st.slider(
            "With one person a post: the share that a second person labels too",
            0,
            100,
            round(overlap.double_share * 100),
            format="%d%%",
        )
        st.caption(
            "Posts that wait for another opinion come first in everybody else's queue, with "
            "the earlier answers hidden. A change also applies to posts that are labelled already."
        )
        if st.form_submit_button("Save", type="primary"):
            with showing_errors():
                study.set_overlap(project, people=people, double_share=percent / 100)
                st.success("Saved.")
    st.caption(
        "Answers become training labels by one rule: a decision wins, then a majority. "
        "Ties and Unsure stay out."
    )


def _changes(project: Project) -> None:
    people = annotators(project)
    person = st.query_params.get("person")
    person = person if person in people else None
    st.selectbox(
        "Person", people, None, placeholder="Everybody", width=260, **in_url("person", person)
    )
    rows = [
        {
            "When (UTC)": f"{datetime.fromtimestamp(change.at, UTC):%Y-%m-%d %H:%M:%S}",
            "Who": change.who,
            "What": change.what,
            "Post": url("threads", thread=change.thread_id, post=change.post_id),
        }
        for change in annotation_changes(project, person=person, limit=CHANGES_SHOWN)
    ]
    if not rows:
        st.info("Nothing has been labelled yet.")
        return
    post = st.column_config.LinkColumn(display_text=r"post=(\d+)", width="small")
    st.dataframe(rows, hide_index=True, column_config={"Post": post}, height=520, alt="Changes")
    st.caption(
        f"The latest {CHANGES_SHOWN} changes to answers, decisions, spans, links and notes; "
        "`neat changes` lists all. Changes to targets, guidelines and settings are on Team."
    )
