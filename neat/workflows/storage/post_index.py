"""Small facts about every post as arrays, so that filters and counts need no table scan."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from db.posts import MISSING, index_values, leaving_posts, publication
from neat.workflows.project import Project
from neat.workflows.storage import thread_order
from neat.workflows.storage.array_files import load_arrays, save_arrays

_COLUMNS = {
    "thread": np.int32,
    "member": np.int32,
    "source": np.int16,
    "created_at": np.int64,
    "thanks": np.int64,
    "has_text": np.bool_,
}


class MemberTotals(NamedTuple):
    """Indexed by member id; entry 0 gathers the posts without an author."""

    posts: np.ndarray
    thanks: np.ndarray  # MISSING where none of a member's posts has a count


@dataclass(frozen=True)
class PostIndex:
    """Each array is indexed by post id. Ids without a post, 0 among them, have thread 0."""

    revision: str
    thread: np.ndarray
    member: np.ndarray  # 0 for a post without an author
    source: np.ndarray
    created_at: np.ndarray  # Unix seconds, or MISSING
    thanks: np.ndarray  # or MISSING
    has_text: np.ndarray
    rank: np.ndarray  # orders a thread's posts where their dates do not

    def __len__(self) -> int:
        """The length of an array indexed by post id, not the number of posts."""
        return len(self.thread)

    @cached_property
    def present(self) -> np.ndarray:
        return self.thread > 0

    @cached_property
    def ids(self) -> np.ndarray:
        return np.flatnonzero(self.present)

    @cached_property
    def has_dates(self) -> bool:
        return bool((self.created_at != MISSING).any())

    @cached_property
    def has_thanks(self) -> bool:
        return bool((self.thanks != MISSING).any())

    @cached_property
    def thread_sizes(self) -> np.ndarray:
        """Indexed by thread id."""
        return np.bincount(self.thread[self.ids], minlength=1)

    @cached_property
    def reading_order(self) -> np.ndarray:
        """Post ids thread by thread, each thread's opening post first."""
        ids = self.ids
        return ids[
            thread_order.reading_order(self.thread[ids], self.created_at[ids], self.rank[ids])
        ]

    @cached_property
    def thread_starts(self) -> np.ndarray:
        """Where each thread begins in `reading_order`, indexed by thread id."""
        return np.cumsum(self.thread_sizes) - self.thread_sizes

    @cached_property
    def member_totals(self) -> MemberTotals:
        posts = np.bincount(self.member[self.ids], minlength=1)
        counted = self.thanks != MISSING
        member = self.member[counted]
        thanks = np.bincount(member, self.thanks[counted], minlength=len(posts)).astype(np.int64)
        thanks[np.bincount(member, minlength=len(posts)) == 0] = MISSING
        return MemberTotals(posts, thanks)

    def thread_posts(self, thread_id: int) -> np.ndarray:
        """A thread's post ids in reading order; empty for an unknown thread."""
        if not 0 < thread_id < len(self.thread_sizes):
            return self.ids[:0]
        start = self.thread_starts[thread_id]
        return self.reading_order[start : start + self.thread_sizes[thread_id]]

    def mask(self, post_ids: np.ndarray) -> np.ndarray:
        """True at those of `post_ids` that are posts of this index."""
        chosen = np.zeros(len(self), dtype=bool)
        chosen[post_ids[(post_ids > 0) & (post_ids < len(self))]] = True
        return chosen & self.present


def post_index(project: Project) -> PostIndex:
    """The index of the published posts, rebuilt only when they have changed."""
    with project.store.read() as connection:
        last = publication(connection)

        def load() -> PostIndex:
            path = project.cache / "post_index.safetensors"
            saved = load_arrays(path)
            if saved and saved.info["revision"] == last.revision and "rank" in saved.arrays:
                return PostIndex(last.revision, **saved.arrays)
            columns = _read_columns(connection, last.post_id)
            save_arrays(path, columns, revision=last.revision)
            return PostIndex(last.revision, **columns)

        return project.memory.get("post index", last.revision, load)


def _read_columns(connection: Connection, last_post_id: int) -> dict[str, np.ndarray]:
    values = np.fromiter(index_values(connection, last_post_id), dtype=np.int64)
    rows = values.reshape(-1, len(_COLUMNS) + 1)
    if leaving := leaving_posts(connection):
        rows = rows[~np.isin(rows[:, 0], leaving)]
    ids, *found = rows.T
    columns: dict[str, np.ndarray] = {}
    for (name, dtype), column in zip(_COLUMNS.items(), found, strict=True):
        columns[name] = np.full(last_post_id + 1, MISSING if dtype is np.int64 else 0, dtype=dtype)
        columns[name][ids] = column
    columns["rank"] = np.zeros(last_post_id + 1, dtype=np.int32)
    thread, created_at = columns["thread"][ids], columns["created_at"][ids]
    columns["rank"][ids] = thread_order.ranks(connection, ids, thread, created_at)
    return columns
