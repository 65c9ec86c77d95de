"""Commands that open the app."""

import importlib.util
import os
import runpy
import signal
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from neat.cli.base import ProjectOption, app, open_project

if TYPE_CHECKING:
    from neat.workflows.project import Project

HostOption = Annotated[
    str, typer.Option(help="The address to listen on. Beyond loopback, accounts are required.")
]
PortOption = Annotated[
    int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free one.")
]
BrowserOption = Annotated[bool, typer.Option(help="Open the app in a browser, from a terminal.")]


@app.command()
def serve(
    host: HostOption = "127.0.0.1",
    port: PortOption = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name under which others reach the app. Repeatable."),
    ] = None,
    browser: BrowserOption = True,
    project: ProjectOption = None,
) -> None:
    """Open the app on the project, creating an empty one if needed."""
    from neat.workflows.access.hosts import HOSTS_VARIABLE

    if allow_host:
        os.environ[HOSTS_VARIABLE] = ",".join(allow_host)
    _run_app(open_project(project, create=True), host, port, browser)


@app.command()
def demo(
    host: HostOption = "127.0.0.1",
    port: PortOption = None,
    browser: BrowserOption = True,
    project: ProjectOption = None,
) -> None:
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
