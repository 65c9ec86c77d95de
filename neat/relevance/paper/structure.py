"""The paper's two figures as numbers: how yes posts cluster, and what goes with them.

Labels are in thread order, with -1 for a post that has none.
"""

import math
from dataclasses import dataclass

import numpy as np

from neat.intervals import Z_95, Estimate, wilson
from neat.relevance.paper.dialogue_acts import ACTS
from neat.relevance.paper.thread_features import DESCRIPTIONS, ThreadFeatures

SHARE_BANDS = ("none", "1–25%", "26–50%", "51–75%", "over 75%")
THREAD_PARTS = ("opening post", "first third", "middle third", "last third")
LAGS = 5
SHUFFLES = 50
# A feature that is the same in all but a handful of posts gives a meaningless correlation.
MIN_VARYING_POSTS = 10


@dataclass(frozen=True)
class Clustering:
    overall: Estimate | None  # the share of yes, which is the baseline of all that follows
    after_yes: list[Estimate | None]  # the share of yes 1, 2, ... posts after a yes
    by_part: dict[str, Estimate | None]  # the share of yes in each of THREAD_PARTS
    threads: dict[str, int]  # threads with two or more labels, by their share of yes
    threads_by_chance: dict[str, float]  # the same with the labels shuffled


@dataclass(frozen=True)
class Correlation:
    feature: str
    description: str
    with_label: Estimate | None
    with_score: Estimate | None


def clustering(labels: np.ndarray, position: np.ndarray, *, seed: int = 0) -> Clustering:
    thread = np.cumsum(position == 0) - 1
    replies = np.bincount(thread)[thread] - 1
    part = np.ceil(3 * position / replies.clip(min=1))
    known, rng = labels >= 0, np.random.default_rng(seed)
    shuffled = [_bands(rng.permutation(labels[known]), thread[known]) for _ in range(SHUFFLES)]
    return Clustering(
        overall=_share_of_yes(labels),
        after_yes=[
            _share_of_yes(labels[(position >= lag) & (np.roll(labels, lag) == 1)])
            for lag in range(1, LAGS + 1)
        ],
        by_part={name: _share_of_yes(labels[part == n]) for n, name in enumerate(THREAD_PARTS)},
        threads=dict(zip(SHARE_BANDS, _bands(labels[known], thread[known]).tolist(), strict=True)),
        threads_by_chance=dict(zip(SHARE_BANDS, np.mean(shuffled, axis=0).tolist(), strict=True)),
    )


def correlations(
    features: ThreadFeatures, labels: np.ndarray, scores: np.ndarray
) -> list[Correlation]:
    """Each feature against the label and the score of the labelled posts. Scores may be NaN."""
    known = labels >= 0
    scored = known & ~np.isnan(scores)
    return [
        Correlation(
            name,
            description,
            pearson(column[known], labels[known]),
            pearson(column[scored], scores[scored]),
        )
        for name, description, column in _columns(features)
        if _varies(column[known])
    ]


def pearson(left: np.ndarray, right: np.ndarray) -> Estimate | None:
    """The correlation with Fisher's interval, or None where it is undefined."""
    n = len(left)
    if n < 4 or (left == left[0]).all() or (right == right[0]).all():
        return None
    r = float(np.corrcoef(left, right)[0, 1].clip(-1 + 1e-12, 1 - 1e-12))
    margin = Z_95 / math.sqrt(n - 3)
    return Estimate(r, math.tanh(math.atanh(r) - margin), math.tanh(math.atanh(r) + margin), n)


def _share_of_yes(labels: np.ndarray) -> Estimate | None:
    return wilson(int((labels == 1).sum()), int((labels >= 0).sum()))


def _bands(labels: np.ndarray, thread: np.ndarray) -> np.ndarray:
    answered, yes = np.bincount(thread), np.bincount(thread, labels)
    shares = yes[answered >= 2] / answered[answered >= 2]
    return np.bincount(np.ceil(4 * shares).astype(int), minlength=len(SHARE_BANDS))


def _columns(features: ThreadFeatures) -> list[tuple[str, str, np.ndarray]]:
    columns = []
    for name in filter(features.__contains__, DESCRIPTIONS):
        values, description = features[name], DESCRIPTIONS[name]
        if values.ndim == 1:
            columns.append((name, description, values))
        else:
            columns += [
                (f"{name} {act}", f"{description}: {act}", values[:, number])
                for number, act in enumerate(ACTS)
            ]
    return columns


def _varies(column: np.ndarray) -> bool:
    counts = np.unique(column, return_counts=True)[1]
    return bool(len(column) - counts.max(initial=0) >= MIN_VARYING_POSTS)
