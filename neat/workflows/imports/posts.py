"""Stages an import's posts, a batch to a transaction. Nothing here is visible until published."""

import itertools
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

from sqlalchemy import Connection

from db import holdings, imports
from db.database import commit_and_go_on, insert_rows, let_others_write
from db.holdings import StoredPost
from db.labelling import labels
from db.labelling.answers import anybody_labels
from db.schema import corpus
from neat.corpus.fields.post_texts import REPLY_PREFIX
from neat.corpus.log import ReadLog, shown
from neat.corpus.marks import same_but_for_masks
from neat.corpus.privacy.pseudonyms import unless_profile
from neat.corpus.records import Batch, MemberRecord, PostRecord
from neat.workflows.imports.authors import DEFAULT_SOURCE, Authors, by_source
from neat.workflows.imports.known_posts import KnownPosts, Match, Origin, Text, body_of, title_of
from neat.workflows.imports.marks import Marked, MarkStaging, attached, carried_over, marks_of
from neat.workflows.imports.settling import Fields, stored_fields
from neat.workflows.imports.summary import ImportSummary
from neat.workflows.project import Project

POSTS_WHILE_LABELLING = 600  # in a transaction, for which a label may have to wait

# The name of each import field in `Fields`.
_FIELDS = {
    "parent_id": "parent_key",
    "author": "member",
    **{name: name for name in ("created_at", "thanks", "board", "url", "condition", "rating")},
}


