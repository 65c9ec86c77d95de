"""Cross-validation folds that keep each thread, and each repeated text, on one side."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def thread_groups(texts: Sequence[str], threads: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A group number for each post: its thread, joined with those that share a labelled text."""
    distinct, thread = np.unique(threads, return_inverse=True)
    first_seen: dict[str, int] = {}
    labelled = np.flatnonzero(labels >= 0)
    twins = [
        first_seen.setdefault(" ".join(texts[row].lower().split()), row)
        for row in labelled.tolist()
    ]
    links = (np.ones(len(labelled)), (thread[labelled], thread[np.array(twins, dtype=int)]))
    return connected_components(coo_array(links, shape=(len(distinct),) * 2))[1][thread]


def assign_folds(groups: np.ndarray, labels: np.ndarray, count: int, seed: int) -> np.ndarray:
    """A fold number for each post, spreading positives and negatives as evenly as groups allow.

    Folds stay empty when there are fewer labelled groups than folds.
    """
    # Not StratifiedGroupKFold, which would add 0.2 s to each retraining on 2,000 labels.
    _, group = np.unique(groups, return_inverse=True)
    shares = np.column_stack(
        [
            np.bincount(group, labels == answer) / max(1, np.sum(labels == answer))
            for answer in (0, 1)
        ]
    )
    # Large groups go first, while there is room to even them out. The noise makes seeds differ.
    noise = np.random.default_rng(seed).uniform(0.25, 1, len(shares))
    fold_of_group = np.zeros(len(shares), dtype=np.int64)
    filled = np.zeros((count, 2))
    for number in np.argsort(-shares.sum(axis=1) * noise):
        fold = np.argmin(filled @ (shares[number] + 1e-9))
        fold_of_group[number] = fold
        filled[fold] += shares[number]
    return fold_of_group[group]


def thread_folds(
    texts: Sequence[str], threads: np.ndarray, labels: np.ndarray, *, count: int = 10, seed: int = 0
) -> np.ndarray:
    """A fold number for each post. Unlabelled posts follow their thread."""
    return assign_folds(thread_groups(texts, threads, labels), labels, count, seed)
