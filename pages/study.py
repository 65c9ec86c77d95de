"""Study: the targets and their guidelines, how many people label each post, and all changes."""

from datetime import UTC, datetime

import streamlit as st

from neat.errors import NeatError
from neat.workflows import study
from neat.workflows.labelling.changes import annotation_changes, annotators
from neat.workflows.posts import find_post, load_posts
from neat.workflows.project import Project, Role
from pages.widgets.links import link, number_in_url, url
from pages.widgets.search.filter_bar import in_url, set_in_url
from pages.widgets.session import current_project
from pages.widgets.study.target_forms import show_targets
from pages.widgets.text import literal, showing_errors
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
    people, post_id = annotators(project), number_in_url("post")
    person = st.query_params.get("person")
    person = person if person in people else None
    with st.container(horizontal=True):
        st.selectbox(
            "Person", people, None, placeholder="Everybody", width=260, **in_url("person", person)
        )
        _post_filter(project, post_id)
    rows = [
        {
            "When (UTC)": f"{datetime.fromtimestamp(change.at, UTC):%Y-%m-%d %H:%M:%S}",
            "Who": change.who,
            "What": change.what,
            "Post": change.post,
            "It begins": change.opening,
            "Thread": url("threads", thread=change.thread_id, post=change.post_id),
        }
        for change in annotation_changes(
            project, person=person, post_id=post_id, limit=CHANGES_SHOWN
        )
    ]
    if not rows:
        st.info("No change matches." if person or post_id else "Nothing has been labelled yet.")
        return
    columns = {
        "It begins": st.column_config.TextColumn(width="medium"),
        "Thread": st.column_config.LinkColumn(display_text="Open"),
    }
    st.dataframe(rows, hide_index=True, column_config=columns, alt="Changes")
    if len(rows) == CHANGES_SHOWN:
        st.caption(f"These are the latest {CHANGES_SHOWN}. `neat changes --limit 0` lists all.")
    link("team", "Changes to targets, guidelines and settings", tab="Changes")


def _post_filter(project: Project, post_id: int | None) -> None:
    def store(key: str) -> None:
        try:
            set_in_url(post=find_post(project, key.strip()).id if key.strip() else None)
        except NeatError as error:
            st.toast(literal(error))

    key = next((post.key for post in load_posts(project, [post_id or 0])), "")
    st.text_input(
        "Post", placeholder="Its id in the forum", width=260, **in_url("post", key, store)
    )
