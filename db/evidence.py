"""Counts of the members behind a drug's evidence, and reviews of signals."""

import itertools
import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from db.database import among, driver
from db.derived.discovery import member_results
from db.derived.evidence import counted_posts, statements, topics
from db.derived.mentions import mentions
from db.id_arrays import id_array
from db.schema.annotation import spans
from db.schema.knowledge import signal_reviews

Groups = Sequence[Sequence[int]]  # of topic ids

_said = statements.c
_COUNT = sa.select(sa.func.count())


class Filters(NamedTuple):
    """Which statements to count. None lets all through."""

    brand: str | None = None
    source_id: int | None = None
    board: str | None = None
    condition: str | None = None
    start: int | None = None  # Unix seconds
    end: int | None = None  # not included

    def conditions(self) -> list[sa.ColumnElement[bool]]:
        *names, start, end = self
        equal = zip(_said["brand", "source_id", "board", "condition"], names, strict=True)
        found = [column == value for column, value in equal if value is not None]
        found += [] if start is None else [_said.created_at >= start]
        return found + ([] if end is None else [_said.created_at < end])


def topic_rows(
    connection: sa.Connection,
    kind: str,
    drugs: Sequence[str] | None,
    effects: Sequence[str] | None = None,
) -> Sequence[Any]:
    """Id, drug, effect, value, members and posts. None stands for all drugs or all effects."""
    query = sa.select(*topics.c["id", "drug", "effect", "value", "members", "posts"])
    for column, names in ((topics.c.drug, drugs), (topics.c.effect, effects)):
        query = query if names is None else query.where(among(column, names))
    return connection.execute(query.where(topics.c.kind == kind)).all()


def _per_group(
    connection: sa.Connection,
    groups: Groups,
    filters: Filters,
    column: sa.Column[int],
    total: Callable[[sa.Subquery], sa.Select[Any]] = _COUNT.select_from,
) -> list[Any]:
    """For each group of topic ids, the `total` of the column's distinct values."""
    group = sa.func.json_each(json.dumps(groups)).table_valued("key", "value")
    if single := all(len(ids) == 1 for ids in groups):
        within = _said.topic == sa.func.json_extract(group.c.value, "$[0]")
    else:
        ids = sa.func.json_each(group.c.value).table_valued("value")
        within = _said.topic.in_(sa.select(ids.c.value).correlate(group))
    found = sa.select(column).where(within, *filters.conditions())
    # Within one topic the reporters come in order, which spares a sort, and no post comes twice.
    found = found if single and column is _said.post else found.distinct()
    number = total(found.correlate(group).subquery()).scalar_subquery()
    return list(connection.scalars(sa.select(number).select_from(group).order_by(group.c.key)))


def count_members(connection: sa.Connection, groups: Groups, filters: Filters) -> list[int]:
    return _per_group(connection, groups, filters, _said.reporter)


def count_posts(connection: sa.Connection, groups: Groups, filters: Filters) -> list[int]:
    return _per_group(connection, groups, filters, _said.post)


def sum_by_effect(connection: sa.Connection, kind: str, filters: Filters) -> dict[str, int]:
    """The members of each effect, counted once for each drug."""
    members: Any = topics.c.members
    if conditions := filters.conditions():
        distinct = sa.select(sa.func.count(_said.reporter.distinct()))
        members = distinct.where(_said.topic == topics.c.id, *conditions).scalar_subquery()
    query = sa.select(topics.c.effect, sa.func.sum(members)).where(topics.c.kind == kind)
    return {row[0]: row[1] for row in connection.execute(query.group_by(topics.c.effect))}


def mean_credibility(connection: sa.Connection) -> float | None:
    return connection.scalar(sa.select(sa.func.avg(member_results.c.credibility)))


def weigh_members(
    connection: sa.Connection, groups: Groups, filters: Filters, mean: float
) -> list[float]:
    """Like `count_members`, with each counted by credibility over `mean`, or as 1 without one."""

    def total(found: sa.Subquery) -> Any:
        weight = sa.func.coalesce(member_results.c.credibility / mean, 1.0)
        scored = found.outerjoin(member_results, member_results.c.member_id == found.c.reporter)
        return sa.select(sa.func.total(weight)).select_from(scored)

    return _per_group(connection, groups, filters, _said.reporter, total)


def _chosen(
    topic_ids: Iterable[int], filters: Filters, *columns: Any
) -> sa.Select[*tuple[Any, ...]]:
    return sa.select(*columns).where(among(_said.topic, topic_ids), *filters.conditions())


