"""Measures of thanks, and how well a ranking of members follows them."""

import math

import numpy as np

from neat.intervals import Z_95, Estimate


def ranks(values: np.ndarray) -> np.ndarray:
    """From 1, with ties averaged."""
    # Not SciPy's: importing scipy.stats takes 0.7 s, thrice as long as the Members screen.
    _, levels, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[levels]


def spearman(first: np.ndarray, second: np.ndarray) -> Estimate | None:
    """With the interval of Bonett and Wright (2000). None when either is constant."""
    if len(first) < 4 or not np.ptp(first) or not np.ptp(second):
        return None
    value = float(np.corrcoef(ranks(first), ranks(second))[0, 1])
    margin = math.tanh(Z_95 * math.sqrt((1 + value**2 / 2) / (len(first) - 3)))
    low, high = ((value + step) / (1 + value * step) for step in (-margin, margin))
    return Estimate(value, low, high, len(first))


def standing_in_thread(threads: np.ndarray, thanks: np.ndarray) -> np.ndarray:
    """For each reply, the share of its thread's other replies that have fewer thanks. A tie counts
    half, and a thread's only reply gets NaN."""
    sizes = np.bincount(threads)
    by_thread = ranks(threads.astype(np.int64) * (len(thanks) + 1) + ranks(thanks))
    below = by_thread - 1 - (sizes.cumsum() - sizes)[threads]
    return below / np.where(sizes > 1, sizes - 1, np.nan)[threads]
