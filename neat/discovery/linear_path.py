"""The default model's second path: ridge regression from a thread's words to its effects.

It is fitted once for each of a few folds of threads. A thread that was in the training set is
always read by the fit that left it out, so no member is credited for what was merely memorised.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from neat.discovery.evaluation.splits import random_folds
from neat.discovery.members.expertise import row_numbers
from neat.discovery.network.word_vectors import principal_axes
from neat.discovery.threads import Post, Thread, labels_of, posts_of
from neat.discovery.words import UNKNOWN, WordList

FOLDS = 5
RANK = 40  # labels follow from a few dozen drugs, so that many directions describe them
PENALTY = 2.0
BALANCE = 0.5  # 0 counts every thread alike, 1 every distinct label alike
ITERATIONS = 12
TYPICAL_WORDS = 100
LENGTH_WEIGHT = 0.2


def word_counts(
    posts: Sequence[Post], rows: np.ndarray, words: WordList, weights: np.ndarray | None = None
) -> sparse.csr_array:
    """Each post's words, times its weight, added to the row that `rows` gives it."""
    lengths = [len(post.words) for post in posts]
    numbers = words.numbers(post.words for post in posts)
    values = np.repeat(np.ones(len(posts)) if weights is None else weights, lengths)
    known = numbers != UNKNOWN
    places = (np.repeat(rows, lengths)[known], numbers[known])
    shape = (rows.max(initial=-1) + 1, len(words))
    return sparse.csr_array((values[known].astype(np.float32), places), shape=shape)


def thread_counts(
    threads: Sequence[Thread], words: WordList, weights: np.ndarray | None = None
) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(threads)), [len(thread.posts) for thread in threads])
    return word_counts(posts_of(threads), rows, words, weights)


@dataclass(frozen=True)
class LinearPath:
    rarity: np.ndarray  # inverse document frequency by word number
    axes: np.ndarray  # effects by RANK
    priors: np.ndarray  # folds by effects
    weights: np.ndarray  # folds by words by RANK
    threads: np.ndarray  # the ids trained on, ascending
    folds: np.ndarray  # the fold of each

    @classmethod
    def fit(
        cls, threads: Sequence[Thread], words: WordList, effects: list[str], seed: int
    ) -> "LinearPath":
        counts, labels = thread_counts(threads, words), labels_of(threads, effects)
        occurrences = np.bincount(counts.indices, minlength=len(words))
        rarity = (1 + np.log((1 + len(threads)) / (1 + occurrences))).astype(np.float32)
        features, importance = _tf_idf(counts, rarity), _importance(threads)
        axes, _ = principal_axes((labels - labels.mean(axis=0)) * importance[:, None] ** 0.5, RANK)
        folds = random_folds(len(threads), FOLDS, seed)
        priors, weights = [], []
        for fold in range(FOLDS):
            rows = np.flatnonzero(folds != fold)
            priors.append(np.average(labels[rows], axis=0, weights=importance[rows]))
            targets = (labels[rows] - priors[-1]) @ axes
            weights.append(_ridge(features[rows], targets, importance[rows]))
        ids = np.array([thread.id for thread in threads])
        order = ids.argsort()
        return cls(rarity, axes, np.stack(priors), np.stack(weights), ids[order], folds[order])

    def read(
        self, counts: sparse.csr_array, ids: np.ndarray, *, with_length: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row of words, from the thread with that id: the prior, and the words' shift."""
        features = _tf_idf(counts, self.rarity)
        if not with_length:
            features.data[features.indices == UNKNOWN] = 0
        fold_of = np.append(-1, self.folds)[row_numbers(self.threads, ids)]
        priors = np.empty((len(ids), len(self.axes)), dtype=np.float32)
        shifts = np.empty((len(ids), self.axes.shape[1]), dtype=np.float32)
        for fold in np.unique(fold_of):
            rows = np.flatnonzero(fold_of == fold)
            fits = slice(None) if fold < 0 else slice(fold, fold + 1)
            priors[rows] = self.priors[fits].mean(axis=0)
            shifts[rows] = features[rows] @ self.weights[fits].mean(axis=0)
        return priors, shifts @ self.axes.T

    def word_effects(self) -> np.ndarray:
        """How much each word raises each effect's probability, before scaling to the thread."""
        shifts = self.rarity[:, None] * self.weights.mean(axis=0) @ self.axes.T
        shifts[UNKNOWN] = 0
        return shifts


def _importance(threads: Sequence[Thread]) -> np.ndarray:
    """Less for threads about much-discussed drugs, which say little about any other drug."""
    alike = Counter(thread.effects for thread in threads)
    weights = np.array([alike[thread.effects] for thread in threads], dtype=np.float32) ** -BALANCE
    return weights / weights.mean()


def _tf_idf(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    features = counts.copy()
    features.data = np.log1p(features.data) * rarity[features.indices]
    lengths = np.sqrt(features.power(2).sum(axis=1))
    features.data /= np.repeat(lengths, np.diff(features.indptr))
    # Long threads name more drugs. The unknown word's column is free to carry the length.
    size = LENGTH_WEIGHT * np.log((1 + counts.sum(axis=1)) / TYPICAL_WORDS)
    return sparse.hstack([sparse.csr_array(size[:, None]), features[:, 1:]], format="csr")


def _ridge(features: sparse.csr_array, targets: np.ndarray, importance: np.ndarray) -> np.ndarray:
    """Conjugate gradients on the dual problem, all columns at once: linear in the corpus."""
    transposed, penalties = features.T.tocsr(), (PENALTY / importance)[:, None]
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    error = (residual**2).sum(axis=0) + 1e-12
    for _ in range(ITERATIONS):
        product = features @ (transposed @ direction) + penalties * direction
        step = error / ((direction * product).sum(axis=0) + 1e-12)
        solution += step * direction
        residual -= step * product
        previous, error = error, (residual**2).sum(axis=0) + 1e-12
        direction = residual + error / previous * direction
    return transposed @ solution
