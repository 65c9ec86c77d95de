"""The default model's credibility: how well a member's posts agree with the reference.

Each thread that a member wrote in gives one figure, the sum of two parts:

- Do their words alone point to the listed effects of the drugs under discussion? This is the
  paper's idea of a credible post, measured directly by a fit that never saw the thread.
- Are the effects they report listed for those drugs more often than chance would have it?

Thanks plays no part.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neat.discovery.linear_path import LinearPath, word_counts
from neat.discovery.members.shrinkage import shrunk_credibility
from neat.discovery.threads import NOBODY, Post, Thread, effect_matrix
from neat.discovery.words import WordList
from neat.text.encoders.sentence import unit_rows

REPORT_WEIGHT = 0.5


class Agreements(NamedTuple):
    """A row for each member of each labelled thread."""

    threads: np.ndarray
    members: np.ndarray
    wording: np.ndarray  # a correlation, from -1 to 1
    reports: np.ndarray  # above 0 where reported effects are listed more often than by chance

    @property
    def values(self) -> np.ndarray:
        return self.wording + REPORT_WEIGHT * self.reports


def agreements(
    threads: Sequence[Thread], path: LinearPath, words: WordList, effects: list[str]
) -> Agreements:
    groups = [group for thread in threads if thread.effects for group in _by_member(thread)]
    ids = np.array([thread.id for thread, _ in groups], dtype=np.int64)
    members = np.array([posts[0].member for _, posts in groups], dtype=np.int64)
    rows = np.repeat(np.arange(len(groups)), [len(posts) for _, posts in groups])
    counts = word_counts([post for _, posts in groups for post in posts], rows, words)
    priors, shifts = path.read(counts, ids, with_length=False)
    surprises = effect_matrix((posts[0].expected for _, posts in groups), effects) - priors
    reported = effect_matrix((_judged_reports(*group) for group in groups), effects)
    reports = (reported * surprises).sum(axis=1) / np.sqrt(reported.sum(axis=1).clip(min=1))
    return Agreements(ids, members, _correlations(shifts, surprises), reports.clip(-1, 1))


def member_credibility(found: Agreements) -> tuple[np.ndarray, np.ndarray]:
    """Member ids in ascending order, and the credibility of each."""
    members, rows = np.unique(found.members, return_inverse=True)
    return members, shrunk_credibility(np.bincount(rows, found.values), np.bincount(rows))


def _by_member(thread: Thread) -> list[tuple[Thread, list[Post]]]:
    posts: dict[int, list[Post]] = {}
    for post in thread.posts:
        if post.member != NOBODY and post.words:
            posts.setdefault(post.member, []).append(post)
    return [(thread, own) for own in posts.values()]


def _judged_reports(thread: Thread, posts: list[Post]) -> set[str]:
    """An effect listed only for a drug that nobody else named counts neither way."""
    expected = posts[0].expected
    reported = (effect for post in posts for effect in post.reported)
    return {effect for effect in reported if effect in expected or effect not in thread.effects}


def _correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    first, second = (unit_rows(rows - rows.mean(axis=1, keepdims=True)) for rows in (first, second))
    return (first * second).sum(axis=1)
