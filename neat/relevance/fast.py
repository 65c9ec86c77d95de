"""The classifier that retrains while people label, as projects, evaluations and replays all fit it.

1. A linear model scores each post from its words, and from its vector too once it has one.
2. Held-out labels calibrate either score, and add the neighbouring posts' where that helps.
3. For a built-in target the result is blended with the reader's probability, which at first has
   all the weight. A fine-tuned encoder, if there is one, is blended in last.
4. Labels that were picked for being hard make a model unsure of itself. Those that were drawn at
   random correct that.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Protocol

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit, log_expit, logit

from neat.relevance.calibration import (
    WeightPrior,
    blended,
    clearly_better,
    fit_blend,
    fit_correction,
    fit_logistic,
    held_out_logits,
)
from neat.relevance.classifier import NOBODY, PREVIOUS, Posts, thread_neighbours
from neat.relevance.evaluation.folds import assign_folds, thread_groups
from neat.relevance.evaluation.metrics import best_threshold
from neat.relevance.linear import Features, Linear, RawScores, fit_linear
from neat.relevance.starter import THRESHOLD, Starter, starter_for
from neat.relevance.word_features import word_features

FOLDS = 5
CONTEXT_FROM = 100
# Vectors are used once this share of the labelled posts has one.
EMBEDDED_SHARE = 0.9
# The starter counts half once the project has this many labels of its rarer answer.
STARTER_HALF_LIFE = 12
# Calibration weighs a constant, the post's score and its four cues. In context it also weighs
# whether the post opens its thread, and the scores of its three neighbours.
USUAL_WEIGHTS = (0.0, 3.7, 0.0, 0.0, 0.0, 0.0)
SPREADS = (0.5, 0.3, 0.15, 0.2, 0.3, 0.3)
CONTEXT_SPREADS = (1.0, 0.5, 0.5, 0.5)
# A blend weighs a constant, the log-odds so far, and the reader's or the fine-tuned encoder's.
READER_PRIOR = WeightPrior((0.0, 0.0, 1.0), (0.4, 0.25, 0.2))
TUNED_PRIOR = WeightPrior((0.0, 0.5, 0.35), (0.3, 0.2, 0.15))
# The correction by the random sample weighs a constant and the log-odds so far.
CORRECTION_PRIOR = WeightPrior((0.0, 1.0), (0.1, 0.5))
# Posts in which the reader found nothing start below this, and so below all that it did find.
NOTHING_FOUND = 0.15


class PostSource(Protocol):
    """A forum's posts by row, held in memory or read from a project's files."""

    @property
    def threads(self) -> np.ndarray: ...

    @property
    def neighbours(self) -> np.ndarray:
        """As `thread_neighbours` gives them."""

    @property
    def chances(self) -> np.ndarray:
        """The reader's probabilities for the target: 0 for no finding, NaN if it cannot say."""

    def texts(self, rows: np.ndarray) -> Sequence[str]: ...

    def features(self, rows: np.ndarray) -> Features: ...

    def raw_scores(self, linear: Linear) -> RawScores: ...


class PostsInMemory:
    def __init__(self, posts: Posts) -> None:
        self.threads, self.neighbours = posts.threads, thread_neighbours(posts.threads)
        self.chances = np.full(len(posts), np.nan) if posts.chances is None else posts.chances
        middle = posts.vectors if posts.middle_vectors is None else posts.middle_vectors
        self._all = Features(word_features(posts.texts), np.hstack([middle, posts.vectors]))
        self._texts = posts.texts

    def texts(self, rows: np.ndarray) -> Sequence[str]:
        return [self._texts[row] for row in rows]

    def features(self, rows: np.ndarray) -> Features:
        return Features(self._all.words[rows], self._all.vectors[rows])

    def raw_scores(self, linear: Linear) -> RawScores:
        return linear.scores(self._all)


