"""Commands that open the app."""

import importlib.util
import os
import runpy
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from neat.cli.base import app, open_project, project_option

if TYPE_CHECKING:
    from neat.workflows.project import Project

host_option = click.option(
    "--host",
    default="127.0.0.1",
    help="The address to listen on. Beyond loopback, accounts are required.",
)
port_option = click.option(
    "--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one."
)
browser_option = click.option(
    "--browser/--no-browser", default=True, help="Open the app in a browser, from a terminal."
)


@app.command()
@host_option
@port_option
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="A name under which others reach the app. Repeatable.",
)
@browser_option
@project_option
def serve(
    host: str, port: int | None, allow_host: Sequence[str], browser: bool, project: Path | None
) -> None:
    """Open the app on the project, creating an empty one if needed."""
    from neat.workflows.access.hosts import HOSTS_VARIABLE

    if allow_host:
        os.environ[HOSTS_VARIABLE] = ",".join(allow_host)
    _run_app(open_project(project, create=True), host, port, browser)


@app.command()
@host_option
@port_option
@browser_option
@project_option
def demo(host: str, port: int | None, browser: bool, project: Path | None) -> None:
    """Open the app on a synthetic forum, kept in ./neat-demo unless a project is named."""
    from neat.workflows.imports.demo import create_demo

    opened = create_demo(project or os.environ.get("NEAT_PROJECT") or "neat-demo")
    _run_app(opened, host, port, browser, analyse=True)


def _run_app(
    project: "Project", host: str, port: int | None, browser: bool, *, analyse: bool = False
) -> None:
    """Become `streamlit run app.py`, so that both ways to start behave the same."""
    from neat.workflows.access.hosts import check_exposure
    from neat.workflows.analysis import is_analysed, start_analysis

    check_exposure(project, host)
    if analyse and not is_analysed(project):
        start_analysis(project)
    entry = importlib.util.find_spec("app")
    assert entry is not None and entry.origin is not None
    os.environ["NEAT_PROJECT"] = str(project.folder)
    sys.argv = [
        *("streamlit", "run", entry.origin),
        f"--server.address={host}",
        f"--server.headless={not (browser and sys.stdout.isatty())}",
        "--server.showEmailPrompt=false",
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",  # it looks up this machine's public address
        *([f"--server.port={port}"] if port else []),
    ]
    # The server raises this signal again once it has stopped, which would skip the clean-up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    runpy.run_module("streamlit", run_name="__main__")
