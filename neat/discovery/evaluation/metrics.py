"""Precision, recall and F1 of each thread's predicted effects, and the cut-off that suits them."""

from typing import NamedTuple

import numpy as np

CUTOFFS = np.linspace(0.02, 0.8, 40)
CAUTION = 1.15  # chosen on validation drugs, for which probabilities run a little high


class ThreadScores(NamedTuple):
    """One value a thread. An empty prediction has precision 0 here; the paper counts it as 1."""

    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    correct: np.ndarray
    covered: np.ndarray


def thread_scores(predicted: np.ndarray, labels: np.ndarray) -> ThreadScores:
    correct = (predicted & (labels > 0)).sum(axis=1)
    chosen, listed = predicted.sum(axis=1), (labels > 0).sum(axis=1)
    return ThreadScores(
        precision=correct / chosen.clip(min=1),
        recall=correct / listed.clip(min=1),
        f1=2 * correct / (chosen + listed).clip(min=1),
        correct=correct,
        covered=chosen > 0,
    )


def best_cutoff(probabilities: np.ndarray, labels: np.ndarray) -> float:
    """The cut-off with the best mean F1. Among equals, the middle one."""
    f1 = np.array([thread_scores(probabilities >= cut, labels).f1.mean() for cut in CUTOFFS])
    best = CUTOFFS[f1 >= f1.max() - 1e-9]
    return float(best[len(best) // 2])


def likeliest_set(probabilities: np.ndarray) -> np.ndarray:
    """Each thread gets its own cut-off: in theory, half of the best F1 that it can expect."""
    ranked = -np.sort(-probabilities, axis=1)
    sizes = np.arange(1, ranked.shape[1] + 1)
    half_f1 = ranked.cumsum(axis=1) / (sizes + ranked.sum(axis=1, keepdims=True))
    return probabilities >= np.minimum(CAUTION * half_f1.max(axis=1, keepdims=True), ranked[:, :1])
