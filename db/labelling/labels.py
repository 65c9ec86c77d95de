"""Targets, answers, decisions and notes."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import among
from db.posts import is_published
from db.schema.annotation import annotators, decisions, labels, links, notes, spans, targets
from db.schema.corpus import published

_TARGETS = (
    sa.select(*targets.c["id", "name", "title", "built_in", "guideline", "retired"])
    .where(is_published(targets))
    .order_by(targets.c.id)
)
_ANNOTATOR = sa.select(annotators.c.id).where(annotators.c.name == sa.bindparam("name"))


def target_rows(connection: sa.Connection) -> Sequence[Any]:
    return connection.execute(_TARGETS).all()


def id_for_name(connection: sa.Connection, table: sa.Table, name: str, **values: Any) -> int:
    """The id of the row with this name, which is created from `values` if there is none."""
    found = connection.scalar(sa.select(table.c.id).where(table.c.name == name))
    if found is not None:
        return found
    new_row = table.insert().values(name=name, **values)
    return connection.execute(new_row.returning(table.c.id)).scalar_one()


def annotator_id(connection: sa.Connection, name: str) -> int:
    known = connection.scalar(_ANNOTATOR, {"name": name})
    return known or id_for_name(connection, annotators, name)


def annotator_names(connection: sa.Connection) -> dict[int, str]:
    return dict(connection.execute(annotators.select()).all())


def annotator_named(name: str | sa.BindParameter[str]) -> sa.ScalarSelect[int]:
    """The person's id as a subquery, which is NULL if they have done nothing yet."""
    return sa.select(annotators.c.id).where(annotators.c.name == name).scalar_subquery()


