"""Members discussing a drug, taking it and reporting an effect, period by period."""

from dataclasses import dataclass

import numpy as np

from neat.intervals import Estimate, wilson

MOST_PERIODS = 40
# Ten years to a period is the coarsest step, however wrong a forum's dates are.
_STEPS_IN_MONTHS = (1, 3, 12, 120)


@dataclass(frozen=True)
class Period:
    """From `start` up to, but not including, `end`, in Unix seconds."""

    name: str
    start: int
    end: int
    discussing: int
    takers: int
    reporting: int
    share: Estimate | None  # of the takers


def timeline(discussing: np.ndarray, taking: np.ndarray, reporting: np.ndarray) -> list[Period]:
    """Each argument has a row of Unix seconds and a member for each dated post.

    A member counts once in every period in which they posted.
    """
    if not len(discussing):
        return []
    dates = np.array([discussing[:, 0].min(), discussing[:, 0].max()], dtype="datetime64[s]")
    first, last = dates.astype("datetime64[M]").astype(np.int64).tolist()
    fitting = (step for step in _STEPS_IN_MONTHS if last // step - first // step < MOST_PERIODS)
    step = next(fitting, _STEPS_IN_MONTHS[-1])
    months = range(first // step * step, last + step + 1, step)
    edges = [_seconds(month) for month in months]
    counts = (_members(posts, edges) for posts in (discussing, taking, reporting))
    return [
        Period(_name(month, step), start, end, writers, takers, reports, wilson(reports, takers))
        for month, start, end, writers, takers, reports in zip(
            months, edges, edges[1:], *counts, strict=False
        )
    ]


def _members(posts: np.ndarray, edges: list[int]) -> list[int]:
    """Distinct members between each two edges."""
    period = np.searchsorted(edges, posts[:, 0], side="right") - 1
    order = np.lexsort((posts[:, 1], period))
    period, member = period[order], posts[order, 1]
    is_new = np.r_[True, (np.diff(period) != 0) | (np.diff(member) != 0)][: len(period)]
    return np.bincount(period[is_new & (period >= 0)], minlength=len(edges) - 1).tolist()


def _seconds(month: int) -> int:
    return int(np.datetime64(month, "M").astype("datetime64[s]").astype(np.int64))


def _name(first_month: int, step: int) -> str:
    year, month = 1970 + first_month // 12, first_month % 12
    names = {1: f"{year}-{month + 1:02}", 3: f"{year} Q{month // 3 + 1}", 12: str(year)}
    return names.get(step, f"{year}s")
