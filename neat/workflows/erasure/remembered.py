"""What keeps forgotten members out of later imports: keyed hashes of what was erased.

Only whole names, sentences and posts are hashed, so none can be put together again from them.
"""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from sqlalchemy import Connection

from db import erasure
from neat.corpus.fields.post_texts import REPLY_PREFIX
from neat.corpus.privacy.masking import masked
from neat.corpus.privacy.names import Names, is_handle
from neat.corpus.privacy.pseudonyms import author_key, is_pseudonym, stand_in
from neat.corpus.privacy.traces import (
    RUN,
    Extent,
    OwnWords,
    address_parts,
    is_attributed,
    is_slug_of,
    quotes_in,
    sentences_of,
    without_quoted_lines,
    words_of,
)
from neat.corpus.records import Batch, PostRecord
from neat.workflows.exports.masks import names_of
from neat.workflows.imports.authors import DEFAULT_SOURCE
from neat.workflows.imports.known_posts import body_of, title_of
from neat.workflows.project import Project

_ADDRESSES = ("post_id", "thread_id", "parent_id", "board", "url")
DISTINCTIVE = 8  # words, from which a post without an author is taken to be theirs


class Remembered:
    """`hashes` is the table forgotten_words. Most of its values are empty."""

    def __init__(self, secret: str, hashes: dict[str, Any], names: Names) -> None:
        self.hashes = hashes
        self.names = names
        self._secret = secret

    def keep(self, kind: str, what: str, value: Any = ()) -> None:
        self.hashes[_hash(kind, what, self._secret)] = value

    def has(self, kind: str, what: str) -> bool:
        return _hash(kind, what, self._secret) in self.hashes

    def keep_post(self, key: str, body: str, text: str) -> None:
        """One of their own posts."""
        self.keep("post", f"{key}\0{body or text}")
        self.keep("text", " ".join(words_of(body or text)))
        for words in sentences_of(without_quoted_lines(text)):
            if len(words) > RUN:
                self.keep("sentence", " ".join(words))

    def keep_title(self, title: str, thread: str, *addresses: str | None) -> None:
        """A title of theirs, and its slugs in the addresses of a post of that thread."""
        for address in filter(None, (thread, *addresses)):
            for (start, end), part in address_parts(address):
                if is_slug_of(address[start:end], title):
                    self.keep("slug", part)
        self.keep("title", title_in(self.address(thread), title))

    def keep_masks(self, text: str, extents: list[Extent]) -> None:
        self.keep("masks", text, extents)

    def with_masks(self, text: str) -> str:
        """A text as it was masked before, once for each member whom it quoted."""
        while (
            hidden := masked(text, self.hashes.get(_hash("masks", text, self._secret), ()))
        ) != text:
            text = hidden
        return text

    def quoted_sentences(self, text: str) -> list[Extent]:
        return [
            (start, end)
            for start, end in quotes_in(text)
            if any(self.has("sentence", " ".join(words)) for words in sentences_of(text[start:end]))
        ]

    def slugs_in(self, address: str) -> list[Extent]:
        return [extent for extent, part in address_parts(address) if self.has("slug", part)]

    def links_in(self, text: str) -> list[Extent]:
        """The slugs of their titles, in the addresses that a text holds."""
        links = re.finditer(r"[^\s/]*/[^\s)\]]+", text) if "/" in text else ()
        found = ((link.start(), self.slugs_in(link[0])) for link in links)
        return [(at + start, at + end) for at, slugs in found for start, end in slugs]

    def address(self, address: str) -> str:
        """An id, a board or an address, with a stand-in for each title or name of theirs."""
        for find in (self.slugs_in, self.names.find):
            end_of_rest = len(address)
            for start, end in sorted(_outermost(find(address)), reverse=True):
                if end <= end_of_rest:
                    hidden = stand_in(address[start:end], self._secret)
                    address, end_of_rest = address[:start] + hidden + address[end:], start
        return address


def _hash(kind: str, what: str, secret: str) -> str:
    return author_key(f"{kind}\0{what}", secret)


def _outermost(extents: list[Extent]) -> Iterable[Extent]:
    return (
        e
        for e in set(extents)
        if not any(o != e and o[0] <= e[0] and e[1] <= o[1] for o in extents)
    )


def title_in(thread: str, title: str) -> str:
    """What is hashed for a title: it is theirs only in their thread."""
    return f"{thread}\0{' '.join(words_of(REPLY_PREFIX.sub('', title)))}"


