"""Posts that several imports hold: what each says about them, and changing them to match."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from db.database import Rows, among, driver, load_tables
from db.imports import SEARCH_COMMANDS
from db.posts import IS_LEAVING, publication
from db.schema.annotation import decisions, labels, spans
from db.schema.corpus import members, post_holdings, posts, thread_drugs, threads


class StoredPost(NamedTuple):
    """A post with its thread and member given by their keys, which outlast their rows."""

    id: int
    key: str
    thread: str
    parent_key: str | None
    created_at: int | None
    thanks: int | None
    board: str | None
    url: str | None
    condition: str | None
    rating: float | None
    subject: str | None
    title_length: int
    text: str
    source_id: int
    thread_id: int
    member_key: str | None
    member_name: str | None
    name_key: str | None
    name_words: int | None


class PostsAside:
    """Posts that a preview has read, in a file without a name that goes when it is closed."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.execute(f"CREATE TABLE posts (source, {', '.join(StoredPost._fields)})")
        self._file.execute("CREATE INDEX by_key ON posts (source, key)")

    def add(self, source: str, new: Iterable[StoredPost]) -> None:
        statement = f"INSERT INTO posts VALUES (?{', ?' * len(StoredPost._fields)})"
        self._file.executemany(statement, ((source, *post) for post in new))

    def by_key(self, source: str, keys: list[str]) -> dict[str, StoredPost]:
        query = "SELECT * FROM posts WHERE source = ? AND key IN (SELECT value FROM json_each(?))"
        rows = self._file.execute(query, (source, json.dumps(keys)))
        return {row[2]: StoredPost._make(row[1:]) for row in rows}

    def close(self) -> None:
        self._file.close()


_STORED = sa.select(
    *posts.c["id", "key"],
    threads.c.key,
    *posts.c[StoredPost._fields[3:-4]],
    *members.c["key", "name", "name_key", "name_words"],
).select_from(posts.join(threads).outerjoin(members, members.c.id == posts.c.member_id))


def posts_by_key(
    connection: sa.Connection, source_id: int, keys: Iterable[str]
) -> dict[str, StoredPost]:
    """Staged posts are included."""
    query = _STORED.where(posts.c.source_id == source_id, among(posts.c.key, keys))
    return {row[1]: StoredPost._make(row) for row in connection.execute(query).all()}


def posts_by_id(connection: sa.Connection, post_ids: Iterable[int]) -> list[StoredPost]:
    query = _STORED.where(among(posts.c.id, post_ids)).order_by(posts.c.id)
    return list(map(StoredPost._make, connection.execute(query).all()))


def posts_held_by(
    connection: sa.Connection, batch: Any, source_id: int, key_pattern: str = "*"
) -> Iterator[StoredPost]:
    """In the order of their import."""
    known = sa.select(post_holdings.c.post_id).where(post_holdings.c.import_id == batch.id)
    held = posts.c.id.between(batch.first_post_id, batch.last_post_id) | posts.c.id.in_(known)
    chosen = (posts.c.source_id + 0 == source_id) & posts.c.key.op("GLOB")(key_pattern)
    query = _STORED.where(held, chosen).order_by(sa.func.coalesce(posts.c.first_id, posts.c.id))
    return map(StoredPost._make, connection.execute(query))


def list_first_holders(connection: sa.Connection, post_ids: Iterable[int]) -> None:
    """Give the imports that added these posts their rows, before the posts get any other."""
    connection.exec_driver_sql(
        "INSERT INTO post_holdings SELECT value, imports.id, NULL FROM json_each(?)"
        " JOIN imports ON value BETWEEN first_post_id AND last_post_id WHERE withdrawn IS NULL"
        " ON CONFLICT DO NOTHING",
        (json.dumps(list(post_ids)),),
    )


def write_holdings(connection: sa.Connection, rows: Iterable[tuple[int, int, Any]]) -> None:
    """Each is a post, an import and its fields."""
    encoded = [(post, batch, fields and json.dumps(fields)) for post, batch, fields in rows]
    driver(connection).executemany("INSERT OR REPLACE INTO post_holdings VALUES (?, ?, ?)", encoded)


def holdings_of(connection: sa.Connection, post_ids: Iterable[int]) -> dict[int, dict[int, Any]]:
    """The fields by post and then by import, oldest first."""
    query = post_holdings.select().where(among(post_holdings.c.post_id, post_ids))
    found: dict[int, dict[int, Any]] = {}
    for post_id, import_id, fields in connection.execute(
        query.order_by(*post_holdings.primary_key)
    ):
        found.setdefault(post_id, {})[import_id] = fields
    return found


def shared_posts(connection: sa.Connection, import_id: int) -> list[int]:
    query = sa.select(post_holdings.c.post_id).where(post_holdings.c.import_id == import_id)
    return list(connection.scalars(query))


def release(connection: sa.Connection, import_id: int, post_ids: Iterable[int]) -> None:
    held = among(post_holdings.c.post_id, post_ids)
    connection.execute(post_holdings.delete().where(held, post_holdings.c.import_id == import_id))


def tags_by_import(
    connection: sa.Connection, thread_ids: Iterable[int]
) -> dict[tuple[int, int], list[str]]:
    """Drug names by thread and import."""
    found: dict[tuple[int, int], list[str]] = {}
    query = thread_drugs.select().where(among(thread_drugs.c.thread_id, thread_ids))
    for thread_id, name, import_id in connection.execute(query):
        found.setdefault((thread_id, import_id), []).append(name)
    return found


