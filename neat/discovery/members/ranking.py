"""How well one ranking of members matches another: Spearman, nDCG and AUC."""

import math

import numpy as np

from neat.intervals import Estimate, bootstrap

RESAMPLED_VALUES = 1_000_000  # keeps an interval quick however many members there are


def levels(values: np.ndarray) -> np.ndarray:
    """0 for the smallest value, 1 for the next, and so on."""
    return np.unique(values, return_inverse=True)[1]


def ranks(of_levels: np.ndarray) -> np.ndarray:
    """From 1, with ties averaged. It needs no sorting, so resamples are cheap."""
    counts = np.bincount(of_levels)
    return (counts.cumsum() - (counts - 1) / 2)[of_levels]


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    """Of two arrays of levels. NaN when either is constant."""
    middle = (len(first) + 1) / 2
    x, y = ranks(first) - middle, ranks(second) - middle
    spread = math.sqrt((x @ x) * (y @ y))
    return float(x @ y) / spread if spread else math.nan


def spearman_interval(scores: np.ndarray, truth: np.ndarray) -> Estimate | None:
    if len(scores) < 3:
        return None
    x, y = levels(scores), levels(truth)
    rounds = min(1000, max(100, RESAMPLED_VALUES // len(x)))
    return bootstrap(lambda rows: spearman(x[rows], y[rows]), len(x), rounds=rounds)


def ndcg_at_two(scores: np.ndarray, gains: np.ndarray) -> float:
    """Members with equal scores share their gains, as if their order were drawn by lot."""
    tied = levels(scores)
    shared = (np.bincount(tied, gains) / np.bincount(tied))[np.sort(tied)[::-1][:2]]
    discounts = 1 / np.log2([2, 3])
    return float(shared @ discounts / (np.sort(gains)[::-1][:2] @ discounts))


def auc_interval(scores: np.ndarray, positive: np.ndarray) -> Estimate | None:
    """The chance that a positive scores higher than a negative."""
    ordered = levels(scores)

    def auc(rows: np.ndarray) -> float:
        found = int(positive[rows].sum())
        pairs = found * (len(rows) - found)
        total = ranks(ordered[rows])[positive[rows]].sum()
        return (total - found * (found + 1) / 2) / pairs if pairs else math.nan

    return bootstrap(auc, len(scores))
