"""Whether an effect takes a larger share of one drug's reports than of other drugs' reports.

The measures are defined as in the R package pvda. The information component adds half a report to
the observed and the expected count, and takes its interval from the gamma posterior.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from neat.intervals import Z_95, Estimate, gamma_quantile

MINIMUM_REPORTS = 3
SHRINKAGE = 0.5
FEWEST_FOR_COMPARISON = 10


class Counts(NamedTuple):
    """The two-by-two table of reports, usually written a, b, c, d."""

    drug_with: int
    drug_without: int
    others_with: int
    others_without: int

    @property
    def expected(self) -> float:
        """The drug's reports with the effect, if drug and effect were independent."""
        a, b, c, _ = self
        return (a + b) * (a + c) / sum(self)


@dataclass(frozen=True)
class Disproportion:
    """A ratio is None where an empty cell leaves it undefined."""

    counts: Counts
    expected: float
    prr: Estimate | None
    ror: Estimate | None
    ic: Estimate

    @property
    def stands_out(self) -> bool:
        return self.ic.low > 0


def disproportion(counts: Counts, minimum: int = MINIMUM_REPORTS) -> Disproportion | None:
    """None for too few reports, or when no other drug has any to compare with."""
    if counts.drug_with < max(minimum, 1) or not counts.others_with + counts.others_without:
        return None
    return Disproportion(
        counts,
        counts.expected,
        proportional_reporting_ratio(counts),
        reporting_odds_ratio(counts),
        information_component(counts.drug_with, counts.expected),
    )


def has_comparator(reporting: int, elsewhere: int) -> bool:
    """Whether other drugs have enough reporting members for an effect of this one to stand out.

    The expected count includes the drug's own reports, so one that holds most of them is compared
    mainly with itself.
    """
    return elsewhere >= max(reporting, FEWEST_FOR_COMPARISON)


def proportional_reporting_ratio(counts: Counts) -> Estimate | None:
    a, b, c, d = counts
    if not (a and c and b + d):
        return None
    variance = b / (a * (a + b)) + d / (c * (c + d))
    return _log_normal(a * (c + d) / (c * (a + b)), variance, a)


def reporting_odds_ratio(counts: Counts) -> Estimate | None:
    a, b, c, d = counts
    if not all(counts):
        return None
    return _log_normal(a * d / (b * c), sum(1 / cell for cell in counts), a)


def information_component(observed: int, expected: float) -> Estimate:
    shape, rate = observed + SHRINKAGE, expected + SHRINKAGE
    low, high = (math.log2(gamma_quantile(shape, share) / rate) for share in (0.025, 0.975))
    return Estimate(math.log2(shape / rate), low, high, observed)


def _log_normal(ratio: float, variance: float, n: int) -> Estimate:
    factor = math.exp(Z_95 * math.sqrt(variance))
    return Estimate(ratio, ratio / factor, ratio * factor, n)
