"""Keeping readings and mentions, and reading the spans and links that correct them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import among, driver, insert_rows
from db.derived.mentions import corrected_posts, exposures, mentions, readings, scanned_threads
from db.posts import is_published
from db.schema.annotation import links, spans

Rows = Sequence[tuple[Any, ...]]

_WAITING = readings.c.priority.is_not(None)


def context_facts(connection: sa.Connection, last_post_id: int) -> Iterator[tuple[int, bytes]]:
    """Each post's id, and what a later import may correct of its context."""
    return driver(connection).execute(
        "SELECT id, CAST(printf('%s|%s|%s', parent_key, board, condition) AS BLOB) FROM posts"
        " WHERE id <= ?",
        (last_post_id,),
    )


def thread_signatures(connection: sa.Connection) -> Iterator[tuple[int, int]]:
    return driver(connection).execute(f"SELECT thread_id, signature FROM {scanned_threads.name}")


def save_signatures(connection: sa.Connection, signatures: Mapping[int, int]) -> None:
    _replace(connection, scanned_threads.c.thread_id, signatures, list(signatures.items()))


def reading_rows(connection: sa.Connection, post_ids: Iterable[int]) -> Sequence[Any]:
    query = readings.select().where(among(readings.c.post_id, post_ids))
    return connection.execute(query.order_by(readings.c.post_id)).all()


def save_readings(connection: sa.Connection, rows: Rows) -> None:
    _replace(connection, readings.c.post_id, [row[0] for row in rows], rows)


def waiting_posts(connection: sa.Connection) -> Sequence[int]:
    """Those that the network has yet to read, the likeliest to hold something first."""
    query = sa.select(readings.c.post_id).where(_WAITING).order_by(readings.c.priority.desc())
    return connection.scalars(query).all()


def chances(connection: sa.Connection) -> Iterator[tuple[int, float, float]]:
    """Each finished post's id, and its chances of holding a report and coping."""
    columns = "post_id, report_chance, coping_chance"
    return driver(connection).execute(
        f"SELECT {columns} FROM {readings.name} WHERE report_chance IS NOT NULL"
    )


def corrected_digests(connection: sa.Connection) -> dict[int, str]:
    return dict(connection.execute(corrected_posts.select()).all())


def replace_posts(
    connection: sa.Connection, digests: Mapping[int, str], mention_rows: Rows, exposure_rows: Rows
) -> None:
    """Give posts new findings. An empty digest stands for a post that nobody has marked."""
    marked = [(post_id, digest) for post_id, digest in digests.items() if digest]
    for table, rows in (
        (mentions, mention_rows),
        (exposures, exposure_rows),
        (corrected_posts, marked),
    ):
        _replace(connection, table.c.post_id, digests, rows)


def _replace(
    connection: sa.Connection, column: sa.Column[Any], keys: Iterable[int], rows: Rows
) -> None:
    connection.execute(column.table.delete().where(among(column, keys)))
    insert_rows(connection, column.table, rows)


def live_spans(connection: sa.Connection, labels: Iterable[str]) -> Sequence[Sequence[Any]]:
    """Everybody's spans and rejections with these labels, oldest first."""
    query = sa.select(*spans.c["id", "post_id", "start", "end", "label", "concept", "origin"])
    wanted = spans.c.removed_at.is_(None), is_published(spans), among(spans.c.label, labels)
    return connection.execute(query.where(*wanted).order_by(spans.c.id)).all()


def live_links(connection: sa.Connection) -> Sequence[Sequence[Any]]:
    query = sa.select(links.c.from_span_id, links.c.to_span_id)
    query = query.where(links.c.removed_at.is_(None), is_published(links))
    return connection.execute(query.order_by(links.c.id)).all()
