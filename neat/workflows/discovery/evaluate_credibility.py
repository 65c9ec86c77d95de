"""Measures credibility on planted members, and against thanks (the paper's Table 6)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.metrics import ndcg_score

from neat.discovery.members.credibility import rate_members
from neat.discovery.members.planted import FEWEST_RATED, PlantedResult, planted_test
from neat.discovery.members.thanks import ranks, spearman
from neat.discovery.models import fit_model
from neat.discovery.settings import Settings
from neat.discovery.threads import Thread, commonest_effects
from neat.discovery.variants import DEFAULT, WEIGHTING, check_model
from neat.errors import NeatError
from neat.intervals import Estimate, bootstrap
from neat.progress import Progress, silent
from neat.workflows.discovery.forum import Forum
from neat.workflows.discovery.members import listing_of, read_claims
from neat.workflows.discovery_results import discovery_inputs, evaluation_name
from neat.workflows.evidence.counting import update_counts
from neat.workflows.jobs.evaluations import run_trials, save_evaluation
from neat.workflows.member_ranking import member_table
from neat.workflows.project import Project, Role
from neat.workflows.reading.find_mentions import update_mentions

MIN_POSTS = 5
MOST_THREADS = 1000
NO_THANKS = "The forum has no thanks, so credibility cannot be compared with them."
MIXED_THANKS = (
    "The thanks come from several sources and may not be comparable. The Members screen compares "
    "one source at a time."
)
NO_PLANTING = (
    f"Planting unreliable members takes {FEWEST_RATED} rated members and a drug with varied "
    "reports, and the forum has too few."
)


@dataclass(frozen=True)
class ThanksAgreement:
    forum_spearman: Estimate | None  # over members
    thread_spearman: Estimate | None  # means over threads
    thread_ndcg_at_2: Estimate | None


@dataclass(frozen=True)
class CredibilityEvaluation:
    members: int  # who are rated; every comparison is among them
    min_posts: int  # for the means of thanks, which are noise for somebody with a post or two
    planted: dict[str, PlantedResult]
    total_thanks: dict[str, ThanksAgreement]  # for credibility, each model's weights and baselines
    thanks_per_post: dict[str, ThanksAgreement]
    thanks_in_thread: dict[str, ThanksAgreement]
    stability: dict[str, Estimate | None]  # of each model's weights: Spearman between two seeds
    notes: list[str]


def evaluate_credibility(
    project: Project,
    models: Sequence[str] = (),
    *,
    min_posts: int = MIN_POSTS,
    seed: int = 0,
    progress: Progress = silent,
) -> CredibilityEvaluation:
    """Test credibility, beside the weights that the default and `models` learn afresh."""
    project.require(Role.ANNOTATOR)
    for name in models:
        check_model(name, WEIGHTING)
    update_mentions(project, progress)
    update_counts(project, progress)
    inputs, forum, table = discovery_inputs(project), Forum(project), member_table(project)
    claims, is_listed = read_claims(forum), listing_of(forum)
    ratings, _ = rate_members(claims, is_listed)
    if not ratings:
        raise NeatError(
            "There is no credibility to measure: the posts have no authors, or nobody reports a "
            "side effect of a drug. Import more posts, with an author column."
        )
    scores = {"credibility": {member: rating.credibility for member, rating in ratings.items()}}
    learnt = _learnt_weights(forum, [DEFAULT, *models], seed, inputs, progress)
    scores |= {name: first for name, (first, _) in learnt.items()}
    by_id, rated = partial(_by_id, len(table.posts)), np.array(list(ratings))
    rankings = {name: by_id(found) for name, found in scores.items()} | table.baselines
    regulars, thanked = (
        rated[table.posts[rated] >= min_posts],
        rated[~np.isnan(table.thanks[rated])],
    )
    sample = forum.sample(np.unique(forum.index.thread[np.isin(forum.index.member, rated)]), seed)
    threads = [np.unique(forum.index.member[forum.index.thread_posts(t)]) for t in sample]
    progress("Planting unreliable members", 0, 0)
    planted = planted_test(claims, is_listed, seed)
    notes = {
        NO_THANKS: not len(thanked),
        MIXED_THANKS: len(set(table.sources[thanked])) > 1,
        NO_PLANTING: not planted,
    }
    result = CredibilityEvaluation(
        members=len(rated),
        min_posts=min_posts,
        planted=planted,
        total_thanks=against_thanks(rankings, table.thanks, rated, threads),
        thanks_per_post=against_thanks(rankings, table.thanks_per_post, regulars, threads),
        thanks_in_thread=against_thanks(rankings, table.thanks_in_thread, regulars, threads),
        stability={n: spearman(by_id(a)[rated], by_id(b)[rated]) for n, (a, b) in learnt.items()},
        notes=[note for note, applies in notes.items() if applies],
    )
    save_evaluation(project, evaluation_name("credibility"), result, inputs)
    return result


def against_thanks(
    rankings: dict[str, np.ndarray], thanks: np.ndarray, ids: np.ndarray, threads: list[np.ndarray]
) -> dict[str, ThanksAgreement]:
    """The arrays are by member id, and `threads` has each thread's members. Only `ids` count."""
    ids, gains = ids[~np.isnan(thanks[ids])], thanks.clip(min=0)
    groups = (
        [members[np.isin(members, ids, kind="table")] for members in threads] if len(ids) else []
    )
    # A thread is a ranking task only if its members differ in thanks.
    groups = [own for own in groups if len(own) and np.ptp(gains[own]) > 0][:MOST_THREADS]

    def correlation(scores: np.ndarray, own: np.ndarray) -> float:
        return (
            np.corrcoef(ranks(scores[own]), ranks(thanks[own]))[0, 1] if np.ptp(scores[own]) else 0
        )

    return {
        name: ThanksAgreement(
            spearman(scores[ids], thanks[ids]),
            _mean(np.array([correlation(scores, own) for own in groups])),
            _mean(np.array([ndcg_score([gains[own]], [scores[own]], k=2) for own in groups])),
        )
        for name, scores in rankings.items()
        if len(ids)
    }


def _mean(values: np.ndarray) -> Estimate | None:
    return bootstrap(lambda rows: float(values[rows].mean()), len(values))


def _learnt_weights(
    forum: Forum, models: list[str], seed: int, inputs: list[str], progress: Progress
) -> dict[str, list[dict[int, float]]]:
    """Each model's weights from two seeds. Empty for a forum that no model can learn from."""
    if forum.obstacle:
        return {}
    threads = forum.threads(forum.sample(forum.labelled, seed), progress)
    runs = {(model, s): (model, s, threads) for model in models for s in (seed, seed + 1)}
    found = run_trials(forum.project, _fit_weights, runs, inputs, progress)
    return {model: [dict(found[model, s]) for s in (seed, seed + 1)] for model in models}


def _fit_weights(run: tuple[str, int, list[Thread]]) -> list[tuple[int, float]]:
    name, seed, threads = run
    model = fit_model(name, threads, commonest_effects(threads), Settings(seed=seed))
    return list(model.learnt_weights().items())


def _by_id(size: int, scores: dict[int, float]) -> np.ndarray:
    found = np.ones(size)
    found[list(scores)] = list(scores.values())
    return found
