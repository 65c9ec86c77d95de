"""Sorts a drug's members into strata, and puts them in the random order in which they are checked.

Wherever the order is cut, the members before the cut are a stratified random sample.
"""

from collections.abc import Mapping
from enum import IntEnum

import numpy as np

MANY_REPORTS = 3


class Level(IntEnum):
    """The most that the reader made of one effect in a member's posts."""

    NOTHING = 0
    NAMED = 1  # as denied, feared, the illness, another drug's or another person's
    POSSIBLE = 2
    LIKELY = 3  # from here on it is counted
    CLEAR = 4


class Stratum(IntEnum):
    """Stored by number."""

    MANY_REPORTS = 0
    REPORTS = 1
    TAKES_WITH_POSSIBLE = 2
    TAKES = 3
    POSSIBLE = 4  # from here on, the reader counts no taker
    DISCUSSES = 5
    REPLIES = 6  # writes where the drug is the subject, without naming it


STRATUM_NAMES = {
    Stratum.MANY_REPORTS: f"Takers with {MANY_REPORTS} or more effects",
    Stratum.REPORTS: "Takers with fewer effects",
    Stratum.TAKES_WITH_POSSIBLE: "Takers with only a possible report",
    Stratum.TAKES: "Other takers",
    Stratum.POSSIBLE: "Not takers, with a possible report",
    Stratum.DISCUSSES: "Not takers, who name the drug",
    Stratum.REPLIES: "Not takers, who only reply",
}
# How often each stratum is drawn, relative to the others: more where the reader errs more.
RATES = np.array([1.4, 1.0, 0.8, 0.45, 0.6, 0.25, 0.2])


def stratum_of(levels: Mapping[str, int], *, takes: bool, discusses: bool) -> Stratum:
    if reports := sum(level >= Level.LIKELY for level in levels.values()):
        return Stratum.MANY_REPORTS if reports >= MANY_REPORTS else Stratum.REPORTS
    possible = Level.POSSIBLE in levels.values()
    if takes:
        return Stratum.TAKES_WITH_POSSIBLE if possible else Stratum.TAKES
    if possible:
        return Stratum.POSSIBLE
    return Stratum.DISCUSSES if discusses else Stratum.REPLIES


def checking_order(strata: np.ndarray, lots: np.ndarray) -> np.ndarray:
    """The members' indices. Within a stratum, they come in the order of their random `lots`."""
    turns = np.zeros(len(strata))
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        members = members[np.argsort(lots[members])]
        # Counting from 0 gives even the smallest stratum a member at the start.
        turns[members] = np.arange(len(members)) / (len(members) * RATES[stratum])
    return np.lexsort((lots, turns))
