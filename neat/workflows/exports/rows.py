"""Posts as every export shows them: under the source's own ids, with names and contacts masked."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from msgspec.json import decode

from db import exports as queries
from neat.corpus.writers.table import BATCH_ROWS
from neat.progress import Progress
from neat.workflows.exports.masks import Masks
from neat.workflows.posts import source_names, tagged_drugs
from neat.workflows.project import Project, Role
from neat.workflows.storage.array_files import read_json, write_json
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
        self._suspects = self.masks and _Suspects(project, self.masks, self.index.revision)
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
                yield self._cells(*stored)
        if self._suspects and len(post_ids) == len(self.index.ids):
            self._suspects.save()

    def prepare(self, progress: Progress) -> None:
        if self._suspects and not self._suspects.is_complete:
            for _ in self.batches(self.index.ids, progress):
                pass

    def _fetch(self, post_ids: np.ndarray) -> tuple[tuple[bytes, ...], str]:
        """The columns as JSON, and their checksums."""
        with self._project.store.read() as connection:
            stored = queries.post_columns(connection, post_ids.tolist())
        return stored, " ".join(f"{zlib.crc32(column):x}" for column in stored)

    def _cells(
        self, stored: tuple[bytes, ...], checksums: str
    ) -> tuple[np.ndarray, dict[str, Any]]:
        found, threads, keys, parents, boards, urls, *rest = map(decode, stored)
        conditions, ratings, title_lengths, texts = rest
        ids, index = np.array(found, dtype=np.int64), self.index
        if (masks := self.masks) and self._suspects:
            names, places = (threads, keys, parents), (boards, urls, conditions)
            rows = self._suspects.rows(checksums, partial(masks.suspects, texts, *names, *places))
            own = [found[row] for row in rows]
            _replace(rows, names, masks.ids)
            _replace(rows, places, partial(masks.places, own))
            _replace(rows, [texts], partial(masks.texts, own))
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


class _Suspects:
    """Keeps which rows of a batch need masking. Finding them is half of an export's work.

    A batch is known by its columns' checksums, so a changed post is never passed as clean.
    """

    def __init__(self, project: Project, masks: Masks, revision: str) -> None:
        self._path, self._fingerprint = project.cache / "rows_to_mask.json", masks.fingerprint()
        self._saved: dict[str, list[int]] = read_json(self._path) or {}
        stamp = f"{self._fingerprint:x} at {revision}"
        self._seen: dict[str, list[int]] = {stamp: []}
        self.is_complete = stamp in self._saved

    def rows(self, checksums: str, find: Callable[[], list[int]]) -> list[int]:
        key = f"{self._fingerprint:x} {checksums}"
        self._seen[key] = self._saved[key] if key in self._saved else find()
        return self._seen[key]

    def save(self) -> None:
        if self._seen != self._saved:
            write_json(self._path, self._seen)


def prepare_exports(project: Project, progress: Progress) -> None:
    """Find the rows that need masking ahead of the first export."""
    PostRows(project, masked=True).prepare(lambda _, *done: progress("Finding names", *done))


def _replace(
    rows: list[int], columns: Iterable[list[Any]], mask: Callable[[list[Any]], list[Any]]
) -> None:
    for column in columns if rows else ():
        for row, value in zip(rows, mask([column[row] for row in rows]), strict=True):
            column[row] = value


def cells(values: np.ndarray, *, missing: np.ndarray) -> list[Any]:
    """Plain Python values, with None where they are missing."""
    return (np.where(missing, None, values) if missing.any() else values).tolist()  # type: ignore[call-overload]


def _look_up(names: dict[int, str], ids: np.ndarray) -> list[str | None]:
    return list(map(names.get, ids.tolist()))


def _iso_dates(seconds: np.ndarray) -> list[str | None]:
    missing = seconds == MISSING
    moments = np.where(missing, 0, seconds).astype("datetime64[s]")
    return cells(np.datetime_as_string(moments, timezone="UTC"), missing=missing)
