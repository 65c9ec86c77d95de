"""One source's authors during an import, and who they are in the store."""

from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Connection

from db import imports
from db.database import insert_rows
from db.schema import corpus
from neat.corpus.privacy.pseudonyms import author_key, is_pseudonym, pseudonym, spelling_of
from neat.corpus.records import PostRecord

DEFAULT_SOURCE = "forum"


def by_source(records: list[Any], chosen: str | None) -> dict[str, list[Any]]:
    """Records by their source: the chosen one, else the one they name, else the shared one."""
    if chosen or not any(record.source for record in records):
        return {chosen or DEFAULT_SOURCE: records} if records else {}
    groups: dict[str, list[Any]] = {}
    for record in records:
        groups.setdefault(record.source or DEFAULT_SOURCE, []).append(record)
    return groups


class Authors:
    def __init__(self, source_id: int, secret: str) -> None:
        self.source_id = source_id
        self._secret = secret
        self._ids: dict[str | None, int | None] = {None: None}

    def key(self, author: str) -> str:
        return author_key(author, self._secret)

    def spelling(self, author: str) -> tuple[str, int]:
        return spelling_of(author, self._secret)

    def add_spellings(self, connection: Connection, names: Iterable[str]) -> None:
        """Members from format 0001 have none until their names are seen again."""
        imports.add_spellings(
            connection, [(*self.spelling(n), self.source_id, self.key(n)) for n in names]
        )

    def known(self, connection: Connection, names: Iterable[str]) -> dict[str, Any]:
        """The stored id and thanks of those who are members."""
        by_key = {author_key(name, self._secret): name for name in names}
        rows = imports.rows_by_key(connection, corpus.members, self.source_id, by_key, "thanks")
        return {by_key[key]: row for key, row in rows.items()}

    def member_ids(
        self, connection: Connection, posts: list[PostRecord], ids: Iterator[int], keep_names: bool
    ) -> dict[str | None, int | None]:
        """Member ids by author. New members take theirs from `ids`."""
        unseen = {p.author: p.pseudonymous for p in posts if p.author and p.author not in self._ids}
        self._ids |= {name: row.id for name, row in self.known(connection, unseen).items()}
        rows = []
        for author, pseudonymous in unseen.items():
            if author not in self._ids:
                key, member_id = author_key(author, self._secret), next(ids)
                kept = keep_names or (pseudonymous and is_pseudonym(author))
                name = author if kept else pseudonym(key, member_id)
                rows.append((member_id, self.source_id, key, name, None, *self.spelling(author)))
                self._ids[author] = member_id
        insert_rows(connection, corpus.members, rows)
        return self._ids
