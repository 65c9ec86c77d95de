"""Import forum exports: posts, and any labels and spans that come with them."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from db.database import is_open_elsewhere
from neat.corpus.log import ReadLog
from neat.corpus.options import ReadOptions
from neat.corpus.reading import read_files
from neat.progress import Progress, silent
from neat.workflows.importing_history import list_imports
from neat.workflows.importing_store import store_batches
from neat.workflows.imports.known_posts import Origin
from neat.workflows.imports.summary import ImportSummary
from neat.workflows.project import Project, open_project, project_folder

TITLE = "Import"

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def import_files(
    project: Project,
    paths: Paths,
    *,
    source: str | None = None,
    keep_names: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> ImportSummary:
    """Add what is new in these files, folders and archives. If it fails, nothing is added.

    `source` names the forum, so that its ids stay apart from other forums' ids. Authors become
    pseudonyms unless `keep_names` is set. `options` are the fields of `ReadOptions`, such as
    `columns={"text": "Sentence"}`, `labels={"adr": "label"}` and `annotator="ann"`.
    """
    files, reading = listed_paths(paths), ReadOptions(**options)
    log = ReadLog(reading.skip_problems)
    with closing(read_files(files, reading, log, progress)) as batches:
        summary = store_batches(
            project,
            batches,
            log,
            source=source,
            annotator=reading.annotator,
            keep_names=keep_names,
            origin=Origin.of_files(files, reading, source),
            progress=progress,
        )
    return summary.complete(log)


@contextmanager
def project_for_import(folder: str | Path | None) -> Iterator[Project]:
    """The project, created if needed. A new folder goes again unless something was imported."""
    is_new = not project_folder(folder).exists()
    project = open_project(folder, create=True)
    try:
        yield project
    finally:
        if is_new and not list_imports(project):
            project.close()
            if not is_open_elsewhere(project.store.path):
                shutil.rmtree(project.folder)


def listed_paths(paths: Paths) -> list[Path]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [Path(path).expanduser() for path in given]
