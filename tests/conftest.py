import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from neat.workflows.project import open_project

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ.pop("NEAT_PROJECT", None)


@pytest.fixture
def project(tmp_path, empty_folder):
    """An empty project."""
    yield from _copy_of(empty_folder, tmp_path / "project")


@pytest.fixture
def demo(tmp_path, analysed_folder):
    """A copy of a small, fully analysed demo forum."""
    yield from _copy_of(analysed_folder, tmp_path / "demo")


def _copy_of(template, folder):
    shutil.copytree(template, folder)
    opened = open_project(folder)
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def empty_folder(tmp_path_factory):
    opened = open_project(tmp_path_factory.mktemp("empty"), create=True)
    opened.close()
    return opened.folder


@pytest.fixture(scope="session")
def analysed_folder(tmp_path_factory):
    """Set NEAT_TEST_FORUM to a folder to keep this between runs, and delete it when it is stale."""
    from neat.workflows.analysis import analyze
    from neat.workflows.imports.demo import create_demo

    run_folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run_folder = run_folder.parent  # the workers share one analysis
    folder = Path(os.environ.get("NEAT_TEST_FORUM") or run_folder / "analysed")
    with FileLock(run_folder / "analysed.lock"):
        if not (done := run_folder / "analysed.done").exists():
            opened = create_demo(folder, posts=600)
            analyze(opened)
            opened.close()
            done.touch()
    return folder
