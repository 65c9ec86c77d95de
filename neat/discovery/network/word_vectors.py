"""Frozen word vectors for the network: from the sentence encoder, or from a GloVe file."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

from neat.discovery.words import WordList
from neat.errors import NeatError

DIMENSIONS = 50

WordVectors = Callable[[Sequence[str]], np.ndarray]


def principal_axes(centred: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` principal axes as columns, and the share of the variance along each."""
    count = min(count, *centred.shape)
    if not centred.any():
        return np.zeros((centred.shape[1], 1), dtype=np.float32), np.zeros(1, dtype=np.float32)
    found = PCA(count, svd_solver="covariance_eigh").fit(centred)
    varies = found.explained_variance_ratio_ > 1e-6
    return found.components_[varies].T.astype(np.float32), found.explained_variance_ratio_[varies]


def vector_table(words: WordList, source: WordVectors, dimensions: int = DIMENSIONS) -> np.ndarray:
    """A row for each word's number, reduced by PCA. The unknown word's row is zero."""
    if len(words.words) < 2:
        return np.zeros((len(words), 1), dtype=np.float32)
    vectors = source(words.words)
    vectors = vectors - vectors.mean(axis=0)
    if vectors.shape[1] > dimensions:
        vectors = vectors @ principal_axes(vectors, dimensions)[0]
    vectors /= max(vectors.std(), 1e-12)
    return np.vstack([np.zeros_like(vectors[:1]), vectors])


def glove_vectors(path: Path) -> WordVectors:
    """Vectors from a text file with a word and its numbers on each line.

    Words that the file lacks get random vectors, as in the paper.
    """

    def look_up(words: Sequence[str]) -> np.ndarray:
        found = _read_glove(path, set(words))
        known = np.stack(list(found.values()))
        vectors = np.random.default_rng(0).normal(0, known.std(), (len(words), known.shape[1]))
        for row, word in enumerate(words):
            vectors[row] = found.get(word, vectors[row])
        return vectors.astype(np.float32)

    return look_up


def _read_glove(path: Path, wanted: set[str]) -> dict[str, np.ndarray]:
    advice = "Give a GloVe text file, such as glove.6B.50d.txt."
    try:
        with path.open(encoding="utf-8") as file:
            lines = (line.rstrip().partition(" ") for line in file)
            found = {
                word: np.array(numbers.split(), dtype=np.float32)
                for word, _, numbers in lines
                if word in wanted
            }
    except (OSError, ValueError) as error:
        raise NeatError(f"{path} cannot be read as word vectors: {error}. {advice}") from error
    sizes = {len(vector) for vector in found.values()}
    if len(sizes) != 1 or 0 in sizes:
        raise NeatError(f"{path} has no equally long vectors for this forum's words. {advice}")
    return found
