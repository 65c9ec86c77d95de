"""Marked spans and the links between them. Removing one only stamps it."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import among
from db.labelling.labels import annotator_named
from db.posts import is_published
from db.schema.annotation import annotators, links, spans
from db.schema.corpus import posts

_LIVE_SPANS = (
    sa.select(
        *spans.c["id", "post_id", "start", "end", "label", "concept", "origin"],
        annotators.c.name.label("annotator"),
    )
    .join_from(spans, annotators)
    # Written so that SQLite prefers any other index to the one on this column.
    .where(sa.func.coalesce(spans.c.removed_at, 0) == 0, is_published(spans))
    .order_by(spans.c.post_id, spans.c.start, spans.c.end)
)


def covered_text(span: sa.FromClause) -> sa.ScalarSelect[Any]:
    piece = sa.func.substr(posts.c.text, span.c.start + 1, span.c.end - span.c.start)
    return sa.select(piece).where(posts.c.id == span.c.post_id).correlate(span).scalar_subquery()


_source, _goal = spans.alias(), spans.alias()
_LIVE_LINKS = (
    sa.select(
        links.c.id,
        _source.c.post_id,
        *links.c["from_span_id", "to_span_id"],
        covered_text(_source).label("from_text"),
        covered_text(_goal).label("to_text"),
        _goal.c.post_id.label("to_post_id"),
        annotators.c.name.label("annotator"),
    )
    .join_from(links, _source, links.c.from_span_id == _source.c.id)
    .join(_goal, links.c.to_span_id == _goal.c.id)
    .join(annotators, links.c.annotator_id == annotators.c.id)
    .where(sa.func.coalesce(links.c.removed_at, 0) == 0, is_published(links))
    .order_by(links.c.id)
)


def live_spans(connection: sa.Connection, post_ids: Iterable[int] | None = None) -> Sequence[Any]:
    """Dismissed suggestions included."""
    narrowed = [] if post_ids is None else [among(spans.c.post_id, post_ids)]
    return connection.execute(_LIVE_SPANS.where(*narrowed)).all()


def own_span(connection: sa.Connection, name: str, **equal: Any) -> Any:
    """This person's live span with the given column values."""
    conditions = [spans.c[column] == value for column, value in equal.items()]
    return connection.execute(_LIVE_SPANS.where(annotators.c.name == name, *conditions)).first()


def span_row(connection: sa.Connection, name: str, span_id: int) -> Any:
    """This person's span, also after it was removed."""
    query = spans.select().where(
        spans.c.id == span_id, spans.c.annotator_id == annotator_named(name)
    )
    return connection.execute(query).first()


def add_span(connection: sa.Connection, **values: Any) -> int:
    return connection.execute(spans.insert().returning(spans.c.id), values).scalar_one()


def remove_span(connection: sa.Connection, span_id: int) -> None:
    """Its links go with it."""
    now = time.time()
    live = spans.update().where(spans.c.id == span_id, spans.c.removed_at.is_(None))
    connection.execute(live.values(removed_at=now))
    connection.execute(links.update().where(*_touching(span_id)).values(removed_at=now))


def _touching(span_id: int) -> list[sa.ColumnElement[bool]]:
    either_end = (links.c.from_span_id == span_id) | (links.c.to_span_id == span_id)
    return [either_end, links.c.removed_at.is_(None)]


def linked_spans(connection: sa.Connection, span_id: int) -> list[int]:
    """The spans at the other end of this one's links."""
    query = sa.select(links.c.from_span_id, links.c.to_span_id).where(*_touching(span_id))
    return [end for ends in connection.execute(query) for end in ends if end != span_id]


def live_links(connection: sa.Connection, post_ids: Iterable[int]) -> Sequence[Any]:
    """The links that start in these posts."""
    return connection.execute(_LIVE_LINKS.where(among(_source.c.post_id, post_ids))).all()


def add_link(connection: sa.Connection, **values: Any) -> None:
    connection.execute(links.insert(), values)


def remove_link(connection: sa.Connection, name: str, span_ids: Sequence[int]) -> None:
    between = (links.c.from_span_id.in_(span_ids), links.c.to_span_id.in_(span_ids))
    own = (links.c.annotator_id == annotator_named(name), links.c.removed_at.is_(None))
    connection.execute(links.update().where(*between, *own).values(removed_at=time.time()))
