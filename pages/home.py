"""Home: what the project holds, what is running and what to do next."""

import streamlit as st

from neat.workflows import analysis
from neat.workflows.drug_evidence import discussed_drugs
from neat.workflows.jobs.control import list_jobs
from neat.workflows.jobs.resident import upkeep_failures
from neat.workflows.project import Project, Role
from neat.workflows.status import Status, project_status
from pages.widgets.job_status import job_button, show_job
from pages.widgets.links import link
from pages.widgets.session import current_project
from pages.widgets.text import counted, literal, show_error


def render() -> None:
    project = current_project()
    status = project_status(project)
    st.title("Side effects, coping and whom to trust")
    st.caption("NEAT shows what patients reported, never that a drug caused it. No medical advice.")
    if not status.posts:
        _activity(project)
        st.info("This project is empty. Start with a forum export: CSV, Excel, JSON and more.")
        return link("data", "Import a forum", icon=":material/upload:")
    _counts(status)
    _activity(project)
    _analysis(project)
    steps, drugs = st.columns([3, 2], gap="large")
    with steps:
        _next_steps(project, status)
    with drugs:
        _drugs(project)
    if notes := analysis.missing_features(project):
        st.subheader("What does not apply to this forum")
        st.markdown("\n".join(f"- {literal(note)}" for note in notes))
    return None


def _counts(status: Status) -> None:
    counts = {
        "Posts": status.posts,
        "Threads": status.threads,
        "Members": status.members,
        "Labels": status.labels,
    }
    for column, (name, count) in zip(st.columns(len(counts)), counts.items(), strict=True):
        column.metric(name, f"{count:,}", border=True)


def _activity(project: Project) -> None:
    """Every running job, and the newest one if it failed. The analysis has its own place."""
    for place, job in enumerate(list_jobs(project)):
        if job.task != analysis.TASK and (job.state == "running" or place == 0):
            show_job(job)
    for title, error in upkeep_failures(project).items():
        show_error(f"{title} failed, so the last good results stay in use. {error}")


def _analysis(project: Project) -> None:
    if analysis.is_analysed(project):
        return
    with st.container(border=True):
        st.markdown(
            "**The analysis is not up to date.** It scores posts, finds drugs and side effects, "
            "and learns whom to trust. You can search and label while it runs."
        )
        job_button("Analyse the forum", analysis.TITLE, analysis.TASK, primary=True)


def _next_steps(project: Project, status: Status) -> None:
    st.subheader("What to do next")
    labelling = (
        f"{counted(status.labels, 'label')} so far. Each one retrains the classifier."
        if status.labels
        else "Until you do, scores come from built-in examples."
    )
    steps = [
        ("threads", "Read the threads", "The likeliest side effects come first."),
        ("annotate", "Label posts", labelling),
        ("drugs", "Look up a drug", "What was reported, what is unlisted, what helped."),
        ("members", "See whom to trust", "Credibility, beside the forum's own thanks."),
    ]
    for screen, label, reason in steps:
        if screen != "annotate" or project.actor.may_act_as(Role.ANNOTATOR):
            with st.container(border=True, gap="xxsmall"):
                link(screen, f"**{label}**")
                st.caption(reason)


def _drugs(project: Project) -> None:
    if drugs := discussed_drugs(project)[:10]:
        st.subheader("Most discussed drugs")
        with st.container(gap=None):
            for drug in drugs:
                label = f":blue[{literal(drug.drug)}] · {counted(drug.discussing, 'member')}"
                link("drugs", label, icon="", drug=drug.drug)
