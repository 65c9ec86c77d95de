"""Adds records to the store: all of them or, on any failure, none."""

import itertools
from collections.abc import Iterable
from dataclasses import asdict

from db import imports
from db.settings import record_event
from neat.corpus.log import ReadLog
from neat.corpus.records import Batch, PostRecord
from neat.corpus.tables import BLOCK_ROWS
from neat.progress import Progress, silent
from neat.workflows.imports.posts import PostStaging
from neat.workflows.imports.summary import ImportSummary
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
        description=description,
    )


def store_batches(
    project: Project,
    batches: Iterable[Batch],
    log: ReadLog,
    *,
    source: str | None,
    annotator: str | None,
    keep_names: bool,
    description: str,
    progress: Progress = silent,
) -> ImportSummary:
    project.require(Role.ADMIN)
    with project.lock("import", progress):
        discard_unpublished(project)  # left by an import that was killed
        try:
            with project.store.write() as connection:
                last = imports.begin_import(connection, description, project.actor.name)
            staging = PostStaging(project, last, log, source, annotator, keep_names)
            for batch in batches:
                staging.add(batch)
            if staging.summary.changes_anything:
                _publish(project, staging)
        finally:
            discard_unpublished(project)
    post_index(project)
    return staging.summary


def _publish(project: Project, staging: PostStaging) -> None:
    summary = staging.summary
    summary.import_id = staging.import_id
    # File names and problem rows may quote authors, so only the counts are kept.
    counts = {name: value for name, value in asdict(summary).items() if isinstance(value, int)}
    with project.store.write() as connection:
        imports.publish(connection, staging.import_id, counts | {"sources": summary.sources})
        imports.renew_revision(connection)
        record_event(connection, project.actor.name, "imported", **counts)


def discard_unpublished(project: Project) -> None:
    more = True
    while more:
        with project.store.write() as connection:
            more = imports.discard_unpublished(connection)
