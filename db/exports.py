"""Bulk reads for exports."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import among, driver
from db.derived.discovery import member_results
from db.derived.mentions import mentions
from db.posts import is_published
from db.schema.annotation import annotators, decisions, labels, links, spans
from db.schema.corpus import members

_POST_COLUMNS = (
    "posts.id", "threads.key", "posts.key", "parent_key", "board", "url", "condition", "rating",
    "title_length", "text",
)  # fmt: skip


def post_columns(connection: sa.Connection, post_ids: list[int]) -> tuple[bytes, ...]:
    """A JSON array for each of _POST_COLUMNS.

    It is one step for SQLite, during which other Python threads run; rows would be one step each.
    """
    arrays = ", ".join(f"CAST(json_group_array({name}) AS BLOB)" for name in _POST_COLUMNS)
    query = (
        f"SELECT {arrays} FROM json_each(?) AS wanted CROSS JOIN posts ON posts.id = wanted.value"
        " CROSS JOIN threads ON threads.id = posts.thread_id"
    )
    return driver(connection).execute(query, (json.dumps(post_ids),)).fetchone()


def member_names(connection: sa.Connection) -> dict[int, str]:
    return dict(connection.execute(sa.select(members.c.id, members.c.name)).all())


def member_hashes(connection: sa.Connection) -> list[tuple[Any, ...]]:
    query = "SELECT id, key, name_key, name_words FROM members ORDER BY id"
    return driver(connection).execute(query).fetchall()


def member_findings(connection: sa.Connection) -> dict[int, tuple[Any, ...]]:
    """By member id, from derived.db: credibility (1 unless rated), cluster, rated, low and high."""
    member, credibility = member_results.c["member_id", "credibility"]
    query = sa.select(member, sa.func.coalesce(credibility, 1.0), member_results.c.cluster)
    query = query.add_columns(credibility.is_not(None), *member_results.c["low", "high"])
    return {row[0]: tuple(row[1:]) for row in connection.execute(query)}


def mention_rows(
    connection: sa.Connection, post_ids: Iterable[int], *, details: bool
) -> Sequence[Any]:
    place = mentions.c["post_id", "start", "end"]
    query = sa.select(*place, *mentions.c["kind", "concept", "status"])
    if details:
        query = query.add_columns(*mentions.c["drug", "effect", "outcome", "probability", "whose"])
        query = query.add_columns(*mentions.c["onset", "passed", "serious", "confirmed"])
    query = query.where(among(mentions.c.post_id, post_ids))
    return connection.execute(query.order_by(*place)).all()


def annotated_post_ids(connection: sa.Connection) -> list[int]:
    """The posts that anybody has worked on, even if the work was withdrawn since."""
    touched = (sa.select(table.c.post_id) for table in (labels, decisions, spans))
    return sorted(connection.scalars(sa.union(*touched)))


def _stands(table: sa.FromClause) -> sa.ColumnElement[bool]:
    marked = table.c.removed_at.is_(None) & (table.c.origin != "rejected")
    return marked & is_published(table)  # type: ignore[arg-type]


def span_rows(connection: sa.Connection, post_ids: Iterable[int]) -> Sequence[Any]:
    query = (
        sa.select(*spans.c["post_id", "id", "start", "end", "label"], annotators.c.name)
        .join_from(spans, annotators)
        .where(among(spans.c.post_id, post_ids), _stands(spans))
        .order_by(*spans.c["start", "end", "id"])
    )
    return connection.execute(query).all()


def _standing_links() -> sa.Select[*tuple[Any, ...]]:
    origin, goal = spans.alias(), spans.alias()
    return (
        sa.select(origin.c.post_id, links.c.from_span_id, links.c.to_span_id, annotators.c.name)
        .join_from(links, annotators, links.c.annotator_id == annotators.c.id)
        .join(origin, origin.c.id == links.c.from_span_id)
        .join(goal, goal.c.id == links.c.to_span_id)
        .where(links.c.removed_at.is_(None), is_published(links), _stands(origin), _stands(goal))
    )


def link_rows(connection: sa.Connection, post_ids: Iterable[int]) -> Sequence[Any]:
    """The links that start in these posts: post, the span at each end, and annotator."""
    query = _standing_links()
    query = query.where(among(query.selected_columns.post_id, post_ids)).order_by(links.c.id)
    return connection.execute(query).all()


def span_counts(connection: sa.Connection) -> dict[str, int]:
    standing = {"span": sa.select(spans.c.id).where(_stands(spans)), "link": _standing_links()}
    return {
        name: connection.execute(
            sa.select(sa.func.count()).select_from(rows.subquery())
        ).scalar_one()
        for name, rows in standing.items()
    }
