"""The stored encoder features of posts, by post id.

They lie in memory-mapped blocks of fixed size, a byte a number, with one scale per post. A scale
of zero means that the post is not embedded yet. Posts can so be embedded in any order.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.project import Project, private_folder
from neat.workflows.storage.array_files import discard_damaged_blocks, replacing
from neat.workflows.storage.post_index import post_index

BLOCK = 8192
# Converted to floats this many at a time, so that they stay in the processor's cache.
ROWS_AT_ONCE = 256


def by_block(post_ids: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each block that holds some of the posts, with their positions in `post_ids`."""
    order = np.argsort(post_ids, kind="stable")
    blocks, starts = np.unique(post_ids[order] // BLOCK, return_index=True)
    return zip(blocks.tolist(), np.split(order, starts[1:]), strict=False)


@dataclass(frozen=True)
class StoredVectors:
    """A snapshot: get a new one from `stored_vectors` to see what has been embedded since."""

    folder: Path
    size: int  # of an array indexed by post id

    @cached_property
    def present(self) -> np.ndarray:
        return self._scales > 0

    @cached_property
    def width(self) -> int:
        """The length of a row, or 0 while no post is embedded."""
        return (
            self._codes(int(self.present.argmax()) // BLOCK).shape[1] if self.present.any() else 0
        )

    def rows(self, post_ids: np.ndarray) -> np.ndarray:
        """What `post_vectors` gave for these posts, and zeros for those not embedded."""
        rows = np.zeros((len(post_ids), self.width), dtype=np.float32)
        known = np.flatnonzero(self._scales.take(post_ids, mode="clip") * (post_ids < self.size))
        for block, positions in by_block(post_ids[known]):
            ids = post_ids[known[positions]]
            rows[known[positions]] = self._codes(block)[ids % BLOCK] * self._scales[ids, None]
        return rows

    def times(self, weights: np.ndarray) -> np.ndarray:
        """Every post's row multiplied by a vector of weights, without loading them all."""
        products = np.zeros(self.size, dtype=np.float32)
        for first in range(0, self.size, BLOCK):
            embedded = np.flatnonzero(self.present[first : first + BLOCK])
            if len(embedded):
                codes = self._codes(first // BLOCK)
                for start in range(0, len(embedded), ROWS_AT_ONCE):
                    rows = embedded[start : start + ROWS_AT_ONCE]
                    products[first + rows] = codes[rows].astype(np.float32) @ weights
        return products * self._scales

    @cached_property
    def _scales(self) -> np.ndarray:
        discard_damaged_blocks(self.folder)
        scales = np.zeros(self.size + BLOCK, dtype=np.float32)
        for path in self.folder.glob("[0-9]*-scales.npy"):
            first = int(path.name.partition("-")[0]) * BLOCK
            if first < self.size:
                scales[first : first + BLOCK] = np.load(path)
        return scales[: self.size]

    def _codes(self, block: int) -> np.ndarray:
        return np.asarray(np.load(self.folder / f"{block}-codes.npy", mmap_mode="r"))


def vector_folder(project: Project) -> Path:
    """Each encoder has its own, as their vectors cannot be compared."""
    return project.cache / f"vectors-{zlib.crc32(DEFAULT_ENCODER.encode()):08x}"


def stored_vectors(project: Project) -> StoredVectors:
    return StoredVectors(vector_folder(project), len(post_index(project)))


def store_vectors(project: Project, post_ids: np.ndarray, rows: np.ndarray) -> None:
    """Rows of zeros erase their posts' vectors."""
    scales = np.abs(rows).max(axis=1, initial=0) / 127
    codes = np.rint(rows / scales.clip(min=1e-12)[:, None]).astype(np.int8)
    folder = private_folder(vector_folder(project))
    with project.lock("vectors"):
        for block, positions in by_block(post_ids):
            # The scales come last, so that a post counts as embedded only once its row is whole.
            for name, values in (("codes", codes), ("scales", scales)):
                path = folder / f"{block}-{name}.npy"
                _write_rows(path, post_ids[positions] % BLOCK, values[positions])


def _write_rows(path: Path, rows: np.ndarray, values: np.ndarray) -> None:
    if not path.exists():
        with replacing(path) as temporary:
            np.lib.format.open_memmap(temporary, "w+", values.dtype, (BLOCK, *values.shape[1:]))
    stored = np.load(path, mmap_mode="r+")
    stored[rows] = values
    stored.flush()
