"""Ways of holding threads out: each much-discussed drug in turn, or tenths of the threads."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import GroupKFold

from neat.discovery.threads import FEWEST_THREADS, Thread, posts_of
from neat.errors import NeatError

HELD_OUT_DRUGS = 12
FEWEST_TEST_THREADS = 5
THREAD_FOLDS = 10
VALIDATION_FOLDS = 10


class ThreadFold(NamedTuple):
    name: str
    training: list[Thread]
    test: list[Thread]


def by_thread(threads: Sequence[Thread], seed: int) -> list[ThreadFold]:
    if len(threads) < 2 * THREAD_FOLDS:
        raise NeatError(
            f"{THREAD_FOLDS} folds need {2 * THREAD_FOLDS} threads about drugs, and there are "
            f"{len(threads)}. Import more posts."
        )
    folds = random_folds(len(threads), THREAD_FOLDS, seed)
    return [
        ThreadFold(f"fold {fold + 1}", pick(threads, folds != fold), pick(threads, folds == fold))
        for fold in range(THREAD_FOLDS)
    ]


def by_drug(
    threads: Sequence[Thread], tested: Mapping[int, frozenset[str]], drugs: Sequence[str] = ()
) -> list[ThreadFold]:
    """`tested` gives the drugs that each thread may be a test for.

    No training thread names the held-out drug. Without `drugs`, the most discussed are held out.
    """
    counts = Counter(drug for thread in threads for drug in sorted(tested[thread.id]))
    folds = []
    for drug in drugs or [drug for drug, _ in counts.most_common()]:
        test = [thread for thread in threads if drug in tested[thread.id]]
        training = [thread for thread in threads if drug not in thread.drugs]
        if len(test) >= FEWEST_TEST_THREADS and len(training) >= FEWEST_THREADS:
            folds.append(ThreadFold(drug, training, test))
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


def random_folds(count: int, folds: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(count) % folds


def validation_split(
    threads: Sequence[Thread], seed: int, *, by_drug: bool
) -> tuple[list[Thread], list[Thread]]:
    """Threads to learn from, and a ninth to stop on. With a test tenth aside that is 8:1:1."""
    held_out = random_folds(len(threads), VALIDATION_FOLDS - 1, seed) == 0
    counts = Counter(drug for thread in threads for drug in thread.drugs)
    main = [max(sorted(thread.drugs), key=counts.__getitem__, default="") for thread in threads]
    if by_drug and len(set(main)) >= VALIDATION_FOLDS:
        # The commonest drugs fill the first folds, and the last ones hold many rare drugs.
        folds = [rows for _, rows in GroupKFold(VALIDATION_FOLDS).split(main, groups=main)]
        rare = np.isin(np.arange(len(threads)), np.concatenate(folds[-2:]))
        if 0.05 <= rare.mean() <= 0.3:
            held_out = rare
    return pick(threads, ~held_out), pick(threads, held_out)


def pick(threads: Sequence[Thread], chosen: np.ndarray) -> list[Thread]:
    return list(compress(threads, chosen))


def shuffle_users(threads: Sequence[Thread], seed: int) -> list[Thread]:
    """The same threads with authors dealt out at random, each keeping their number of posts."""
    authors = [post.member for post in posts_of(threads)]
    dealt = iter(np.random.default_rng(seed).permutation(authors).tolist())
    return [
        replace(thread, posts=[replace(post, member=next(dealt)) for post in thread.posts])
        for thread in threads
    ]
