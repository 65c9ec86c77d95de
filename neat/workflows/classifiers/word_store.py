"""The word features of all posts, in memory-mapped blocks by post id."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from neat.progress import Progress, silent
from neat.relevance.word_features import feature_rows, word_features
from neat.workflows.classifiers.embeddings import BLOCK, by_block
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.storage.array_files import discard_damaged_blocks, replacing
from neat.workflows.storage.post_index import PostIndex


@dataclass(frozen=True)
class StoredWords:
    """Each file holds where its BLOCK rows start and end, then all their buckets."""

    paths: list[Path]

    def blocks(self) -> Iterator[csr_array]:
        return (self._block(number) for number in range(len(self.paths)))

    def rows(self, post_ids: np.ndarray) -> csr_array:
        parts = [self._block(block)[post_ids[rows] % BLOCK] for block, rows in by_block(post_ids)]
        ascending = vstack(parts, format="csr") if parts else word_features([])
        return ascending[np.searchsorted(np.sort(post_ids), post_ids)]

    def _block(self, number: int) -> csr_array:
        stored = np.asarray(np.load(self.paths[number], mmap_mode="r"))
        return feature_rows(stored[BLOCK + 1 :], stored[: BLOCK + 1])


def stored_words(project: Project, index: PostIndex, progress: Progress = silent) -> StoredWords:
    """The features of the indexed posts, computing what is missing. Hold the relevance lock.

    A block's name tells which of its posts have text, so adding or removing one renews it.
    """
    blocks = np.split(index.has_text, range(BLOCK, len(index), BLOCK))
    folder = project.cache / "words"
    discard_damaged_blocks(folder)
    paths = [
        folder / f"{n}-{zlib.crc32(block.tobytes()):08x}.npy" for n, block in enumerate(blocks)
    ]
    for number, path in enumerate(paths):
        if not path.exists():
            progress("Reading the posts' words", number * BLOCK, len(index))
            _write_block(project, path, number * BLOCK + np.flatnonzero(blocks[number]))
    for outdated in set(folder.glob("[0-9]*.npy")) - set(paths):
        with suppress(PermissionError):  # Windows, while it is still mapped
            outdated.unlink()
    return StoredWords(paths)


def _write_block(project: Project, path: Path, post_ids: np.ndarray) -> None:
    words = word_features(post_texts(project, post_ids.tolist()))
    counts = np.zeros(BLOCK + 1, dtype=np.int32)
    counts[post_ids % BLOCK + 1] = np.diff(words.indptr)
    with replacing(path) as temporary:
        np.save(temporary, np.concatenate([np.cumsum(counts), words.indices], dtype=np.int32))
