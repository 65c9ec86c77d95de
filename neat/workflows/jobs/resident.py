"""The worker beside the web process. It keeps models loaded and retrains as people label."""

import atexit
import importlib
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from neat.errors import NeatError
from neat.progress import silent
from neat.workflows.jobs.processes import become_worker, describe_failure, load_task
from neat.workflows.labels import label_revision, span_revision
from neat.workflows.project import Project, open_project
from neat.workflows.storage.array_files import read_json, write_json

POLL_SECONDS = 0.2
RETRY_SECONDS = 30

# Each task reruns whenever its revision token changes.
UPKEEP: dict[str, tuple[Callable[[Project], str], str]] = {
    "Retraining": (label_revision, "neat.workflows.classifiers.retraining:update_relevance"),
    "Finding mentions": (span_revision, "neat.workflows.reading.find_mentions:apply_spans"),
}

_serving: set[Path] = set()


@contextmanager
def resident_worker(project: Project) -> Iterator[None]:
    """Keep the worker running for the length of the block, restarting it if it dies."""
    stopped = threading.Event()

    def supervise() -> None:
        while not stopped.is_set():
            with suppress(BrokenExecutor):
                _executor(project).submit(os.getpid).result()
            stopped.wait(3)

    _serving.add(project.folder)
    threading.Thread(target=supervise, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
        _serving.discard(project.folder)
        _executor(project).shutdown(kill_workers=True)  # type: ignore[call-arg]


def call_resident(project: Project, task: str, *arguments: Any) -> Any:
    """Run `task(project, *arguments)`: in the worker for the web process, else right here.

    This is how a page uses the encoder without importing it. `task` is "module:function".
    """
    if project.folder not in _serving:
        return load_task(task)(project, *arguments)
    try:
        return _executor(project).submit(_run, project.folder, task, arguments).result()
    except BrokenExecutor as error:
        raise NeatError("The background worker stopped and is restarting. Try again.") from error


def upkeep_failures(project: Project) -> dict[str, str]:
    """The error of each upkeep task whose latest run failed."""
    errors = {title: read_json(_failure_file(project, title)) for title in UPKEEP}
    return {title: error for title, error in errors.items() if error}


def _executor(project: Project) -> Executor:
    # Unlike multiprocessing, loky neither forks a threaded process nor reimports __main__.
    from loky import get_reusable_executor

    return get_reusable_executor(
        max_workers=1,
        timeout=None,
        initializer=_start,
        initargs=(project.folder, os.getpid()),
        env={"LOKY_MAX_MEMORY_LEAK_SIZE": str(10**15)},  # or loading models counts as a leak
    )


def _start(folder: Path, parent_pid: int) -> None:
    become_worker(parent_pid)
    atexit.register(os._exit, 0)  # an orderly exit would abort a thread that is in native code
    project = open_project(folder)
    # Importing one library from two threads at once can deadlock, so load the tasks first.
    for _, task in UPKEEP.values():
        load_task(task)
    importlib.import_module("spacy.lang.en")
    for title in UPKEEP:
        threading.Thread(target=_keep_up, args=(project, title), daemon=True).start()


def _run(folder: Path, task: str, arguments: tuple[Any, ...]) -> Any:
    return load_task(task)(open_project(folder), *arguments)


def _keep_up(project: Project, title: str) -> None:
    revision_of, task = UPKEEP[title]
    handled = None
    while True:
        try:
            if (revision := revision_of(project)) != handled:
                load_task(task)(project, silent)
                handled = revision
                _failure_file(project, title).unlink(missing_ok=True)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", title)
            with suppress(OSError):
                write_json(_failure_file(project, title), describe_failure(error))
            time.sleep(RETRY_SECONDS)
        time.sleep(POLL_SECONDS)


def _failure_file(project: Project, title: str) -> Path:
    return project.cache / f"{title.lower().replace(' ', '-')}-failure.json"
