"""Posts as every export shows them: under the source's own ids, with names and contacts masked."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from msgspec.json import decode

from db import exports as queries
from neat.corpus.writers.table import BATCH_ROWS
from neat.progress import Progress
from neat.workflows.exports.masks import Masks
from neat.workflows.posts import source_names, tagged_drugs
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import MISSING, post_index

POST_COLUMNS: dict[str, type] = {
    "source": str,
    "thread_id": str,
    "post_id": str,
    "parent_id": str,
    "author": str,
    "created_at": str,
    "thanks": int,
    "board": str,
    "url": str,
    "drugs": str,
    "condition": str,
    "rating": float,
    "title_length": int,
    "text": str,
}


class PostRows:
    """Reads posts in batches, and leaves no transaction open between them."""

    def __init__(self, project: Project, *, masked: bool) -> None:
        project.require(Role.VIEWER if masked else Role.ADMIN)
        self.index = post_index(project)
        self._project = project
        self.masks = Masks(project) if masked else None
        self._sources = source_names(project)
        self._drugs = {key: "; ".join(sorted(n)) for key, n in tagged_drugs(project).items()}
        with project.store.read() as connection:
            self._authors = queries.member_names(connection)

    def batches(
        self, post_ids: np.ndarray, progress: Progress
    ) -> Iterator[tuple[np.ndarray, dict[str, Any]]]:
        """Those of the ids that are still there, with their cells in each of POST_COLUMNS."""
        with ThreadPoolExecutor(1) as reader:  # a batch ahead, on another core
            ahead = reader.submit(self._fetch, post_ids[:BATCH_ROWS])
            for start in range(0, len(post_ids), BATCH_ROWS):
                progress("Exporting", start, len(post_ids))
                stored, following = ahead.result(), post_ids[start + BATCH_ROWS :][:BATCH_ROWS]
                ahead = reader.submit(self._fetch, following)
                yield self._cells(stored)

    def _fetch(self, post_ids: np.ndarray) -> tuple[bytes, ...]:
        with self._project.store.read() as connection:
            return queries.post_columns(connection, post_ids.tolist())

    def _cells(self, stored: tuple[bytes, ...]) -> tuple[np.ndarray, dict[str, Any]]:
        found, threads, keys, parents, boards, urls, *rest = map(decode, stored)
        conditions, ratings, title_lengths, texts = rest
        ids, index = np.array(found, dtype=np.int64), self.index
        if masks := self.masks:
            threads, keys, parents = map(masks.ids, (threads, keys, parents))
            boards, urls = masks.places(found, boards), masks.places(found, urls)
            conditions = masks.places(found, conditions)
            texts = masks.texts(found, texts)
        return ids, {
            "source": _look_up(self._sources, index.source[ids]),
            "thread_id": threads,
            "post_id": keys,
            "parent_id": parents,
            "author": _look_up(self._authors, index.member[ids]),
            "created_at": _iso_dates(index.created_at[ids]),
            "thanks": cells(index.thanks[ids], missing=index.thanks[ids] == MISSING),
            "board": boards,
            "url": urls,
            "drugs": _look_up(self._drugs, index.thread[ids]),
            "condition": conditions,
            "rating": ratings,
            "title_length": title_lengths,
            "text": texts,
        }


def cells(values: np.ndarray, *, missing: np.ndarray) -> list[Any]:
    """Plain Python values, with None where they are missing."""
    return (np.where(missing, None, values) if missing.any() else values).tolist()  # type: ignore[call-overload]


def _look_up(names: dict[int, str], ids: np.ndarray) -> list[str | None]:
    return list(map(names.get, ids.tolist()))


def _iso_dates(seconds: np.ndarray) -> list[str | None]:
    missing = seconds == MISSING
    moments = np.where(missing, 0, seconds).astype("datetime64[s]")
    return cells(np.datetime_as_string(moments, timezone="UTC"), missing=missing)
