"""Checks of a drug, their members and people's answers."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from db.database import among, driver, insert_rows
from db.derived.mentions import mentions
from db.id_arrays import id_array
from db.schema.annotation import annotators
from db.schema.checks import check_answers, check_members, checks
from db.schema.corpus import posts

_member = check_members.c
_REPORTER = sa.func.coalesce(_member.member_id, -_member.thread_id)


class DrawnMember(NamedTuple):
    id: int | None  # of the row, once it is stored
    reporter: int  # a member's id, or minus the thread's
    position: int | None
    stratum: int
    lot: float
    levels: dict[str, int]
    posts: list[int]


def check_rows(connection: sa.Connection, drug: str | None = None) -> Sequence[Any]:
    """A drug's checks, or all, the oldest first."""
    query = checks.select().order_by(checks.c.id)
    return connection.execute(query if drug is None else query.filter_by(drug=drug)).all()


def add_check(connection: sa.Connection, **values: Any) -> int:
    return connection.execute(checks.insert().values(values).returning(checks.c.id)).scalar_one()


def change_check(connection: sa.Connection, check_id: int, **values: Any) -> None:
    connection.execute(checks.update().filter_by(id=check_id).values(values))


def member_count(connection: sa.Connection, check_id: int) -> int:
    query = sa.select(sa.func.count(_member.position)).where(_member.check_id == check_id)
    return connection.execute(query).scalar_one()


def drawn_members(connection: sa.Connection, check_id: int) -> list[DrawnMember]:
    """In the order of checking, and then those without a position."""
    columns = _member.id, _REPORTER, *_member["position", "stratum", "lot", "levels", "posts"]
    query = sa.select(*columns).where(_member.check_id == check_id)
    rows = connection.execute(query.order_by(_member.position.nulls_last()))
    return [DrawnMember(*row) for row in rows]


def place_members(connection: sa.Connection, check_id: int, members: Sequence[DrawnMember]) -> None:
    """Give these their place in the list as their position, and take it from all others."""
    connection.execute(check_members.update().filter_by(check_id=check_id).values(position=None))
    driver(connection).executemany(
        f"UPDATE {check_members.name} SET position = ? WHERE id = ?",
        [(position, member.id) for position, member in enumerate(members) if member.id],
    )
    new = [
        (
            *(None, check_id, max(each.reporter, 0) or None, max(-each.reporter, 0) or None),
            *(position, each.stratum, each.lot, json.dumps(each.levels), json.dumps(each.posts)),
        )
        for position, each in enumerate(members)
        if not each.id
    ]
    insert_rows(connection, check_members, new)


def answer_rows(connection: sa.Connection, check_id: int) -> Sequence[Any]:
    """Oldest first, each with its person's `name`."""
    query = sa.select(check_answers, annotators.c.name).join(annotators).join(check_members)
    query = query.where(_member.check_id == check_id).order_by(check_answers.c.id)
    return connection.execute(query).all()


def add_answers(connection: sa.Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        connection.execute(check_answers.insert(), rows)


def carry_answers_over(connection: sa.Connection, drug: str, check_id: int) -> None:
    """Give a new check the answers of the one before, for members with the very same posts."""
    before = sa.select(sa.func.max(checks.c.id)).where(
        checks.c.drug == drug, checks.c.id < check_id
    )
    new = check_members.alias()
    same = (new.c.check_id == check_id) & (new.c.posts == _member.posts)
    kept = [column for column in check_answers.c if column.name not in ("id", "check_member_id")]
    answers = sa.select(new.c.id, *kept).join_from(check_answers, check_members).join(new, same)
    answers = answers.where(_member.check_id == before.scalar_subquery())
    connection.execute(
        check_answers.insert().from_select(
            [check_answers.c.check_member_id, *kept], answers.order_by(check_answers.c.id)
        )
    )


def replies_to(connection: sa.Connection, post_ids: Iterable[int]) -> np.ndarray:
    parents = sa.select(*posts.c["thread_id", "key"]).where(among(posts.c.id, post_ids)).cte()
    replies = sa.select(posts.c.id).where(
        posts.c.thread_id.in_(sa.select(parents.c.thread_id)),
        # The sum keeps SQLite from going through a thread once for each of its posts.
        sa.tuple_(posts.c.thread_id + 0, posts.c.parent_key).in_(sa.select(parents)),
    )
    return id_array(connection, replies)


def named_effects(connection: sa.Connection, post_ids: Iterable[int], apart_from: str) -> Any:
    """From the derived store: the post and the concept of each effect without this status."""
    query = sa.select(*mentions.c["post_id", "concept", "kind"])
    query = query.where(among(mentions.c.post_id, post_ids), mentions.c.status != apart_from)
    return [row[:2] for row in connection.execute(query) if row.kind == "effect"]
