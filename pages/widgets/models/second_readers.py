"""Second readers: which reader counts, letting a model read, and comparing them."""

from typing import Any

import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.jobs.control import Job, latest_job, start_job
from neat.workflows.project import Project, Role
from neat.workflows.reading.readers import FEWEST_POSTS
from neat.workflows.second_reading import asking, comparison, stored
from neat.workflows.second_reading.choosing import list_readers, reader_table
from neat.workflows.second_reading.selection import Selection, estimate_run
from neat.workflows.second_reading.stored import BUILT_IN, SecondReader
from pages.widgets.job_status import job_button, needs_attention, show_job
from pages.widgets.links import link
from pages.widgets.models import reader_settings
from pages.widgets.search.filter_bar import in_url
from pages.widgets.text import day, literal, showing_errors

USE = "neat.workflows.second_reading.choosing:use_reader"
COMPARE = "neat.workflows.second_reading.comparison:compare_readers"
TEACH = "neat.workflows.second_reading.teaching:teach_built_in"

_POSTS = {
    "samples": "The sample posts, to compare readers",
    "checked": "The team's checked posts, to compare readers",
    "drug": "One drug's posts",
    "unsure": "Where the built-in reader is unsure",
    "wanted": "Posts that match a search",
    "all": "All posts",
}


def show_second_readers(project: Project) -> None:
    readers = {reader.name: reader for reader in stored.second_readers(project)}
    if readers:
        _show_rows(reader_table(list_readers(project)))
        st.caption(
            "A second reader's readings count only once it is chosen, and only for the posts that "
            "it has read. People's marks still win."
        )
    else:
        st.markdown(
            "Your own language model, or any other extractor, can read posts beside the built-in "
            "reader. NEAT still does the threads, the counting and the checks. Nothing needs one."
        )
    if not project.actor.may_act_as(Role.ADMIN):
        st.caption("Admins can add and choose readers here.")
        return
    for task in (USE, reader_settings.REMOVE):
        show_job(latest_job(project, task))
    if readers:
        _show_reader(project, readers)
    reader_settings.show_new_reader(project, expanded=not readers)


def _show_reader(project: Project, readers: dict[str, SecondReader]) -> None:
    name = next((n for n in readers if n == st.query_params.get("reader")), next(iter(readers)))
    reader = readers[name]
    posts = stored.reader_summary(project, reader).posts
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Second reader", list(readers), width=260, **in_url("reader", name))
        label = "Count the built-in reader alone" if reader.in_use else "Make its readings count"
        too_early = (
            None if posts or reader.in_use else "Let it read some of the forum's posts first."
        )
        if st.button(label, disabled=bool(too_early), help=too_early):
            start_job(project, "Choosing the reader", USE, name=BUILT_IN if reader.in_use else name)
            st.rerun()
        reader_settings.show_removal(project, reader, posts)
    if reader.lacks_consent:
        st.info("This reader has no consent to get posts. Give it under Settings.")
    elif reader.server:
        with st.container(border=True), showing_errors():
            _show_reading(project, reader)
    if posts >= FEWEST_POSTS:
        with st.expander("Teach the built-in reader", needs_attention(project, TEACH)):
            _show_teaching(project, reader)
    if reader.server:
        with st.expander("Settings"):
            reader_settings.show_settings(project, reader)


def _show_reading(project: Project, reader: SecondReader) -> None:
    job = latest_job(project, asking.TASK)
    chosen = _choose_posts(reader)
    if job and job.state == "running":
        show_job(job)
        return
    if job and job.arguments["name"] == reader.name:
        _show_outcome(job)
    if chosen is None:
        return
    expected = estimate_run(project, reader.name, Selection(**chosen))
    st.markdown(literal(expected) if expected.posts else "There are no such posts.")
    if not expected.to_read:
        if expected.posts and chosen.keys() & {"samples", "checked"}:
            link("models", "Compare the readers", tab="Reader", part="Compare")
        return
    label = f"Read {counted(expected.to_read, 'post')}"
    if expected.trial:
        label = f"Try {counted(expected.trial, 'post')} and estimate the rest"
    if st.button(label, type="primary"):
        work = {"name": reader.name, "selection": chosen, "trial": expected.trial > 0}
        start_job(project, asking.TITLE, asking.TASK, **work)
        st.rerun()


def _choose_posts(reader: SecondReader) -> dict[str, Any] | None:
    """The fields of a `Selection`, or None while one is still to be typed."""
    which = st.query_params.get("posts") if st.query_params.get("posts") in _POSTS else "samples"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Let it read",
            list(_POSTS),
            format_func=_POSTS.__getitem__,
            width=360,
            **in_url("posts", which),
        )
        chosen: dict[str, Any] = {} if which == "all" else {str(which): True}
        if which in ("drug", "wanted"):
            typed = st.query_params.get(which, "")
            label = "Drug or class" if which == "drug" else "Search"
            st.text_input(label, width=220, **in_url(which, typed))
            chosen[which] = typed.strip()
        limit = st.number_input("At most", 1, value=None, step=100, placeholder="All", width=140)
        retry = st.checkbox("Retry failures", key=f"retry-{reader.id}")
    return chosen | {"limit": limit, "retry": retry} if all(chosen.values()) else None


def _show_outcome(job: Job) -> None:
    show_job(job)
    if job.state == "done" and not job.arguments["trial"]:
        st.caption(literal(f"The last run: {asking.ReaderRun(**job.result)}"))


def _show_teaching(project: Project, reader: SecondReader) -> None:
    st.markdown(
        "The built-in reader learns from these readings, and then reads all other posts. It is "
        "replaced only if it then agrees better with its teacher on threads that it has not seen. "
        "Without a GPU, a few thousand posts take an hour or more."
    )
    job_button("Teach it", "Teaching the reader", TEACH, name=reader.name)
    job = latest_job(project, TEACH)
    if job and job.state == "done" and job.arguments["name"] == reader.name:
        st.caption("Done. The test's result is under Built-in.")


def show_comparison(project: Project) -> None:
    if latest := comparison.latest_comparison(project):
        _show_rows(comparison.comparison_table(latest["scores"]))
        st.caption(f"Scored on {day(latest['at'])}. {comparison.EXPLANATION}")
        scored = {row["reader"] for row in latest["scores"]}
        if absent := [r.name for r in stored.second_readers(project) if r.name not in scored]:
            st.info(
                literal(f"Not scored: {', '.join(absent)}. ")
                + " A reader must first read the sample posts or the team's, under Second readers."
            )
    else:
        st.markdown(
            "Score the readers side by side: on sample posts that come with NEAT, and on the posts "
            "that your team has marked, answered or checked. This asks no model and costs nothing."
        )
    label = "Score again" if latest else "Score the readers"
    job_button(label, "Comparing readers", COMPARE, primary=not latest)


def _show_rows(rows: list[dict[str, str]]) -> None:
    st.table(
        [{title: literal(cell) for title, cell in row.items()} for row in rows], hide_index=True
    )
