"""Who changed which annotation when, read from the rows of the changes themselves."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from db.labelling.spans import covered_text
from db.posts import is_published
from db.schema.annotation import annotators, decisions, labels, links, notes, spans, targets
from db.schema.corpus import posts

OPENING = 80  # characters by which to recognise a post


def latest_changes(
    connection: sa.Connection, *, person: str | None, post_id: int | None, limit: int | None
) -> Iterator[tuple[str, sa.Row[Any]]]:
    """Up to `limit` of each kind: the kind, and its row with `at`, `who` and its post."""
    for kind, table, moment, query in _kinds():
        post = spans.c.post_id if table is links else table.c.post_id
        query = (
            query.add_columns(
                moment.label("at"), annotators.c.name.label("who"), post.label("post")
            )
            .add_columns(posts.c.thread_id, posts.c.key)
            .add_columns(sa.func.substr(posts.c.text, 1, OPENING).label("opening"))
            .join(annotators, annotators.c.id == table.c.annotator_id)
            .join(posts, posts.c.id == post)
            .where(moment.is_not(None))
            .order_by((moment if moment.name == "removed_at" else table.c.id).desc())
        )
        if person is not None:
            query = query.where(annotators.c.name == person)
        if post_id is not None:
            query = query.where(post == post_id)
        yield from ((kind, row) for row in connection.execute(query.limit(limit)))


def _kinds() -> list[tuple[str, sa.Table, sa.Column[Any], sa.Select[Any]]]:
    answered = _with_earlier(labels, "post_id", "target_id", "annotator_id")
    decided = _with_earlier(decisions, "post_id", "target_id").where(is_published(decisions))
    goal = spans.alias()
    words, goal_words = covered_text(spans).label("words"), covered_text(goal).label("goal_words")
    marked = sa.select(spans, words).where(is_published(spans))
    linked = (
        sa.select(links, words, goal_words)
        .join_from(links, spans, links.c.from_span_id == spans.c.id)
        .join(goal, links.c.to_span_id == goal.c.id)
        .where(is_published(links))
    )
    return [
        ("answer", labels, labels.c.created_at, answered.where(is_published(labels))),
        ("decision", decisions, decisions.c.created_at, decided),
        ("span", spans, spans.c.created_at, marked),
        ("span removed", spans, spans.c.removed_at, marked),
        ("link", links, links.c.created_at, linked),
        ("link removed", links, links.c.removed_at, linked),
        ("note", notes, notes.c.created_at, sa.select(notes)),
    ]


def _with_earlier(table: sa.Table, *keys: str) -> sa.Select[Any]:
    """Each row with its target's title, and with the answer that it replaced as `earlier`."""
    other = table.alias()
    same = [other.c[key] == table.c[key] for key in keys]
    earlier = sa.select(other.c.answer).where(*same, other.c.id < table.c.id)
    earlier = earlier.order_by(other.c.id.desc()).limit(1).correlate(table)
    columns = (targets.c.title, earlier.scalar_subquery().label("earlier"))
    return sa.select(table, *columns).join_from(table, targets)
