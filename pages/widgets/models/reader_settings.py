"""Adding a second reader, changing its settings and removing it."""

import json
import os

import streamlit as st

from neat.evidence.wording import counted
from neat.text.second_reader.server import MOST_CONCURRENCY, ChatServer, parse_options
from neat.workflows.imports.uploads import Upload
from neat.workflows.jobs.control import latest_job, start_job
from neat.workflows.project import Project
from neat.workflows.second_reading import files, stored
from neat.workflows.second_reading.choosing import connect_reader, withdraw_consent
from neat.workflows.second_reading.stored import SecondReader
from pages.widgets.job_status import needs_attention, show_job
from pages.widgets.search.filter_bar import set_in_url
from pages.widgets.text import literal, show_error, showing_errors

REMOVE = "neat.workflows.second_reading.choosing:remove_reader"


def show_new_reader(project: Project, *, expanded: bool) -> None:
    with st.expander("Connect a language model", expanded=expanded):
        _show_server_form(project, None)
    with st.expander(
        "Import another extractor's readings", needs_attention(project, files.UPLOAD_TASK)
    ):
        _show_import(project)


def show_settings(project: Project, reader: SecondReader) -> None:
    state = "is set" if os.environ.get(reader.key_variable) else "is not set"
    st.caption(
        f"If the server needs a key, put it in the environment variable `{reader.key_variable}`"
        f" before you start NEAT. It {state} now."
    )
    _show_server_form(project, reader)
    if (host := reader.consented_host) and st.button(literal(f"Send no more to {host}")):
        with showing_errors():
            withdraw_consent(project, reader.name)
            st.rerun()


def show_removal(project: Project, reader: SecondReader, posts: int) -> None:
    with st.popover("Remove this reader"):
        st.markdown(f"Its readings of {counted(posts, 'post')} are deleted for good.")
        if st.button("Remove it", type="primary", key=f"remove-{reader.id}"):
            start_job(project, "Removing a reader", REMOVE, name=reader.name)
            st.rerun()


def _show_server_form(project: Project, reader: SecondReader | None) -> None:
    old = reader.server if reader else None
    # A new key empties the form once its reader has been added.
    key = reader.id if reader else f"new-{len(stored.second_readers(project))}"
    with st.form(f"server-{key}", border=False):
        with st.container(horizontal=True):
            name = reader.name if reader else st.text_input("Name", placeholder="my-llama")
            url = st.text_input(
                "Address",
                old.url if old else "",
                placeholder="http://localhost:11434/v1",
                help="Of Ollama, llama.cpp, vLLM or any server with the OpenAI chat protocol.",
            )
            model = st.text_input("Model", old.model if old else "", placeholder="llama3.1:8b")
        with st.container(horizontal=True):
            at_once = st.number_input(
                "Requests at once", 1, MOST_CONCURRENCY, old.concurrency if old else 4
            )
            pace = old.per_minute if old else None
            per_minute = st.number_input("Requests a minute", 1, value=pace, placeholder="No limit")
            consent = st.text_input(
                "Host that may get the posts",
                (reader and reader.consented_host) or "",
                placeholder="None beyond this machine",
                help="For a server elsewhere, type its host to consent. It gets the posts with "
                "names and contact details masked, but a story can still identify its teller.",
            )
        options = st.text_area(
            "Request options",
            "\n".join(f"{k}={json.dumps(v)}" for k, v in (old.options if old else {}).items()),
            placeholder="max_tokens=4000",
            help="One FIELD=VALUE a line. The value null leaves out temperature or max_tokens.",
            height="content",
        )
        if not st.form_submit_button("Save" if reader else "Connect", type="secondary"):
            return
    name = name.strip()
    if not reader and any(each.name == name for each in stored.second_readers(project)):
        show_error(
            f"There is a reader called {name}. Change it under Settings, or use another name."
        )
        return
    with showing_errors():
        settings = at_once, per_minute, parse_options(options.splitlines())
        server = ChatServer(url.strip(), model.strip(), *settings)
        connect_reader(project, name, server, consent=consent)
        set_in_url(reader=name)
        st.toast("Saved.")
        st.rerun()


def _show_import(project: Project) -> None:
    job = latest_job(project, files.UPLOAD_TASK)
    show_job(job)
    if job and job.state == "running":
        return
    if job and job.state == "done":
        st.caption(literal(f"The last import: {files.ImportedReadings(**job.result)}"))
    file = st.file_uploader(
        "A table in the columns of the detailed mentions export. Its name becomes the reader's.",
        key=f"readings-{job and job.id}",
    )
    all_posts = st.checkbox("Posts without rows were read too, and hold nothing")
    if st.button("Import", disabled=file is None) and file:
        with showing_errors():
            upload = Upload(project, [(file.name, file.getbuffer())])
            upload.hand_to_job(project, files.TITLE, files.UPLOAD_TASK, all_posts=all_posts)
            st.rerun()