def _two_columns(connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]) -> np.ndarray:
    """Straight from the cursor: a row object each would take twice as long."""
    cursor: Any = connection.execute(query).cursor
    return np.fromiter(itertools.chain.from_iterable(cursor), dtype=np.int64).reshape(-1, 2)


def statement_rows(
    connection: sa.Connection, topic_ids: Iterable[int], filters: Filters
) -> Sequence[Any]:
    """Topic, reporter, post and probability."""
    columns = _said["topic", "reporter", "post", "probability"]
    return connection.execute(_chosen(topic_ids, filters, *columns)).all()


def posts_and_reporters(
    connection: sa.Connection, topic_ids: Iterable[int], filters: Filters
) -> np.ndarray:
    """A post comes once for each of the topics that it has."""
    return _two_columns(connection, _chosen(topic_ids, filters, _said.post, _said.reporter))


def post_ids(connection: sa.Connection, topic_ids: Iterable[int], filters: Filters) -> np.ndarray:
    query: Any = _chosen(topic_ids, filters, _said.post)
    return np.sort(id_array(connection, query))


def posts_about_any_drug(connection: sa.Connection) -> np.ndarray:
    return id_array(connection, sa.select(counted_posts.c.post))


def count_authorless(connection: sa.Connection, topic_ids: Sequence[int], filters: Filters) -> int:
    query = _chosen(topic_ids, filters, sa.func.count(_said.reporter.distinct()))
    return connection.execute(query.where(_said.reporter < 0)).scalar_one()


def count_copies(connection: sa.Connection, topic_ids: Sequence[int], filters: Filters) -> int:
    """The posts that count for the writer of an earlier post with the same text."""
    post = counted_posts.c
    copy = post.post.in_(_chosen(topic_ids, filters, _said.post)), post.reporter != post.writer
    return connection.execute(sa.select(sa.func.count()).where(*copy)).scalar_one()


def members_by(
    connection: sa.Connection, topic_ids: Sequence[int], filters: Filters, column: str
) -> dict[Any, int]:
    """Distinct members for each source_id, board or condition."""
    value = _said[column]
    query = _chosen(topic_ids, filters, value, sa.func.count(_said.reporter.distinct()))
    rows = connection.execute(query.where(value.is_not(None)).group_by(value))
    return {row[0]: row[1] for row in rows}


def first_and_last_date(
    connection: sa.Connection, topic_ids: Sequence[int], filters: Filters
) -> tuple[int, int] | None:
    bounds = sa.func.min(_said.created_at), sa.func.max(_said.created_at)
    first, last = connection.execute(_chosen(topic_ids, filters, *bounds)).one()
    return None if first is None else (first, last)


def dates_and_reporters(
    connection: sa.Connection, topic_ids: Sequence[int], filters: Filters
) -> np.ndarray:
    query = _chosen(topic_ids, filters, _said.created_at, _said.reporter)
    return _two_columns(connection, query.where(_said.created_at.is_not(None)))


def credibilities(connection: sa.Connection) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the scored members, and their scores."""
    query = "SELECT member_id, credibility FROM member_results WHERE credibility IS NOT NULL"
    rows = np.array(driver(connection).execute(query).fetchall()).reshape(-1, 2)
    return rows[:, 0].astype(np.int64), rows[:, 1]


def mentions_in(connection: sa.Connection, post_ids: Iterable[int]) -> Sequence[Any]:
    query = mentions.select().where(among(mentions.c.post_id, post_ids))
    return connection.execute(query.order_by(mentions.c.post_id, mentions.c.start)).all()


def suggestion_verdicts(connection: sa.Connection) -> tuple[int, int]:
    """How many suggested side-effect spans people accepted, and how many they rejected."""
    accepted, rejected = (
        sa.func.count().filter(spans.c.origin == o) for o in ("accepted", "rejected")
    )
    query = sa.select(accepted, rejected).where(
        spans.c.label == "effect", spans.c.removed_at.is_(None)
    )
    row = connection.execute(query).one()
    return row[0], row[1]


def review_rows(connection: sa.Connection) -> Sequence[Any]:
    """Every review of every signal, oldest first, without its id."""
    columns = [column for column in signal_reviews.c if column.name != "id"]
    return connection.execute(sa.select(*columns).order_by(signal_reviews.c.id)).all()


def add_review(connection: sa.Connection, **values: Any) -> None:
    connection.execute(signal_reviews.insert().values(**values))
