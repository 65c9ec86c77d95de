"""Which stored post a row of an import is, if any. An equal id alone does not settle that."""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from db import holdings, imports
from db.holdings import StoredPost
from neat.corpus.fields.post_texts import cleaned_words
from neat.corpus.log import ReadLog, shown
from neat.corpus.marks import same_but_for_masks
from neat.corpus.options import ReadOptions
from neat.corpus.records import TITLE_BREAK, PostRecord
from neat.workflows.imports.authors import Authors

Lookup = Callable[[Iterable[str]], dict[str, StoredPost]]

_MADE_UP_ID = "[0-9a-f]" * 16 + "*"
_SAMPLE_BYTES = 2**20
_MOST_CANDIDATES = 50


@dataclass(frozen=True)
class Origin:
    """Where an import's rows come from, and what the importer said about reading them."""

    description: str
    files: frozenset[str] = frozenset()  # fingerprints
    options: str = ""  # a fingerprint too
    chosen: frozenset[str] = frozenset()  # the fields whose columns were named

    @classmethod
    def of_files(cls, paths: list[Path], options: ReadOptions, source: str | None) -> "Origin":
        names = ", ".join(path.resolve().name for path in paths[:3])
        names = names.encode(errors="replace").decode()  # a file's name need not be valid text
        chosen = set(options.columns).union(*options.file_columns.values())
        if options.html is not None or options.encoding or "title" in chosen:
            chosen.add("text")
        return cls(
            names + (f" and {len(paths) - 3:,} more" if len(paths) > 3 else ""),
            frozenset(_fingerprint(path) for path in paths if path.is_file() or path.is_dir()),
            hashlib.sha256(repr((options, source)).encode()).hexdigest()[:16],
            frozenset(chosen),
        )

    def continues(self, batch: Any) -> bool:
        """Whether an import read some of these files, or perhaps an older export of them."""
        shared = self.files.intersection(batch.summary.get("files", ()))
        return bool(shared) or batch.description == self.description

    def earlier_imports(self, connection: Connection) -> list[Any]:
        """Those that read all of these files, newest first."""
        rows = imports.import_rows(connection) if self.files else []
        return [row for row in rows if self.files.issubset(row.summary.get("files", ()))]

    def unfingerprinted_imports(self, connection: Connection) -> list[Any]:
        """Those of version 0.1 that may have read these files. It kept only the files' names."""
        rows = imports.import_rows(connection) if self.files else []
        return [r for r in rows if "files" not in r.summary and r.description == self.description]


def _fingerprint(path: Path) -> str:
    """From the sizes and both ends of the files, since a large dump is slow to read twice."""
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        with suppress(OSError), file.open("rb") as content:  # reading it reports any fault
            digest.update(content.read(_SAMPLE_BYTES))
            size = file.stat().st_size
            content.seek(max(size - _SAMPLE_BYTES, content.tell()))
            digest.update(content.read() + str(size).encode())
    return digest.hexdigest()[:16]


class Text(Enum):
    """How a row's text compares with that of the stored post that it is."""

    SAME = auto()  # or one of the two is blank
    EDITED = auto()  # the stored text stays
    CORRECTED = auto()  # the same file, read with another choice of text


class Match(NamedTuple):
    post: PostRecord
    stored: StoredPost
    text: Text
    takes_key: bool = False  # the same file, read so that its rows have other ids


def body_of(post: PostRecord | StoredPost) -> str:
    if not post.title_length:
        return post.text
    return post.text[post.title_length :].removeprefix(TITLE_BREAK)


def title_of(post: PostRecord | StoredPost) -> str | None:
    """The title that it came with, whether or not its text shows it."""
    return post.subject or post.text[: post.title_length] or None


