"""Builds the app. Start it with `neat serve` or `streamlit run app.py`."""

import logging
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from neat.errors import NeatError
from neat.workflows.access.hosts import check_exposure
from neat.workflows.imports.uploads import delete_abandoned_uploads
from neat.workflows.jobs.resident import resident_worker
from neat.workflows.project import open_project
from pages.server.guard import Guard
from pages.server.preloading import start_preloading, wait_for_preloading
from pages.server.routes import all_routes
from pages.server.settings import apply_settings, listening_address, local_url
from pages.widgets.frame import show_frame
from pages.widgets.text import show_error


def main() -> None:
    wait_for_preloading()
    show_frame().run()


def on_script_error(error: Exception) -> bool:
    """Errors that the user can fix show their message. Others show no details and are logged."""
    if isinstance(error, NeatError):
        show_error(error)
    else:
        logging.getLogger("neat").error("A screen failed", exc_info=error)
        show_error("This screen ran into a fault in NEAT. The server's log has the details.")
    return True


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    project = open_project(create=True)
    check_exposure(project, listening_address())
    delete_abandoned_uploads(project)
    start_preloading()
    with resident_worker(project):
        print(f"NEAT is at {local_url()}. Stop it with Ctrl+C.", file=sys.stderr)
        if not st.get_option("server.headless"):
            threading.Thread(target=webbrowser.open, args=(local_url(),), daemon=True).start()
        yield


apply_settings()
# With a script as the entry, a cold deep link would run a file in pages/ and skip this one.
app = st.App(
    main,
    lifespan=lifespan,
    routes=all_routes(),
    middleware=[Middleware(Guard)],
    on_script_error=on_script_error,
)