def add_labels(connection: sa.Connection, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(labels.insert(), rows)


def _latest(table: sa.Table, keys: Sequence[str], *conditions: Any) -> sa.Subquery:
    # With max(), SQLite takes the other columns from the row that holds the maximum.
    columns = [column for column in table.c if column.name != "id"]
    query = sa.select(sa.func.max(table.c.id).label("id"), *columns).where(*conditions)
    return query.group_by(*(table.c[key] for key in keys)).subquery()


def _narrowing(table: sa.Table, target_id: int | None, post_ids: Iterable[int] | None) -> list[Any]:
    conditions: list[Any] = [] if target_id is None else [table.c.target_id == target_id]
    return conditions if post_ids is None else [*conditions, among(table.c.post_id, post_ids)]


def latest_labels(*conditions: Any) -> sa.Subquery:
    """Each annotator's latest row per post and target, withdrawals and skips included."""
    keys = ("post_id", "target_id", "annotator_id")
    return _latest(labels, keys, is_published(labels), *conditions)


def current_answers(
    connection: sa.Connection,
    *,
    target_id: int | None = None,
    post_ids: Iterable[int] | None = None,
) -> Sequence[Any]:
    """The standing yes, no and unsure answers, oldest first."""
    latest = latest_labels(*_narrowing(labels, target_id, post_ids))
    query = (
        sa.select(
            *latest.c["id", "post_id", "target_id"],
            annotators.c.name.label("annotator"),
            *latest.c["answer", "picked_by", "created_at"],
        )
        .join_from(latest, annotators, latest.c.annotator_id == annotators.c.id)
        .where(latest.c.answer != "skip")
        .order_by(latest.c.id)
    )
    return connection.execute(query).all()


def edited_histories(connection: sa.Connection, target_id: int) -> Sequence[Any]:
    """All rows, post by post and oldest first, of the posts where somebody changed an answer."""
    on_target = (labels.c.target_id == target_id) & is_published(labels)
    edited = (
        sa.select(labels.c.post_id).where(on_target).group_by(*labels.c["post_id", "annotator_id"])
    )
    query = sa.select(*labels.c["post_id", "annotator_id", "answer", "import_id"])
    query = query.where(on_target, labels.c.post_id.in_(edited.having(sa.func.count() > 1)))
    return connection.execute(query.order_by(labels.c.post_id, labels.c.id)).all()


def add_decision(connection: sa.Connection, **values: Any) -> None:
    connection.execute(decisions.insert(), values)


def current_decisions(
    connection: sa.Connection,
    *,
    target_id: int | None = None,
    post_ids: Iterable[int] | None = None,
) -> Sequence[Any]:
    conditions = _narrowing(decisions, target_id, post_ids)
    latest = _latest(decisions, ("post_id", "target_id"), is_published(decisions), *conditions)
    query = (
        sa.select(latest, annotators.c.name.label("annotator"))
        .join_from(latest, annotators, latest.c.annotator_id == annotators.c.id)
        .where(latest.c.answer.is_not(None))
    )
    return connection.execute(query).all()


def answer_counts(connection: sa.Connection) -> Sequence[Any]:
    """Target id, answer and the number of standing answers."""
    latest = latest_labels()
    query = sa.select(latest.c.target_id, latest.c.answer, sa.func.count())
    query = query.where(latest.c.answer != "skip").group_by(latest.c.target_id, latest.c.answer)
    return connection.execute(query).all()


def _revision(connection: sa.Connection, *parts: sa.ColumnElement[Any]) -> str:
    values = [sa.select(part).scalar_subquery() for part in (published.c.revision, *parts)]
    return "/".join(map(str, connection.execute(sa.select(*values)).one()))


def label_revision(connection: sa.Connection) -> str:
    """A token that changes with the posts, the targets, the answers and the decisions."""
    active = sa.func.group_concat(targets.c.id).filter(~targets.c.retired)
    return _revision(connection, sa.func.max(labels.c.id), sa.func.max(decisions.c.id), active)


def span_revision(connection: sa.Connection) -> str:
    """A token that changes with the posts, the spans and the links."""
    changing = (spans.c.id, spans.c.removed_at, links.c.id, links.c.removed_at)
    return _revision(connection, *map(sa.func.max, changing))


def is_name_taken(connection: sa.Connection, name: str, *, apart_from: int = 0) -> bool:
    """Case does not count, since spreadsheets ignore it in column names."""
    names = sa.select(targets.c.name, targets.c.built_in).where(targets.c.id != apart_from)
    taken = {word.casefold() for row in connection.execute(names) for word in row if word}
    return name.casefold() in taken


def is_title_taken(connection: sa.Connection, title: str, *, apart_from: int = 0) -> bool:
    """Case and a closing question mark do not count, since they tell no questions apart."""
    titles = connection.scalars(sa.select(targets.c.title).where(targets.c.id != apart_from))
    return title.casefold().rstrip("? ") in {other.casefold().rstrip("? ") for other in titles}


def add_target(connection: sa.Connection, **values: Any) -> None:
    connection.execute(targets.insert(), values)


def change_target(connection: sa.Connection, target_id: int, **values: Any) -> None:
    connection.execute(targets.update().where(targets.c.id == target_id).values(values))


def current_notes(
    connection: sa.Connection, post_ids: Iterable[int] | None = None
) -> Sequence[Any]:
    """Each person's latest note per post, also where it is empty. A closed flag is no flag."""
    narrowed = [] if post_ids is None else [among(notes.c.post_id, post_ids)]
    query = (
        # With max(), SQLite takes the other columns from the row that holds the maximum.
        sa.select(
            sa.func.max(notes.c.id).label("id"),
            notes.c.post_id,
            annotators.c.name.label("annotator"),
            notes.c.text,
            (notes.c.flagged & notes.c.resolved_at.is_(None)).label("flagged"),
        )
        .join_from(notes, annotators)
        .where(*narrowed)
        .group_by(notes.c.post_id, notes.c.annotator_id)
    )
    return connection.execute(query).all()


def add_note(connection: sa.Connection, **values: Any) -> int:
    return connection.execute(notes.insert().returning(notes.c.id), values).scalar_one()


def close_flags(connection: sa.Connection, post_id: int) -> list[int]:
    """Returns the ids of their notes."""
    still_open = (notes.c.post_id == post_id, notes.c.flagged, notes.c.resolved_at.is_(None))
    closing = notes.update().where(*still_open).values(resolved_at=time.time())
    return list(connection.scalars(closing.returning(notes.c.id)))


def reopen_flags(connection: sa.Connection, post_id: int, note_ids: Iterable[int]) -> int:
    """Returns how many there were."""
    closed = (notes.c.post_id == post_id, among(notes.c.id, note_ids))
    return connection.execute(notes.update().where(*closed).values(resolved_at=None)).rowcount
