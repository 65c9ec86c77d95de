"""Where a post stands in its thread."""

import numpy as np

NOBODY = -1
PREVIOUS, FOLLOWING, OPENING = range(3)


def thread_neighbours(threads: np.ndarray) -> np.ndarray:
    """For each row, the rows of the previous, the following and the opening post, or NOBODY.

    The rows of one thread must be in posting order.
    """
    order = np.argsort(threads, kind="stable")
    opens = np.diff(threads[order], prepend=threads[order[:1]] - 1) != 0
    neighbours = np.full((len(threads), 3), NOBODY, dtype=np.int32)
    replies = np.flatnonzero(~opens)
    neighbours[order[replies], PREVIOUS] = order[replies - 1]
    neighbours[order[replies - 1], FOLLOWING] = order[replies]
    neighbours[order[replies], OPENING] = order[opens][np.cumsum(opens)[replies] - 1]
    return neighbours
