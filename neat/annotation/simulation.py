"""Replays labelling on posts whose answers are known, with the live queue's own code."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from neat.annotation.stopping import StoppingAdvice, stopping_advice
from neat.annotation.strategies import PickedBy, Ranking, Strategy, next_posts

FIRST_STEP = 10
# Later, the model is retrained each time the labels have grown by this share.
GROWTH = 0.05


@dataclass(frozen=True)
class Moment:
    """The state of a replay just after retraining."""

    labelled: np.ndarray  # rows, in the order in which they were picked
    ranking: Ranking


def replay(
    strategy: Strategy,
    pool: np.ndarray,
    retrain: Callable[[np.ndarray, np.ndarray], Ranking],
    *,
    stops: tuple[int, ...] = (),
    seed: int = 0,
) -> Iterator[Moment]:
    """Label rows of the pool until none is left, pausing at each count in `stops` as well.

    `retrain` takes the rows labelled so far and which were drawn at random, and ranks all rows.
    """
    labelled, at_random = pool[:0], np.zeros(0, dtype=bool)
    while True:
        ranking = retrain(labelled, at_random)
        yield Moment(labelled, ranking)
        done, left = len(labelled), np.setdiff1d(pool, labelled)
        if len(left) == 0:
            return
        step = min([max(FIRST_STEP, int(GROWTH * done)), *(n - done for n in stops if n > done)])
        picks = next_posts(strategy, left, ranking, count=step, position=done, seed=seed)
        labelled = np.append(labelled, [pick.post_id for pick in picks])
        drawn = [pick.picked_by in (PickedBy.AUDIT, PickedBy.RANDOM) for pick in picks]
        at_random = np.append(at_random, drawn)


def advice_at(moment: Moment, labels: np.ndarray, pool_size: int) -> StoppingAdvice:
    """What the stopping rule says to somebody who has labelled this far with "find the most"."""
    return stopping_advice(labels[moment.labelled] == 1, unread=pool_size - len(moment.labelled))