class KnownPosts:
    """Sorts the rows of one import into one source into new posts and known ones."""

    def __init__(
        self, connection: Connection, source: str, authors: Authors, origin: Origin, log: ReadLog
    ) -> None:
        self._source, self._authors, self._origin, self._log = source, authors, origin, log
        self.earlier = origin.earlier_imports(connection)
        self._corrects_text = (
            "text" in origin.chosen
            and bool(self.earlier)
            and self.earlier[0].summary["options"] != origin.options
        )
        self._unfingerprinted = origin.unfingerprinted_imports(connection)
        self._by_opening: dict[int, deque[int]] | None = None
        self._has_posts = imports.has_posts(connection, authors.source_id)
        self._numbered_apart = False
        self._renamed: dict[tuple[str, str | None], str] = {}
        self._rows = 0
        self._matched: set[int] = set()
        self._by_text: dict[int, deque[int]] | None = None
        self._in_order: list[int] = []

    @property
    def threads_follow_parents(self) -> bool:
        """Whether the file being read says what a post replies to, but not its thread."""
        columns = self._log.files[-1].mapping if self._log.files else {}
        return "parent_id" in columns and "thread_id" not in columns

    def sort(
        self, connection: Connection, posts: list[PostRecord], lookup: Lookup
    ) -> tuple[list[PostRecord], list[Match]]:
        """Rows whose id belongs to another post are problems. No two rows may have the same id."""
        if self.threads_follow_parents:
            parents = lookup({post.thread_id for post in posts if post.parent_id})
            for post in posts:
                if post.parent_id and (parent := parents.get(post.thread_id)):
                    post.thread_id = parent.thread  # it came in another file
        stored = lookup(post.post_id for post in posts)
        first, self._rows = self._rows, self._rows + len(posts)
        if not stored and not self._has_posts and not self._renamed:
            return posts, []
        pairs = [(post, stored[post.post_id]) for post in posts if post.post_id in stored]
        # Where most rows are what their ids say, the few others are edits and not other posts.
        trusted = self._has_posts and 2 * sum(_same_text(*pair) for pair in pairs) > len(pairs)
        found = {post.post_id: self._match(post, row, trusted) for post, row in pairs}
        rest = [post for post in posts if not found.get(post.post_id)]
        found |= self._by_other_id(rest, lookup)
        if self.earlier or self._origin.chosen or self._unfingerprinted:
            self._matched.update(match.stored.id for match in found.values() if match)
        if self._has_posts:
            for number, post in enumerate(posts, first):
                if not found.get(post.post_id):
                    taken = stored.get(post.post_id)
                    found[post.post_id] = self._read_before(
                        connection, post, taken, number
                    ) or self._read_with_fewer_columns(connection, post, taken)
        matches = [match for match in found.values() if match]
        unknown = [post for post in posts if not found.get(post.post_id)]
        return self._with_free_ids(unknown, stored, lookup), matches

    def _match(self, post: PostRecord, stored: StoredPost, trusted: bool) -> Match | None:
        if _same_text(post, stored):
            return Match(post, stored, Text.SAME)
        if not self._corrects_text and _same_words(post, stored):
            return Match(post, stored, Text.SAME)
        if self._contradicts(post, stored):
            return None
        bodies = body_of(post), body_of(stored)
        if not all(bodies) and (
            title_of(post) == title_of(stored) or not post.text or not stored.text
        ):
            return Match(post, stored, Text.SAME)
        if self._corrects_text:
            return None  # `_read_before` tells a corrected text from a corrected id
        is_edit = trusted or _resembles(post.text, stored.text)
        same_time = post.created_at == stored.created_at
        same_author = stored.member_key and post.author and (same_time or not post.created_at)
        if is_edit or same_author or (same_time and (post.created_at or 0) % 86400):
            return Match(post, stored, Text.EDITED)
        return None

    def _contradicts(self, post: PostRecord, stored: StoredPost) -> bool:
        """Whether the two have different authors, or lie in different threads."""
        if post.author and stored.member_key:
            names = (self._authors.key(post.author), post.pseudonymous and post.author)
            if stored.member_key != names[0] and stored.member_name != names[1]:
                return True
        stated = post.thread_id != post.post_id and stored.thread != stored.key
        return stated and post.thread_id != stored.thread

    def _by_other_id(self, posts: list[PostRecord], lookup: Lookup) -> dict[str, Match | None]:
        """Whether a number got its thread's id in front depends on the files that came with it."""
        others = [(post, key) for post in posts if (key := _other_id(post))]
        stored = lookup(key for _, key in others)
        return {
            post.post_id: self._match(post, stored[key], trusted=False)
            for post, key in others
            if key in stored and stored[key].thread == post.thread_id
        }

    def _read_before(
        self, connection: Connection, post: PostRecord, taken: StoredPost | None, number: int
    ) -> Match | None:
        """The post that this row became when its file was read with other columns."""
        if self._by_text is None:
            self._by_text = self._index_earlier(connection)
        same_text = self._by_text.get(hash(body_of(post) or post.text), deque())
        while same_text and same_text[0] in self._matched:
            same_text.popleft()
        candidates = [] if taken else list(islice(same_text, _MOST_CANDIDATES))
        if self._corrects_text and (
            taken or len(self.earlier[0].summary["files"]) == len(self._origin.files)
        ):
            candidates += [taken.id] if taken else self._in_order[number : number + 1]
        for post_id in candidates:
            if post_id not in self._matched:
                (stored,) = holdings.posts_by_id(connection, [post_id])
                if self.earlier or self._completes(post, stored):
                    self._matched.add(post_id)
                    text = Text.SAME if _same_text(post, stored) else Text.CORRECTED
                    return Match(post, stored, text, takes_key=True)
        return None

    def _index_earlier(self, connection: Connection) -> dict[int, deque[int]]:
        """The same files' posts, or, if columns were named, an older export's without ids."""
        batches, pattern = self.earlier[:1], "*"
        if not batches and self._origin.chosen:
            rows = imports.import_rows(connection)
            batches = [row for row in rows if self._origin.continues(row)][:1]
            pattern = _MADE_UP_ID
        by_text: dict[int, deque[int]] = defaultdict(deque)
        for batch in batches:
            for post in holdings.posts_held_by(connection, batch, self._authors.source_id, pattern):
                by_text[hash(body_of(post) or post.text)].append(post.id)
                self._in_order.append(post.id)
        return by_text

    def _read_with_fewer_columns(
        self, connection: Connection, post: PostRecord, taken: StoredPost | None
    ) -> Match | None:
        """The post that version 0.1 made of this row. It recognised fewer columns, so it made up
        another id, and its text may be only the title or one of several columns."""
        if not self._unfingerprinted:
            return None
        if taken:  # of a chat, it took the shown name for the author and markup for the text
            same_second = taken.created_at == post.created_at and (post.created_at or 0) % 86400
            return Match(post, taken, Text.CORRECTED) if same_second else None
        if self._by_opening is None:
            self._by_opening = defaultdict(deque)
            for batch in self._unfingerprinted:
                source_id = self._authors.source_id
                for old in holdings.posts_held_by(connection, batch, source_id, _MADE_UP_ID):
                    self._by_opening[_opening(body_of(old) or old.text)].append(old.id)
        for part in (body_of(post), *post.text.split(TITLE_BREAK)):
            post_ids = self._by_opening.get(_opening(part), deque())
            while post_ids and post_ids[0] in self._matched:
                post_ids.popleft()
            unmatched = set(islice(post_ids, _MOST_CANDIDATES)) - self._matched
            for stored in holdings.posts_by_id(connection, unmatched):
                text = Text.SAME if _same_words(post, stored) else Text.CORRECTED
                fits = text is Text.SAME or _is_column_of(stored, post)
                same_time = stored.created_at in (None, post.created_at)
                if fits and same_time and not self._contradicts(post, stored):
                    self._matched.add(stored.id)
                    return Match(post, stored, text, takes_key=True)
        return None

    def _completes(self, post: PostRecord, stored: StoredPost) -> bool:
        """Whether the row has the author, date, thread or drugs that the stored post lacks."""
        gains = (
            post.author and not stored.member_key,
            post.created_at and not stored.created_at,
            post.thread_id != post.post_id and stored.thread == stored.key,
            post.drugs and "drugs" in self._origin.chosen and not post.author,
        )
        same_time = stored.created_at in (None, post.created_at)
        return any(gains) and same_time and not self._contradicts(post, stored)

    def _with_free_ids(
        self, posts: list[PostRecord], stored: dict[str, StoredPost], lookup: Lookup
    ) -> list[PostRecord]:
        clashes = [(post, stored[post.post_id]) for post in posts if post.post_id in stored]
        if clashes and not self._numbered_apart and _numbered_apart(clashes, posts, lookup):
            self._numbered_apart = True
            self._log.note(
                "Opening posts and comments are numbered apart. Where a number was taken, the id "
                "is the thread's id, a hyphen and the number, which is 0 for an opening post."
            )
        for post, row in clashes:
            if self._numbered_apart and _opener_and_reply(post, row) and (key := _other_id(post)):
                if post.post_id != post.thread_id:
                    self._renamed[post.thread_id, post.post_id] = key
                post.post_id = key
            else:
                self._log.problem(
                    f"Post {shown(post.post_id)}",
                    f"its id belongs to another post in the source {shown(self._source)}. Another "
                    "forum's files need a source of their own. Name one with --source NAME",
                )
        for post in posts if self._renamed else ():
            post.parent_id = self._renamed.get((post.thread_id, post.parent_id), post.parent_id)
        taken = stored.keys() | lookup(post.post_id for post, _ in clashes).keys()
        return [post for post in posts if post.post_id not in taken]


