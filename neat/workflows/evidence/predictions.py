"""What the NEAT network predicts from the threads about a drug, apart from what is stated."""

import numpy as np

from db import evidence as queries
from neat.evidence.cohort import Cohort
from neat.evidence.records import Prediction
from neat.evidence.statements import Kind
from neat.workflows.discovery_results import Predictions, scoring_model, thread_predictions
from neat.workflows.evidence.effects import listing
from neat.workflows.evidence.tally import Tally
from neat.workflows.knowledge import project_reference
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

MOST_EFFECTS = 25
BASELINE_THREADS = 1000


def drug_predictions(project: Project, cohort: Cohort) -> list[Prediction]:
    """The effects predicted for most of the drug's threads come first, and among them those that
    are predicted for it far more often than for other threads."""
    if scoring_model(project) is None:
        return []
    tally = Tally(project, cohort)
    own = np.unique(post_index(project).thread[_posts_about(tally)])
    if (found := thread_predictions(project, own.tolist())) is None:
        return []
    others = _other_threads(tally, own)
    baseline = thread_predictions(project, others[:: 1 + len(others) // BASELINE_THREADS].tolist())
    threads, elsewhere = found.predicted.sum(axis=0), _shares(baseline, found.effects)
    share = threads / len(found.thread_ids)
    ranked = sorted(
        np.flatnonzero(threads), key=lambda at: (share[at] < 0.5, (elsewhere[at] or 0) - share[at])
    )
    members, reference = tally.by_effect(Kind.REPORTS), project_reference(project)
    return [
        Prediction(
            effect=(effect := found.effects[at]),
            threads=int(threads[at]),
            out_of=len(found.thread_ids),
            elsewhere=elsewhere[at],
            members=members.get(effect, 0),
            listed=listing(reference, cohort.drugs, effect)[0],
        )
        for at in ranked[:MOST_EFFECTS]
    ]


def predicted_posts(project: Project, cohort: Cohort, effect: str) -> np.ndarray:
    """The first post about the drug in each thread for which the effect is predicted."""
    posts = _posts_about(Tally(project, cohort))
    threads, first = np.unique(post_index(project).thread[posts], return_index=True)
    found = thread_predictions(project, threads.tolist())
    if found is None or effect not in found.effects:
        return posts[:0]
    wanted = found.thread_ids[found.predicted[:, found.effects.index(effect)]]
    return posts[first[np.isin(threads, wanted)]]


def _posts_about(tally: Tally) -> np.ndarray:
    return tally.about(Kind.DISCUSSES, queries.post_ids)


def _other_threads(tally: Tally, own: np.ndarray) -> np.ndarray:
    """The threads about any drug, apart from `own`."""
    index = post_index(tally.project)
    chosen = np.zeros(len(index.thread_sizes), dtype=bool)
    chosen[index.thread[tally.remembered(queries.posts_about_any_drug)]] = True
    chosen[own] = False
    return np.flatnonzero(chosen)


def _shares(baseline: Predictions | None, effects: list[str]) -> list[float | None]:
    shares = {}
    if baseline:
        shares = dict(zip(baseline.effects, baseline.predicted.mean(axis=0).tolist(), strict=True))
    return [shares.get(effect) for effect in effects]
