"""Two cohorts side by side."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from neat.intervals import Estimate, wilson
from neat.text.mention_record import NO_CONCEPT


@dataclass(frozen=True)
class EffectComparison:
    """Members who report the effect in each cohort, and their shares of its takers."""

    effect: str
    members: int
    other_members: int
    share: Estimate
    other_share: Estimate
    difference: Estimate


def compare(
    first: Mapping[str, int], second: Mapping[str, int], totals: tuple[int, int]
) -> list[EffectComparison]:
    """From each cohort's members by effect and its takers. The most reported effect comes first."""
    compared = []
    for effect in {*first, *second}:
        members = first.get(effect, 0), second.get(effect, 0)
        share, other_share = map(wilson, members, totals)
        if share and other_share:
            gap = difference(share, other_share)
            compared.append(EffectComparison(effect, *members, share, other_share, gap))
    return sorted(
        compared, key=lambda r: (r.effect in NO_CONCEPT, -r.members - r.other_members, r.effect)
    )


def difference(first: Estimate, second: Estimate) -> Estimate:
    """The difference of two shares, with Newcombe's interval from their Wilson intervals."""
    gap = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(gap, gap - below, gap + above, first.n + second.n)
