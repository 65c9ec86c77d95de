"""Stages an import's posts, a batch to a transaction. Nothing here is visible until published."""

import itertools
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection

from db import imports, labels
from db.database import driver, insert_rows
from db.schema import corpus
from neat.corpus.log import ReadLog
from neat.corpus.marks import same_but_for_masks
from neat.corpus.privacy.pseudonyms import unless_profile
from neat.corpus.records import Batch, MemberRecord, PostRecord
from neat.workflows.imports.authors import DEFAULT_SOURCE, Authors, by_source
from neat.workflows.imports.marks import Marked, MarkStaging, attached, carried_over
from neat.workflows.imports.summary import ImportSummary
from neat.workflows.project import Project


class PostStaging:
    def __init__(
        self,
        project: Project,
        published: Any,
        log: ReadLog,
        source: str | None,
        annotator: str | None,
        keep_names: bool,
    ) -> None:
        self.summary = ImportSummary()
        self.import_id: int = published.import_id + 1
        self._project, self._log = project, log
        self._source, self._keep_names = source, keep_names
        self._secret = project.setting("pseudonym_key")
        self._authors: dict[str, Authors] = {}
        self._marks = MarkStaging(self.import_id, annotator, self.summary)
        self._last_published_post = published.post_id
        self._post_ids = itertools.count(published.post_id + 1)
        self._thread_ids = itertools.count(published.thread_id + 1)
        self._member_ids = itertools.count(published.member_id + 1)

    def add(self, batch: Batch) -> None:
        with self._project.store.write() as connection:
            for name, posts in by_source(batch.posts, self._source).items():
                self._add_posts(connection, self._authors_of(connection, name), posts)
            for name, records in by_source(batch.annotations, self._source).items():
                source_id = self._authors_of(connection, name).source_id
                self._marks.add(connection, attached(connection, source_id, records, self._log))
            if batch.members:
                self._add_member_thanks(connection, batch.members)

    def _authors_of(self, connection: Connection, source: str) -> Authors:
        if source not in self._authors:
            source_id = labels.id_for_name(connection, corpus.sources, source)
            self._authors[source] = Authors(connection, source_id, self._secret)
            self.summary.sources.append(source)
        return self._authors[source]

    def _add_posts(self, connection: Connection, authors: Authors, given: list[PostRecord]) -> None:
        posts = authors.remembered(given)
        self.summary.forgotten_posts += len(given) - len(posts)
        stored = self._stored(connection, authors, [post.post_id for post in posts])
        new, known = _new_and_known(posts, stored)
        marked = self._add_new(connection, authors, new)
        if known:
            stored |= self._stored(connection, authors, {p.post_id for p in known} - stored.keys())
            marked += self._update_known(connection, [(p, stored[p.post_id]) for p in known])
        self._marks.add(connection, marked)

    def _stored(self, connection: Connection, authors: Authors, keys: Iterable[str]) -> Any:
        columns = ("thread_id", "thanks", "text")
        return imports.rows_by_key(connection, corpus.posts, authors.source_id, keys, *columns)

    def _add_new(
        self, connection: Connection, authors: Authors, posts: list[PostRecord]
    ) -> list[Marked]:
        source_id = authors.source_id
        threads = self._threads(connection, source_id, dict.fromkeys(p.thread_id for p in posts))
        members = authors.member_ids(connection, posts, self._member_ids, self._keep_names)
        if not self._keep_names:
            for p in posts:
                p.board, p.url = unless_profile(p.board), unless_profile(p.url)
        ids = list(itertools.islice(self._post_ids, len(posts)))
        rows = [
            (
                post_id, source_id, p.post_id, threads[p.thread_id], members[p.author or None],
                p.parent_id, p.created_at, p.thanks, p.board, p.url, p.title_length, p.text,
                p.condition, p.rating,
            )
            for post_id, p in zip(ids, posts, strict=True)
        ]  # fmt: skip
        imports.stage_posts(connection, rows)
        self._tag(connection, [(threads[p.thread_id], p) for p in posts if p.drugs])
        self.summary.new_posts += len(rows)
        pairs = zip(ids, posts, strict=True)
        return [Marked(post_id, p.answers, p.spans) for post_id, p in pairs if p.answers or p.spans]

    def _threads(
        self, connection: Connection, source_id: int, keys: dict[str, None]
    ) -> dict[str, int]:
        known = imports.rows_by_key(connection, corpus.threads, source_id, keys)
        new = {key: next(self._thread_ids) for key in keys if key not in known}
        rows = [(thread_id, source_id, key) for key, thread_id in new.items()]
        insert_rows(connection, corpus.threads, rows)
        return new | {key: row.id for key, row in known.items()}

    def _tag(self, connection: Connection, tagged: list[tuple[int, PostRecord]]) -> None:
        tags = {(thread, name, self.import_id) for thread, post in tagged for name in post.drugs}
        before = driver(connection).total_changes
        insert_rows(connection, corpus.thread_drugs, sorted(tags), ignore_known=True)
        self.summary.drug_tags += driver(connection).total_changes - before

    def _update_known(
        self, connection: Connection, known: list[tuple[PostRecord, Any]]
    ) -> list[Marked]:
        same = []
        for post, row in known:
            differs = not same_but_for_masks(post.text, row.text)
            if differs and row.id > self._last_published_post:
                self.summary.count_reused_id(post.post_id)
            else:
                self.summary.count_known(post.post_id, differs)
                same.append((post, row))
        self._change_thanks(connection, corpus.thanks_changes, [(r, p.thanks) for p, r in same])
        self._tag(connection, [(row.thread_id, post) for post, row in same if post.drugs])
        return [carried_over(p, row, self._log) for p, row in same if p.answers or p.spans]

    def _add_member_thanks(self, connection: Connection, records: list[MemberRecord]) -> None:
        thanks = dict(records)
        authors = self._authors_of(connection, self._source or DEFAULT_SOURCE)
        given = [(row, thanks[name]) for name, row in authors.known(connection, thanks).items()]
        self._change_thanks(connection, corpus.member_thanks_changes, given)

    def _change_thanks(
        self, connection: Connection, changes: Any, given: Iterable[tuple[Any, int | None]]
    ) -> None:
        latest = {row.id: (row.thanks, thanks) for row, thanks in given if thanks is not None}
        rows = [(self.import_id, key, old, new) for key, (old, new) in latest.items() if old != new]
        imports.stage_thanks(connection, changes, rows)
        self.summary.updated_thanks += len(rows)


def _new_and_known(
    posts: list[PostRecord], stored: Iterable[str]
) -> tuple[list[PostRecord], list[PostRecord]]:
    seen = set(stored)
    new: list[PostRecord] = []
    known: list[PostRecord] = []
    for post in posts:
        (known if post.post_id in seen else new).append(post)
        seen.add(post.post_id)
    return new, known
