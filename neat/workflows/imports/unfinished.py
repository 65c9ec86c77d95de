"""Long changes to the posts, in transactions so short that people can go on labelling.

The list of imports says what is left to do, so whoever comes after a killed process finishes it.
"""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Connection

from db import holdings, imports
from db.database import let_others_write
from db.posts import corpus_counts, leaving_posts
from neat.workflows.erasure.post_removal import discard_derived, remove_posts
from neat.workflows.imports.settling import settle_posts, settle_titles
from neat.workflows.project import Project

STEP = 400  # posts or threads


def finish_imports(project: Project, *, apart_from: int = 0) -> None:
    """Delete what was staged and not published, and finish updating or removing known posts."""
    with project.lock("import"):
        discard_unpublished(project)
        for batch in _unfinished(project):
            if batch.id != apart_from:
                (_take_back if batch.withdrawn else _settle)(project, batch)


def finish_killed_work(project: Project) -> None:
    """As `finish_imports`, but without waiting for an import that is only staging."""
    if _unfinished(project):
        finish_imports(project)


def _unfinished(project: Project) -> list[Any]:
    with project.store.read() as connection:
        return [row for row in imports.import_rows(connection) if row.withdrawn or row.unsettled]


def in_steps(
    project: Project, change: Callable[[Connection, list[int]], object], ids: Sequence[int]
) -> None:
    for start in range(0, len(ids), STEP):
        if start:
            let_others_write()
        with project.store.write() as connection:
            change(connection, list(ids[start : start + STEP]))


def discard_unpublished(project: Project) -> None:
    deleted = 0
    while True:
        with project.store.write() as connection:
            some = imports.discard_unpublished(connection)
        if not some:
            return _give_back_space(project, deleted)
        deleted += some
        let_others_write()


def _settle(project: Project, batch: Any) -> None:
    in_steps(project, _settle_posts, batch.unsettled["posts"])
    in_steps(project, holdings.join_parents_threads, batch.unsettled["strays"])
    in_steps(project, settle_titles, batch.unsettled["threads"])
    with project.store.write() as connection:
        imports.change_import(connection, batch.id, unsettled=None)
        imports.renew_revision(connection)
    # New thanks alone leave nothing derived behind.
    if batch.summary["updated_posts"] or batch.unsettled["threads"] or batch.unsettled["strays"]:
        discard_derived(project)


def _settle_posts(connection: Connection, post_ids: list[int]) -> None:
    settle_titles(connection, settle_posts(connection, post_ids))


def _take_back(project: Project, batch: Any) -> None:
    def remove(connection: Connection, post_ids: list[int]) -> None:
        threads = remove_posts(connection, post_ids)
        settle_titles(connection, threads)

    def release(connection: Connection, post_ids: list[int]) -> None:
        holdings.release(connection, batch.id, post_ids)
        _settle_posts(connection, post_ids)

    with project.store.read() as connection:
        leaving = leaving_posts(connection)
    in_steps(project, remove, leaving)
    while shared := _shared_posts(project, batch):  # settling a title can give one a new id
        in_steps(project, release, shared)
    with project.store.write() as connection:
        imports.delete_import(connection, batch.id)
        imports.renew_revision(connection)
    discard_derived(project)
    _give_back_space(project, len(leaving))


def _shared_posts(project: Project, batch: Any) -> list[int]:
    with project.store.read() as connection:
        return holdings.shared_posts(connection, batch.id)


def _give_back_space(project: Project, deleted_posts: int) -> None:
    if deleted_posts:
        with project.store.read() as connection:
            # Merging rewrites the whole search index, which a few posts are not worth.
            merging = first = deleted_posts > corpus_counts(connection)["posts"] // 10
        while merging:
            with project.store.write() as connection:
                merging, first = imports.merge_search_parts(connection, first=first), False
            let_others_write()
        project.store.give_back_space()
