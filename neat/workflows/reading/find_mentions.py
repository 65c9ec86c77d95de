"""Keeps mentions and exposures in step with posts, vocabulary, reader and people's spans.

A quick scan of each changed thread decides which posts the network must read. It then reads them,
the likeliest first. Every batch is saved and counts at once, so a stopped run resumes.
"""

import secrets
from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import Connection

from db import mentions as queries
from db.derived_store import write_state
from neat.progress import Progress, silent
from neat.text.mention_record import PostInContext, Reading, Status
from neat.text.reader.corrections import under_vocabulary, with_marks
from neat.workflows.batches import map_batches
from neat.workflows.labels import span_revision
from neat.workflows.project import Project
from neat.workflows.reading import scanning
from neat.workflows.reading.readers import ReaderSetup, reader_for, reader_setup
from neat.workflows.reading.scanning import ReadingRow, posts_in_context, stored_rows
from neat.workflows.reading.span_marks import TeamSpans
from neat.workflows.reading.state import PUBLISHED, mention_state
from neat.workflows.second_reading.readings import second_readings
from neat.workflows.second_reading.stored import (
    posts_changed_since,
    reader_in_use,
    readings_revision,
)
from neat.workflows.storage.post_index import post_index

SCANNING = "Finding drugs and symptoms"
READING = "Reading posts"
CHANGING_READER = "Applying the chosen reader"
POSTS_A_BATCH = 128
_POSTS_WORTH_PROCESSES = 30_000


def update_mentions(project: Project, progress: Progress = silent) -> None:
    """Only a post whose text, context or names have changed is read again."""
    with project.lock("mentions", progress):
        update = _Update(project)
        update.apply_second_reader(progress)
        update.scan(progress)
        update.apply_spans()
        update.read(progress)


def apply_spans(project: Project, progress: Progress = silent) -> None:
    """Lay people's latest spans over the posts that are scanned. It reads no post."""
    with project.lock("mentions", progress):
        update = _Update(project)
        update.apply_second_reader(progress)
        update.apply_spans()


