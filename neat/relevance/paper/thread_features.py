"""The eleven thread features of the paper's Table 1.

Every function here takes posts in thread order: each thread's rows adjacent, oldest first.
"""

from collections.abc import Sequence

import numpy as np

from neat.relevance.paper.dialogue_acts import act_shares

# A feature is a column or, for dialogue acts, a block of columns.
ThreadFeatures = dict[str, np.ndarray]

DESCRIPTIONS = {
    "PrevSim": "Similarity to the previous post",
    "ThreadSim": "Similarity to the rest of the thread",
    "Dist": "Distance from the start of the thread",
    "PrevLbl": "The previous post is a yes",
    "CountPos": "Number of earlier yes posts",
    "CountNeg": "Number of earlier no posts",
    "RelPos": "Share of yes among earlier posts",
    "DistPos": "Distance from the last yes",
    "DistNeg": "Distance from the last no",
    "DA": "Dialogue act",
    "PrevDA": "Previous dialogue act",
}


def thread_order(threads: np.ndarray) -> np.ndarray:
    """The row numbers that bring each thread's posts together, keeping their order."""
    return np.argsort(threads, kind="stable")


def positions(threads: np.ndarray) -> np.ndarray:
    """How many posts precede each in its thread."""
    rows = np.arange(len(threads))
    opens = np.append(True, threads[1:] != threads[:-1])[: len(threads)]
    return rows - np.maximum.accumulate(np.where(opens, rows, 0))


def content_features(
    texts: Sequence[str], vectors: np.ndarray, position: np.ndarray
) -> ThreadFeatures:
    """The relational, positional and discourse features, which need no labels."""
    opens = position == 0
    whole_thread = np.add.reduceat(vectors, np.flatnonzero(opens))[np.cumsum(opens) - 1]
    acts = act_shares(texts)
    return {
        "PrevSim": _similarity(vectors, _previous(vectors, position)),
        "ThreadSim": _similarity(vectors, whole_thread - vectors),
        "Dist": position,
        "DA": acts,
        "PrevDA": _previous(acts, position),
    }


def label_features(labels: np.ndarray, position: np.ndarray) -> ThreadFeatures:
    """The label-distribution features. Each looks only at earlier posts of the thread.

    A post that is neither 1 nor 0 counts as neither. With no earlier yes or no, the distance
    runs to just before the thread's start.
    """
    yes, no = labels == 1, labels == 0
    earlier_yes, earlier_no = _earlier_count(yes, position), _earlier_count(no, position)
    return {
        "PrevLbl": _previous(yes, position),
        "CountPos": earlier_yes,
        "CountNeg": earlier_no,
        "RelPos": earlier_yes / (earlier_yes + earlier_no).clip(min=1),
        "DistPos": _distance_back(yes, position),
        "DistNeg": _distance_back(no, position),
    }


def _previous(values: np.ndarray, position: np.ndarray) -> np.ndarray:
    shifted = np.roll(values, 1, axis=0)
    shifted[position == 0] = 0
    return shifted


def _similarity(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cosine, moved to run from 0 to 1. It is one half where there is nothing to compare."""
    lengths = np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1)
    return ((left * right).sum(axis=1) / lengths.clip(min=1e-6) + 1) / 2


def _earlier_count(marked: np.ndarray, position: np.ndarray) -> np.ndarray:
    before = np.cumsum(marked) - marked
    return before - before[np.arange(len(marked)) - position]


def _distance_back(marked: np.ndarray, position: np.ndarray) -> np.ndarray:
    rows = np.arange(len(marked))
    last = np.append(-1, np.maximum.accumulate(np.where(marked, rows, -1)))[:-1]
    return np.minimum(rows - last, position + 1)