def delete_tags(connection: sa.Connection, pairs: Iterable[tuple[int, int]]) -> None:
    """Each pair is a thread and an import."""
    statement = "DELETE FROM thread_drugs WHERE thread_id = ? AND import_id = ?"
    driver(connection).executemany(statement, pairs)


def published_row(
    connection: sa.Connection, table: sa.Table, source_id: int, key: str
) -> tuple[int, bool]:
    """The id of a thread or a member, and whether it is one for a row that is yet to be added."""
    statement = f"SELECT id FROM {table.name} WHERE source_id = ? AND key = ?"
    found = driver(connection).execute(statement, (source_id, key)).fetchone()
    return (found[0], False) if found else (_next_id(connection, f"{table.name[:-1]}_id"), True)


def _next_id(connection: sa.Connection, name: str) -> int:
    """It is visible at once, so no import may be staging."""
    statement = f"UPDATE published SET {name} = {name} + 1 RETURNING {name}"
    return driver(connection).execute(statement).fetchall()[0][0]


def change_post(connection: sa.Connection, post_id: int, values: Mapping[str, Any]) -> None:
    """A key that another post has taken meanwhile leaves the row as it is."""
    columns = ", ".join(f"{name} = ?" for name in values)
    statement = f"UPDATE OR IGNORE posts SET {columns} WHERE id = ?"
    driver(connection).execute(statement, (*values.values(), post_id))


def join_parents_threads(connection: sa.Connection, thread_ids: Iterable[int]) -> None:
    """Merge each thread into that of the post which it is named after."""
    run = driver(connection).execute
    for stray in thread_ids:
        found = run(
            "SELECT home.id, home.key FROM threads AS stray"
            " JOIN posts USING (source_id, key) JOIN threads AS home ON home.id = posts.thread_id"
            " WHERE stray.id = ? AND home.id != stray.id",
            (stray,),
        ).fetchone()
        if found:
            home, key = found
            run(
                "UPDATE post_holdings SET fields = json_set(fields, '$.thread', ?)"
                " WHERE post_id IN (SELECT id FROM posts WHERE thread_id = ?)",
                (key, stray),
            )
            for table in ("posts", "thread_drugs"):
                run(
                    f"UPDATE OR IGNORE {table} SET thread_id = ? WHERE thread_id = ?", (home, stray)
                )
            run("DELETE FROM threads WHERE id = ?", (stray,))


def has_answers(connection: sa.Connection, post_id: int) -> bool:
    given = (sa.exists().where(table.c.post_id == post_id) for table in (labels, decisions))
    return bool(connection.scalar(sa.select(sa.or_(*given))))


def marked_extent(connection: sa.Connection, post_id: int) -> tuple[int, int] | None:
    """From the start of a post's first standing span to the end of its last."""
    statement = 'SELECT min(start), max("end") FROM spans WHERE post_id = ? AND removed_at IS NULL'
    start, end = driver(connection).execute(statement, (post_id,)).fetchone()
    return None if start is None else (start, end)


def replace_text(connection: sa.Connection, post: StoredPost, text: str, shift: int) -> int:
    """Give a post another text, and move its spans. Returns its id from now on.

    All that is derived takes a post's text to be fixed, so a visible post also gets a new id.
    """
    old = {"post_search": "delete", "rowid": post.id, "text": post.text}
    connection.execute(SEARCH_COMMANDS.insert(), old)
    post_id = (
        post.id if post.id > publication(connection).post_id else _renumber(connection, post.id)
    )
    change_post(connection, post_id, {"text": text})
    connection.execute(SEARCH_COMMANDS.insert(), {"rowid": post_id, "text": text})
    if shift:
        moved = spans.update().where(spans.c.post_id == post_id, spans.c.start + shift >= 0)
        connection.execute(moved.values(start=spans.c.start + shift, end=spans.c.end + shift))
    return post_id


def _renumber(connection: sa.Connection, post_id: int) -> int:
    list_first_holders(connection, [post_id])
    new_id, run = _next_id(connection, "post_id"), driver(connection).execute
    run("PRAGMA defer_foreign_keys = ON")  # until the commit
    run("UPDATE posts SET id = ?, first_id = ifnull(first_id, id) WHERE id = ?", (new_id, post_id))
    for table, column in _references_to_posts():
        run(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new_id, post_id))
    return new_id


@cache
def _references_to_posts() -> list[tuple[str, str]]:
    tables = load_tables("db.schema").tables.values()
    keys = (key for table in tables for key in table.foreign_keys if key.references(posts))
    return [(key.parent.table.name, key.parent.name) for key in keys]


def title_claims(connection: sa.Connection, thread_ids: Iterable[int]) -> Rows:
    """The posts of these threads that came with a title: id, thread, date and that title."""
    title = sa.func.coalesce(posts.c.subject, sa.func.substr(posts.c.text, 1, posts.c.title_length))
    query = sa.select(
        *posts.c["id", "thread_id", "created_at"],
        title.label("title"),
        *posts.c["subject", "title_length"],
    )
    claims = posts.c.subject.is_not(None) | (posts.c.title_length > 0)
    query = query.where(among(posts.c.thread_id, thread_ids), claims, ~IS_LEAVING)
    return connection.execute(query.order_by(posts.c.id)).all()