class _Update:
    def __init__(self, project: Project) -> None:
        self._project, self._setup = project, reader_setup(project)
        self._state = mention_state(project)
        self._second = reader_in_use(project)
        self._load_spans()

    def apply_second_reader(self, progress: Progress) -> None:
        """Publish again the posts for which another reading should count."""
        applied = self._state.second_reader, self._state.second_reading
        if applied == (wanted := readings_revision(self._second)):
            return
        post_ids = posts_changed_since(self._project, self._second, applied).tolist()
        halfway = wanted[0] if wanted[0] == applied[0] else -1
        for start in range(0, len(post_ids), scanning.POSTS_A_BATCH):
            progress(CHANGING_READER, start, len(post_ids))
            batch = post_ids[start : start + scanning.POSTS_A_BATCH]
            self._save(stored_rows(self._project, batch), {}, second_reader=halfway)
        self._save([], {}, second_reader=wanted[0], second_reading=wanted[1])

    def scan(self, progress: Progress) -> None:
        project, setup, index = self._project, self._setup, post_index(self._project)
        if (self._state.recipe, self._state.revision) == (setup.fingerprint, index.revision):
            return
        stale = scanning.stale_threads(project, setup)
        done, total = 0, int(index.thread_sizes[list(stale)].sum())
        progress(SCANNING, done, total)
        batches = scanning.thread_batches(project, list(stale)) if stale else ()
        many = total >= _POSTS_WORTH_PROCESSES
        for threads, rows in map_batches(
            partial(scanning.scan_batch, setup), batches, processes=many
        ):
            earlier = {old.post_id: old for old in stored_rows(project, (r.post_id for r in rows))}
            rows = [_with_earlier(row, earlier.get(row.post_id)) for row in rows]
            self._save(rows, {thread: stale[thread] for thread in threads})
            done += len(rows)
            progress(SCANNING, done, total)
        with project.derived.write() as connection:
            self._save_state(
                connection,
                recipe=setup.fingerprint,
                last_post=int(index.ids.max(initial=0)),
                vocabulary=setup.vocabulary.fingerprint,
                revision=index.revision,
                unread=len(queries.waiting_posts(connection)),
            )

    def read(self, progress: Progress) -> None:
        project = self._project
        with project.derived.read() as connection:
            waiting = queries.waiting_posts(connection)
        starts = range(0, len(waiting), POSTS_A_BATCH)
        batches = (posts_in_context(project, waiting[at : at + POSTS_A_BATCH]) for at in starts)
        if waiting:
            progress(READING, 0, len(waiting))
        results = map_batches(partial(read_batch, self._setup), batches)
        for start, readings in zip(starts, results, strict=True):
            done = min(start + POSTS_A_BATCH, len(waiting))
            rows = [_as_read(row, readings[row.post_id]) for row in stored_rows(project, readings)]
            self._save(rows, {}, unread=len(waiting) - done)
            progress(READING, done, len(waiting))

    def apply_spans(self) -> None:
        with self._project.derived.read() as connection:
            applied = queries.corrected_digests(connection)
        changed = [
            post_id
            for post_id, digest in (dict.fromkeys(applied, "") | self._digests).items()
            if digest != applied.get(post_id)
        ]
        if rows := stored_rows(self._project, changed):
            self._save(rows, {})

    def _load_spans(self) -> None:
        self._span_revision = span_revision(self._project)
        self._spans = TeamSpans(self._project)
        self._digests = self._spans.digests()

    def _save(self, rows: Sequence[ReadingRow], signatures: dict[int, int], **state: Any) -> None:
        present = post_index(self._project).present  # a post may have been removed meanwhile
        rows = [row for row in rows if present[row.post_id]]
        counted = self._as_counted(rows)
        with self._project.derived.write() as connection:
            queries.save_readings(connection, rows)
            queries.save_signatures(connection, signatures)
            queries.replace_posts(
                connection,
                {post_id: self._digests.get(post_id, "") for post_id in counted},
                [(post_id, *each) for post_id, read in counted.items() for each in read.mentions],
                [(post_id, *each) for post_id, read in counted.items() for each in read.exposures],
            )
            self._save_state(connection, **state)
        if self._span_revision != span_revision(self._project):
            self._load_spans()
            self.apply_spans()  # people need not wait for the end of a long run

    def _as_counted(self, rows: Sequence[ReadingRow]) -> dict[int, Reading]:
        second = second_readings(self._project, self._second, rows) if self._second else {}
        readings = {
            row.post_id: under_vocabulary(
                second.get(row.post_id) or scanning.decode_reading(row.reading),
                self._setup.vocabulary,
            )
            for row in rows
        }
        contexts = {row.post_id: row.context for row in rows}
        for post_id in readings.keys() & self._digests.keys():
            if marks := self._spans.marks(post_id):
                context = scanning.decode_context(contexts[post_id])
                drugs = PostInContext(
                    "", tagged_drugs=context.tagged_drugs, thread_drugs=context.thread_drugs
                )
                readings[post_id] = with_marks(readings[post_id], drugs, marks)
        return readings

    def _save_state(self, connection: Connection, **changes: Any) -> None:
        self._state = self._state._replace(token=secrets.token_hex(8), **changes)
        write_state(connection, PUBLISHED, self._state)


def read_batch(setup: ReaderSetup, posts: dict[int, PostInContext]) -> dict[int, Reading]:
    return dict(zip(posts, reader_for(setup).read(list(posts.values())), strict=True))


def _with_earlier(row: ReadingRow, earlier: ReadingRow | None) -> ReadingRow:
    """An earlier reading stands if nothing has changed, and shows until the post is read again."""
    if earlier and earlier.digest == row.digest:
        return earlier._replace(context=row.context)
    if earlier and row.priority is not None:
        return row._replace(reading=earlier.reading)
    return row


def _as_read(row: ReadingRow, reading: Reading) -> ReadingRow:
    def likeliest(kind: str) -> float:
        found = (m for m in reading.mentions if m.kind == kind and m.status != Status.WITHDRAWAL)
        return max((mention.probability or 0 for mention in found), default=0)

    return row._replace(
        priority=None,
        reading=scanning.encode(reading),
        report_chance=likeliest("effect"),
        coping_chance=likeliest("coping"),
    )
