"""Reference tables, people's changes to the vocabulary, and the words that it lacks."""

from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import Rows, among
from db.derived.mentions import mentions
from db.schema.knowledge import reference_listings, reference_tables, word_edits


def table_rows(connection: sa.Connection) -> Sequence[Any]:
    """Id, name, digest, who added it and when; by name."""
    return connection.execute(reference_tables.select().order_by(reference_tables.c.name)).all()


def listing_rows(connection: sa.Connection, *, with_effects: bool) -> Sequence[Any]:
    """Table name, names and indications of every entry, and its effects if asked for."""
    listings = reference_listings.c
    effects = listings.effects if with_effects else sa.null()
    query = sa.select(reference_tables.c.name, listings.names, listings.treats, effects)
    query = query.join_from(reference_listings, reference_tables)
    return connection.execute(query.order_by(listings.id)).all()


def listing_counts(connection: sa.Connection) -> dict[int, int]:
    table_id = reference_listings.c.table_id
    query = sa.select(table_id, sa.func.count()).group_by(table_id)
    return {row[0]: row[1] for row in connection.execute(query)}


def put_table(
    connection: sa.Connection,
    name: str,
    digest: str,
    added_by: str,
    listings: Sequence[dict[str, Any]],
) -> None:
    """Store a table in place of any of the same name."""
    delete_table(connection, name)
    row = reference_tables.insert().values(name=name, digest=digest, added_by=added_by)
    table_id = connection.scalar(row.returning(reference_tables.c.id))
    connection.execute(reference_listings.insert().values(table_id=table_id), listings)


def delete_table(connection: sa.Connection, name: str) -> None:
    connection.execute(reference_tables.delete().where(reference_tables.c.name == name))


def edit_rows(connection: sa.Connection) -> Sequence[Any]:
    """Id, kind, word, concept, who edited it and when; oldest first."""
    return connection.execute(word_edits.select().order_by(word_edits.c.id)).all()


def add_edit(
    connection: sa.Connection, kind: str, word: str, concept: str | None, edited_by: str
) -> None:
    connection.execute(
        word_edits.insert().values(kind=kind, word=word, concept=concept, edited_by=edited_by)
    )


def drug_mention_counts(connection: sa.Connection, left_out: Iterable[str]) -> Rows:
    """Each drug in the derived mentions, and in how many posts."""
    others = mentions.c.kind == "drug", ~among(mentions.c.concept, left_out)
    query = sa.select(mentions.c.concept, sa.func.count(mentions.c.post_id.distinct()))
    return connection.execute(query.where(*others).group_by(mentions.c.concept)).all()


def wording_counts(connection: sa.Connection, concept: str, statuses: Iterable[str]) -> Rows:
    """Each wording of an effect in the derived mentions, and in how many posts."""
    columns = mentions.c
    wanted = columns.kind == "effect", columns.concept == concept, among(columns.status, statuses)
    query = sa.select(columns.wording, sa.func.count(columns.post_id.distinct())).where(*wanted)
    return connection.execute(query.where(columns.wording != "").group_by(columns.wording)).all()


def delete_edit(connection: sa.Connection, edit_id: int) -> Any:
    query = word_edits.delete().where(word_edits.c.id == edit_id).returning(word_edits)
    return connection.execute(query).first()
