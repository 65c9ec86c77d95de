"""95% intervals, so that no figure has to stand alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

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
    # Not SciPy's: importing scipy.stats takes longer than the whole of `neat drug`.
    share = successes / n
    spread = Z_95**2 / n
    centre = (share + spread / 2) / (1 + spread)
    margin = Z_95 * math.sqrt(share * (1 - share) / n + spread / (4 * n)) / (1 + spread)
    # Rounding must not push a bound past the share itself at 0 and 1.
    low, high = min(share, max(0.0, centre - margin)), max(share, min(1.0, centre + margin))
    return Estimate(share, low, high, n)


@lru_cache(maxsize=10_000)
def gamma_quantile(shape: float, share: float) -> float:
    """The value below which this share of a gamma distribution with scale 1 lies."""
    # Not SciPy's: importing scipy.special takes a third as long as the whole of `neat drug`.
    root = 1 - 1 / (9 * shape) + NormalDist().inv_cdf(share) / (3 * math.sqrt(shape))
    x = max(shape * root**3, (share * math.gamma(min(shape, 1) + 1)) ** (1 / min(shape, 1)))
    later = shape + np.arange(1, 40 + 12 * math.sqrt(shape))
    for _ in range(6):  # Newton's method, on the series of the incomplete gamma function
        density = math.exp((shape - 1) * math.log(x) - x - math.lgamma(shape))
        below = density * x / shape * (1 + float(np.cumprod(x / later).sum()))
        x -= (below - share) / density
    return x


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
