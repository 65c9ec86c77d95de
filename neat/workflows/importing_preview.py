"""What an import would do, found by reading the files without changing the project."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from db import holdings, imports
from db.holdings import PostsAside, StoredPost
from neat.corpus.log import ColumnQuestionError, DateOrderQuestionError, ReadLog
from neat.corpus.options import ReadOptions
from neat.corpus.reading import read_files
from neat.corpus.records import AnnotationRecord, PostRecord
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.erasure.remembered import Gate
from neat.workflows.exports.masks import with_own_ids
from neat.workflows.importing import Paths, listed_paths
from neat.workflows.imports.authors import Authors, by_source
from neat.workflows.imports.known_posts import KnownPosts, Origin
from neat.workflows.imports.marks import attached, carried_over
from neat.workflows.imports.posts import count_known, given_fields, may_take_text, with_distinct_ids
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
    column_question: ColumnQuestionError | None = None  # if it is a choice of columns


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
    files, chosen = listed_paths(paths), ReadOptions(**options)
    tally = _Tally(project, preview.summary, log, Origin.of_files(files, chosen, source))
    reading = read_files(files, chosen, log, progress)
    try:
        with closing(tally.new), closing(reading) as batches, project.store.read() as connection:
            gate = Gate(project, connection, source)
            for batch in map(gate.admit, with_own_ids(project, batches)):
                preview.summary.forgotten_posts = gate.left_out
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
        elif isinstance(error, ColumnQuestionError):
            preview.column_question = error
    preview.summary.complete(log)
    preview.threads = sorted(tally.threads.values(), key=len, reverse=True)[:SAMPLE_THREADS]
    return preview


class _Tally:
    def __init__(
        self, project: Project, summary: ImportSummary, log: ReadLog, origin: Origin
    ) -> None:
        self.threads: dict[tuple[str, str], list[PostRecord]] = {}
        self.new = PostsAside()  # later rows are compared with them, as with staged posts
        self._summary, self._log, self._origin = summary, log, origin
        self._secret = project.setting("pseudonym_key")
        self._sources: dict[str, tuple[Authors, KnownPosts]] = {}

    def add_posts(self, connection: Connection, source: str, posts: list[PostRecord]) -> None:
        authors, known = self._source(connection, source)

        def lookup(keys: Iterable[str]) -> dict[str, StoredPost]:
            wanted = list(keys)
            stored = holdings.posts_by_key(connection, authors.source_id, wanted)
            return stored | self.new.by_key(source, wanted)

        for distinct in with_distinct_ids(posts):
            new, matches = known.sort(connection, distinct, lookup)
            self._summary.new_posts += len(new)
            self.new.add(source, (_as_stored(post, authors) for post in new))
            for match in matches:
                if may_take_text(connection, match, self._log):
                    fields = given_fields(match, authors, self._origin, known.earlier, False)
                    count_known(self._summary, match, fields)
                    carried_over(connection, match, self._log)
        for post in posts:
            self._count_marks(post)
            self._sample(source, post)

    def add_annotations(
        self, connection: Connection, source: str, records: list[AnnotationRecord]
    ) -> None:
        source_id = self._source(connection, source)[0].source_id
        new = self.new.by_key(source, [record.post_id for record in records])
        on_new = [record for record in records if record.post_id in new]
        on_others = [record for record in records if record.post_id not in new]
        for record in [*on_new, *attached(connection, source_id, on_others, self._log)]:
            self._count_marks(record)

    def _source(self, connection: Connection, name: str) -> tuple[Authors, KnownPosts]:
        if name not in self._sources:
            source_id = imports.source_id(connection, name) or _NO_SOURCE
            authors = Authors(source_id, self._secret)
            self._sources[name] = (
                authors,
                KnownPosts(connection, name, authors, self._origin, self._log),
            )
        return self._sources[name]

    def _count_marks(self, record: Any) -> None:
        self._summary.labels += len(record.answers)
        self._summary.spans += len(record.spans)
        self._summary.links += len(record.links)
        self._summary.decisions += len(record.decisions)

    def _sample(self, source: str, post: PostRecord) -> None:
        key = (source, post.thread_id)
        if key in self.threads or len(self.threads) < _THREADS_WATCHED:
            thread = self.threads.setdefault(key, [])
            if len(thread) < SAMPLE_POSTS and all(p.post_id != post.post_id for p in thread):
                thread.append(post)


def _as_stored(p: PostRecord, authors: Authors) -> StoredPost:
    return StoredPost(
        0, p.post_id, p.thread_id, p.parent_id, p.created_at, p.thanks, p.board, p.url, p.condition,
        p.rating, p.subject, p.title_length, p.text, authors.source_id, 0,
        p.author and authors.key(p.author), None, None, None,
    )  # fmt: skip
