"""Who a name means, and what forgetting them would remove. Nothing changes here."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from db import erasure, holdings
from db.holdings import StoredPost
from neat.corpus.fields.post_texts import REPLY_PREFIX
from neat.corpus.privacy.masking import MASK, masked
from neat.corpus.privacy.pseudonyms import author_key, spelling_of
from neat.corpus.privacy.traces import (
    Copy,
    Extent,
    OwnWords,
    address_parts,
    quotes_in,
    words_of,
)
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.erasure.remembered import Remembered, title_in
from neat.workflows.exports.masks import names_of
from neat.workflows.imports.known_posts import body_of, title_of
from neat.workflows.labels import current_answers
from neat.workflows.posts import Member, load_members
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index

BATCH = 2000
MOST_COPIERS = 2  # words that more members have written, without quoting, are anybody's
ADDRESSES = ("key", "parent_key", "board", "url")


@dataclass
class ForgetPlan:
    source_id: int
    keys: set[str]  # the hashes that later imports leave out
    post_ids: list[int]
    hashes: dict[str, Any]  # by which later imports know their words
    # What becomes of that which names or quotes the member, by id:
    texts: dict[int, str] = field(default_factory=dict)
    columns: dict[int, dict[str, Any]] = field(default_factory=dict)  # of posts
    thread_keys: dict[int, str] = field(default_factory=dict)
    holdings: list[tuple[int, int, Any]] = field(default_factory=list)
    hide: Callable[[str], str] = str  # for notes and the like


def find_member(project: Project, author: str, *, source: str | None = None) -> Member | None:
    """The member with this real name or pseudonym, or None if they are forgotten already."""
    project.require(Role.ADMIN)
    name = _as_imported(author)
    key = author_key(name, project.setting("pseudonym_key"))
    with project.store.read() as connection:
        gone_from = {place for place, gone in erasure.forgotten(connection) if gone == key}
    found = [m for m in members_called(project, name) if source in (None, m.source)]
    if len(found) > 1:
        choices = ", ".join(f"{member.name} in {member.source}" for member in found)
        raise NeatError(
            f"Several members go by {name!r}, and they may be different people: {choices}. "
            "Name the source, or give one of these pseudonyms."
        )
    if not found and not (source in gone_from if source else gone_from):
        raise NeatError(
            f"There is no member {name!r}{f' in the source {source!r}' if source else ''}. Give "
            "the name as the forum's export spells it, capitals included, or the pseudonym."
        )
    return found[0] if found else None


def members_called(project: Project, author: str) -> list[Member]:
    name = _as_imported(author)
    key = author_key(name, project.setting("pseudonym_key"))
    with project.store.read() as connection:
        member_ids = erasure.members_called(connection, name, key)
    return load_members(project, member_ids)


def labels_on_posts_of(project: Project, member: Member) -> int:
    post_ids = np.flatnonzero(post_index(project).member == member.id)
    return len(current_answers(project, post_ids=post_ids))


def plan_forgetting(
    project: Project, member: Member, known_as: str = "", progress: Progress = silent
) -> ForgetPlan:
    """`known_as` is their real name, if it is at hand. It reads every post."""
    with project.store.read() as connection:
        row = erasure.member_row(connection, member.id)
    if row is None:
        raise NeatError(f"{member.name} is no longer in the project.")
    index, secret = post_index(project), project.setting("pseudonym_key")
    spelling = (row.name_key, row.name_words)
    for name in (_as_imported(known_as), member.name):
        if author_key(name, secret) == row.key:
            spelling = spelling_of(name, secret)
    names = names_of(project, [(member.id, row.key, *spelling)])
    remembered = Remembered(secret, {}, names)
    # Our own exports show the pseudonym.
    spellings = {
        author_key(member.name, secret): spelling_of(member.name, secret),
        row.key: spelling,
    }
    for key, (folded, words) in spellings.items():
        remembered.keep("name", key, [folded, words])
    own = np.flatnonzero(index.member == member.id)
    plan = ForgetPlan(row.source_id, set(spellings), own.tolist(), remembered.hashes)
    search = _Search(project, remembered, plan)
    search.learn(own)
    search.run(np.setdiff1d(index.ids, own), progress)
    return plan


class _Search:
    """Goes through other people's posts for what the member left in them."""

    def __init__(self, project: Project, remembered: Remembered, plan: ForgetPlan) -> None:
        self._project, self._remembered, self._plan = project, remembered, plan
        self._index = post_index(project)
        self._words = OwnWords()
        self._threads: set[int] = set()
        self._copiers: dict[tuple[str, ...], set[object]] = defaultdict(set)
        plan.hide = lambda text: masked(text, self._traces(text, 0) + self._copied(text, 0))

    def learn(self, own: np.ndarray) -> None:
        titles: dict[int, list[str]] = defaultdict(list)
        for post in self._posts(own):
            self._threads.add(post.thread_id)
            self._words.add(post.text, post.thread_id, post.created_at or 0)
            self._remembered.keep_post(post.key, body_of(post), post.text)
            opens = not post.parent_key and self._index.thread_posts(post.thread_id)[0] == post.id
            if (
                post.title_length
                and not post.subject
                and (opens or not REPLY_PREFIX.match(post.text))
            ):
                titles[post.thread_id].append(post.text[: post.title_length])
            elif opens and not post.subject:
                titles[post.thread_id].append(_last_slug(post.url or post.thread))
        around = np.flatnonzero(np.isin(self._index.thread, list(titles)))
        for post in self._posts(around):
            for title in filter(None, titles[post.thread_id]):
                self._remembered.keep_title(title, post.thread, post.key, post.url)

    def run(self, others: np.ndarray, progress: Progress) -> None:
        suspects = []
        for post in self._posts(others, progress):
            self._check_addresses(post)
            copies = self._copies(post.text, post.thread_id, post.created_at)
            for copy in copies:
                self._copiers[copy.words].add(post.member_key or post.id)
            if copies or self._traces(post.text, post.thread_id) or self._has_their_title(post):
                suspects.append(post.id)
        for post in self._posts(np.array(suspects)):
            self._check_text(post)
        self._check_holdings()

    def _posts(self, post_ids: np.ndarray, progress: Progress = silent) -> Iterator[StoredPost]:
        for start in range(0, len(post_ids), BATCH):
            progress("Looking for their name and words", start, len(post_ids))
            with self._project.store.read() as connection:
                posts = holdings.posts_by_id(connection, post_ids[start : start + BATCH].tolist())
            fields = ("text", "subject", "thread", *ADDRESSES)
            self._remembered.names.read_ahead(getattr(p, name) for p in posts for name in fields)
            yield from posts

    def _traces(self, text: str, thread: int) -> list[Extent]:
        found = self._remembered.names.find(text, lambda _: thread in self._threads)
        found += self._remembered.links_in(text)
        return found + (self._words.quotes(text, thread) if quotes_in(text) else [])

    def _copies(self, text: str, thread: int, written_at: int | None) -> list[Copy]:
        """Not those in posts older than their own, which they have copied themselves."""
        if not self._words.may_be_in(text, thread):
            return []
        text = masked(text, self._words.quotes(text, thread))
        copies = self._words.copies(
            text, thread, names_them=bool(self._remembered.names.find(text))
        )
        return [copy for copy in copies if written_at is None or copy.written_at <= written_at]

    def _copied(self, text: str, thread: int, written_at: int | None = None) -> list[Extent]:
        return [
            copy.extent
            for copy in self._copies(text, thread, written_at)
            if len(self._copiers[copy.words]) <= MOST_COPIERS or "posted by" in text.lower()
        ]

    def _has_their_title(self, post: StoredPost) -> bool:
        return self._is_their_title(post.thread, title_of(post))

    def _is_their_title(self, thread: str, title: str | None) -> bool:
        if not title:
            return False
        return self._remembered.has("title", title_in(self._remembered.address(thread), title))

    def _hidden(self, text: str, post: StoredPost) -> str:
        extents = self._traces(text, post.thread_id)
        extents += self._copied(text, post.thread_id, post.created_at)
        if extents:
            self._remembered.keep_masks(text, extents)
        return masked(text, extents)

    def _check_addresses(self, post: StoredPost) -> None:
        given = {name: value for name in ADDRESSES if (value := getattr(post, name))}
        hidden: dict[str, Any] = {n: self._remembered.address(value) for n, value in given.items()}
        if post.subject:
            given["subject"] = post.subject
            hidden["subject"] = (
                None if self._has_their_title(post) else self._hidden(post.subject, post)
            )
        if hidden != given:
            self._plan.columns[post.id] = hidden
        if (thread := self._remembered.address(post.thread)) != post.thread:
            self._plan.thread_keys[post.thread_id] = thread

    def _check_text(self, post: StoredPost) -> None:
        title, body = post.text[: post.title_length], body_of(post)
        gap = post.text[len(title) : len(post.text) - len(body)]
        title = MASK * len(title) if self._has_their_title(post) else self._hidden(title, post)
        if (text := title + gap + self._hidden(body, post)) != post.text:
            self._plan.texts[post.id] = text

    def _check_holdings(self) -> None:
        """What other imports say about a post comes back when one is undone."""
        with self._project.store.read() as connection:
            post_ids = np.setdiff1d(erasure.posts_with_holdings(connection), self._plan.post_ids)
            held = holdings.holdings_of(connection, post_ids.tolist())
        for post in self._posts(post_ids):
            for import_id, fields in held[post.id].items():
                if fields and (hidden := self._without_traces(fields, post)) != fields:
                    self._plan.holdings.append((post.id, import_id, hidden))

    def _without_traces(self, fields: dict[str, Any], post: StoredPost) -> dict[str, Any]:
        hidden = dict(fields)
        for name in (*ADDRESSES, "thread", "guessed_thread"):
            if fields.get(name):
                hidden[name] = self._remembered.address(fields[name])
        for name in ("title", "body"):
            if fields.get(name):
                hidden[name] = self._hidden(fields[name], post)
        if self._is_their_title(post.thread, fields.get("title")):
            del hidden["title"]
        if fields.get("member") and fields["member"][0] in self._plan.keys:
            del hidden["member"]
        return hidden


def _last_slug(address: str) -> str:
    """The title of a thread whose export gives none, as far as its address shows it."""
    parts = (address[start:end] for (start, end), _ in address_parts(address))
    slugs = [
        part for part in parts if sum(map(str.isalpha, words_of(part))) > 1 and "." not in part
    ]
    return slugs[-1] if slugs else ""


def _as_imported(author: str) -> str:
    return unicodedata.normalize("NFC", author.strip())
