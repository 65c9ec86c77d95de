"""What the models have to beat: the text-blind prior and a random forest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from neat.discovery.evaluation.folds import validation_split
from neat.discovery.evaluation.metrics import best_cutoff
from neat.discovery.linear_path import RANK, thread_counts
from neat.discovery.network.word_vectors import principal_axes
from neat.discovery.settings import Settings
from neat.discovery.threads import Thread, labels_of
from neat.discovery.words import WordList

TREES = 100


@dataclass(frozen=True)
class PriorModel:
    """Gives every thread the commonest effects."""

    shares: np.ndarray
    cutoff: float

    @classmethod
    def fit(cls, threads: Sequence[Thread], effects: list[str]) -> "PriorModel":
        labels = labels_of(threads, effects)
        shares = labels.mean(axis=0)
        return cls(shares, best_cutoff(np.broadcast_to(shares, labels.shape), labels))

    def predict(self, threads: Sequence[Thread]) -> np.ndarray:
        return np.tile(self.shares, (len(threads), 1))

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities >= self.cutoff


class RandomForest:
    """A bag of words for each thread, with the cut-off tuned as the networks' is.

    The trees regress on the labels' principal components. With all of them that is Gini
    classification, split for split; the leading ones take a fraction of the time.
    """

    def __init__(self, threads: Sequence[Thread], effects: list[str], settings: Settings) -> None:
        seed = settings.seed
        training, validation = validation_split(threads, seed, by_drug=settings.unseen_drugs)
        self._words = WordList.commonest(thread.words for thread in training)
        self._forest = RandomForestRegressor(
            TREES, max_features="sqrt", random_state=seed, n_jobs=-1
        )
        labels = labels_of(training, effects)
        self._prior = labels.mean(axis=0)
        self._axes, _ = principal_axes(labels - self._prior, RANK)
        self._forest.fit(
            thread_counts(training, self._words), ((labels - self._prior) @ self._axes).squeeze()
        )
        self.cutoff = best_cutoff(self.predict(validation), labels_of(validation, effects))

    def predict(self, threads: Sequence[Thread]) -> np.ndarray:
        bags = thread_counts(threads, self._words)
        components = self._forest.predict(bags).reshape(len(threads), -1)
        return self._prior + components @ self._axes.T

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities >= self.cutoff
