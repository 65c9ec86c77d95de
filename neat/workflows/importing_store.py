"""Adds records to the store: all of them or, on any failure, none."""

import itertools
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict

from db import erasure, imports
from db.settings import record_event
from neat.corpus.log import ReadLog
from neat.corpus.records import Batch, PostRecord
from neat.corpus.tables import BLOCK_ROWS
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.erasure.remembered import Gate
from neat.workflows.exports.masks import with_own_ids
from neat.workflows.imports.known_posts import Origin
from neat.workflows.imports.posts import PostStaging
from neat.workflows.imports.settling import settle_titles
from neat.workflows.imports.summary import ImportSummary
from neat.workflows.imports.unfinished import discard_unpublished, finish_imports, in_steps
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index


def store_posts(
    project: Project,
    records: Iterable[PostRecord],
    *,
    source: str | None = None,
    annotator: str | None = None,
    keep_names: bool = False,
    description: str = "records",
) -> ImportSummary:
    """Import posts that a script has made or fetched."""
    remaining = iter(records)
    batches = map(Batch, iter(lambda: list(itertools.islice(remaining, BLOCK_ROWS)), []))
    return store_batches(
        project,
        batches,
        ReadLog(),
        source=source,
        annotator=annotator,
        keep_names=keep_names,
        origin=Origin(description),
    )


def store_batches(
    project: Project,
    batches: Iterable[Batch],
    log: ReadLog,
    *,
    source: str | None,
    annotator: str | None,
    keep_names: bool,
    origin: Origin,
    progress: Progress = silent,
) -> ImportSummary:
    project.require(Role.ADMIN)
    with project.lock("import", progress):
        finish_imports(project)
        try:
            with project.store.write() as connection:
                last = imports.begin_import(connection, origin.description, project.actor.name)
            staging = PostStaging(project, last, log, origin, source, annotator, keep_names)
            with project.store.read() as connection:
                gate = Gate(project, connection, source)
            admitted = map(gate.admit, with_own_ids(project, batches))
            staging.add_all(_if_room(project, batch) for batch in admitted)
            staging.summary.forgotten_posts = gate.left_out
            with project.store.write() as connection:
                erasure.keep_out_of(connection, gate.recognised)
            if staging.summary.changes_anything or (
                staging.holds_known and not _repeats(project, origin)
            ):
                _publish(project, staging, origin, last.thread_id)
        except BaseException:
            with suppress(NeatError):  # the next import tries again, and the first cause matters
                discard_unpublished(project)
            raise
        finish_imports(project)
    post_index(project)
    return staging.summary


def _if_room(project: Project, batch: Batch) -> Batch:
    """Stop while there is still room to delete what has been staged."""
    needed = 6 * sum(len(post.text) + 200 for post in batch.posts)
    if shutil.disk_usage(project.folder).free < needed:
        raise NeatError(
            f"The disk that holds {project.folder} is full, so nothing was imported. "
            "Free some space and try again."
        )
    return batch


def _repeats(project: Project, origin: Origin) -> bool:
    """Whether an import of the same files with the same options is listed already."""
    with project.store.read() as connection:
        earlier = origin.earlier_imports(connection)
    return any(row.summary["options"] == origin.options for row in earlier)


def _publish(project: Project, staging: PostStaging, origin: Origin, last_thread: int) -> None:
    summary, threads = staging.summary, sorted(staging.unsettled_threads)
    # New threads are settled while nobody sees them, which spares their posts new ids.
    in_steps(project, settle_titles, [each for each in threads if each > last_thread])
    summary.import_id = staging.import_id
    # File names and problem rows may quote authors, so only the counts are kept.
    counts = {name: value for name, value in asdict(summary).items() if isinstance(value, int)}
    read = {"sources": summary.sources, "files": sorted(origin.files), "options": origin.options}
    unsettled = {
        "posts": sorted(staging.unsettled_posts),
        "strays": staging.stray_threads,
        "threads": [each for each in threads if each <= last_thread],
    }
    with project.store.write() as connection:
        waiting = unsettled if any(unsettled.values()) else None
        imports.publish(connection, staging.import_id, counts | read, waiting)
        imports.renew_revision(connection)
        record_event(connection, project.actor.name, "imported", **counts)