@dataclass(frozen=True)
class FastModel:
    linear: Linear
    calibration: np.ndarray  # a row of weights for each head
    reader_blend: np.ndarray
    tuned_blend: np.ndarray
    correction: np.ndarray

    @property
    def uses_vectors(self) -> bool:
        return len(self.linear.vector_weights) > 0

    @property
    def uses_context(self) -> bool:
        return bool(np.abs(self.calibration[-1, len(SPREADS) :]).max() > 0)

    def logits(self, posts: PostSource, tuned: np.ndarray | None = None) -> np.ndarray:
        """The log-odds of each post. `tuned` holds the fine-tuned encoder's, NaN where unread."""
        raw, neighbours = posts.raw_scores(self.linear), posts.neighbours
        scores = raw.best[:, 0]
        by_head = _inputs(scores, raw.cues, scores[neighbours], neighbours) @ self.calibration.T
        own = np.where(raw.embedded, by_head[:, -1], by_head[:, 0])
        logits = blended(self.reader_blend, own, _reader_logits(posts.chances, own))
        if tuned is not None:
            logits = blended(self.tuned_blend, logits, tuned)
        return self.correction[0] + self.correction[1] * logits

    def arrays(self) -> dict[str, np.ndarray]:
        parts = (self.linear, self)
        found = {field.name: getattr(part, field.name) for part in parts for field in fields(part)}
        return {name: array for name, array in found.items() if name != "linear"}

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray]) -> "FastModel":
        linear = Linear(*(arrays[field.name] for field in fields(Linear)))
        return cls(linear, *(arrays[field.name] for field in fields(cls)[1:]))


