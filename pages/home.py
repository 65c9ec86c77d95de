"""Home: what the project holds, what is running, and the way to a checked report."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import streamlit as st

from neat.evidence.checks.records import Check
from neat.evidence.records import DiscussedDrug
from neat.evidence.wording import counted
from neat.workflows import analysis
from neat.workflows.drug_check import checked_drugs, drug_check
from neat.workflows.drug_evidence import discussed_drugs
from neat.workflows.drug_files import write_report
from neat.workflows.evidence.counting import staleness
from neat.workflows.jobs.control import list_jobs
from neat.workflows.jobs.resident import upkeep_failures
from neat.workflows.project import Project, Role
from neat.workflows.status import ProjectStatus, project_status
from pages.widgets.evidence.check import TAB as CHECK_TAB
from pages.widgets.evidence.check import next_task
from pages.widgets.evidence.downloads import download_button
from pages.widgets.first_steps import offer_analysis, offer_import
from pages.widgets.job_status import show_job
from pages.widgets.links import link, next_step
from pages.widgets.search.filter_bar import in_url
from pages.widgets.session import current_project
from pages.widgets.text import literal, show_error

DRUGS_LISTED = 8


def render() -> None:
    project = current_project()
    status = project_status(project)
    st.title("Side effects, coping and whom to trust")
    st.caption("NEAT shows what patients reported, never that a drug caused it. No medical advice.")
    _activity(project)
    drugs = discussed_drugs(project) if status.posts else []
    steps, beside = st.columns([2, 1], gap="large")
    with steps:
        st.subheader("From a forum to a checked report")
        with st.container(gap="xsmall"):
            _forum_steps(project, status)
            _drug_steps(project, [each.drug for each in drugs])
    if not status.posts:
        return
    with beside:
        _most_discussed(drugs)
        _other_work(project, status)
    if notes := analysis.missing_features(project):
        st.subheader("What does not apply to this forum")
        st.markdown("\n".join(f"- {literal(note)}" for note in notes))


def _activity(project: Project) -> None:
    """Every running job, and the newest one if it failed. The analysis has its own place."""
    for place, job in enumerate(list_jobs(project)):
        if job.task != analysis.TASK and (job.state == "running" or place == 0):
            show_job(job)
    for title, error in upkeep_failures(project).items():
        show_error(f"{title} failed, so the last good results stay in use. {error}")


@contextmanager
def _step(title: str, about: str, *, done: bool = False, below: bool = False) -> Iterator[None]:
    """What the block draws stands beside the step's description, or `below` it."""
    with st.container(border=True, horizontal=not below, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{literal(title)}**" + (" :green-badge[✓ Done]" if done else ""))
            st.caption(literal(about))
        yield


def _forum_steps(project: Project, status: ProjectStatus) -> None:
    about = "An export in CSV, Excel, JSON and more."
    if status.posts:
        about = f"{counted(status.posts, 'post')} in {counted(status.threads, 'thread')}"
        about += f", by {counted(status.members, 'member')}." if status.members else "."
    with _step("1. Import a forum", about, done=status.posts > 0):
        if not status.posts:
            offer_import(project)
        elif project.actor.may_act_as(Role.ADMIN):
            link("data", "Add posts", icon="")
    is_read = status.posts > 0 and not staleness(project)
    analysed = is_read and analysis.is_analysed(project)
    about = "NEAT finds drugs, side effects and coping."
    if not is_read:
        about += " You can search and label meanwhile."
    elif not analysed:
        about = "The counts are ready. The rest adds members' ratings and search by meaning."
    with _step("2. Analyse it", about, done=analysed, below=True):
        if status.posts and not analysed:
            offer_analysis(primary=not is_read)


def _drug_steps(project: Project, drugs: list[str]) -> None:
    """They follow the drug whose check was started last, so that colleagues find it."""
    checked = checked_drugs(project) if drugs else []
    drugs = list(dict.fromkeys([*checked, *drugs]))
    chosen = st.query_params.get("drug")
    drug = chosen if chosen in drugs else next(iter(drugs), None)
    with _step("3. Look up a drug", "Who reports what, and what helps."):
        if drug:
            with st.container(horizontal=True, vertical_alignment="center", width=250):
                st.selectbox("Drug", drugs, label_visibility="collapsed", **in_url("drug", drug))
                link("drugs", "Open", icon="", drug=drug)
    check = drug_check(project, drug) if drug in checked else None
    corrected = check is not None and check.overall is not None and not check.outdated
    done = check is not None and corrected and check.settled >= check.size
    with _step("4. Check a sample", _about_check(check), done=done):
        if drug and not staleness(project) and (task := next_task(project, drug, check)):
            label, mode = task
            next_step("drugs", literal(label), drug=drug, view=CHECK_TAB, checking=mode)
        elif check:
            link("drugs", "See the check", icon="", drug=drug, view=CHECK_TAB)
    about = "Until a sample is checked, its shares are the model's alone."
    with _step("5. Download the report", "With the corrected shares." if corrected else about):
        if drug:
            write = partial(write_report, project, drug)
            download_button("Report (HTML)", f"{drug}-report.html", write, primary=done)


def _about_check(check: Check | None) -> str:
    if check is None:
        return "Read a random sample, to learn how far off the counts are."
    notes = [f"{check.settled:,} of {counted(check.size, 'member')} checked for {check.drug}"]
    if check.people > 1:
        notes.append(", each by two people")
    if check.disputed:
        notes.append(f". They disagree on {check.disputed:,}")
    return f"{''.join(notes)}. {check.outdated or ''}"


def _most_discussed(drugs: list[DiscussedDrug]) -> None:
    if drugs:
        st.subheader("Most discussed drugs")
        with st.container(gap=None):
            for drug in drugs[:DRUGS_LISTED]:
                label = f"{literal(drug.drug)} · {counted(drug.discussing, 'member')}"
                link("drugs", label, icon="", drug=drug.drug)


def _other_work(project: Project, status: ProjectStatus) -> None:
    st.subheader("Along the way")
    with st.container(gap="xxsmall"):
        link("threads", "Read the threads")
        link("signals", "Look for unlisted side effects")
        if project.actor.may_act_as(Role.ANNOTATOR):
            so_far = f" · {counted(status.labels, 'label')} so far" if status.labels else ""
            link("annotate", f"Label posts{so_far}")
        link("members", "See whom to trust")
