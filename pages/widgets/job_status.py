"""Background jobs on a page: progress, a stop button and any error."""

from typing import Any

import streamlit as st

from neat.progress import duration
from neat.workflows import analysis
from neat.workflows.jobs.control import Job, cancel_job, get_job, latest_job, start_job
from neat.workflows.project import Project, Role
from pages.widgets.session import current_project
from pages.widgets.text import literal, show_error


def job_button(
    label: str, title: str, task: str, *, primary: bool = False, **arguments: Any
) -> None:
    """A button that starts a job, or that job's progress while it runs."""
    project = current_project()
    job = latest_job(project, task)
    show_job(job)
    if job is None or job.state != "running":
        allowed = project.actor.may_act_as(Role.ANNOTATOR)
        if st.button(label, type="primary" if primary else "secondary", disabled=not allowed):
            start_job(project, title, task, **arguments)
            st.rerun()


def show_job(job: Job | None) -> None:
    """Live progress or the error. The page reruns when the job ends."""
    if job and job.state == "running":
        _watch(job.id, job.step)
    elif job and job.state == "failed":
        show_error(f"{job.title} failed. {job.error}")


def needs_attention(project: Project, task: str) -> bool:
    """Whether `show_job` has progress or an error to show, which nothing should fold away."""
    job = latest_job(project, task)
    return job is not None and job.state in ("running", "failed")


@st.fragment(run_every=1)
def _watch(job_id: int, step: str) -> None:
    project = current_project()
    job = get_job(project, job_id)
    if job is None or job.state != "running":
        st.rerun()
    if job.task == analysis.TASK and job.step != step:
        st.rerun()  # the counts are ready long before the last post is embedded
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, job.done / job.total) if job.total else 0.0, literal(_describe(job)))
        if job.actor == project.actor.name or project.actor.may_act_as(Role.ADMIN):
            # A callback runs before the reruns above, which would drop the click.
            st.button(
                "Stop",
                key=f"stop-{job.id}",
                disabled=job.cancelling,
                on_click=lambda: cancel_job(current_project(), job_id),
            )


def _describe(job: Job) -> str:
    if job.cancelling:
        return f"{job.title}: stopping"
    count = f"{job.done:,} of {job.total:,}" if job.total else f"{job.done:,}" if job.done else ""
    left = f"about {duration(job.seconds_left)} left" if job.seconds_left else ""
    return " · ".join(filter(None, [f"{job.title}: {job.step}", count, left]))
