"""Trains classifiers on all folds but one, and compares them over the folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from scipy.special import expit

from neat.plain_data import plain
from neat.relevance.classifier import Posts, Training
from neat.relevance.evaluation.folds import assign_folds, thread_groups
from neat.relevance.evaluation.metrics import Accuracy, accuracy, confusion
from neat.relevance.fast import PostSource, can_learn, fit_fast
from neat.relevance.kinds import fit_model

MEASURES = ("f1", "precision", "recall")
EIGHTHS = (0, 1, 2, 4)  # of the labels, for a learning curve


@dataclass(frozen=True)
class FoldTask:
    """Plain data, so that it can travel to a cluster."""

    posts: Posts
    labels: np.ndarray
    held_out: np.ndarray  # a mask of whole threads
    models: Sequence[str]
    training: Training


class FoldResult(TypedDict):
    predicted: list[bool]  # for the held-out rows
    settings: dict[str, Any]


def run_fold(fold: FoldTask) -> dict[str, FoldResult]:
    """The models take their turns within the fold, so they can share its fine-tuned encoder."""
    learn, test = np.flatnonzero(~fold.held_out), fold.posts.take(np.flatnonzero(fold.held_out))
    results = {}
    for name in fold.models:
        model = fit_model(name, fold.posts.take(learn), fold.labels[learn], fold.training)
        predicted = model.scores(test) >= model.threshold
        results[name] = FoldResult(predicted=predicted.tolist(), settings=plain(model.settings()))
    return results


@dataclass(frozen=True)
class ModelScores:
    """Means over the folds that hold a yes, as in the paper, and figures over all posts."""

    f1: float
    precision: float
    recall: float
    by_fold: dict[str, list[float]]
    pooled: Accuracy
    p_values: dict[str, float] | None  # Wilcoxon, against the first model
    settings: list[dict[str, Any]]


def compare(
    labels: np.ndarray, folds: np.ndarray, results: Mapping[int, Mapping[str, FoldResult]]
) -> dict[str, ModelScores]:
    """`results` holds what `run_fold` gave for each fold number."""
    scores: dict[str, ModelScores] = {}
    for name in next(iter(results.values())):
        predicted = np.zeros(len(labels), dtype=bool)
        for fold, by_model in results.items():
            predicted[folds == fold] = by_model[name]["predicted"]
        judged = [folds == fold for fold in np.unique(folds[labels == 1])]
        counts = [confusion(labels[rows], predicted[rows]) for rows in judged]
        by_fold = {measure: [getattr(each, measure) for each in counts] for measure in MEASURES}
        first = next(iter(scores.values()), None)
        scores[name] = ModelScores(
            f1=float(np.mean(by_fold["f1"])),
            precision=float(np.mean(by_fold["precision"])),
            recall=float(np.mean(by_fold["recall"])),
            by_fold=by_fold,
            pooled=accuracy(confusion(labels, predicted)),
            p_values={m: wilcoxon(by_fold[m], first.by_fold[m]) for m in MEASURES}
            if first
            else None,
            settings=[results[fold][name]["settings"] for fold in sorted(results)],
        )
    return scores


def scores_with_fewer_labels(
    posts: PostSource,
    rows: np.ndarray,
    labels: np.ndarray,
    built_in: str | None,
    at_random: np.ndarray,
    tuned: np.ndarray | None,
) -> dict[int, np.ndarray]:
    """Held-out scores for all the labels, by how many of them the fast model could learn from."""
    groups = thread_groups(posts.texts(rows), posts.threads[rows], labels)
    eighth, curve = assign_folds(groups, labels, 8, seed=0), {}
    by_row = None if tuned is None else np.full(len(posts.threads), np.nan)
    if by_row is not None:
        by_row[rows] = tuned
    for part in (eighth < count for count in EIGHTHS):
        if can_learn(labels[part], built_in):
            own = None if tuned is None else tuned[part]
            data = posts, rows[part], labels[part], built_in
            fit = fit_fast(*data, at_random=at_random[part], tuned=own)
            logits = fit.model.logits(posts, by_row)[rows]
            logits[part] = fit.held_out
            curve[int(part.sum())] = expit(logits)
    return curve


def wilcoxon(values: Sequence[float], rival: Sequence[float]) -> float:
    """The two-sided p-value of the signed-rank test on paired folds."""
    from scipy import stats  # slow to import

    differences = np.round(np.subtract(values, rival), 12)
    return float(stats.wilcoxon(differences).pvalue) if differences.any() else 1.0
