"""The default model's second path: ridge regression from a thread's words to its effects.

It is fitted once for each of a few folds. A training thread is always read by the fit that left it
out, so that its prediction is not its label recalled. Any other thread gets the fits' mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge

from neat.discovery.network.word_vectors import principal_axes
from neat.discovery.threads import Thread
from neat.discovery.words import UNKNOWN, WordList

FOLDS = 3
RANK = 30  # labels follow from a few dozen drugs, so that many directions describe them
PENALTY = 1.0
TOLERANCE = 0.05
TYPICAL_WORDS = 100
LENGTH_WEIGHT, DRUGS_WEIGHT = 0.2, 1.0


def thread_counts(threads: Sequence[Thread], words: WordList) -> sparse.csr_array:
    """How often each thread has each word."""
    numbers = words.numbers(thread.words for thread in threads).astype(np.int32)
    rows = np.repeat(np.arange(len(threads), dtype=np.int32), [t.length for t in threads])
    known = numbers != UNKNOWN
    ones = np.ones(known.sum(), dtype=np.float32)
    return sparse.csr_array((ones, (rows[known], numbers[known])), (len(threads), len(words)))


@dataclass(frozen=True)
class LinearPath:
    words: np.ndarray  # a `WordList`
    rarity: np.ndarray  # inverse document frequency by word number
    scales: np.ndarray  # of the two features that are no words: length and number of drugs
    prior: np.ndarray
    axes: np.ndarray  # effects by RANK
    weights: np.ndarray  # folds by features by RANK
    intercepts: np.ndarray  # folds by RANK
    threads: np.ndarray  # the ids trained on; the nth is left out of fold n % FOLDS

    @classmethod
    def fit(
        cls,
        threads: Sequence[Thread],
        labels: np.ndarray,
        importance: np.ndarray,
        *,
        counts_drugs: bool = True,
    ) -> "LinearPath":
        words = WordList.commonest(thread.words for thread in threads)
        counts = thread_counts(threads, words)
        rarity = TfidfTransformer().fit(counts).idf_
        prior = np.average(labels, axis=0, weights=importance)
        targets, scales = labels - prior, np.array([LENGTH_WEIGHT, DRUGS_WEIGHT * counts_drugs])
        axes, _ = principal_axes(targets * importance[:, None] ** 0.5, RANK)
        features, components, fits = _features(threads, counts, rarity, scales), targets @ axes, []
        # Shuffled, or a file that takes its drugs in turn would lose one drug in each fold.
        order = np.random.default_rng(0).permutation(len(threads))
        for fold in range(FOLDS):
            rows = np.delete(order, slice(fold, None, FOLDS))
            ridge = Ridge(PENALTY, solver="sparse_cg", tol=TOLERANCE)
            fits.append(ridge.fit(features[rows], components[rows], importance[rows]))
        weights = np.stack([fit.coef_.reshape(axes.shape[1], -1).T for fit in fits])
        intercepts = np.vstack([fit.intercept_ for fit in fits])
        ids = np.array([threads[row].id for row in order])
        return cls(
            words.to_array(),
            rarity,
            scales,
            prior,
            axes,
            np.ascontiguousarray(weights),
            intercepts,
            ids,
        )

    def predict(self, threads: Sequence[Thread]) -> np.ndarray:
        counts = thread_counts(threads, WordList.from_array(self.words))
        features = _features(threads, counts, self.rarity, self.scales)
        fits = np.stack([features @ weights for weights in self.weights]) + self.intercepts[:, None]
        fold_of = {thread: row % FOLDS for row, thread in enumerate(self.threads.tolist())}
        choices = np.concatenate([fits, fits.mean(axis=0, keepdims=True)])
        chosen = [fold_of.get(thread.id, FOLDS) for thread in threads]
        return self.prior + choices[chosen, np.arange(len(threads))] @ self.axes.T


def _features(
    threads: Sequence[Thread], counts: sparse.csr_array, rarity: np.ndarray, scales: np.ndarray
) -> sparse.csr_array:
    weighting = TfidfTransformer(sublinear_tf=True)
    weighting.idf_ = rarity
    sizes = [((1 + each.length) / TYPICAL_WORDS, max(each.drug_count, 1)) for each in threads]
    return sparse.hstack([weighting.transform(counts), np.log(sizes) * scales], format="csr")
