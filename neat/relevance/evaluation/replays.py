"""Learning curves of the fast model under each queue strategy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from neat.annotation.simulation import Moment, advice_at, replay
from neat.annotation.strategies import Ranking, Strategy
from neat.progress import Progress, silent
from neat.relevance.classifier import UNLABELLED, Posts
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.fast import PostsInMemory, can_learn, fit_fast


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
    built_in: str | None
    progress: Progress = silent

    def __post_init__(self) -> None:
        self._source = PostsInMemory(self.posts)
        self._threshold = 0.5
        self._held_out_labels = self.labels.copy()
        self._held_out_labels[self.pool] = UNLABELLED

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

    def _retrain(self, rows: np.ndarray, at_random: np.ndarray) -> Ranking:
        answers, threads = self.labels[rows], self.posts.threads
        if not can_learn(answers, self.built_in):
            return Ranking([], threads)
        fit = fit_fast(self._source, rows, answers, self.built_in, at_random=at_random)
        scores, in_pool = (
            expit(fit.model.logits(self._source)),
            np.isin(np.arange(len(threads)), self.pool),
        )
        self._threshold = fit.threshold(np.where(in_pool, scores, np.nan))
        return Ranking(
            [scores], threads, lambda shortlist: self._source.features(shortlist).vectors
        )

    def _point(self, moment: Moment) -> Point:
        scores = moment.ranking.scores[0] if moment.ranking.scores else np.zeros(len(self.labels))
        f1 = confusion(self._held_out_labels, scores >= self._threshold).f1
        found = self.labels[moment.labelled].sum() / max(1, self.labels[self.pool].sum())
        return Point(len(moment.labelled), f1, float(found))
