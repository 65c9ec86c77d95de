"""The labelling screen's answers and claims. Its queries are built once: building costs most."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import among
from db.labelling.labels import annotator_id, annotator_named, latest_labels
from db.posts import IS_VISIBLE, is_published
from db.schema.annotation import annotators, claims, labels, targets
from db.schema.corpus import posts, published

_POST_IDS = sa.select(
    sa.func.json_each(sa.bindparam("post_ids", type_=sa.JSON)).table_valued("value")
)
_PERSON = annotator_named(sa.bindparam("name"))

# The "+ 0" keeps SQLite from scanning everything that this person ever answered.
_OWN = (
    sa.select(*labels.c["id", "post_id", "target_id", "answer", "picked_by"])
    .where(labels.c.post_id.in_(_POST_IDS), labels.c.annotator_id + 0 == _PERSON)
    .where(is_published(labels))
    .order_by(labels.c.id)
)

_new = latest_labels(labels.c.id > sa.bindparam("after", type_=sa.Integer))
_LATEST_AFTER = sa.select(
    *_new.c["id", "post_id", "target_id", "annotator_id", "answer", "picked_by"],
    *_new.c["seconds", "created_at"],
).order_by(_new.c.id)

_STATE = sa.select(
    published.c.revision,
    published.c.import_id,
    sa.select(sa.func.group_concat(annotators.c.name)).scalar_subquery(),
    sa.select(sa.func.coalesce(sa.func.max(labels.c.id), 0)).scalar_subquery(),
)
_REQUEST = sa.select(labels.c.id).where(labels.c.request == sa.bindparam("request")).limit(1)
_ACTIVE_TARGETS = sa.select(targets.c.id).where(~targets.c.retired)
_PUBLISHED_POSTS = sa.select(posts.c.id).where(posts.c.id.in_(_POST_IDS), IS_VISIBLE)


def own_rows(connection: sa.Connection, name: str, post_ids: Iterable[int]) -> Sequence[Any]:
    """All of one person's rows for these posts, oldest first, withdrawals and skips included."""
    return connection.execute(_OWN, {"name": name, "post_ids": list(post_ids)}).all()


def latest_after(connection: sa.Connection, label_id: int) -> Sequence[Any]:
    """Everybody's latest rows among those added after this one, oldest first."""
    return connection.execute(_LATEST_AFTER, {"after": label_id}).all()


def label_state(connection: sa.Connection) -> tuple[tuple[Any, ...], int]:
    """A token that new labels alone do not change, and the last label's id."""
    *token, last_id = connection.execute(_STATE).one()
    return tuple(token), last_id


def is_saved(connection: sa.Connection, request: str) -> bool:
    return connection.scalar(_REQUEST, {"request": request}) is not None


def active_target_ids(connection: sa.Connection) -> set[int]:
    return set(connection.scalars(_ACTIVE_TARGETS))


def published_among(connection: sa.Connection, post_ids: Iterable[int]) -> set[int]:
    return set(connection.scalars(_PUBLISHED_POSTS, {"post_ids": list(post_ids)}))


def claims_of_others(connection: sa.Connection, name: str) -> Sequence[Any]:
    """The post and annotator ids of all live claims but this person's."""
    query = sa.select(claims.c.post_id, claims.c.annotator_id).join(annotators)
    live = query.where(claims.c.expires_at > time.time(), annotators.c.name != name)
    return connection.execute(live).all()


def anybody_labels(connection: sa.Connection) -> bool:
    return bool(connection.scalar(sa.exists().where(claims.c.expires_at > time.time()).select()))


def replace_claims(
    connection: sa.Connection, name: str, post_ids: Iterable[int], *, seconds: float
) -> None:
    """From now on this person holds these posts and no others."""
    person, now = annotator_id(connection, name), time.time()
    ended = (claims.c.annotator_id == person) | (claims.c.expires_at <= now)
    connection.execute(claims.delete().where(ended))
    rows = sa.select(posts.c.id, sa.literal(person), sa.literal(now + seconds))
    connection.execute(
        claims.insert().from_select(list(claims.c), rows.where(among(posts.c.id, post_ids)))
    )
