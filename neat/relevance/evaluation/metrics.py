"""Precision, recall and F1 of the positive class, and the thresholds that trade them."""

from dataclasses import dataclass

import numpy as np

from neat.intervals import Estimate, wilson

# Accuracy is measured once there are this many labels of each answer.
MIN_OF_EACH = 5


@dataclass(frozen=True)
class Confusion:
    """Counts of predictions against labels. A ratio with nothing to divide by is 0."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def precision(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_negatives)

    @property
    def f1(self) -> float:
        errors = self.false_positives + self.false_negatives
        return 2 * self.true_positives / max(1, 2 * self.true_positives + errors)


def confusion(labels: np.ndarray, predicted: np.ndarray) -> Confusion:
    """Unlabelled rows are left out."""
    yes, no, flagged = labels == 1, labels == 0, predicted.astype(bool)
    cells = (yes & flagged, no & flagged, yes & ~flagged, no & ~flagged)
    return Confusion(*(int(cell.sum()) for cell in cells))


@dataclass(frozen=True)
class Accuracy:
    """Figures with their 95% intervals, None where undefined, beside the F1 of flagging all."""

    posts: int
    positives: int
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None
    baseline_f1: float

    @property
    def is_enough(self) -> bool:
        return min(self.positives, self.posts - self.positives) >= MIN_OF_EACH


def accuracy(counts: Confusion) -> Accuracy:
    hits, positives = counts.true_positives, counts.true_positives + counts.false_negatives
    negatives = counts.false_positives + counts.true_negatives
    return Accuracy(
        posts=positives + negatives,
        positives=positives,
        precision=wilson(hits, hits + counts.false_positives),
        recall=wilson(hits, positives),
        f1=_f1_estimate(hits, positives + counts.false_positives),
        baseline_f1=Confusion(positives, negatives, 0, 0).f1,
    )


def _f1_estimate(hits: int, positive_or_flagged: int) -> Estimate | None:
    """F1 is 2J / (1 + J) for the share J of hits among them, so J's interval carries over."""
    share = wilson(hits, positive_or_flagged)
    if share is None:
        return None
    value, low, high = (2 * j / (1 + j) for j in (share.value, share.low, share.high))
    return Estimate(value, low, high, share.n)


@dataclass(frozen=True)
class Curve:
    """Precision and recall when posts at or above each threshold are flagged, highest first."""

    thresholds: np.ndarray
    precision: np.ndarray
    recall: np.ndarray

    @property
    def f1(self) -> np.ndarray:
        return 2 * self.precision * self.recall / (self.precision + self.recall).clip(min=1e-12)


def precision_recall_curve(labels: np.ndarray, scores: np.ndarray) -> Curve:
    """`labels` may be probabilities, which gives the curve to be expected."""
    order = np.argsort(-scores, kind="stable")
    ranked, hits = scores[order], np.cumsum(labels[order], dtype=np.float64)
    last_of_tie = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    hits = hits[last_of_tie]
    return Curve(ranked[last_of_tie], hits / (last_of_tie + 1), hits / max(hits[-1], 1e-12))


def best_threshold(labels: np.ndarray, scores: np.ndarray) -> float:
    """The threshold with the highest F1."""
    curve = precision_recall_curve(labels, scores)
    return float(curve.thresholds[curve.f1.argmax()])
