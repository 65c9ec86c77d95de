"""Second readers and their readings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import sqlalchemy as sa

from db.database import among
from db.id_arrays import id_array
from db.posts import publication
from db.schema.corpus import posts, sources
from db.schema.readers import readers, second_readings

_reading = second_readings.c
_IS_READ = _reading.findings.is_not(None)


def reader_rows(connection: sa.Connection) -> Sequence[Any]:
    """By name, each with the ids of its `last_reading`, and of the `last_read` post's."""
    last = sa.select(sa.func.max(_reading.id)).where(_reading.reader_id == readers.c.id)
    read = last.where(_IS_READ, _reading.post_id.is_not(None))
    lasts = {"last_reading": last, "last_read": read}
    ids = (sa.func.coalesce(each.scalar_subquery(), 0).label(name) for name, each in lasts.items())
    query = sa.select(readers, *ids)
    return connection.execute(query.where(readers.c.name.is_not(None)).order_by("name")).all()


def add_reader(connection: sa.Connection, **values: Any) -> int:
    return connection.execute(readers.insert().values(values).returning(readers.c.id)).scalar_one()


def change_reader(connection: sa.Connection, reader_id: int, **values: Any) -> None:
    connection.execute(readers.update().filter_by(id=reader_id).values(values))


def choose_reader(connection: sa.Connection, reader_id: int | None) -> None:
    connection.execute(readers.update().values(in_use=readers.c.id == (reader_id or 0)))


def has_reader(connection: sa.Connection, reader_id: int) -> bool:
    """Also one that is being removed."""
    return bool(connection.scalar(sa.select(sa.exists().where(readers.c.id == reader_id))))


def delete_some_unnamed(connection: sa.Connection, most: int) -> bool:
    """Delete readings of readers without a name, and at last those. True while there are more."""
    unnamed = sa.select(readers.c.id).where(readers.c.name.is_(None))
    some = sa.select(_reading.id).where(_reading.reader_id.in_(unnamed)).limit(most)
    if connection.execute(second_readings.delete().where(_reading.id.in_(some))).rowcount == most:
        return True
    connection.execute(readers.delete().where(readers.c.name.is_(None)))
    return False


def posts_with_keys(connection: sa.Connection, keys: Iterable[str]) -> dict[str, dict[str, int]]:
    """The ids of the posts that have these keys, by key and then by source."""
    query = sa.select(posts.c.key, sources.c.name, posts.c.id).join_from(posts, sources)
    query = query.where(
        posts.c.source_id.in_(sa.select(sources.c.id)),  # so that the index of keys is used
        among(posts.c.key, keys),
        posts.c.id + 0 <= publication(connection).post_id,
    )
    found: dict[str, dict[str, int]] = {}
    for key, source, post_id in connection.execute(query):
        found.setdefault(key, {})[source] = post_id
    return found


def save_readings(connection: sa.Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    """Those of posts that were removed meanwhile are left out."""
    wanted = among(posts.c.id, filter(None, (row["post_id"] for row in rows)))
    present = {None, *connection.scalars(sa.select(posts.c.id).where(wanted))}
    if rows := [row for row in rows if row["post_id"] in present]:
        connection.execute(second_readings.insert().prefix_with("OR REPLACE"), rows)


def delete_failures(connection: sa.Connection, reader_id: int, outcomes: Iterable[str]) -> None:
    chosen = _reading.reader_id == reader_id, ~_IS_READ, among(_reading.outcome, outcomes)
    connection.execute(second_readings.delete().where(*chosen))


def delete_readings_of(connection: sa.Connection, post_ids: Iterable[int]) -> None:
    connection.execute(second_readings.delete().where(among(_reading.post_id, post_ids)))


def asked_posts(
    connection: sa.Connection, reader_id: int, *, read_only: bool, after: int = 0
) -> np.ndarray:
    query = sa.select(_reading.post_id).where(
        _reading.reader_id == reader_id, _reading.id > after, _reading.post_id.is_not(None)
    )
    return id_array(connection, query.where(_IS_READ) if read_only else query)


def reading_rows(
    connection: sa.Connection, reader_id: int, post_ids: Iterable[int] | None
) -> Sequence[Any]:
    """Of these posts, or with None of the samples. Each has its post's id or sample as `key`."""
    key = _reading.sample if post_ids is None else _reading.post_id
    chosen = key.is_not(None) if post_ids is None else among(key, post_ids)
    query = sa.select(second_readings, key.label("key")).filter_by(reader_id=reader_id)
    return connection.execute(query.where(chosen)).all()


def totals(connection: sa.Connection, reader_id: int) -> Sequence[Any]:
    """For each outcome and prompt version, of the project's posts and of the samples apart."""
    groups = _reading.post_id.is_(None).label("of_samples"), *_reading["outcome", "prompt_version"]
    summed = ("dropped", "prompt_tokens", "completion_tokens")
    query = sa.select(
        *groups,
        sa.func.count().label("posts"),
        *(sa.func.coalesce(sa.func.sum(_reading[name]), 0).label(name) for name in summed),
        sa.func.min(_reading.created_at).label("first"),
        sa.func.max(_reading.created_at).label("last"),
    )
    return connection.execute(query.where(_reading.reader_id == reader_id).group_by(*groups)).all()
