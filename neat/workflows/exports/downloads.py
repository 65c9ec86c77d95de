"""Exports and backups for the browser. A child process writes them, so labelling stays quick."""

import os
import zipfile
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from db.settings import record_event
from neat.errors import NeatError
from neat.workflows.jobs.processes import become_worker, load_task
from neat.workflows.project import Actor, Project, open_project
from neat.workflows.storage.scratch import scratch_folder

TABLES = (".csv", ".xlsx", ".jsonl", ".parquet")


class Kind(NamedTuple):
    task: str  # the workflow, which checks the role
    suffixes: tuple[str, ...] = TABLES


KINDS = {
    "posts": Kind("neat.workflows.export_tables:export_posts"),
    "mentions": Kind("neat.workflows.export_tables:export_mentions"),
    "cases": Kind("neat.workflows.export_tables:export_cases"),
    "exposures": Kind("neat.workflows.export_tables:export_exposures"),
    "members": Kind("neat.workflows.export_tables:export_members"),
    "labels": Kind("neat.workflows.export_labels:export_labels"),
    "spans": Kind("neat.workflows.export_labels:export_spans"),
    "links": Kind("neat.workflows.export_labels:export_links"),
    "decisions": Kind("neat.workflows.export_labels:export_decisions"),
    "splits": Kind("neat.workflows.exports.splits:export_splits", (*TABLES, ".spacy")),
    "label-studio": Kind("neat.workflows.exports.exchange:export_label_studio", (".json",)),
    "doccano": Kind("neat.workflows.exports.exchange:export_doccano", (".jsonl",)),
    "brat": Kind("neat.workflows.exports.exchange:export_brat", (".zip",)),
    "spacy": Kind("neat.workflows.exports.exchange:export_spacy", (".spacy",)),
    "backup": Kind("neat.workflows.backup:backup_project", (".zip",)),
}


class Download(NamedTuple):
    file: Path
    delete: Callable[[], None]  # it also goes with the last reference


def prepare_download(project: Project, name: str, **options: Any) -> Download:
    """Write the file called `name`, such as "posts.csv". `options` go to its workflow."""
    from loky import ProcessPoolExecutor

    kind = KINDS.get(Path(name).stem)
    if kind is None or Path(name).name != name or Path(name).suffix not in kind.suffixes:
        raise NeatError(f"There is no download called {name!r}. Choose one on the Data screen.")
    cleanup = ExitStack()
    folder = cleanup.enter_context(scratch_folder(project.folder))
    arguments = (project.folder, project.actor, kind.task, folder / name, options)
    try:
        with ProcessPoolExecutor(1, initializer=become_worker, initargs=(os.getpid(),)) as child:
            file = child.submit(_write, *arguments).result()
    except BaseException as error:
        cleanup.close()
        if isinstance(error, BrokenExecutor):
            raise NeatError("The export stopped, perhaps for lack of memory. Try again.") from error
        raise
    if not project.read_only:
        with project.store.write() as connection:
            record_event(connection, project.actor.name, "downloaded", file=name)
    return Download(file, cleanup.close)


def _write(folder: Path, actor: Actor, task: str, path: Path, options: dict[str, Any]) -> Path:
    project = open_project(folder).acting_as(actor)
    with project.lock("download"):
        load_task(task)(project, path, **options)
        if path.exists():
            return path
        parts = sorted(path.parent.iterdir())  # the splits are three files
        with zipfile.ZipFile(path.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for part in parts:
                archive.write(part, part.name)
    return path.with_suffix(".zip")
