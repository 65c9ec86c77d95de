"""What an import would do, found by reading the files without changing the project."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from db import imports
from db.schema import corpus
from neat.corpus.log import DateOrderQuestionError, ReadLog
from neat.corpus.marks import same_but_for_masks
from neat.corpus.options import ReadOptions
from neat.corpus.reading import read_files
from neat.corpus.records import AnnotationRecord, PostRecord
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.importing import Paths, listed_paths
from neat.workflows.imports.authors import Authors, by_source
from neat.workflows.imports.marks import attached, carried_over
from neat.workflows.imports.summary import ImportSummary
from neat.workflows.jobs.control import CancelledError
from neat.workflows.project import Project, Role

SAMPLE_THREADS = 3
SAMPLE_POSTS = 4  # of each thread
_THREADS_WATCHED = 200
_NO_SOURCE = 0


@dataclass
class Preview:
    """The summary counts every label and span in the files, known or not."""

    summary: ImportSummary = field(default_factory=ImportSummary)
    threads: list[list[PostRecord]] = field(default_factory=list)  # how a few of them start
    obstacle: str | None = None  # why the import cannot go ahead as it is
    ambiguous_date: str | None = None  # if the obstacle is the order of day and month


def preview_import(
    project: Project,
    paths: Paths,
    *,
    source: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Preview:
    """Takes the options of `import_files`. Rows with problems are counted, not refused."""
    project.require(Role.ADMIN)
    log, preview = ReadLog(skip_problems=True), Preview()
    tally = _Tally(project, preview.summary, log)
    reading = read_files(listed_paths(paths), ReadOptions(**options), log, progress)
    try:
        with closing(reading) as batches, project.store.read() as connection:
            for batch in batches:
                for name, posts in by_source(batch.posts, source).items():
                    tally.add_posts(connection, name, posts)
                for name, records in by_source(batch.annotations, source).items():
                    tally.add_annotations(connection, name, records)
    except CancelledError:
        raise
    except NeatError as error:
        preview.obstacle = str(error)
        if isinstance(error, DateOrderQuestionError):
            preview.ambiguous_date = error.example
    preview.summary.complete(log)
    preview.threads = sorted(tally.threads.values(), key=len, reverse=True)[:SAMPLE_THREADS]
    return preview


class _Tally:
    def __init__(self, project: Project, summary: ImportSummary, log: ReadLog) -> None:
        self.threads: dict[tuple[str, str], list[PostRecord]] = {}
        self._summary, self._log = summary, log
        self._secret = project.setting("pseudonym_key")
        self._texts: dict[int, int] = {}  # hashes of each new post's id and text

    def add_posts(self, connection: Connection, source: str, given: list[PostRecord]) -> None:
        source_id = imports.source_id(connection, source) or _NO_SOURCE
        posts = Authors(connection, source_id, self._secret).remembered(given)
        self._summary.forgotten_posts += len(given) - len(posts)
        keys = [post.post_id for post in posts]
        stored = imports.rows_by_key(connection, corpus.posts, source_id, keys, "thanks", "text")
        for post in posts:
            self._count(source, post, stored.get(post.post_id))
            self._count_marks(post)

    def add_annotations(
        self, connection: Connection, source: str, records: list[AnnotationRecord]
    ) -> None:
        source_id = imports.source_id(connection, source) or _NO_SOURCE
        on_new = [r for r in records if hash((source, r.post_id)) in self._texts]
        on_others = [r for r in records if hash((source, r.post_id)) not in self._texts]
        for record in [*on_new, *attached(connection, source_id, on_others, self._log)]:
            self._count_marks(record)

    def _count(self, source: str, post: PostRecord, stored: Any) -> None:
        key, summary = hash((source, post.post_id)), self._summary
        if stored:
            summary.count_known(post.post_id, not same_but_for_masks(post.text, stored.text))
            summary.updated_thanks += post.thanks not in (None, stored.thanks)
            carried_over(post, stored, self._log)
        elif key not in self._texts:
            summary.new_posts += 1
            self._texts[key] = hash(post.text)
        elif self._texts[key] == hash(post.text):
            summary.known_posts += 1
        else:
            summary.count_reused_id(post.post_id)
        self._sample(source, post)

    def _count_marks(self, record: Any) -> None:
        self._summary.labels += len(record.answers)
        self._summary.spans += len(record.spans)

    def _sample(self, source: str, post: PostRecord) -> None:
        key = (source, post.thread_id)
        if key in self.threads or len(self.threads) < _THREADS_WATCHED:
            thread = self.threads.setdefault(key, [])
            if len(thread) < SAMPLE_POSTS and all(p.post_id != post.post_id for p in thread):
                thread.append(post)
