"""From a member's agreement with the reference, thread by thread, to one cautious weight."""

import math

import numpy as np

from neat.intervals import Z_95, Estimate

# Every member starts with this many average threads, so a few posts cannot carry them far.
SHRINKAGE = 6
SPREAD = 2.5


def shrunk_credibility(totals: np.ndarray, threads: np.ndarray) -> np.ndarray:
    """Weights around 1, from each member's summed agreement and number of threads."""
    average = totals.sum() / max(threads.sum(), 1)
    return np.exp(SPREAD * (totals - average * threads) / (threads + SHRINKAGE))


def credibility_interval(credibility: float, threads: int, deviation: float) -> Estimate:
    """A normal posterior interval, given the standard deviation of one thread's agreement."""
    factor = math.exp(SPREAD * Z_95 * deviation / math.sqrt(threads + SHRINKAGE))
    return Estimate(credibility, credibility / factor, credibility * factor, threads)
