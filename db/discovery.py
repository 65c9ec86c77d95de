"""The inputs and results of credibility, clusters and the discovery model."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import sqlalchemy as sa

from db.database import Rows, among, insert_rows
from db.derived.discovery import member_results, member_statements, post_attention, thread_results
from db.derived.evidence import statements, topics
from db.derived.mentions import mentions
from db.schema.corpus import threads

Tuples = Sequence[tuple[Any, ...]]
_READ_KINDS = mentions.c.kind != "coping"
_SAID = topics.join(statements, statements.c.topic == topics.c.id)


def posts_by_drug(connection: sa.Connection) -> dict[str, np.ndarray]:
    query = sa.select(mentions.c.concept, sa.func.group_concat(mentions.c.post_id, " "))
    rows = connection.execute(query.where(mentions.c.kind == "drug").group_by(mentions.c.concept))
    return {concept: np.fromstring(ids, dtype=np.int64, sep=" ") for concept, ids in rows}


def report_rows(connection: sa.Connection, kinds: Iterable[str]) -> Rows:
    """The drug, effect, post, start, end and probability behind each statement of these kinds."""
    phrase = (
        (mentions.c.post_id == statements.c.post)
        & (mentions.c.kind + "" == "effect")  # keeps SQLite to the index of posts
        & (mentions.c.drug + "" == topics.c.drug)
        & (mentions.c.concept == topics.c.effect)
        & (mentions.c.status == "experienced")
    )
    place = statements.c.post, *mentions.c["start", "end", "probability"]
    query = sa.select(*topics.c["drug", "effect"], *place).select_from(_SAID.join(mentions, phrase))
    return connection.execute(query.where(among(topics.c.kind, kinds))).all()


def drugs_in(connection: sa.Connection, kind: str, post_ids: Iterable[int]) -> Sequence[str]:
    """The drugs of these posts' statements of one kind."""
    query = sa.select(topics.c.drug).select_from(_SAID).where(among(statements.c.post, post_ids))
    return connection.scalars(query.where(topics.c.kind + "" == kind)).all()  # by the posts' index


def members_saying(connection: sa.Connection, kinds: Iterable[str], below: int) -> Rows:
    """The kind, drug, effect and member of such statements, for the member ids `below` a bound."""
    query = sa.select(*topics.c["kind", "drug", "effect"], statements.c.reporter).select_from(_SAID)
    wanted = among(topics.c.kind, kinds), statements.c.reporter.between(1, below - 1)
    return connection.execute(query.where(*wanted)).all()


def posts_saying(
    connection: sa.Connection, kind: str, column: str, names: Iterable[str], clusters: Iterable[int]
) -> Sequence[int]:
    """Posts of these clusters' members, with a topic whose `column` has one of the names."""
    members = _SAID.join(member_results, member_results.c.member_id == statements.c.reporter)
    query = sa.select(statements.c.post).distinct().select_from(members)
    query = query.where(topics.c.kind == kind, among(topics.c[column], names))
    query = query.where(among(member_results.c.cluster, clusters))
    return connection.scalars(query.order_by(statements.c.post.desc())).all()


def mention_rows(connection: sa.Connection, post_ids: Iterable[int]) -> Rows:
    query = mentions.select().where(among(mentions.c.post_id, post_ids), _READ_KINDS)
    return connection.execute(query.order_by(mentions.c.post_id, mentions.c.start)).all()


def mention_summaries(connection: sa.Connection) -> Iterator[Any]:
    """For each post with a drug or an effect, a text that changes when its mentions do."""
    parts = mentions.c["concept", "status", "start", "end", "probability"]
    summary = sa.func.group_concat(sa.func.printf("%s %s %d %d %f", *parts))
    query = sa.select(mentions.c.post_id, summary).where(_READ_KINDS)
    return iter(connection.execute(query.group_by(mentions.c.post_id)))


def thread_signatures(connection: sa.Connection) -> Rows:
    return connection.execute(
        sa.select(*thread_results.c["thread_id", "signature", "version"])
    ).all()


def replace_threads(
    connection: sa.Connection, threads: list[int], posts: list[int], results: Tuples, marks: Tuples
) -> None:
    for column, ids, new in (
        (thread_results.c.thread_id, threads, results),
        (post_attention.c.post_id, posts, marks),
    ):
        connection.execute(column.table.delete().where(among(column, ids)))
        insert_rows(connection, column.table, new)


def replace_members(connection: sa.Connection, members: Tuples, checked: Tuples) -> None:
    for table, rows in ((member_results, members), (member_statements, checked)):
        connection.execute(table.delete())
        insert_rows(connection, table, rows)


def clear_threads(connection: sa.Connection) -> None:
    for table in (thread_results, post_attention):
        connection.execute(table.delete())


def statement_rows(connection: sa.Connection, member_id: int) -> Rows:
    query = member_statements.select().where(member_statements.c.member_id == member_id)
    return connection.execute(query).all()


def member_rows(connection: sa.Connection, member_ids: Iterable[int] | None = None) -> Rows:
    query = member_results.select()
    if member_ids is not None:
        query = query.where(among(member_results.c.member_id, member_ids))
    return connection.execute(query).all()


def prediction_rows(connection: sa.Connection, thread_ids: Iterable[int]) -> Rows:
    query = thread_results.select().where(among(thread_results.c.thread_id, thread_ids))
    return connection.execute(query.where(thread_results.c.probabilities.is_not(None))).all()


def attention_rows(connection: sa.Connection, post_ids: Iterable[int]) -> dict[int, bytes]:
    query = post_attention.select().where(among(post_attention.c.post_id, post_ids))
    return dict(connection.execute(query).all())


def thread_keys(connection: sa.Connection, keys: Iterable[str]) -> Rows:
    """The source, key and id of every thread that has one of these keys."""
    query = sa.select(*threads.c["source_id", "key", "id"]).where(among(threads.c.key, keys))
    return connection.execute(query).all()
