"""Removes posts, with the threads and members that they leave empty and what was derived."""

import numpy as np
from sqlalchemy import Connection

from db import imports
from db.derived_store import discard_rows
from db.posts import publication
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

STEP = 20_000


def remove_posts(connection: Connection, post_ids: list[int]) -> list[int]:
    """Returns the threads that they were in.

    Call it in a write transaction under the "import" lock. Then renew the posts' revision, and
    call `discard_derived`.
    """
    threads = imports.owners(connection, "thread_id", post_ids)
    members = imports.owners(connection, "member_id", post_ids)
    imports.delete_posts(connection, post_ids)
    imports.delete_emptied(connection, "thread_id", threads)
    imports.delete_emptied(connection, "member_id", members)
    return threads


def discard_derived(project: Project) -> None:
    """Delete what was made from posts, threads and members that are gone."""
    from neat.workflows.classifiers.embed_posts import (
        erase_removed_vectors,  # too heavy for the web process
    )

    index = post_index(project)
    with project.store.read() as connection:
        last = publication(connection)._mapping
    present = {"post_id": index.ids, "thread_id": index.thread, "member_id": index.member}
    for column, ids in present.items():
        every = np.arange(1, last[column] + 1)
        gone = every[~np.isin(every, ids)]
        for start in range(0, len(gone), STEP):
            with project.derived.write() as connection:
                discard_rows(connection, column, gone[start : start + STEP].tolist())
    erase_removed_vectors(project)
