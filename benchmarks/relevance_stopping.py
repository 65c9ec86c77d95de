"""Check by simulation that the stopping rule keeps its promise under the queue's sampling.

    python -m benchmarks.relevance_stopping [--runs 200]

It promises that at most 5% of runs stop below 95% recall. The rule is consulted after every
batch, as a user would, and rankings range from good to no better than chance.
"""

import argparse

import numpy as np

from neat.annotation.simulation import advice_at, replay
from neat.annotation.stopping import RECALL_GOAL
from neat.annotation.strategies import Ranking, Strategy
from neat.intervals import wilson

POSTS = 2000
STOPS = tuple(range(0, POSTS, 20))
# How far positives score above negatives, in standard deviations, and the share that does not.
RANKINGS = {"good": (3, 0), "fair": (1.5, 0), "blind to a tenth": (3, 0.1), "chance": (0, 0)}


def run(prevalence: float, lift: float, hidden: float, seed: int) -> tuple[float, float]:
    """The recall and the share of posts read when the rule says stop."""
    rng = np.random.default_rng(seed)
    labels = (rng.random(POSTS) < prevalence).astype(int)
    ranking = Ranking([lift * labels * (rng.random(POSTS) >= hidden) + rng.normal(size=POSTS)])
    moments = replay(Strategy.FIND, np.arange(POSTS), lambda *_: ranking, stops=STOPS, seed=seed)
    end = next(moment for moment in moments if advice_at(moment, labels, POSTS).can_stop)
    return labels[end.labelled].sum() / labels.sum(), len(end.labelled) / POSTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    for name, (lift, hidden) in RANKINGS.items():
        for prevalence in (0.03, 0.2):
            recall, read = np.array([run(prevalence, lift, hidden, n) for n in range(runs)]).T
            print(
                f"{name} ranking, {prevalence:.0%} yes: below the goal in "
                f"{wilson(int((recall < RECALL_GOAL).sum()), runs):.1%} of runs, "
                f"mean recall {recall.mean():.3f}, {read.mean():.0%} read",
                flush=True,
            )


if __name__ == "__main__":
    main()
