"""The classifier that retrains while people label.

A linear model scores each post from its words, and from its vector too once it has one. Either
score is calibrated on held-out labels, so posts with and without a vector stay comparable. The
scores of neighbouring posts join in where validation shows that they help.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from scipy.special import expit

from neat.relevance.calibration import Prior, clearly_better, fit_logistic, held_out_logits
from neat.relevance.evaluation.folds import assign_folds
from neat.relevance.evaluation.metrics import best_threshold
from neat.relevance.features.context import NOBODY, PREVIOUS
from neat.relevance.linear import Features, Linear, RawScores, fit_linear

FOLDS = 5
CONTEXT_FROM = 100
# Starter examples count half once the project has this many labels of its rarer answer.
STARTER_HALF_LIFE = 12
# Calibration weighs a constant, the post's score and its four cues. In context it also weighs
# whether the post opens its thread, and the scores of its three neighbours.
USUAL_WEIGHTS = (0.0, 3.7, 0.0, 0.0, 0.0, 0.0)
SPREADS = (0.5, 0.3, 0.15, 0.2, 0.3, 0.3)
CONTEXT_SPREADS = (1.0, 0.5, 0.5, 0.5)


@dataclass(frozen=True)
class Examples:
    """Labelled posts, among at least their neighbours in the thread."""

    features: Features
    rows: np.ndarray  # of the labelled posts in `features`
    labels: np.ndarray
    groups: np.ndarray  # posts of one group are held out together
    neighbours: np.ndarray  # rows in `features`, as `thread_neighbours` gives them


@dataclass(frozen=True)
class Starter:
    """Examples from outside the project."""

    features: Features
    labels: np.ndarray
    calibration: np.ndarray  # weights for either head, for want of the project's own labels


@dataclass(frozen=True)
class FastModel:
    linear: Linear
    calibration: np.ndarray  # a row of weights for each head

    @property
    def uses_vectors(self) -> bool:
        return len(self.linear.vector_weights) > 0

    @property
    def uses_context(self) -> bool:
        return bool(np.abs(self.calibration[-1, len(SPREADS) :]).max() > 0)

    def logits(self, raw: RawScores, neighbours: np.ndarray) -> np.ndarray:
        """The log-odds of each post. `neighbours` holds rows of `raw`."""
        scores = raw.best[:, 0]
        by_head = (
            _inputs(scores, raw, slice(None), scores[neighbours], neighbours) @ self.calibration.T
        )
        return np.where(raw.embedded, by_head[:, -1], by_head[:, 0])

    def arrays(self) -> dict[str, np.ndarray]:
        linear = {field.name: getattr(self.linear, field.name) for field in fields(Linear)}
        return {**linear, "calibration": self.calibration}

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray]) -> "FastModel":
        return cls(Linear(*(arrays[field.name] for field in fields(Linear))), arrays["calibration"])


@dataclass(frozen=True)
class FastFit:
    model: FastModel
    held_out: np.ndarray  # each label's log-odds from a model that never saw its thread
    folds: np.ndarray


def fit_fast(examples: Examples, starter: Starter | None = None, *, seed: int = 0) -> FastFit:
    labels = examples.labels
    folds = assign_folds(examples.groups, labels, FOLDS, seed)
    trust = STARTER_HALF_LIFE / (STARTER_HALF_LIFE + np.bincount(labels, minlength=2).min())
    means = np.array([USUAL_WEIGHTS] * 2)
    if starter is not None:
        means += trust * (starter.calibration - means)
    linear = _fit_with_folds(examples, folds, starter, trust)
    raw = linear.scores(examples.features)
    from_words = _held_out_inputs(raw.from_words, raw, examples, folds)
    word_head, held_out = _calibrate(from_words, labels, folds, means[0])
    rows = raw.embedded[examples.rows]
    best = _held_out_inputs(raw.best, raw, examples, folds)[rows]
    joint_head, held_out[rows] = _calibrate(best, labels[rows], folds[rows], means[1])
    heads = [word_head, joint_head][: len(linear.intercepts)]
    return FastFit(FastModel(linear.column(FOLDS), np.stack(heads)), held_out, folds)


def default_threshold(scores: np.ndarray, rows: np.ndarray, held_out: np.ndarray) -> float:
    """Where F1 is expected to be highest over all posts, if their probabilities are right.

    Unlike a search over the labels it does not jump about, nor depend on which posts the queue
    picked. A model is overconfident about its own examples, so those `rows` count with their
    held-out log-odds.
    """
    honest = scores.copy()
    honest[rows] = expit(held_out)
    honest = honest[np.isfinite(honest)]
    sample = honest[:: 1 + len(honest) // 20_000]
    return float(np.clip(best_threshold(sample, sample), 0.1, 0.5)) if len(sample) else 0.5


def _fit_with_folds(
    examples: Examples, folds: np.ndarray, starter: Starter | None, trust: float
) -> Linear:
    """Column `FOLDS` of the result has learned from everything."""
    features, labels = examples.features.take(examples.rows), examples.labels
    if starter is not None:
        features, labels = features.followed_by(starter.features), np.append(labels, starter.labels)
    foreign = np.arange(len(labels)) >= len(folds)
    included = np.ones((len(labels), FOLDS + 1), dtype=bool)
    included[np.arange(len(folds)), folds] = False
    weights = np.where(foreign, trust, 1.0)
    return fit_linear(features, labels, included, weights=weights, foreign=foreign)


def _held_out_inputs(
    by_fold: np.ndarray, raw: RawScores, examples: Examples, folds: np.ndarray
) -> np.ndarray:
    rows, neighbours = examples.rows, examples.neighbours
    around = by_fold[neighbours, folds[:, None]]
    return _inputs(by_fold[rows, folds], raw, rows, around, neighbours)


def _inputs(
    scores: np.ndarray,
    raw: RawScores,
    rows: np.ndarray | slice,
    around: np.ndarray,
    neighbours: np.ndarray,
) -> np.ndarray:
    opens = neighbours[:, PREVIOUS] == NOBODY
    alone = [np.ones_like(scores), scores, raw.cues[rows]]
    return np.column_stack([*alone, opens, around * (neighbours != NOBODY)])


def _calibrate(
    inputs: np.ndarray, labels: np.ndarray, folds: np.ndarray, means: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The weights, with zeros for the context unless it helps, and the held-out log-odds."""
    unused = len(CONTEXT_SPREADS)
    alone, prior = inputs[:, :-unused], Prior(tuple(means), SPREADS)
    held_out = held_out_logits(alone, labels, folds, prior)
    if len(labels) >= CONTEXT_FROM:
        wider = Prior(prior.means + (0.0,) * unused, SPREADS + CONTEXT_SPREADS)
        in_context = held_out_logits(inputs, labels, folds, wider)
        if clearly_better(labels, in_context, held_out):
            return fit_logistic(inputs, labels, wider), in_context
    return np.pad(fit_logistic(alone, labels, prior), (0, unused)), held_out
