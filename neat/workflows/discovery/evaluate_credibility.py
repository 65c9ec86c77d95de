"""Measures credibility: against thanks (the paper's Table 6), over seeds and on planted members."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from neat.discovery.default_model import default_credibility
from neat.discovery.members.planted import (
    FEWEST_REGULARS,
    REGULAR_THREADS,
    PlantedResult,
    planted_test,
)
from neat.discovery.members.ranking import levels, spearman
from neat.discovery.members.thanks import ThanksAgreement, against_thanks
from neat.discovery.network.model import fit_network
from neat.discovery.settings import Settings
from neat.discovery.threads import Thread, commonest_effects
from neat.discovery.variants import DEFAULT, NETWORKS, WEIGHTING, check_model
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.batches import map_batches
from neat.workflows.discovery.forum import Forum
from neat.workflows.discovery_results import discovery_inputs
from neat.workflows.jobs.evaluations import save_evaluation
from neat.workflows.member_ranking import MemberTable, member_table
from neat.workflows.project import Project, Role
from neat.workflows.reading.find_mentions import update_mentions

SEEDS = 3
MIN_POSTS = 5
NO_THANKS = "The forum has no thanks, so credibility cannot be compared with them."
MIXED_THANKS = (
    "The thanks come from several sources and may not be comparable. The Members screen compares "
    "one source at a time."
)
NO_PLANTING = (
    f"Planting unreliable members takes {FEWEST_REGULARS} who each wrote in {REGULAR_THREADS} "
    "threads about drugs, and the forum has fewer."
)


@dataclass(frozen=True)
class Stability:
    between_seeds: float  # the mean Spearman correlation of two seeds' rankings
    with_total_thanks: list[float]  # by seed
    with_thanks_per_post: list[float]


@dataclass(frozen=True)
class CredibilityEvaluation:
    members: int  # with a thread about a drug
    min_posts: int  # for thanks per post, which is noise for somebody with one or two
    total_thanks: dict[str, ThanksAgreement]  # for each model, with its first seed, and baseline
    thanks_per_post: dict[str, ThanksAgreement]
    stability: dict[str, Stability]
    planted: dict[str, PlantedResult]
    notes: list[str]


def evaluate_credibility(
    project: Project,
    models: Sequence[str] = (),
    *,
    min_posts: int = MIN_POSTS,
    seed: int = 0,
    progress: Progress = silent,
) -> CredibilityEvaluation:
    """Train the default and `models` afresh, each with three seeds. Thanks is never an input."""
    project.require(Role.ANNOTATOR)
    for name in models:
        check_model(name, WEIGHTING)
    update_mentions(project, progress)
    inputs = discovery_inputs(project)
    forum, names = _rateable_forum(project), list(dict.fromkeys([DEFAULT, *models]))
    threads = forum.threads(forum.sample(forum.labelled, seed), progress)
    table = member_table(project)
    rate = partial(_rate, commonest_effects(threads), len(table.posts))
    scores = _scores_by_seed(rate, names, threads, seed, progress)
    progress("Planting unreliable members", 0, 0)
    planted = {
        name: planted_test(threads, forum.builder, partial(rate, name, seed), seed)
        for name in names
    }
    groups = [np.array(thread.members, dtype=np.int64) for thread in threads]
    members = np.unique(np.concatenate(groups))
    thanked = members[~np.isnan(table.thanks[members])]
    regulars = thanked[table.posts[thanked] >= min_posts]
    rankings = {name: by_seed[0] for name, by_seed in scores.items()} | table.baselines
    notes = {
        NO_THANKS: not len(thanked),
        MIXED_THANKS: len(set(table.sources[thanked])) > 1,
        NO_PLANTING: not planted[DEFAULT],
    }
    result = CredibilityEvaluation(
        members=len(members),
        min_posts=min_posts,
        total_thanks=_compare(rankings, table.thanks_measure(False), thanked, groups),
        thanks_per_post=_compare(rankings, table.thanks_measure(True), regulars, groups),
        stability={n: _stability(scores[n], table, members, thanked, regulars) for n in names},
        planted={name: found for name, found in planted.items() if found},
        notes=[note for note, applies in notes.items() if applies],
    )
    save_evaluation(project, "discovery-credibility", result, inputs)
    return result


def _rateable_forum(project: Project) -> Forum:
    forum = Forum(project)
    if obstacle := forum.obstacle:
        raise NeatError(obstacle)
    if not forum.participation.nnz:
        raise NeatError(
            "The posts about drugs have no authors, so there is no credibility to measure. "
            "Import them with an author column."
        )
    return forum


def _rate(
    effects: list[str], size: int, model: str, seed: int, threads: Sequence[Thread]
) -> np.ndarray:
    """Credibility by member id."""
    if model == DEFAULT:
        members, weights = default_credibility(threads, effects, seed)
    else:
        network = fit_network(NETWORKS[model], threads, effects, Settings(seed=seed))
        members, weights = network.members, network.credibility
    credibility = np.ones(size)
    credibility[members] = weights
    return credibility


def _rate_run(rate: Callable[..., np.ndarray], run: tuple[str, int, list[Thread]]) -> np.ndarray:
    return rate(*run)


def _scores_by_seed(
    rate: Callable[..., np.ndarray],
    models: list[str],
    threads: list[Thread],
    seed: int,
    progress: Progress,
) -> dict[str, list[np.ndarray]]:
    runs = [(model, seed + step, threads) for model in models for step in range(SEEDS)]
    scores: dict[str, list[np.ndarray]] = {model: [] for model in models}
    progress("Rating members with each seed", 0, len(runs))
    for done, found in enumerate(map_batches(partial(_rate_run, rate), runs)):
        scores[runs[done][0]].append(found)
        progress("Rating members with each seed", done + 1, len(runs))
    return scores


def _compare(
    rankings: dict[str, np.ndarray], thanks: np.ndarray, ids: np.ndarray, groups: list[np.ndarray]
) -> dict[str, ThanksAgreement]:
    if not len(ids):
        return {}
    return {name: against_thanks(scores, thanks, ids, groups) for name, scores in rankings.items()}


def _stability(
    by_seed: list[np.ndarray],
    table: MemberTable,
    members: np.ndarray,
    thanked: np.ndarray,
    regulars: np.ndarray,
) -> Stability:
    def correlation(first: np.ndarray, second: np.ndarray, ids: np.ndarray) -> float:
        return spearman(levels(first[ids]), levels(second[ids]))

    return Stability(
        float(np.mean([correlation(*pair, members) for pair in combinations(by_seed, 2)])),
        [correlation(scores, table.thanks_measure(False), thanked) for scores in by_seed],
        [correlation(scores, table.thanks_measure(True), regulars) for scores in by_seed],
    )
