"""Reading posts and members by id."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from db import posts as queries
from neat.errors import NeatError
from neat.workflows.project import Project
from neat.workflows.storage.post_index import MISSING, post_index


class Post(NamedTuple):
    """Fields that end in `id` are the project's numbers; `key`s are the source's own ids."""

    id: int
    thread_id: int
    member_id: int | None
    source: str
    key: str
    thread_key: str
    parent_key: str | None
    author: str | None
    created_at: int | None
    thanks: int | None
    board: str | None
    url: str | None
    title_length: int
    text: str
    condition: str | None = None  # what a review says the drug was taken for
    rating: float | None = None  # of the drug, on the source's own scale

    @property
    def title(self) -> str:
        return self.text[: self.title_length]


class Member(NamedTuple):
    id: int
    name: str
    source: str
    posts: int
    thanks: int | None  # the forum's own total, else the sum over their posts


def load_posts(project: Project, post_ids: Iterable[int]) -> list[Post]:
    """The posts in the order asked for. Unknown ids are left out."""
    wanted = [int(post_id) for post_id in post_ids]
    with project.store.read() as connection:
        found = {row[0]: Post(*row) for row in queries.post_rows(connection, wanted)}
    return [found[post_id] for post_id in wanted if post_id in found]


def post_texts(project: Project, post_ids: Iterable[int]) -> list[str]:
    """One text per id, in order; empty for a post that has been removed meanwhile."""
    wanted = [int(post_id) for post_id in post_ids]
    with project.store.read() as connection:
        found = queries.texts_by_id(connection, wanted)
    return [found.get(post_id, "") for post_id in wanted]


def text_batches(
    project: Project, post_ids: np.ndarray, size: int = 2000
) -> Iterator[tuple[np.ndarray, list[str]]]:
    """Ids with their texts. No transaction stays open between batches."""
    for start in range(0, len(post_ids), size):
        batch = post_ids[start : start + size]
        yield batch, post_texts(project, batch.tolist())


def find_post(project: Project, key: str, *, source: str | None = None) -> Post:
    """The post that has this id in its source."""
    with project.store.read() as connection:
        found = queries.post_ids_by_key(connection, key, source)
    if len(found) != 1:
        cause = "Several sources have a post" if found else "There is no post"
        raise NeatError(f"{cause} with the id {key!r}. Check the id and name its source.")
    return load_posts(project, found)[0]


def load_members(
    project: Project, member_ids: Iterable[int] | None = None, *, name: str | None = None
) -> list[Member]:
    """All members, or those with the given ids or name, in id order."""
    with project.store.read() as connection:
        rows = queries.member_rows(connection, member_ids, name=name)
    totals = post_index(project).member_totals
    return [
        Member(
            member_id,
            member_name,
            source,
            int(totals.posts[member_id]),
            own_thanks if own_thanks is not None else _known(totals.thanks[member_id]),
        )
        for member_id, member_name, source, own_thanks in rows
        if member_id < len(totals.posts)
    ]


def _known(value: np.int64) -> int | None:
    return None if value == MISSING else int(value)


def source_names(project: Project) -> dict[int, str]:
    with project.store.read() as connection:
        return queries.source_names(connection)


def tagged_drugs(project: Project) -> dict[int, list[str]]:
    """The names in the export's `drugs` column by thread id, not yet resolved."""
    tags = defaultdict(list)
    with project.store.read() as connection:
        for thread_id, name in queries.tagged_drugs(connection):
            tags[thread_id].append(name)
    return dict(tags)
