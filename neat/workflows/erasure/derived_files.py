"""The second half of forgetting: everything that was made from posts that are now gone."""

import shutil
from pathlib import Path

import numpy as np

from db import erasure
from db.derived_store import discard_rows
from db.settings import write_value
from neat.progress import Progress
from neat.workflows.classifiers.embeddings import store_vectors, stored_vectors, vector_folder
from neat.workflows.erasure.post_removal import discard_derived
from neat.workflows.project import Project
from neat.workflows.reading.state import PUBLISHED

# A setting, written with the removal and cleared last. It lists the posts that were masked.
UNFINISHED = "unfinished_erasure"
# Models hold word lists, and weights learned from the posts. People's own files there may stay.
_MODELS_AND_RESULTS = tuple(
    f"{folder}/**/*.{suffix}"
    for folder in ("models", "results")
    for suffix in ("json", "safetensors")
)
_COPIES_OF_THE_STORE = ("before-upgrade-from-*", ".neat-*")


def erase_leftovers(project: Project, progress: Progress) -> None:
    """Safe to repeat: it works from what is in the store now, not from what was removed."""
    masked = np.array(project.setting(UNFINISHED)["masked"], dtype=np.int64)
    progress("Erasing models and caches", 0, 0)
    _delete_files(project)
    _erase_findings(project, masked)
    with project.jobs.write() as connection:
        erasure.delete_finished_jobs(connection)
    progress("Rewriting the project's files", 0, 0)
    with project.store.write() as connection:
        erasure.merge_search_index(connection)
    for database in (project.store, project.derived, project.jobs):
        erasure.drop_deleted_bytes(database)
    with project.store.write() as connection:
        write_value(connection, UNFINISHED, False)


def _delete_files(project: Project) -> None:
    """Whatever is not known to be safe goes, so that a new kind of cache cannot be missed."""
    databases = (project.derived.path.name, project.jobs.path.name)
    for path in project.cache.iterdir():
        if path != vector_folder(project) and not path.name.startswith(databases):
            _delete(path)
    for pattern in _MODELS_AND_RESULTS + _COPIES_OF_THE_STORE:
        for path in sorted(project.folder.glob(pattern)):
            _delete(path)


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _erase_findings(project: Project, masked: np.ndarray) -> None:
    """Other posts keep their vectors and mentions, which can take hours to compute."""
    discard_derived(project)
    vectors = stored_vectors(project)
    embedded = masked[vectors.present[masked]]
    store_vectors(project, embedded, np.zeros((len(embedded), vectors.width), dtype=np.float32))
    with project.derived.write() as connection:
        discard_rows(connection, "post_id", masked.tolist())
        erasure.delete_model_results(connection, kept_stage=PUBLISHED)