@dataclass(frozen=True)
class FastFit:
    """A model, and what cross-validation made of each of its labels."""

    model: FastModel
    rows: np.ndarray
    held_out: np.ndarray  # log-odds from a model that never saw the label's thread
    starter_weight: float  # from 1 before the first label towards 0; always 0 without a starter

    def threshold(self, scores: np.ndarray) -> float:
        """Where F1 is expected to be highest over these posts, if their probabilities are right.

        Unlike a search over the labels it does not jump about, nor depend on which posts the queue
        picked. A model is overconfident about its own examples, so those count as held out.
        """
        honest = scores.copy()
        honest[self.rows] = expit(self.held_out)
        honest = honest[np.isfinite(honest)]
        sample = honest[:: 1 + len(honest) // 20_000]
        found = float(np.clip(best_threshold(sample, sample), 0.1, 0.5)) if len(sample) else 0.5
        return round(found + self.starter_weight * (THRESHOLD - found), 2)


def can_learn(labels: np.ndarray, built_in: str | None) -> bool:
    return starter_for(built_in) is not None or len(np.unique(labels)) == 2


def fit_fast(
    posts: PostSource,
    rows: np.ndarray,
    labels: np.ndarray,
    built_in: str | None,
    *,
    at_random: np.ndarray | None = None,
    tuned: np.ndarray | None = None,
    seed: int = 0,
) -> FastFit:
    """Learn from the labels of these rows. `at_random` flags those that were drawn at random.

    `tuned` holds a fine-tuned encoder's log-odds for each label, NaN in the threads that it learned
    from. Those labels then have no held-out log-odds.
    """
    labels, starter = labels.astype(np.int8), starter_for(built_in)
    groups = thread_groups(posts.texts(rows), posts.threads[rows], labels)
    folds = assign_folds(groups, labels, FOLDS, seed)
    weight = STARTER_HALF_LIFE / (STARTER_HALF_LIFE + np.bincount(labels, minlength=2).min())
    means = np.array(USUAL_WEIGHTS)
    if starter:
        means += weight * (starter.calibration - means)
    linear = _fit_with_folds(posts.features(rows), labels, folds, starter, weight)
    calibration, own = _calibrate_heads(linear, posts, rows, labels, folds, means)
    read = _reader_logits(posts.chances[rows], own)
    reader_blend, held_out = fit_blend(own, read, labels, folds, READER_PRIOR)
    held_out, tuned_blend = np.where(np.isnan(read), own, held_out), np.array(TUNED_PRIOR.means)
    if tuned is not None:
        tuned_blend, held_out = fit_blend(held_out, tuned, labels, folds, TUNED_PRIOR)
    correction = np.array(CORRECTION_PRIOR.means, dtype=np.float32)
    if at_random is not None and not at_random.all():
        correction, held_out = fit_correction(held_out, labels, folds, at_random, CORRECTION_PRIOR)
    model = FastModel(linear.column(FOLDS), calibration, reader_blend, tuned_blend, correction)
    return FastFit(model, rows, held_out, float(weight) if starter else 0)


def _reader_logits(chances: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Where the reader found nothing, the post's own log-odds decide the order."""
    nothing = np.float32(logit(NOTHING_FOUND)) + log_expit(own)
    return np.where(chances == 0, nothing, logit(chances.clip(0.001, 0.999)))


def _fit_with_folds(
    features: Features,
    labels: np.ndarray,
    folds: np.ndarray,
    starter: Starter | None,
    weight: float,
) -> Linear:
    """A column for each fold left out, and column `FOLDS`, which has learned from everything."""
    words, vectors = features.words, features.vectors
    if features.embedded.sum() < EMBEDDED_SHARE * len(labels):
        vectors = vectors[:, :0]
    if starter:
        words = vstack([words, starter.words], format="csr")
        vectors = np.pad(vectors, ((0, len(starter.labels)), (0, 0)))
        labels = np.append(labels, starter.labels)
    foreign = np.arange(len(labels)) >= len(folds)
    included = np.ones((len(labels), FOLDS + 1), dtype=bool)
    included[np.arange(len(folds)), folds] = False
    weights = np.where(foreign, weight, 1.0)
    return fit_linear(Features(words, vectors), labels, included, weights=weights, foreign=foreign)


def _calibrate_heads(
    linear: Linear,
    posts: PostSource,
    rows: np.ndarray,
    labels: np.ndarray,
    folds: np.ndarray,
    means: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each head's weights, and each label's held-out log-odds from the best head that applies."""
    neighbours = posts.neighbours[rows]
    needed = np.union1d(rows, neighbours[neighbours != NOBODY])
    raw = linear.scores(posts.features(needed))
    own, around = np.searchsorted(needed, rows), np.searchsorted(needed, neighbours)
    heads = [(raw.from_words, np.ones(len(rows), dtype=bool)), (raw.best, raw.embedded[own])]
    weights, held_out = [], np.zeros(len(rows), dtype=np.float32)
    for scores, usable in heads[: len(linear.intercepts)]:
        inputs = _inputs(
            scores[own, folds], raw.cues[own], scores[around, folds[:, None]], neighbours
        )
        found, held_out[usable] = _calibrate(inputs[usable], labels[usable], folds[usable], means)
        weights.append(found)
    return np.stack(weights), held_out


def _inputs(
    scores: np.ndarray, cues: np.ndarray, around: np.ndarray, neighbours: np.ndarray
) -> np.ndarray:
    context = neighbours[:, PREVIOUS] == NOBODY, around * (neighbours != NOBODY)
    return np.column_stack([np.ones_like(scores), scores, cues, *context])


def _calibrate(
    inputs: np.ndarray, labels: np.ndarray, folds: np.ndarray, means: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The weights, with zeros for the context unless it helps, and the held-out log-odds."""
    unused = len(CONTEXT_SPREADS)
    alone, prior = inputs[:, :-unused], WeightPrior(tuple(means), SPREADS)
    held_out = held_out_logits(alone, labels, folds, prior)
    if len(labels) >= CONTEXT_FROM:
        wider = WeightPrior(prior.means + (0.0,) * unused, SPREADS + CONTEXT_SPREADS)
        in_context = held_out_logits(inputs, labels, folds, wider)
        if clearly_better(labels, in_context, held_out):
            return fit_logistic(inputs, labels, wider), in_context
    return np.pad(fit_logistic(alone, labels, prior), (0, unused)), held_out
