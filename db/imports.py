"""Writing an import in short invisible batches, publishing it, and taking it back."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from db.database import Rows, among, driver, insert_rows
from db.posts import only_held_by, posts_only_held_by, publication
from db.schema.annotation import (
    decisions,
    holdings_of,
    labels,
    links,
    notes,
    spans,
    targets,
)
from db.schema.checks import check_answers, check_members
from db.schema.corpus import (
    imports,
    member_thanks_changes,
    members,
    post_holdings,
    posts,
    published,
    sources,
    thread_drugs,
    threads,
)
from db.schema.readers import second_readings

SEARCH_COMMANDS = sa.table("post_search", *map(sa.column, ("post_search", "rank", "rowid", "text")))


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


def has_posts(connection: sa.Connection, source: int) -> bool:
    return bool(connection.scalar(sa.exists().where(posts.c.source_id == source).select()))


def all_keys(connection: sa.Connection) -> Sequence[str]:
    """The source's own ids of all posts and threads."""
    return connection.scalars(sa.union(sa.select(posts.c.key), sa.select(threads.c.key))).all()


def rows_by_key(
    connection: sa.Connection, table: sa.Table, source: int, keys: Iterable[str], *columns: str
) -> dict[str, sa.Row[Any]]:
    """Known posts, threads or members of a source, staged ones included."""
    query = sa.select(table.c.key, table.c.id, *(table.c[name] for name in columns))
    query = query.where(table.c.source_id == source, among(table.c.key, keys))
    return {row[0]: row for row in connection.execute(query).all()}


def index_posts_after(connection: sa.Connection, post_id: int) -> None:
    """Call it in the transaction that added them: deleting a post expects its entry."""
    connection.exec_driver_sql(
        "INSERT INTO post_search (rowid, text) SELECT id, text FROM posts WHERE id > ?", (post_id,)
    )


def stage_member_thanks(connection: sa.Connection, rows: list[tuple[Any, ...]]) -> None:
    """Rows are the import, the member, and the old and new thanks. The last one counts."""
    statement = "INSERT OR REPLACE INTO member_thanks_changes VALUES (?, ?, ?, ?)"
    driver(connection).executemany(statement, rows)


def add_spellings(connection: sa.Connection, rows: list[tuple[Any, ...]]) -> None:
    """Rows are the name's hash and number of words, the source and the member's key."""
    statement = "UPDATE members SET name_key = ?, name_words = ? WHERE source_id = ? AND key = ?"
    driver(connection).executemany(statement, rows)


def add_tags(connection: sa.Connection, tags: set[tuple[int, str, int]]) -> int:
    """Each is a thread, a drug and an import. Returns how many no import had given before."""
    query = sa.select(*thread_drugs.c["thread_id", "name"])
    query = query.where(among(thread_drugs.c.thread_id, {tag[0] for tag in tags}))
    known = set(map(tuple, connection.execute(query))) if tags else set()
    insert_rows(connection, thread_drugs, sorted(tags), ignore_known=True)
    return len({tag[:2] for tag in tags} - known)


def label_history(connection: sa.Connection, post_ids: Iterable[int]) -> Rows:
    """Every answer ever given on these posts, oldest first."""
    query = sa.select(
        *labels.c["post_id", "target_id", "annotator_id", "answer", "import_id", "id"]
    )
    query = query.where(among(labels.c.post_id, post_ids)).order_by(labels.c.id)
    return connection.execute(query).all()


def imported_answers(connection: sa.Connection, post_id: int) -> set[tuple[str, str]]:
    """Each under the names that its target goes by, in lower case."""
    query = sa.select(labels.c.answer, targets.c.name, targets.c.built_in).join_from(
        labels, targets
    )
    rows = connection.execute(query.where(labels.c.post_id == post_id, labels.c.import_id > 0))
    return {(name.casefold(), answer) for answer, *names in rows for name in names if name}


def span_history(connection: sa.Connection, post_ids: Iterable[int]) -> dict[tuple[Any, ...], int]:
    """The id of every span ever marked on these posts, the removed ones too."""
    query = sa.select(*spans.c["post_id", "annotator_id", "start", "end", "label", "id"])
    query = query.where(among(spans.c.post_id, post_ids), spans.c.origin != "rejected")
    return {tuple(key): span_id for *key, span_id in connection.execute(query)}


