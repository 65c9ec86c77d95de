"""Writing an import in short invisible batches, publishing it, and taking it back."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import among, driver, insert_rows
from db.posts import publication
from db.schema.annotation import decisions, labels, links, notes, spans, targets
from db.schema.corpus import (
    forgotten_members,
    imports,
    member_thanks_changes,
    members,
    posts,
    published,
    sources,
    thanks_changes,
    threads,
)

# Each table of changes, the table that it changes, and its column that names the changed row.
THANKS_CHANGES = (
    (thanks_changes, posts, thanks_changes.c.post_id),
    (member_thanks_changes, members, member_thanks_changes.c.member_id),
)
SEARCH_COMMANDS = sa.table("post_search", *map(sa.column, ("post_search", "rowid", "text")))


def begin_import(connection: sa.Connection, description: str, imported_by: str) -> sa.Row[Any]:
    """Register the next import and return the ids published so far."""
    last = publication(connection)
    # Merging 12 index segments at a time, not 4, saves a sixth of a large import's time.
    connection.exec_driver_sql(
        "INSERT INTO post_search (post_search, rank) VALUES ('automerge', 12)"
    )
    connection.execute(
        imports.insert().values(
            id=last.import_id + 1,
            description=description,
            imported_by=imported_by,
            first_post_id=last.post_id + 1,
        )
    )
    return last


def source_id(connection: sa.Connection, name: str) -> int | None:
    return connection.scalar(sa.select(sources.c.id).where(sources.c.name == name))


def forgotten_keys(connection: sa.Connection, source: int) -> set[str]:
    query = sa.select(forgotten_members.c.key).where(forgotten_members.c.source_id == source)
    return set(connection.scalars(query))


def rows_by_key(
    connection: sa.Connection, table: sa.Table, source: int, keys: Iterable[str], *columns: str
) -> dict[str, sa.Row[Any]]:
    """Known posts, threads or members of a source, staged ones included."""
    query = sa.select(table.c.key, table.c.id, *(table.c[name] for name in columns))
    query = query.where(table.c.source_id == source, among(table.c.key, keys))
    return {row[0]: row for row in connection.execute(query).all()}


def stage_posts(connection: sa.Connection, rows: list[tuple[Any, ...]]) -> None:
    """Add posts with ascending ids, and index their text."""
    if rows:
        insert_rows(connection, posts, rows)
        connection.exec_driver_sql(
            "INSERT INTO post_search (rowid, text) SELECT id, text FROM posts WHERE id >= ?",
            (rows[0][0],),
        )


def stage_thanks(connection: sa.Connection, changes: sa.Table, rows: list[tuple[Any, ...]]) -> None:
    """Rows are the import, the post or member, and the old and new thanks. The last one counts."""
    statement = f"INSERT OR REPLACE INTO {changes.name} VALUES (?, ?, ?, ?)"
    driver(connection).executemany(statement, rows)


def label_history(connection: sa.Connection, post_ids: Iterable[int]) -> Sequence[sa.Row[Any]]:
    """Every answer ever given on these posts, oldest first."""
    query = sa.select(*labels.c["post_id", "target_id", "annotator_id", "answer", "import_id"])
    query = query.where(among(labels.c.post_id, post_ids)).order_by(labels.c.id)
    return connection.execute(query).all()


def span_history(connection: sa.Connection, post_ids: Iterable[int]) -> set[tuple[Any, ...]]:
    """Every span ever marked on these posts, the removed ones too."""
    query = sa.select(*spans.c["post_id", "annotator_id", "start", "end", "label"])
    query = query.where(among(spans.c.post_id, post_ids), spans.c.origin != "rejected")
    return set(map(tuple, connection.execute(query)))


def add_spans(connection: sa.Connection, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(spans.insert(), rows)


def publish(connection: sa.Connection, import_id: int, summary: dict[str, Any]) -> None:
    last = publication(connection)
    highest = {
        name: max(last._mapping[name], connection.scalar(sa.func.max(table.c.id).select()) or 0)
        for name, table in (("post_id", posts), ("thread_id", threads), ("member_id", members))
    }
    for changes, table, changed_id in THANKS_CHANGES:
        changed = table.update().where(changes.c.import_id == import_id, changed_id == table.c.id)
        connection.execute(changed.values(thanks=changes.c.new))
    this_import = imports.update().where(imports.c.id == import_id)
    connection.execute(this_import.values(last_post_id=highest["post_id"], summary=summary))
    connection.execute(published.update().values(import_id=import_id, **highest))


def renew_revision(connection: sa.Connection) -> None:
    """Tell every cache that the posts have changed."""
    connection.execute(published.update().values(revision=secrets.token_hex(8)))


def delete_posts(connection: sa.Connection, post_ids: list[int]) -> None:
    """Delete posts with their search entries and everything that refers to them."""
    chosen = among(posts.c.id, post_ids)
    entries = sa.select(sa.literal("delete"), posts.c.id, posts.c.text).where(chosen)
    connection.execute(SEARCH_COMMANDS.insert().from_select(SEARCH_COMMANDS.c.keys(), entries))
    connection.execute(posts.delete().where(chosen))


def discard_unpublished(connection: sa.Connection, limit: int = 5000) -> bool:
    """Delete some of what an unfinished import left. Returns whether more may be left."""
    last = publication(connection)
    staged = sa.select(posts.c.id).where(posts.c.id > last.post_id).limit(limit)
    if post_ids := list(connection.scalars(staged)):
        delete_posts(connection, post_ids)
        return True
    connection.execute(threads.delete().where(threads.c.id > last.thread_id))
    connection.execute(members.delete().where(members.c.id > last.member_id))
    connection.execute(imports.delete().where(imports.c.id > last.import_id))
    return False


def import_rows(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    """The published imports, newest first."""
    query = imports.select().where(imports.c.id <= publication(connection).import_id)
    return connection.execute(query.order_by(imports.c.id.desc())).all()


def _added_by(batch: sa.Row[Any]) -> sa.ColumnElement[bool]:
    return posts.c.id.between(batch.first_post_id, batch.last_post_id)


def post_ids(connection: sa.Connection, batch: sa.Row[Any]) -> list[int]:
    """The posts that an import added and that are still there."""
    return list(connection.scalars(sa.select(posts.c.id).where(_added_by(batch))))


def post_count(connection: sa.Connection, batch: sa.Row[Any]) -> int:
    return connection.execute(sa.select(sa.func.count()).where(_added_by(batch))).scalar_one()


def work_at_stake(connection: sa.Connection, batch: sa.Row[Any]) -> dict[str, int]:
    """Counts of what people or other imports have added to this import's posts and spans."""

    def on_its_posts(table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.post_id.between(batch.first_post_id, batch.last_post_id)

    def from_elsewhere(table: sa.Table) -> sa.ColumnElement[bool]:
        return on_its_posts(table) & table.c.import_id.is_distinct_from(batch.id)

    lost_spans = sa.select(spans.c.id).where(on_its_posts(spans) | (spans.c.import_id == batch.id))
    lost_links = links.c.from_span_id.in_(lost_spans) | links.c.to_span_id.in_(lost_spans)
    answered = from_elsewhere(labels) & labels.c.answer.in_(("yes", "no", "unsure"))
    queries = {
        "labels": sa.select(*labels.c["post_id", "target_id", "annotator_id"]).where(answered),
        "decisions": sa.select(*decisions.c["post_id", "target_id"]).where(on_its_posts(decisions)),
        "spans": sa.select(spans.c.id).where(from_elsewhere(spans), spans.c.removed_at.is_(None)),
        "notes": sa.select(*notes.c["post_id", "annotator_id"]).where(on_its_posts(notes)),
        "links": sa.select(links.c.id).where(lost_links, links.c.removed_at.is_(None)),
    }
    counts = {
        name: connection.scalar(sa.select(sa.func.count()).select_from(query.distinct().subquery()))
        for name, query in queries.items()
    }
    return {name: count for name, count in counts.items() if count}


def delete_import(connection: sa.Connection, import_id: int) -> None:
    """Delete its labels, spans and drug tags, and put back the thanks that it changed."""
    for changes, table, changed_id in THANKS_CHANGES:
        _revert_thanks(connection, import_id, changes, table, changed_id)
    connection.execute(labels.delete().where(labels.c.import_id == import_id))
    in_use = sa.union(sa.select(labels.c.target_id), sa.select(decisions.c.target_id))
    adopted = targets.update().where(targets.c.import_id == import_id, targets.c.id.in_(in_use))
    connection.execute(adopted.values(import_id=None))
    connection.execute(imports.delete().where(imports.c.id == import_id))


def _revert_thanks(
    connection: sa.Connection,
    import_id: int,
    changes: sa.Table,
    table: sa.Table,
    changed_id: sa.Column[Any],
) -> None:
    """Where a later import changed them again, its value stays and it inherits the old one."""
    undone, other = changes.alias(), changes.alias()
    undone_id = undone.c[changed_id.name]
    later = (other.c[changed_id.name] == undone_id) & (other.c.import_id > import_id)
    following = sa.select(sa.func.min(other.c.import_id)).where(later).scalar_subquery()
    mine = undone.c.import_id == import_id
    last = table.update().where(mine, undone_id == table.c.id, following.is_(None))
    connection.execute(last.values(thanks=undone.c.old))
    heirs = changes.update().where(mine, undone_id == changed_id, changes.c.import_id == following)
    connection.execute(heirs.values(old=undone.c.old))


def delete_emptied(connection: sa.Connection, owner: str, ids: list[int]) -> list[int]:
    """Of these threads or members, delete the ones without posts. `owner` is the posts' column."""
    table = {"thread_id": threads, "member_id": members}[owner]
    has_posts = sa.exists().where(posts.c[owner] == table.c.id)
    emptied = table.delete().where(among(table.c.id, ids), ~has_posts)
    return list(connection.scalars(emptied.returning(table.c.id)))


def owners(connection: sa.Connection, owner: str, ids: list[int]) -> list[int]:
    """The threads or members of these posts."""
    query = sa.select(posts.c[owner]).where(among(posts.c.id, ids), posts.c[owner].is_not(None))
    return list(connection.scalars(query.distinct()))
