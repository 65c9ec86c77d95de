"""The Import tab: upload, check the preview, then import in the background."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import streamlit as st

from neat.workflows import analysis
from neat.workflows.importing_history import list_imports
from neat.workflows.importing_preview import Preview, preview_import
from neat.workflows.imports.summary import ImportSummary
from neat.workflows.imports.uploads import TASK, Upload
from neat.workflows.jobs.control import Job, get_job, latest_job
from neat.workflows.project import Project, Role
from pages.widgets.data.import_choices import (
    ImportChoices,
    column_choices,
    column_question,
    date_question,
    general_choices,
)
from pages.widgets.data.import_preview import show_counts, show_notes, show_threads, with_controls
from pages.widgets.first_steps import offer_analysis
from pages.widgets.job_status import show_job
from pages.widgets.links import link, next_step
from pages.widgets.session import current_project
from pages.widgets.text import literal, show_error, showing_errors

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

FORMATS = (
    "CSV, TSV, Excel, Parquet or JSON of posts or drug reviews; Reddit and Stack Exchange dumps; "
    "Discourse, Telegram, Discord, ConvoKit and People on Drugs; Label Studio, doccano and brat. "
    "Plain or compressed. Give posts and comments together,"
    " and a folder as a zip. Nothing is added until you have seen the preview."
)


@dataclass
class Draft:
    """An upload that is being looked over."""

    file_ids: list[str]
    upload: Upload
    choices: ImportChoices
    previewed: tuple[dict[str, Any], Preview] | None = None


def render_upload() -> None:
    project = current_project()
    if not project.actor.may_act_as(Role.ADMIN):
        st.info("Only admins import. Ask one to add your files.")
        return
    job = latest_job(project, TASK)
    if job and job.state == "running":
        show_job(job)
        return
    own_job = get_job(project, st.session_state.get("import-job", 0))
    outcome = st.container()
    # A new key empties the uploader once its files have been handed to a job.
    key = f"upload-{st.session_state.get('import-job', 0)}"
    files = st.file_uploader("Forum export", accept_multiple_files=True, key=key)
    if files:
        with showing_errors():
            _review(project, _draft(project, files))
        return
    st.session_state.pop("import-draft", None)
    st.caption(FORMATS)
    st.caption("For files too large to upload, run `neat import FILE` on the server.")
    if last := own_job or (job if job and job.state == "failed" else None):
        with outcome:
            _show_outcome(project, last)


def _draft(project: Project, files: list["UploadedFile"]) -> Draft:
    file_ids = [file.file_id for file in files]
    draft = st.session_state.get("import-draft")
    if draft is None or draft.file_ids != file_ids:
        upload = Upload(project, [(file.name, file.getbuffer()) for file in files])
        # Adding or removing a file keeps what has been corrected so far.
        choices = draft.choices if draft else ImportChoices()
        draft = st.session_state["import-draft"] = Draft(file_ids, upload, choices)
    return draft


def _preview(project: Project, draft: Draft) -> Preview:
    options = draft.choices.reading()
    if draft.previewed is None or draft.previewed[0] != options:
        bar = st.progress(0.0, "Reading the files")

        def progress(_: str, done: int, total: int) -> None:
            bar.progress(done / total if total else 0.0, "Reading the files")

        preview = preview_import(project, draft.upload.paths, progress=progress, **options)
        draft.previewed = options, preview
        bar.empty()
    return draft.previewed[1]


def _review(project: Project, draft: Draft) -> None:
    with st.container():
        preview = _preview(project, draft)
    with st.container():
        if preview.ambiguous_date or draft.choices.date_order:
            date_question(draft.choices, preview.ambiguous_date)
        if preview.column_question:
            column_question(draft.choices, preview.column_question)
        elif preview.obstacle and not preview.ambiguous_date:
            st.warning(literal(with_controls(preview.obstacle)), icon=":material/help:")
        if not preview.obstacle:
            show_counts(preview.summary)
            show_notes(preview.summary.notes, preview.summary.problems)
            _confirm(project, draft, preview.summary)
    threads, settings = st.columns([1, 1], gap="large")
    with threads:
        show_threads([] if preview.obstacle else preview.threads, draft.choices.keep_names)
    with settings:
        column_choices(project, draft.choices, preview.summary.files)
        general_choices(draft.choices)


def _confirm(project: Project, draft: Draft, summary: ImportSummary) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        button = st.container(width="content")
        leaves_out = bool(summary.problem_rows) and st.checkbox("Leave out the problem rows")
    blocked = bool(summary.problem_rows) and not leaves_out
    if button.button("Import", type="primary", icon=":material/check:", disabled=blocked):
        options = draft.choices.reading() | {"keep_names": draft.choices.keep_names}
        job_id = draft.upload.start_import(project, skip_problems=leaves_out, **options)
        st.session_state["import-job"] = job_id
        del st.session_state["import-draft"]
        st.rerun()


def _show_outcome(project: Project, job: Job) -> None:
    if job.state == "cancelled":
        st.info("The import was stopped, and nothing was added.")
    elif job.state == "failed":
        show_error(with_controls(f"{job.title} failed. {job.error}"))
        st.caption("Nothing was added.")
    elif job.result:
        summary = ImportSummary(**job.result)
        if summary.import_id not in (None, *(past.id for past in list_imports(project))):
            return  # it has been taken back
        st.success(f"Imported: {summary.describe()}.", icon=":material/check_circle:")
        if analysis.is_analysed(project):
            next_step("home", "Go on to a drug and its report")
        else:
            offer_analysis()
        link("threads", "Read the threads")
        st.divider()
