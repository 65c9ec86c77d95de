"""A check that needs no thanks: does credibility find members whose posts were swapped?

A fifth of the regular members get posts about other drugs in place of their own.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from neat.discovery.evaluation.splits import shuffle_users
from neat.discovery.members.ranking import auc_interval
from neat.discovery.threads import Post, Thread, ThreadBuilder, posts_of
from neat.intervals import Estimate

REGULAR_THREADS = 5
FEWEST_REGULARS = 25
DRAWS = 50

# Threads to a credibility for each member id.
Rater = Callable[[Sequence[Thread]], np.ndarray]


@dataclass(frozen=True)
class PlantedResult:
    """AUCs over the regular members: 0.5 is chance, and 1 ranks every planted member last."""

    planted: int
    auc: Estimate | None
    auc_relabelled: Estimate | None  # the drugs in the swapped posts join their threads' labels
    auc_shuffled_users: Estimate | None
    auc_post_count: Estimate | None


def planted_test(
    threads: Sequence[Thread], builder: ThreadBuilder, rate: Rater, seed: int
) -> PlantedResult | None:
    """None when too few members write regularly."""
    counts = Counter(member for thread in threads for member in thread.members)
    regulars = np.array(sorted(m for m, count in counts.items() if count >= REGULAR_THREADS))
    if len(regulars) < FEWEST_REGULARS:
        return None
    rng = np.random.default_rng(seed)
    planted = rng.permutation(len(regulars)) < len(regulars) // 5
    swapped = swap_posts(threads, set(regulars[planted].tolist()), rng)
    relabelled = [_relabel(*pair, builder) for pair in zip(swapped, threads, strict=True)]
    posts = Counter(post.member for post in posts_of(threads))
    scores = [
        rate(swapped)[regulars],
        rate([thread for thread in relabelled if thread.effects])[regulars],
        rate(shuffle_users(swapped, seed))[regulars],
        np.array([posts[member] for member in regulars]),
    ]
    return PlantedResult(int(planted.sum()), *(auc_interval(-s, planted) for s in scores))


def swap_posts(
    threads: Sequence[Thread], members: set[int], rng: np.random.Generator
) -> list[Thread]:
    """Each of their posts gets the text of one that names a drug, from a thread on other drugs."""
    donors = [(post, thread.drugs) for thread in threads for post in thread.posts if post.drugs]
    donors = donors or [(post, thread.drugs) for thread in threads for post in thread.posts]

    def swap(post: Post, thread: Thread) -> Post:
        drawn = (donors[number] for number in rng.integers(len(donors), size=DRAWS))
        donor = next((other for other, drugs in drawn if drugs.isdisjoint(thread.drugs)), post)
        return replace(donor, id=post.id, member=post.member, expected=post.expected)

    return [
        replace(thread, posts=[swap(p, thread) if p.member in members else p for p in thread.posts])
        for thread in threads
    ]


def _relabel(swapped: Thread, original: Thread, builder: ThreadBuilder) -> Thread:
    tagged = original.drugs.difference(*(post.drugs for post in original.posts))
    return builder.thread(swapped.id, [replace(post) for post in swapped.posts], tagged)