class Gate:
    """Takes forgotten members' posts, names and words out of an import, before it is stored."""

    def __init__(self, project: Project, connection: Connection, source: str | None) -> None:
        self.left_out = 0
        self.recognised: set[tuple[str, str]] = set()  # in a source that did not keep them out yet
        self._source, self._secret = source, project.setting("pseudonym_key")
        self._kept_out = erasure.forgotten(connection)
        self._keys = {key for _, key in self._kept_out}
        hashes = erasure.forgotten_hashes(connection)
        spellings = (
            hashes.get(_hash("name", key, self._secret), (None, None)) for key in self._keys
        )
        known = [(0, key, *spelling) for key, spelling in zip(self._keys, spellings, strict=True)]
        self._remembered = Remembered(self._secret, hashes, names_of(project, known))
        self._namesakes = erasure.members_with_keys(connection, self._keys)
        self._words = OwnWords()

    def admit(self, batch: Batch) -> Batch:
        if not self._keys:
            return batch
        for post in filter(self._is_recognised, batch.posts):
            self.recognised.add(self._member(post))
        staying = []
        for post in batch.posts:
            if self._is_theirs(post):
                self._words.add(post.text, post.thread_id)
                self.left_out += 1
                title = post.text[: post.title_length]
                if title and not post.parent_id and not REPLY_PREFIX.match(title):
                    self._remembered.keep_title(title, post.thread_id, post.post_id, post.url)
            else:
                staying.append(post)
        texts = (
            text for p in staying for text in (p.text[: p.title_length], body_of(p), p.subject)
        )
        addresses = (getattr(post, name) for post in staying for name in _ADDRESSES)
        self._remembered.names.read_ahead(chain(texts, addresses))
        for post in staying:
            self._hide_traces(post)
        address = self._remembered.address
        marks = [record._replace(post_id=address(record.post_id)) for record in batch.annotations]
        return Batch(staying, marks, batch.members)

    def _member(self, post: PostRecord) -> tuple[str, str]:
        source = self._source or post.source or DEFAULT_SOURCE
        return source, author_key(post.author or "", self._secret)

    def _is_recognised(self, post: PostRecord) -> bool:
        """In another source, a common name alone may be somebody else's."""
        member = self._member(post)
        if member[1] not in self._keys or member in self._kept_out or member in self._namesakes:
            return False
        name = post.author or ""
        return is_handle(name) or is_pseudonym(name) or self._is_erased(post, shortest=RUN)

    def _is_theirs(self, post: PostRecord) -> bool:
        member = self._member(post)
        if member in self._kept_out or member in self.recognised:
            return True
        if member in self._namesakes:
            return False
        return self._is_erased(post, shortest=None if post.author else DISTINCTIVE)

    def _is_erased(self, post: PostRecord, shortest: int | None) -> bool:
        """By its id and text, or by its text alone if that has at least so many words."""
        text = body_of(post) or post.text
        if text and self._remembered.has("post", f"{post.post_id}\0{text}"):
            return True
        words = words_of(text) if shortest else []
        return len(words) >= (shortest or 1) and self._remembered.has("text", " ".join(words))

    def _hide_traces(self, post: PostRecord) -> None:
        remembered, thread = self._remembered, post.thread_id
        for name in _ADDRESSES:
            if address := getattr(post, name):
                setattr(post, name, remembered.address(address))
        if (title := title_of(post)) and remembered.has("title", title_in(post.thread_id, title)):
            if post.spans:
                post.text = masked(post.text, [(0, post.title_length)])
            else:
                post.text, post.title_length = body_of(post), 0
            post.subject = None
        post.subject = post.subject and self._hidden(post.subject, thread)
        head, body = post.text[: len(post.text) - len(body_of(post))], body_of(post)
        title, gap = head[: post.title_length], head[post.title_length :]
        post.text = self._hidden(title, thread) + gap + self._hidden(body, thread)

    def _hidden(self, text: str, thread: str) -> str:
        remembered = self._remembered
        text = remembered.with_masks(text)
        extents = remembered.names.find(text) + remembered.links_in(text)
        if quotes_in(text):
            extents += remembered.quoted_sentences(text) + self._words.quotes(text, thread)
        if self.left_out and is_attributed(text) and self._words.may_be_in(text, thread):
            copies = self._words.copies(text, thread, names_them=bool(extents))
            extents += [copy.extent for copy in copies]
        return masked(text, extents)