def _same_text(post: PostRecord, stored: StoredPost) -> bool:
    """A copy may be masked, and may come with or without the title."""
    if same_but_for_masks(post.text, stored.text):
        return True
    given, kept = body_of(post), body_of(stored)
    if not given or not kept:
        return not given and not kept and title_of(post) == title_of(stored)
    return same_but_for_masks(given, kept) or stored.text.endswith(TITLE_BREAK + post.text)


def _same_words(post: PostRecord, stored: StoredPost) -> bool:
    """Version 0.1 left more entities, damaged characters and quotes' headings in a text."""
    given, kept = (cleaned_words(body_of(each) or each.text) for each in (post, stored))
    return given == kept


def _opening(text: str) -> int:
    return hash(cleaned_words(text.partition(TITLE_BREAK)[0]))


def _is_column_of(stored: StoredPost, post: PostRecord) -> bool:
    """Whether the stored text is only the row's title, or one of a review's joined texts."""
    if not body_of(stored):
        return title_of(stored) == title_of(post)
    is_review = bool(post.drugs) or post.rating is not None
    return is_review and body_of(stored) in post.text.split(TITLE_BREAK)


def _resembles(first: str, second: str) -> bool:
    if first.startswith(second) or second.startswith(first):
        return True
    words = [set(re.findall(r"\w+", text.casefold())) for text in (first, second)]
    return len(words[0] & words[1]) >= 0.8 * len(words[0] | words[1])