def decision_history(
    connection: sa.Connection, post_ids: Iterable[int]
) -> dict[tuple[Any, ...], int]:
    """The id of every decision ever made on these posts."""
    query = sa.select(*decisions.c["post_id", "target_id", "annotator_id", "answer", "id"])
    rows = connection.execute(query.where(among(decisions.c.post_id, post_ids)))
    return {tuple(key): row_id for *key, row_id in rows}


def link_history(connection: sa.Connection, span_ids: Iterable[int]) -> dict[tuple[Any, ...], int]:
    """The id of every link ever drawn from these spans, the removed ones too."""
    query = sa.select(*links.c["from_span_id", "to_span_id", "annotator_id", "id"])
    rows = connection.execute(query.where(among(links.c.from_span_id, span_ids)))
    return {tuple(key): row_id for *key, row_id in rows}


def add_work(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def publish(
    connection: sa.Connection, import_id: int, summary: dict[str, Any], unsettled: Any
) -> None:
    last = publication(connection)
    highest = {
        name: max(last._mapping[name], connection.scalar(sa.func.max(table.c.id).select()) or 0)
        for name, table in (("post_id", posts), ("thread_id", threads), ("member_id", members))
    }
    changes = member_thanks_changes.c
    changed = members.update().where(
        changes.import_id == import_id, changes.member_id == members.c.id
    )
    connection.execute(changed.values(thanks=changes.new))
    change_import(
        connection, import_id, last_post_id=highest["post_id"], summary=summary, unsettled=unsettled
    )
    connection.execute(published.update().values(import_id=import_id, **highest))


def change_import(connection: sa.Connection, import_id: int, **values: Any) -> None:
    connection.execute(imports.update().where(imports.c.id == import_id).values(values))


def renew_revision(connection: sa.Connection) -> None:
    """Tell every cache that the posts have changed."""
    connection.execute(published.update().values(revision=secrets.token_hex(8)))


def delete_posts(connection: sa.Connection, post_ids: list[int]) -> None:
    """Delete posts with their search entries and everything that refers to them."""
    chosen = among(posts.c.id, post_ids)
    entries = sa.select(sa.literal("delete"), posts.c.id, posts.c.text).where(chosen)
    connection.execute(
        SEARCH_COMMANDS.insert().from_select(["post_search", "rowid", "text"], entries)
    )
    connection.execute(posts.delete().where(chosen))


def merge_search_parts(connection: sa.Connection, *, first: bool) -> bool:
    """One short step of dropping deleted words from the index. Returns whether more are needed."""
    before = driver(connection).total_changes
    step = SEARCH_COMMANDS.insert().values(post_search="merge", rank=-200 if first else 200)
    connection.execute(step)
    return driver(connection).total_changes - before > 1


def discard_unpublished(connection: sa.Connection, limit: int = 500) -> int:
    """Delete some of what an unfinished import left. Returns how many posts, and 0 once done."""
    last = publication(connection)
    staged = sa.select(posts.c.id).where(posts.c.id > last.post_id).limit(limit)
    if post_ids := list(connection.scalars(staged)):
        delete_posts(connection, post_ids)
        return len(post_ids)
    connection.execute(threads.delete().where(threads.c.id > last.thread_id))
    connection.execute(members.delete().where(members.c.id > last.member_id))
    connection.execute(imports.delete().where(imports.c.id > last.import_id))
    return 0


def import_rows(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    """The published imports, newest first."""
    query = imports.select().where(imports.c.id <= publication(connection).import_id)
    return connection.execute(query.order_by(imports.c.id.desc())).all()


def checked_owners(connection: sa.Connection) -> set[int | str]:
    """The keys of the members, and the ids of the threads, about whom a check has answers."""
    query = sa.select(members.c.key, check_members.c.thread_id)
    query = query.select_from(check_answers.join(check_members).outerjoin(members))
    return {key or thread_id for key, thread_id in connection.execute(query)}


def post_count(connection: sa.Connection, batch: sa.Row[Any]) -> int:
    """How many posts no other import holds."""
    counted = sa.select(sa.func.count()).select_from(posts_only_held_by(batch).subquery())
    return connection.execute(counted).scalar_one()


def work_at_stake(connection: sa.Connection, batch: sa.Row[Any]) -> dict[str, int]:
    """Counts of what people or other imports have added to the posts and spans that go with it."""

    def on_its_posts(table: sa.Table) -> sa.ColumnElement[bool]:
        return only_held_by(batch, table.c.post_id)

    def only_its(table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.import_id.is_not_distinct_from(batch.id) & _heir(table, batch.id).is_(None)

    def from_elsewhere(table: sa.Table) -> sa.ColumnElement[bool]:
        return on_its_posts(table) & ~only_its(table)

    lost_spans = sa.select(spans.c.id).where(on_its_posts(spans) | only_its(spans))
    lost_links = links.c.from_span_id.in_(lost_spans) | links.c.to_span_id.in_(lost_spans)
    answered = from_elsewhere(labels) & labels.c.answer.in_(("yes", "no", "unsure"))
    read = sa.func.json_each(check_members.c.posts).table_valued("value")
    checked = sa.select(check_answers.c.check_member_id).join(check_members).join(read, sa.true())
    at_risk = only_held_by(batch, read.c.value)
    if batch.summary.get("updated_posts"):  # the members whom it gave to known posts go too
        its = sa.select(post_holdings.c.post_id).where(post_holdings.c.import_id == batch.id)
        at_risk |= read.c.value.in_(its)
    queries = {
        "checked members": checked.where(at_risk),
        "labels": sa.select(*labels.c["post_id", "target_id", "annotator_id"]).where(answered),
        "decisions": sa.select(*decisions.c["post_id", "target_id"]).where(
            from_elsewhere(decisions)
        ),
        "spans": sa.select(spans.c.id).where(from_elsewhere(spans), spans.c.removed_at.is_(None)),
        "notes": sa.select(*notes.c["post_id", "annotator_id"]).where(on_its_posts(notes)),
        "links": sa.select(links.c.id).where(
            lost_links, ~only_its(links), links.c.removed_at.is_(None)
        ),
        "readings": sa.select(second_readings.c.id).where(on_its_posts(second_readings)),
    }
    counts = {
        name: connection.scalar(sa.select(sa.func.count()).select_from(query.distinct().subquery()))
        for name, query in queries.items()
    }
    return {name: count for name, count in counts.items() if count}


def _heir(table: sa.Table, import_id: int) -> sa.ScalarSelect[int]:
    """The first other import that holds a piece of work."""
    holdings = holdings_of[table].c
    first = sa.select(sa.func.min(holdings.import_id)).correlate(table)
    return first.where(
        holdings.row_id == table.c.id, holdings.import_id != import_id
    ).scalar_subquery()


def withdraw(connection: sa.Connection, import_id: int) -> None:
    """Hide the posts that only it holds, and take back its annotations, tags and thanks."""
    _revert_member_thanks(connection, import_id)
    for table in holdings_of:
        its, heir = table.c.import_id == import_id, _heir(table, import_id)
        connection.execute(table.update().where(its, heir.is_not(None)).values(import_id=heir))
        connection.execute(table.delete().where(its))
    connection.execute(thread_drugs.delete().where(thread_drugs.c.import_id == import_id))
    change_import(connection, import_id, withdrawn=True)


def delete_import(connection: sa.Connection, import_id: int) -> None:
    """A target that it brought stays if it is in use."""
    in_use = sa.union(sa.select(labels.c.target_id), sa.select(decisions.c.target_id))
    adopted = targets.update().where(targets.c.import_id == import_id, targets.c.id.in_(in_use))
    connection.execute(adopted.values(import_id=None))
    connection.execute(imports.delete().where(imports.c.id == import_id))


def _revert_member_thanks(connection: sa.Connection, import_id: int) -> None:
    """Where a later import gave them again, its value stays and it inherits the old one."""
    changes = member_thanks_changes
    undone, other = changes.alias(), changes.alias()
    later = (other.c.member_id == undone.c.member_id) & (other.c.import_id > import_id)
    following = sa.select(sa.func.min(other.c.import_id)).where(later).scalar_subquery()
    mine = undone.c.import_id == import_id
    last = members.update().where(mine, undone.c.member_id == members.c.id, following.is_(None))
    connection.execute(last.values(thanks=undone.c.old))
    heirs = (undone.c.member_id == changes.c.member_id) & (changes.c.import_id == following)
    connection.execute(changes.update().where(mine, heirs).values(old=undone.c.old))
    connection.execute(changes.delete().where(changes.c.import_id == import_id))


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
