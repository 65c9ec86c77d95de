"""Keeps the table of statements in step with the mentions, the exposures and the posts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from db.database import among, driver, insert_rows
from db.derived.evidence import counted_posts, posts_to_count, statements, topics
from db.derived.mentions import exposures, mentions
from db.posts import IS_VISIBLE
from db.schema.corpus import posts

TopicKey = tuple[str, str, str, str]  # kind, drug, effect and value

_FACTS = posts.c["id", "thread_id", "member_id", "source_id", "board", "condition", "created_at"]


def queue_everything(connection: sa.Connection) -> None:
    """Queue the posts that have been read, and from now on each post whose reading changes."""
    for table in (mentions, exposures):
        for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
            trigger = f"count_after_{event.lower()}_on_{table.name}"
            connection.exec_driver_sql(
                f"CREATE TRIGGER IF NOT EXISTS {trigger} AFTER {event} ON {table.name} BEGIN"
                f" INSERT INTO {posts_to_count.name} VALUES ({row}.post_id) ON CONFLICT DO NOTHING;"
                " END"
            )
    about_a_drug = (mentions.c.kind == "drug") | mentions.c.drug.is_not(None)
    for query in (
        sa.select(mentions.c.post_id).where(about_a_drug),
        sa.select(exposures.c.post_id),
        sa.select(counted_posts.c.post),
    ):
        connection.execute(
            insert(posts_to_count).prefix_with("OR IGNORE").from_select(["post"], query)
        )


def queue(connection: sa.Connection, post_ids: Iterable[int]) -> None:
    insert_rows(connection, posts_to_count, [(post,) for post in post_ids], ignore_known=True)


def queue_length(connection: sa.Connection) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(posts_to_count)).scalar_one()


def take_queued(connection: sa.Connection, most: int) -> list[int]:
    post_ids = list(connection.scalars(posts_to_count.select().limit(most)))
    connection.execute(posts_to_count.delete().where(among(posts_to_count.c.post, post_ids)))
    return post_ids


def post_facts(connection: sa.Connection, post_ids: Iterable[int]) -> Iterator[Any]:
    """From the store: id, thread, member, source, board, condition and date."""
    return iter(
        connection.execute(sa.select(*_FACTS).where(among(posts.c.id, post_ids), IS_VISIBLE))
    )


def post_facts_and_texts(connection: sa.Connection, post_ids: Iterable[int]) -> Sequence[Any]:
    query = sa.select(*_FACTS, *posts.c["key", "title_length", "text"])
    return connection.execute(query.where(among(posts.c.id, post_ids), IS_VISIBLE)).all()


def counted_facts(connection: sa.Connection) -> dict[int, int]:
    return dict(driver(connection).execute(f"SELECT post, facts FROM {counted_posts.name}"))


def changed_labels(connection: sa.Connection, denied: set[int]) -> set[int]:
    """The counted posts that are among `denied` now and were not, or the other way round."""
    post = counted_posts.c.post
    were = set(connection.scalars(sa.select(post).where(sa.text("denied = 1"))))
    return were - denied | set(
        connection.scalars(sa.select(post).where(among(post, denied - were)))
    )


def reading_rows(
    connection: sa.Connection, table: sa.Table, fields: Sequence[str], post_ids: Iterable[int]
) -> Sequence[Any]:
    """The post's id and these fields, from the mentions or the exposures."""
    query = sa.select(table.c.post_id, *table.c[*fields]).where(among(table.c.post_id, post_ids))
    return connection.execute(query).all()


def remove_posts(connection: sa.Connection, post_ids: Sequence[int]) -> set[int]:
    """Take the posts out of the counts. Returns the digests of their texts."""
    theirs = among(statements.c.post, post_ids)
    touched = topics.c.id.in_(sa.select(statements.c.topic).where(theirs))
    connection.execute(topics.update().where(touched).values(outdated=True))
    connection.execute(statements.delete().where(theirs))
    removal = counted_posts.delete().where(among(counted_posts.c.post, post_ids))
    return set(connection.scalars(removal.returning(counted_posts.c.text_digest))) - {None}


def posts_with_texts(connection: sa.Connection, digests: Iterable[int]) -> Sequence[Any]:
    text = counted_posts.c.text_digest
    query = counted_posts.select().where(text.is_not(None), among(text, digests))
    return connection.execute(query).all()


def add_posts(connection: sa.Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    insert_rows(connection, counted_posts, rows)


def add_statements(connection: sa.Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row starts with its topic's key, and goes on with the table's other columns."""
    upsert = (
        f"INSERT INTO {topics.name} VALUES (NULL, ?, ?, ?, ?, 0, 0, 1)"
        " ON CONFLICT DO UPDATE SET outdated = 1 RETURNING id"
    )
    keys: set[TopicKey] = {row[0] for row in rows}
    ids = {key: driver(connection).execute(upsert, key).fetchone()[0] for key in sorted(keys)}
    insert_rows(connection, statements, sorted((ids[row[0]], *row[1:]) for row in rows))


def update_totals(connection: sa.Connection) -> None:
    def total(counted: Any) -> Any:
        return sa.select(counted).where(statements.c.topic == topics.c.id).scalar_subquery()

    members, rows = total(sa.func.count(statements.c.reporter.distinct())), total(sa.func.count())
    outdated = topics.update().where(topics.c.outdated)
    connection.execute(outdated.values(members=members, posts=rows, outdated=False))
    connection.execute(topics.delete().where(topics.c.posts == 0))
