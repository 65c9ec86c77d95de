"""Home: what the project holds, what is running, and the way to a checked report."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from neat.evidence.checks.records import Check
from neat.evidence.records import DiscussedDrug
from neat.evidence.wording import counted
from neat.workflows import analysis
from neat.workflows.drug_check import drug_check
from neat.workflows.drug_evidence import discussed_drugs
from neat.workflows.evidence.cohorts import find_cohort
from neat.workflows.jobs.control import list_jobs
from neat.workflows.jobs.resident import upkeep_failures
from neat.workflows.project import Project, Role
from neat.workflows.status import ProjectStatus, project_status
from pages.widgets.evidence.check import TAB as CHECK_TAB
from pages.widgets.evidence.downloads import show_drug_downloads
from pages.widgets.evidence.views import minimum_in_url
from pages.widgets.job_status import job_button, show_job
from pages.widgets.links import link
from pages.widgets.search.filter_bar import in_url
from pages.widgets.session import current_project
from pages.widgets.text import literal, show_error

DRUGS_LISTED = 8


def render() -> None:
    project = current_project()
    status = project_status(project)
    st.title("Side effects, coping and whom to trust")
    st.caption("NEAT shows what patients reported, never that a drug caused it. No medical advice.")
    if status.posts:
        _counts(status)
    _activity(project)
    drugs = discussed_drugs(project) if status.posts else []
    steps, beside = st.columns([3, 2], gap="large")
    with steps:
        st.subheader("From a forum to a checked report")
        with st.container(gap="xsmall"):
            _forum_steps(project, status)
            _drug_steps(project, [each.drug for each in drugs])
    if not status.posts:
        return
    with beside:
        _most_discussed(drugs)
        _other_work(project)
    if notes := analysis.missing_features(project):
        st.subheader("What does not apply to this forum")
        st.markdown("\n".join(f"- {literal(note)}" for note in notes))


def _counts(status: ProjectStatus) -> None:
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


@contextmanager
def _step(title: str, about: str, *, done: bool = False) -> Iterator[None]:
    """What the block draws stands beside the step's description."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{literal(title)}**" + (" :green-badge[✓ Done]" if done else ""))
            st.caption(about)
        yield


def _forum_steps(project: Project, status: ProjectStatus) -> None:
    with _step(
        "1. Import a forum", "An export in CSV, Excel, JSON and more.", done=status.posts > 0
    ):
        link(
            "data", "Add posts" if status.posts else "**Import a forum**", icon=":material/upload:"
        )
    analysed = status.posts > 0 and analysis.is_analysed(project)
    about = "NEAT finds drugs, side effects and coping. You can search and label meanwhile."
    with _step("2. Analyse it", about, done=analysed):
        if status.posts and not analysed:
            job_button("Analyse the forum", analysis.TITLE, analysis.TASK, primary=True)


def _drug_steps(project: Project, drugs: list[str]) -> None:
    chosen = st.query_params.get("drug")
    drug = chosen if chosen in drugs else next(iter(drugs), None)
    with _step("3. Look up a drug", "Who reports what, what helps, and the posts behind it."):
        if drug:
            choice = in_url("drug", drug)
            st.selectbox("Drug", drugs, label_visibility="collapsed", width=170, **choice)
            link("drugs", "Open", drug=drug)
    check = drug_check(project, drug) if drug else None
    done = check is not None and not check.outdated and check.settled >= check.size
    with _step("4. Check a sample", _about_check(check), done=done):
        if drug:
            label = "See the check" if done else "Go on" if check else f"Check {literal(drug)}"
            link("drugs", label, icon=":material/fact_check:", drug=drug, view=CHECK_TAB)
    corrected = check is not None and check.corrected
    about = (
        "With the shares that your check corrected."
        if corrected
        else ("Until a sample is checked, its shares are the model's alone.")
    )
    with _step("5. Download the report", about):
        if drug:
            show_drug_downloads(project, find_cohort(project, drug), minimum_in_url(), None)


def _about_check(check: Check | None) -> str:
    if check is None:
        return "Read a random sample of its members, to learn how far off the counts are."
    progress = f"{check.settled:,} of {counted(check.size, 'member')} checked for {check.drug}."
    return literal(f"{progress} {check.outdated or ''}")


def _most_discussed(drugs: list[DiscussedDrug]) -> None:
    if drugs:
        st.subheader("Most discussed drugs")
        with st.container(gap=None):
            for drug in drugs[:DRUGS_LISTED]:
                label = f":blue[{literal(drug.drug)}] · {counted(drug.discussing, 'member')}"
                link("drugs", label, icon="", drug=drug.drug)


def _other_work(project: Project) -> None:
    st.subheader("Along the way")
    with st.container(gap="xxsmall"):
        link("threads", "**Read the threads**, the likeliest side effects first")
        link("signals", "**Look for signals** that no table lists")
        if project.actor.may_act_as(Role.ANNOTATOR):
            link("annotate", "**Label posts** to improve their ranking")
        link("members", "**See whom to trust**")
