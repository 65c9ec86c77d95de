"""Removes posts, with the threads and members that they leave empty and what was derived."""

from typing import NamedTuple

from sqlalchemy import Connection

from db import imports
from db.derived_store import discard_rows
from neat.workflows.project import Project


class Removed(NamedTuple):
    post_ids: list[int]
    thread_ids: list[int]
    member_ids: list[int]


def remove_posts(connection: Connection, post_ids: list[int]) -> Removed:
    """Call it in a write transaction under the "import" lock, and `discard_derived` after it."""
    threads = imports.owners(connection, "thread_id", post_ids)
    members = imports.owners(connection, "member_id", post_ids)
    imports.delete_posts(connection, post_ids)
    imports.renew_revision(connection)
    return Removed(
        post_ids,
        imports.delete_emptied(connection, "thread_id", threads),
        imports.delete_emptied(connection, "member_id", members),
    )


def discard_derived(project: Project, removed: Removed) -> None:
    from neat.workflows.classifiers.embed_posts import (
        erase_removed_vectors,  # too heavy for the web process
    )

    with project.derived.write() as connection:
        for column, ids in zip(("post_id", "thread_id", "member_id"), removed, strict=True):
            discard_rows(connection, column, ids)
    erase_removed_vectors(project)