class PostStaging:
    def __init__(
        self,
        project: Project,
        published: Any,
        log: ReadLog,
        origin: Origin,
        source: str | None,
        annotator: str | None,
        keep_names: bool,
    ) -> None:
        self.summary = ImportSummary()
        self.import_id: int = published.import_id + 1
        self.unsettled_posts: set[int] = set()  # known posts about which it says something new
        self.unsettled_threads: set[int] = set()  # where a title may belong to another post
        self.stray_threads: list[int] = []  # of replies that came before the post they reply to
        self._project, self._published, self._log, self._origin = project, published, log, origin
        self._source, self._keep_names = source, keep_names
        self._secret = project.setting("pseudonym_key")
        self._authors: dict[str, Authors] = {}
        self._known: dict[str, KnownPosts] = {}
        self._titled_threads: set[int] = set()
        self._marks = MarkStaging(self.import_id, annotator, self.summary)
        self._holds_known = False
        self._last_added = self._last_indexed = published.post_id
        self._post_ids = itertools.count(published.post_id + 1)
        self._thread_ids = itertools.count(published.thread_id + 1)
        self._member_ids = itertools.count(published.member_id + 1)

    @property
    def holds_known(self) -> bool:
        """Whether it has rows that must stay if the imports that brought them are taken back."""
        return self._holds_known or self._marks.holds_known

    def add_all(self, batches: Iterable[Batch]) -> None:
        """A batch is indexed and committed on another core, while the next one is being read."""
        with ThreadPoolExecutor(1) as other_core:
            committed: Future[None] | None = None
            for batch in batches:
                if committed:
                    committed.result()
                with ExitStack() as transaction:
                    connection = transaction.enter_context(self._project.store.write())
                    self._add(connection, batch)
                    committed = other_core.submit(self._commit, connection, transaction.pop_all())
            if committed:
                committed.result()

    def _add(self, connection: Connection, batch: Batch) -> None:
        for name, posts in by_source(batch.posts, self._source).items():
            self._add_posts(connection, name, posts)
        for name, records in by_source(batch.annotations, self._source).items():
            source_id = self._authors_of(connection, name).source_id
            self._marks.add(connection, attached(connection, source_id, records, self._log))
        if batch.members:
            self._add_member_thanks(connection, batch.members)

    def _commit(self, connection: Connection, transaction: ExitStack) -> None:
        with transaction:
            self._index(connection)
        let_others_write()

    def _index(self, connection: Connection) -> None:
        imports.index_posts_after(connection, self._last_indexed)
        self._last_indexed = self._last_added

    def _insert(self, connection: Connection, rows: list[tuple[Any, ...]]) -> None:
        shared = anybody_labels(connection)
        step = POSTS_WHILE_LABELLING if shared else max(len(rows), 1)
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            insert_rows(connection, corpus.posts, part)
            self._last_added = part[-1][0]
            if shared and len(rows) > step:
                self._index(connection)
                commit_and_go_on(connection)

    def _authors_of(self, connection: Connection, source: str) -> Authors:
        if source not in self._authors:
            source_id = labels.id_for_name(connection, corpus.sources, source)
            authors = self._authors[source] = Authors(source_id, self._secret)
            self._known[source] = KnownPosts(connection, source, authors, self._origin, self._log)
            self.summary.sources.append(source)
        return self._authors[source]

    def _add_posts(self, connection: Connection, source: str, posts: list[PostRecord]) -> None:
        authors, known = self._authors_of(connection, source), self._known[source]
        lookup = partial(holdings.posts_by_key, connection, authors.source_id)
        marked = []
        for distinct in with_distinct_ids(posts):
            new, matches = known.sort(connection, distinct, lookup)
            marked += self._add_new(connection, authors, new)
            if known.threads_follow_parents:
                replies = [post.post_id for post in new if post.parent_id]
                found = imports.rows_by_key(connection, corpus.threads, authors.source_id, replies)
                self.stray_threads += [thread.id for thread in found.values()]
            marked += self._hold(connection, authors, known, matches)
        self._marks.add(connection, marked)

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
                p.condition, p.rating, p.subject, None,
            )
            for post_id, p in zip(ids, posts, strict=True)
        ]  # fmt: skip
        self._insert(connection, rows)
        self._tag(connection, [(threads[p.thread_id], p) for p in posts if p.drugs])
        for post in posts:
            if post.title_length or post.subject:
                self._note_title(threads[post.thread_id], post)
        self.summary.new_posts += len(rows)
        pairs = zip(ids, posts, strict=True)
        return [marks_of(post_id, p) for post_id, p in pairs if p.answers or p.spans or p.decisions]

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
        self.summary.drug_tags += imports.add_tags(connection, tags)

    def _note_title(self, thread_id: int, post: PostRecord) -> None:
        has_others = thread_id in self._titled_threads or thread_id <= self._published.thread_id
        if has_others or post.subject or REPLY_PREFIX.match(post.text):
            self.unsettled_threads.add(thread_id)
        self._titled_threads.add(thread_id)

    def _hold(
        self, connection: Connection, authors: Authors, known: KnownPosts, matches: list[Match]
    ) -> list[Marked]:
        """Note what this import says about known posts. They change once it is published."""
        rows, tagged, marked = [], [], []
        checked = imports.checked_owners(connection) if matches else set()
        for match in matches:
            post, stored = match.post, match.stored
            if not may_take_text(connection, match, self._log):
                continue
            fields = given_fields(match, authors, self._origin, known.earlier, self._keep_names)
            if checked and _leaves_checked(stored, fields, checked):
                cause = "people have checked its author or thread, which these columns would change"
                self._log.problem(f"Post {shown(stored.key)}", cause)
                continue
            differs = count_known(self.summary, match, fields)
            if stored.id <= self._published.post_id:
                rows.append((stored.id, self.import_id, fields if differs is not None else None))
            elif differs:
                rows.append((stored.id, self.import_id, self._added_to(connection, stored, fields)))
            self.unsettled_posts |= {stored.id} if differs else set()
            if post.drugs and fields.get("thread", stored.thread) == stored.thread:
                tagged.append((stored.thread_id, post))
            if post.answers or post.spans or post.decisions:
                marked.append(carried_over(connection, match, self._log))
        if rows:
            holdings.list_first_holders(connection, [row[0] for row in rows])
            holdings.write_holdings(connection, rows)
            self._holds_known = True
        self._tag(connection, tagged)
        unspelled = {m.post.author for m in matches if m.post.author and not m.stored.name_key}
        authors.add_spellings(connection, unspelled)
        return marked

    def _added_to(self, connection: Connection, staged: StoredPost, fields: Fields) -> Fields:
        """What this import says about a post that it holds twice, as overlapping exports do."""
        said = holdings.holdings_of(connection, [staged.id]).get(staged.id, {})
        so_far = said.get(self.import_id) or stored_fields(staged) | {"body": body_of(staged)}
        first_text = {name: so_far[name] for name in ("title", "body") if so_far.get(name)}
        return so_far | fields | first_text

    def _add_member_thanks(self, connection: Connection, records: list[MemberRecord]) -> None:
        thanks = dict(records)
        authors = self._authors_of(connection, self._source or DEFAULT_SOURCE)
        known = authors.known(connection, thanks).items()
        rows = [(self.import_id, row.id, row.thanks, thanks[name]) for name, row in known]
        imports.stage_member_thanks(connection, rows)
        self.summary.updated_thanks += sum(old != new for _, _, old, new in rows)
        self._holds_known |= bool(rows)


