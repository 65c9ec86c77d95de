"""Learning curves of the fast model under each queue strategy."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from neat.annotation.simulation import Moment, advice_at, replay
from neat.annotation.strategies import Ranking, Strategy
from neat.progress import Progress, silent
from neat.relevance.classifier import Posts
from neat.relevance.evaluation.folds import thread_groups
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.fast import Examples, Starter, default_threshold, fit_fast
from neat.relevance.features.context import thread_neighbours
from neat.relevance.kinds import post_features


@dataclass(frozen=True)
class Point:
    labels: int
    f1: float  # on the held-out posts
    found: float  # the share of the pool's positives among the labelled posts


@dataclass
class Replayer:
    """The `pool` rows can be labelled, and the other rows with a label are held out."""

    posts: Posts
    labels: np.ndarray
    pool: np.ndarray
    starter: Starter | None
    progress: Progress = silent

    def __post_init__(self) -> None:
        self._features = post_features(self.posts)
        self._neighbours = thread_neighbours(self.posts.threads)
        self._groups = thread_groups(self.posts.texts, self.posts.threads, self.labels)
        self._threshold = 0.5

    def curve(self, strategy: Strategy, stops: tuple[int, ...], seed: int) -> list[Point]:
        """A point at each of the ascending `stops`, none of which may exceed the pool."""
        points = []
        for moment in self._moments(strategy, stops, seed, stops[-1]):
            if len(moment.labelled) in stops:
                points.append(self._point(moment))
            if len(points) == len(stops):
                break
        return points

    def until_stop(self, seed: int) -> Point:
        """Where the stopping rule ends "find the most"."""
        moments = self._moments(Strategy.FIND, (), seed, len(self.pool))
        size = len(self.pool)
        return self._point(next(m for m in moments if advice_at(m, self.labels, size).can_stop))

    def _moments(
        self, strategy: Strategy, stops: tuple[int, ...], seed: int, total: int
    ) -> Iterator[Moment]:
        for moment in replay(strategy, self.pool, self._retrain, stops=stops, seed=seed):
            self.progress(f"Replaying '{strategy}' with seed {seed}", len(moment.labelled), total)
            yield moment

    def _retrain(self, rows: np.ndarray) -> Ranking:
        answers, threads = self.labels[rows], self.posts.threads
        if self.starter is None and len(np.unique(answers)) < 2:
            return Ranking([], threads)
        examples = Examples(
            self._features, rows, answers, self._groups[rows], self._neighbours[rows]
        )
        fit = fit_fast(examples, self.starter)
        scores = expit(fit.model.logits(fit.model.linear.scores(self._features), self._neighbours))
        positions = np.searchsorted(self.pool, rows)
        self._threshold = default_threshold(scores[self.pool], positions, fit.held_out)
        return Ranking([scores], threads, lambda shortlist: self._features.vectors[shortlist])

    def _point(self, moment: Moment) -> Point:
        scores = moment.ranking.scores[0] if moment.ranking.scores else np.zeros(len(self.labels))
        f1 = confusion(self._held_out_labels, scores >= self._threshold).f1
        found = self.labels[moment.labelled].sum() / max(1, self.labels[self.pool].sum())
        return Point(len(moment.labelled), f1, float(found))

    @cached_property
    def _held_out_labels(self) -> np.ndarray:
        labels = self.labels.copy()
        labels[self.pool] = -1
        return labels
