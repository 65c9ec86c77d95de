"""Reading posts, threads and members."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import Rows, among, driver
from db.schema.corpus import (
    imports,
    members,
    post_holdings,
    posts,
    published,
    sources,
    thread_drugs,
    threads,
)

MISSING = -(2**62)  # stands for NULL in integer arrays
_PUBLISHED = published.select()


def publication(connection: sa.Connection) -> sa.Row[Any]:
    """The highest visible ids and the revision of the posts."""
    return connection.execute(_PUBLISHED).one()


def is_published(table: sa.Table) -> sa.ColumnElement[bool]:
    """For tables with an `import_id`: leaves out the rows of an unfinished import."""
    last = sa.select(published.c.import_id).scalar_subquery()
    return sa.func.coalesce(table.c.import_id, 0) <= last


def only_held_by(batch: Any, post_id: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
    """Whether a post goes with this import. `batch` is a row of `imports`, or its columns."""
    held = sa.exists().where(post_holdings.c.post_id == post_id).correlate_except(post_holdings)
    added = post_id.between(batch.first_post_id, batch.last_post_id)
    by_it, by_others = post_holdings.c.import_id == batch.id, post_holdings.c.import_id != batch.id
    return (added | held.where(by_it)) & ~held.where(by_others)


def posts_only_held_by(batch: Any) -> sa.CompoundSelect[int]:
    added = sa.select(posts.c.id).where(posts.c.id.between(batch.first_post_id, batch.last_post_id))
    its = post_holdings.alias()
    known = sa.select(its.c.post_id).where(its.c.import_id == batch.id)
    return sa.union(
        added.where(only_held_by(batch, posts.c.id)),
        known.where(only_held_by(batch, its.c.post_id)),
    )


# Waiting to be deleted with an import that is being taken back.
IS_LEAVING = (
    sa.exists().where(imports.c.withdrawn, only_held_by(imports.c, posts.c.id)).correlate(posts)
)
IS_VISIBLE = (posts.c.id + 0 <= sa.select(published.c.post_id).scalar_subquery()) & ~IS_LEAVING


def leaving_posts(connection: sa.Connection) -> Sequence[int]:
    """The invisible posts of an import that is being taken back."""
    batch = connection.execute(imports.select().where(imports.c.withdrawn)).first()
    return connection.scalars(posts_only_held_by(batch)).all() if batch else []


def corpus_counts(connection: sa.Connection) -> dict[str, int]:
    last = publication(connection)
    counts = {}
    for table, last_id in (
        (posts, last.post_id),
        (threads, last.thread_id),
        (members, last.member_id),
    ):
        # A bare count scans the smallest index; a condition would scan the posts' text.
        count = sa.select(sa.func.count()).select_from(table)
        unpublished = count.where(table.c.id > last_id)
        counts[table.name] = connection.execute(count).scalar_one()
        counts[table.name] -= connection.execute(unpublished).scalar_one()
    counts["posts"] -= len(leaving_posts(connection))
    return counts


def index_values(connection: sa.Connection, last_post_id: int) -> Iterator[int]:
    """Id, thread, member, source, date, thanks and has-text of every post, flattened."""
    rows = driver(connection).execute(
        "SELECT id, thread_id, ifnull(member_id, 0), source_id, ifnull(created_at, :missing),"
        " ifnull(thanks, :missing), text != '' FROM posts WHERE id <= :last",
        {"missing": MISSING, "last": last_post_id},
    )
    return itertools.chain.from_iterable(rows)


def order_cues(connection: sa.Connection, post_ids: Iterable[int]) -> Iterator[tuple[Any, ...]]:
    """For each post in id order, the fields of `OrderCues`, with its stem as text."""
    yield from driver(connection).execute(
        "SELECT ifnull(first_id, posts.id), parent_key IS NOT NULL,"
        " title_length > 0 AND subject IS NULL, posts.key = threads.key,"
        " CAST(substr(posts.key, length(rtrim(posts.key, :digits)) + 1) AS INTEGER),"
        " rtrim(posts.key, :digits)"
        " FROM posts JOIN threads ON threads.id = thread_id"
        " WHERE posts.id IN (SELECT value FROM json_each(:ids)) ORDER BY posts.id",
        {"ids": json.dumps(list(post_ids)), "digits": "0123456789"},
    )


def texts_by_id(connection: sa.Connection, post_ids: Iterable[int]) -> dict[int, str]:
    query = sa.select(posts.c.id, posts.c.text).where(among(posts.c.id, post_ids))
    return dict(connection.execute(query).all())


def post_rows(connection: sa.Connection, post_ids: Iterable[int]) -> Rows:
    """Published posts with the names of their source, thread and author."""
    query = (
        sa.select(
            posts.c.id,
            posts.c.thread_id,
            posts.c.member_id,
            sources.c.name.label("source"),
            posts.c.key,
            threads.c.key.label("thread_key"),
            posts.c.parent_key,
            members.c.name.label("author"),
            *posts.c["created_at", "thanks", "board", "url", "title_length", "text"],
            *posts.c["condition", "rating"],
        )
        .join_from(posts, sources, posts.c.source_id == sources.c.id)
        .join(threads, posts.c.thread_id == threads.c.id)
        .outerjoin(members, posts.c.member_id == members.c.id)
        .where(among(posts.c.id, post_ids))
        .where(IS_VISIBLE)
    )
    return connection.execute(query).all()


def post_ids_by_key(connection: sa.Connection, key: str, source: str | None) -> Sequence[int]:
    chosen = sa.select(sources.c.id)
    if source is not None:
        chosen = chosen.where(sources.c.name == source)
    query = sa.select(posts.c.id).where(posts.c.source_id.in_(chosen), posts.c.key == key)
    return connection.scalars(query.where(posts.c.id <= publication(connection).post_id)).all()


def member_rows(
    connection: sa.Connection, member_ids: Iterable[int] | None = None, *, name: str | None = None
) -> Rows:
    query = (
        sa.select(members.c.id, members.c.name, sources.c.name.label("source"), members.c.thanks)
        .join_from(members, sources)
        .where(members.c.id <= publication(connection).member_id)
        .order_by(members.c.id)
    )
    if member_ids is not None:
        query = query.where(among(members.c.id, member_ids))
    if name is not None:
        query = query.where(members.c.name == name)
    return connection.execute(query).all()


def source_names(connection: sa.Connection) -> dict[int, str]:
    """The sources that hold posts."""
    has_posts = sa.exists().where(
        posts.c.source_id == sources.c.id, posts.c.id <= publication(connection).post_id
    )
    return dict(connection.execute(sources.select().where(has_posts)).all())


def tagged_drugs(connection: sa.Connection) -> Rows:
    query = sa.select(thread_drugs.c.thread_id, thread_drugs.c.name)
    return connection.execute(query.where(is_published(thread_drugs))).all()


def reply_keys(connection: sa.Connection, thread_id: int) -> Sequence[Any]:
    """Each post's id, its key and the key of the post that it replies to."""
    query = sa.select(*posts.c["id", "key", "parent_key"]).where(posts.c.thread_id == thread_id)
    return connection.execute(query).all()