def with_distinct_ids(posts: list[PostRecord]) -> list[list[PostRecord]]:
    """The first row of every id, then the second of those that have one, and so on."""
    if len({post.post_id for post in posts}) == len(posts):
        return [posts]
    rounds: dict[int, list[PostRecord]] = {}
    seen: Counter[str] = Counter()
    for post in posts:
        rounds.setdefault(seen[post.post_id], []).append(post)
        seen[post.post_id] += 1
    return list(rounds.values())


def may_take_text(connection: Connection, match: Match, log: ReadLog) -> bool:
    """A corrected text must still hold the words that people have labelled."""
    post, stored = match.post, match.stored
    if match.text is not Text.CORRECTED or (body_of(stored) or stored.text) in post.text:
        return True
    if holdings.has_answers(connection, stored.id) or holdings.marked_extent(connection, stored.id):
        log.problem(
            f"Post {shown(stored.key)}",
            "it has labels on the text that was imported before, which these columns would "
            "replace. Take that import back first, or give these files a source of their own",
        )
        return False
    return True


def _leaves_checked(stored: StoredPost, fields: Fields, checked: set[int | str]) -> bool:
    """A check's answers would go with a member or a thread that is left without posts."""
    if stored.member_key in checked and "member" in fields:
        return not fields["member"] or fields["member"][0] != stored.member_key
    return stored.thread_id in checked and fields.get("thread", stored.thread) != stored.thread


def given_fields(
    match: Match, authors: Authors, origin: Origin, earlier: list[Any], keep_names: bool
) -> Fields:
    """What a row says about the stored post that it is. `earlier` are imports of the same files."""
    post, stored = match.post, match.stored
    before = stored_fields(stored)
    if post.pseudonymous:  # NEAT's own export, with masks in its text and addresses
        return before if post.thanks is None else before | {"thanks": post.thanks}
    # In the same file, a named column also corrects by its blanks.
    chosen = origin.chosen if earlier else frozenset()
    values = {name: getattr(post, name) for name in _FIELDS}
    if not keep_names:
        values |= {name: unless_profile(values[name]) for name in ("board", "url")}
    if post.author:
        key, name = authors.key(post.author), post.author if keep_names else None
        is_same = key == stored.member_key
        values["author"] = (
            before["member"] if is_same else [key, name, *authors.spelling(post.author)]
        )
    fields = {_FIELDS[n]: value for n, value in values.items() if value is not None or n in chosen}
    fields["key"] = post.post_id if match.takes_key else stored.key
    guessed = post.thread_id in (post.post_id, post.parent_id) and "thread_id" not in chosen
    fields["guessed_thread" if guessed else "thread"] = post.thread_id
    title, body = title_of(post), body_of(post)
    if same_but_for_masks(post.text, stored.text) and not title:
        title, body = title_of(stored), body_of(stored)
    if title:
        kept = title_of(stored) or ""
        fields["title"] = kept if same_but_for_masks(title, kept) else title
    if not (match.text is Text.SAME and body and body_of(stored)) and body != body_of(stored):
        fields["body"] = body
    if match.text is Text.CORRECTED or ("title" in chosen and title != title_of(stored)):
        fields["corrects_text"] = True
    if "drugs" in chosen:
        fields["replaces_drugs"] = [batch.id for batch in earlier]
    if fields != before:
        fields["drugs"] = list(post.drugs)
    return fields


def count_known(summary: ImportSummary, match: Match, fields: Fields) -> bool | None:
    """Count a known post. Returns whether it changes, or None if the row says just what it does."""
    stored, before = match.stored, stored_fields(match.stored)
    summary.count_known(match.post.post_id, match.text is Text.EDITED)
    if fields == before:
        return None
    new = {name for name, value in fields.items() if value != before.get(name)}
    updated = new.intersection(["key", "corrects_text", *_FIELDS.values()]) - {"thanks"} or (
        fields.get("thread", stored.thread) != stored.thread
        or ("title" in new and "title" not in before)
        or (fields.get("body") and not body_of(stored))
    )
    summary.updated_posts += bool(updated)
    summary.updated_thanks += "thanks" in new
    return bool(updated) or not new.isdisjoint(["thanks", "replaces_drugs"])
