"""95% intervals, so that no figure has to stand alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A value, its 95% interval and the size of the sample behind it."""

    value: float
    low: float
    high: float
    n: int

    def __format__(self, spec: str) -> str:
        """Such as "0.81 (0.74 to 0.86)"; `spec` formats each number, ".0%" for instance."""
        spec = (spec or ".2f").replace(".", "z.")  # no minus sign on a rounded zero
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"

    def __str__(self) -> str:
        return format(self)


def p_value(p: float) -> str:
    """Such as "0.042" or "< 0.001": no test gives a p of zero."""
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def wilson(successes: int, n: int) -> Estimate | None:
    """A proportion with its Wilson score interval, or None for an empty sample."""
    if n == 0:
        return None
    # Not SciPy's: importing scipy.stats takes 0.7 s, as long as the whole of `neat drug`.
    share = successes / n
    spread = Z_95**2 / n
    centre = (share + spread / 2) / (1 + spread)
    margin = Z_95 * math.sqrt(share * (1 - share) / n + spread / (4 * n)) / (1 + spread)
    # Rounding must not push a bound past the share itself at 0 and 1.
    low, high = min(share, max(0.0, centre - margin)), max(share, min(1.0, centre + margin))
    return Estimate(share, low, high, n)


def bootstrap(
    statistic: Callable[[np.ndarray], float], n: int, *, seed: int = 0, rounds: int = 1000
) -> Estimate | None:
    """A percentile interval for `statistic`, which takes the row numbers of a resample.

    The statistic returns NaN where it is undefined. Such resamples are left out, and the result
    is None when it is undefined on the sample itself.
    """
    value = statistic(np.arange(n)) if n else math.nan
    if math.isnan(value):
        return None
    rng = np.random.default_rng(seed)
    resampled = [value, *(statistic(rng.integers(n, size=n)) for _ in range(rounds))]
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return Estimate(float(value), float(low), float(high), n)
