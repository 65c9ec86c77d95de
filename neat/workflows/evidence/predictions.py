"""What the NEAT network predicts from the threads about a drug, apart from what is stated."""

import numpy as np

from neat.evidence.records import Prediction
from neat.workflows.discovery_results import Predictions, thread_predictions
from neat.workflows.evidence.reports import project_reports
from neat.workflows.knowledge import project_reference
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

MOST_EFFECTS = 25
BASELINE_THREADS = 1000


def drug_predictions(project: Project, drug: str) -> list[Prediction]:
    """The effects predicted for most of the drug's threads come first, and among them those that
    are predicted for it far more often than for other threads."""
    own, others = _threads(project, drug)
    if (found := thread_predictions(project, own.tolist())) is None:
        return []
    baseline = thread_predictions(project, others[:: 1 + len(others) // BASELINE_THREADS].tolist())
    threads, elsewhere = found.predicted.sum(axis=0), _shares(baseline, found.effects)
    share = threads / len(found.thread_ids)
    ranked = sorted(
        np.flatnonzero(threads), key=lambda at: (share[at] < 0.5, (elsewhere[at] or 0) - share[at])
    )
    reports, reference = project_reports(project), project_reference(project)
    return [
        Prediction(
            effect=(effect := found.effects[at]),
            threads=int(threads[at]),
            out_of=len(found.thread_ids),
            elsewhere=elsewhere[at],
            members=len(reports.reporters(reports.statements_on(drug, effect).post)),
            listed=reference.is_listed(drug, effect),
        )
        for at in ranked[:MOST_EFFECTS]
    ]


def predicted_posts(project: Project, drug: str, effect: str) -> np.ndarray:
    """The first post about the drug in each thread for which the effect is predicted."""
    found = thread_predictions(project, _threads(project, drug)[0].tolist())
    posts = project_reports(project).posts_about(drug)
    if found is None or effect not in found.effects:
        return posts[:0]
    threads, first = np.unique(post_index(project).thread[posts], return_index=True)
    wanted = found.thread_ids[found.predicted[:, found.effects.index(effect)]]
    return posts[first[np.isin(threads, wanted)]]


def _threads(project: Project, drug: str) -> tuple[np.ndarray, np.ndarray]:
    """The threads about this drug, and those about other drugs only."""
    reports, thread = project_reports(project), post_index(project).thread
    own, about_any = (np.zeros(thread.max() + 1, dtype=bool) for _ in range(2))
    own[thread[reports.posts_about(drug)]] = True
    about_any[thread[reports.discussions.post]] = True
    return np.flatnonzero(own), np.flatnonzero(about_any & ~own)


def _shares(baseline: Predictions | None, effects: list[str]) -> list[float | None]:
    shares = {}
    if baseline:
        shares = dict(zip(baseline.effects, baseline.predicted.mean(axis=0).tolist(), strict=True))
    return [shares.get(effect) for effect in effects]
