"""Credibility against thanks, by forum and by thread (the paper's Table 6)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neat.discovery.members.ranking import levels, ndcg_at_two, spearman, spearman_interval
from neat.intervals import Estimate, bootstrap


@dataclass(frozen=True)
class ThanksAgreement:
    forum_spearman: Estimate | None  # over members
    thread_spearman: Estimate | None  # means over threads
    thread_ndcg_at_2: Estimate | None


def against_thanks(
    scores: np.ndarray, thanks: np.ndarray, members: np.ndarray, threads: Sequence[np.ndarray]
) -> ThanksAgreement:
    """`scores` and `thanks` are indexed by member id. Only `members` count, in threads too."""
    counted = np.zeros(len(scores), dtype=bool)
    counted[members] = True
    groups = [ids[counted[ids]] for ids in threads]
    # A thread is a ranking task only if its members differ in thanks.
    groups = [ids for ids in groups if len(ids) and np.ptp(thanks[ids].clip(min=0)) > 0]
    correlations = [spearman(levels(scores[ids]), levels(thanks[ids])) for ids in groups]
    gains = [ndcg_at_two(scores[ids], thanks[ids].clip(min=0)) for ids in groups]
    return ThanksAgreement(
        spearman_interval(scores[members], thanks[members]),
        _mean(np.nan_to_num(correlations)),
        _mean(np.array(gains)),
    )


def _mean(values: np.ndarray) -> Estimate | None:
    return bootstrap(lambda rows: float(values[rows].mean()), len(values))
