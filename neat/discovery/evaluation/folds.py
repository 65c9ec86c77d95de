"""The folds of an evaluation: each much-discussed drug in turn, or tenths of the threads."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neat.discovery.evaluation.splits import pick, random_folds
from neat.discovery.threads import FEWEST_THREADS, Thread
from neat.errors import NeatError

HELD_OUT_DRUGS = 12
FEWEST_TEST_THREADS = 5
THREAD_FOLDS = 10


class Fold(NamedTuple):
    name: str
    training: list[Thread]
    test: list[Thread]


def by_thread(threads: Sequence[Thread], seed: int) -> list[Fold]:
    if len(threads) < 2 * THREAD_FOLDS:
        raise NeatError(
            f"{THREAD_FOLDS} folds need {2 * THREAD_FOLDS} threads about drugs, and there are "
            f"{len(threads)}. Import more posts."
        )
    folds = random_folds(len(threads), THREAD_FOLDS, seed)
    return [
        Fold(f"fold {fold + 1}", pick(threads, folds != fold), pick(threads, folds == fold))
        for fold in range(THREAD_FOLDS)
    ]


def by_drug(
    threads: Sequence[Thread], tested: Mapping[int, frozenset[str]], drugs: Sequence[str] = ()
) -> list[Fold]:
    """`tested` gives the drugs that each thread may be a test for.

    No training thread names the held-out drug. Without `drugs`, the most discussed are held out.
    """
    counts = Counter(drug for thread in threads for drug in sorted(tested[thread.id]))
    folds = []
    for drug in drugs or [drug for drug, _ in counts.most_common()]:
        test = [thread for thread in threads if drug in tested[thread.id]]
        training = [thread for thread in threads if drug not in thread.drugs]
        if len(test) >= FEWEST_TEST_THREADS and len(training) >= FEWEST_THREADS:
            folds.append(Fold(drug, training, test))
        elif drugs:
            raise NeatError(
                f"{drug} cannot be held out: {len(test)} labelled threads are about it and "
                f"{len(training)} are not. That takes {FEWEST_TEST_THREADS} and {FEWEST_THREADS}."
            )
        if not drugs and len(folds) == HELD_OUT_DRUGS:
            break
    if not folds:
        raise NeatError(
            f"No drug can be held out: that takes {FEWEST_TEST_THREADS} threads about it and "
            f"{FEWEST_THREADS} about others. Import more posts, or split by thread."
        )
    return folds
