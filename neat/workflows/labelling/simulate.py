"""Replays the queue's strategies on a target's known labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neat.annotation.strategies import Strategy
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.evaluation.replays import Point, Replayer
from neat.workflows.evaluate_relevance import prepare_labelled_threads, require_spread
from neat.workflows.labels import Target, get_target, list_targets, training_labels
from neat.workflows.project import Project, Role

STOPS = (0, 20, 50, 100, 200, 300, 400, 600, 800, 1200, 1600)
FOLDS = 5


@dataclass(frozen=True)
class Step:
    """Means over the runs, and the range of F1."""

    labels: int
    f1: float
    lowest_f1: float
    highest_f1: float
    found: float


@dataclass(frozen=True)
class Simulation:
    target: str
    pool: int  # posts that could be labelled, in the smallest run
    held_out: int
    runs: int
    strategies: dict[str, list[Step]]
    stopping: list[Point]  # where the stopping rule ended each run of "find"


def simulate(
    project: Project,
    target: str | None = None,
    strategies: Sequence[str] = (),
    *,
    labels: int = 400,
    runs: int = 3,
    seed: int = 0,
    stopping: bool = False,
    progress: Progress = silent,
) -> Simulation:
    """Each run holds out a fifth of the threads and labels the rest from scratch.

    The defaults are the target with most labels and all strategies. No model is changed.
    """
    project.require(Role.ANNOTATOR)
    if unknown := set(strategies) - set(Strategy):
        raise NeatError(f"There is no strategy {min(unknown)!r}. Use: {', '.join(Strategy)}.")
    if labels < 1 or runs < 1:
        raise NeatError(f"{labels} labels in {runs} runs leave nothing to replay. Ask for more.")
    found = get_target(project, target) if target else _most_labelled(project)
    replayers = _replayers(project, found, range(seed, seed + runs), progress)
    first = min(replayers.values(), key=lambda replayer: len(replayer.pool))
    last = min(labels, len(first.pool))
    stops = (*(stop for stop in STOPS if stop < last), last)
    curves = {
        str(name): _averaged(
            [each.curve(Strategy(name), stops, n) for n, each in replayers.items()]
        )
        for name in strategies or Strategy
    }
    ends = [each.until_stop(number) for number, each in replayers.items() if stopping]
    held_out = int((first.labels >= 0).sum()) - len(first.pool)
    return Simulation(found.name, len(first.pool), held_out, runs, curves, ends)


def _most_labelled(project: Project) -> Target:
    return max(list_targets(project), key=lambda each: len(training_labels(project, each.id)))


def _replayers(
    project: Project, target: Target, seeds: range, progress: Progress
) -> dict[int, Replayer]:
    posts, answers = prepare_labelled_threads(project, target, progress)
    folds = thread_folds(posts.texts, posts.threads, answers, count=FOLDS, seed=seeds[0])
    require_spread(target, answers, folds)
    testable = np.unique(folds[answers == 1])
    pools = {
        n: np.flatnonzero((folds != testable[n % len(testable)]) & (answers >= 0)) for n in seeds
    }
    return {
        n: Replayer(posts, answers, pool, target.built_in, progress) for n, pool in pools.items()
    }


def _averaged(curves: list[list[Point]]) -> list[Step]:
    steps = []
    for points in zip(*curves, strict=True):
        f1, found = [point.f1 for point in points], np.mean([point.found for point in points])
        steps.append(Step(points[0].labels, float(np.mean(f1)), min(f1), max(f1), float(found)))
    return steps
