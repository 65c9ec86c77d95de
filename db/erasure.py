"""Erasing a member: finding them, keeping them out, and leaving no bytes behind."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from db.database import Database, among, load_tables
from db.derived.base import stage_state
from db.derived.mentions import corrected_posts, exposures, mentions, readings
from db.imports import SEARCH_COMMANDS
from db.jobs import jobs
from db.labelling.labels import id_for_name
from db.schema.annotation import decisions, notes, spans
from db.schema.corpus import (
    forgotten_members,
    forgotten_words,
    imports,
    members,
    post_holdings,
    posts,
    sources,
    threads,
)
from db.schema.knowledge import signal_reviews


def members_called(connection: sa.Connection, name: str, key: str) -> Sequence[int]:
    """Those who are shown under this name, or whose real name hashes to `key`."""
    query = sa.select(members.c.id).where((members.c.name == name) | (members.c.key == key))
    return connection.scalars(query).all()


def member_row(connection: sa.Connection, member_id: int) -> sa.Row[Any] | None:
    return connection.execute(members.select().where(members.c.id == member_id)).first()


def forgotten(connection: sa.Connection) -> set[tuple[str, str]]:
    """The source and key of everybody who is kept out."""
    query = sa.select(sources.c.name, forgotten_members.c.key).join_from(forgotten_members, sources)
    return {(source, key) for source, key in connection.execute(query)}


def keep_out(connection: sa.Connection, source_id: int, keys: Iterable[str]) -> None:
    rows = [{"source_id": source_id, "key": key} for key in keys]
    connection.execute(insert(forgotten_members).on_conflict_do_nothing(), rows)


def keep_out_of(connection: sa.Connection, kept_out: Iterable[tuple[str, str]]) -> None:
    """Each is the name of a source and a key."""
    for source, key in kept_out:
        keep_out(connection, id_for_name(connection, sources, source), [key])


def forgotten_hashes(connection: sa.Connection) -> dict[str, Any]:
    if not sa.inspect(connection).has_table(forgotten_words.name):  # a store that is not upgraded
        return {}
    return dict(connection.execute(forgotten_words.select()).all())


def keep_hashes(connection: sa.Connection, hashes: Mapping[str, Any]) -> None:
    if rows := [{"key": key, "words": value} for key, value in hashes.items()]:
        connection.execute(insert(forgotten_words).prefix_with("OR REPLACE"), rows)


def members_with_keys(connection: sa.Connection, keys: Iterable[str]) -> set[tuple[str, str]]:
    """Their sources and keys."""
    query = sa.select(sources.c.name, members.c.key).join_from(members, sources)
    return {
        (source, key) for source, key in connection.execute(query.where(among(members.c.key, keys)))
    }


def posts_with_holdings(connection: sa.Connection) -> Sequence[int]:
    query = sa.select(post_holdings.c.post_id).where(post_holdings.c.fields.is_not(None))
    return connection.scalars(query.distinct()).all()


def rename_threads(connection: sa.Connection, keys: Mapping[int, str]) -> None:
    for thread_id, key in keys.items():
        connection.execute(threads.update().where(threads.c.id == thread_id).values(key=key))


def mask_own_writing(connection: sa.Connection, hide: Callable[[str], str]) -> None:
    """Mask what the team typed about other posts, and the names of imported files."""
    typed = notes.c.text, decisions.c.note, signal_reviews.c.note, spans.c.concept
    for column in (*typed, imports.c.description):
        for text in connection.scalars(sa.select(column).where(column != "").distinct()).all():
            if (hidden := hide(text)) != text:
                connection.execute(
                    column.table.update().where(column == text).values({column: hidden})
                )


def members_kept_out(connection: sa.Connection) -> Sequence[int]:
    """Members who should not be here, because a backup brought them back."""
    listed = sa.select(forgotten_members.c.source_id, forgotten_members.c.key)
    query = sa.select(members.c.id).where(sa.tuple_(members.c.source_id, members.c.key).in_(listed))
    return connection.scalars(query).all()


def delete_member(connection: sa.Connection, member_id: int) -> None:
    connection.execute(members.delete().where(members.c.id == member_id))


def replace_texts(connection: sa.Connection, texts: Mapping[int, str]) -> None:
    """Mask texts in place. The lengths must stay, so that all offsets hold."""
    old = sa.select(sa.literal("delete"), posts.c.id, posts.c.text).where(among(posts.c.id, texts))
    connection.execute(SEARCH_COMMANDS.insert().from_select(["post_search", "rowid", "text"], old))
    for post_id, text in texts.items():
        connection.execute(posts.update().where(posts.c.id == post_id).values(text=text))
        connection.execute(SEARCH_COMMANDS.insert().values(rowid=post_id, text=text))


def merge_search_index(connection: sa.Connection) -> None:
    """Until its parts are merged, the index keeps deleted words, marked as deleted."""
    connection.execute(SEARCH_COMMANDS.insert().values(post_search="optimize"))


def delete_model_results(connection: sa.Connection, kept_stage: str) -> None:
    """Empty derived.db but for the mentions, each of which comes from one post."""
    connection.execute(stage_state.delete().where(stage_state.c.name != kept_stage))
    for table in load_tables("db.derived").tables.values():
        if table not in (stage_state, mentions, exposures, readings, corrected_posts):
            connection.execute(table.delete())


def delete_finished_jobs(connection: sa.Connection) -> None:
    connection.execute(jobs.delete().where(jobs.c.state != "running"))


def drop_deleted_bytes(database: Database) -> None:
    """Rewrite the file without its free space, and empty the write-ahead log."""
    with database.connect() as connection:
        connection.exec_driver_sql("VACUUM")
        checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"
        # SQLite waits for readers, but not for the checkpoint that follows every save.
        while tuple(outcome := connection.exec_driver_sql(checkpoint).one()) == (1, -1, -1):
            time.sleep(0.05)
        if outcome[0]:
            raise database.error(f"Another program keeps reading {database.path}. Close it.")
