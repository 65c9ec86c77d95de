"""Ways of holding threads out: at random, or with every thread about a drug."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from neat.discovery.threads import Thread, posts_of

VALIDATION_FOLDS = 10


def random_folds(count: int, folds: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(count) % folds


def drug_folds(threads: Sequence[Thread], folds: int) -> np.ndarray:
    """Threads with the same main drug share a fold, and the folds are as even as that allows."""
    counts = Counter(drug for thread in threads for drug in thread.drugs)
    main = [max(sorted(thread.drugs), key=counts.__getitem__, default="") for thread in threads]
    sizes, fold_of = np.zeros(folds), {}
    for drug, size in Counter(main).most_common():
        fold_of[drug] = int(sizes.argmin())
        sizes[fold_of[drug]] += size
    return np.array([fold_of[drug] for drug in main])


def validation_split(
    threads: Sequence[Thread], seed: int, *, by_drug: bool
) -> tuple[list[Thread], list[Thread]]:
    """Threads to learn from, and a ninth to stop on. With a test tenth aside that is 8:1:1."""
    held_out = random_folds(len(threads), VALIDATION_FOLDS - 1, seed) == 0
    if by_drug:
        folds = drug_folds(threads, VALIDATION_FOLDS)
        # The commonest drugs fill the first folds, and the last ones hold many rare drugs.
        rare = folds >= VALIDATION_FOLDS - 2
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