def _other_id(post: PostRecord) -> str | None:
    """A numbered post's id with its thread's id in front, or without if it has that."""
    if post.post_id.isdigit():
        opens = post.title_length and post.post_id == post.thread_id
        return f"{post.thread_id}-{0 if opens else post.post_id}"
    thread, _, number = post.post_id.rpartition("-")
    return number if thread == post.thread_id and number.isdigit() else None


def _opener_and_reply(post: PostRecord, stored: StoredPost) -> bool:
    if post.title_length:
        return post.post_id == post.thread_id and not stored.title_length
    return bool(stored.title_length) and stored.key == stored.thread


def _numbered_apart(
    clashes: Sequence[tuple[PostRecord, StoredPost]], posts: list[PostRecord], lookup: Lookup
) -> bool:
    """Whether one side is a table of opening posts, and the other one of comments on them."""
    if not all(_opener_and_reply(*pair) for pair in clashes):
        return False
    if clashes[0][0].title_length:
        opened = {post.post_id for post in posts}
        following = lookup(
            str(int(post.post_id) + 1) for post, _ in clashes if post.post_id.isdecimal()
        )
        replies = [*(row for _, row in clashes), *following.values()]
        return any(row.thread != row.key and row.thread in opened for row in replies)
    threads = lookup({post.thread_id for post in posts if post.thread_id != post.post_id})
    return any(row.title_length for row in threads.values())
