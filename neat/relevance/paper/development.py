"""Development data: the threads set aside, within the training data, to make choices on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from neat.relevance.classifier import Posts, TooFewLabelsError
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.evaluation.metrics import precision_recall_curve

FOLDS = 5
# One fold of a large set is enough to choose on. A small set uses every fold in turn.
ENOUGH_LABELS = 1000


@dataclass(frozen=True)
class Merit:
    """The best F1 that scores reach on development data, and the threshold that reaches it."""

    f1: float
    threshold: float


def merit(labels: np.ndarray, scores: np.ndarray) -> Merit:
    """Posts with no label or no score (NaN) are left out."""
    judged = (labels >= 0) & ~np.isnan(scores)
    curve = precision_recall_curve(labels[judged], scores[judged])
    best = int(curve.f1.argmax())
    # Halfway down to the next score: the lowest flagged score itself would leave no margin.
    return Merit(float(curve.f1[best]), float(curve.thresholds[best : best + 2].mean()))


def development_splits(posts: Posts, labels: np.ndarray, seed: int) -> list[np.ndarray]:
    """Masks of whole threads to hold out in turn. Each leaves both answers to train on."""
    folds = thread_folds(posts.texts, posts.threads, labels, count=FOLDS, seed=seed)
    splits: list[np.ndarray] = []
    judged = np.zeros(len(labels), dtype=bool)
    for fold in range(FOLDS):
        held_out = folds == fold
        if (labels[held_out] >= 0).any() and has_both_answers(labels[~held_out]):
            splits.append(held_out)
            judged |= held_out & (labels >= 0)
        if judged.sum() >= ENOUGH_LABELS and has_both_answers(labels[judged]):
            break
    if not has_both_answers(labels[judged]):
        raise too_few_threads()
    return splits


def has_both_answers(labels: np.ndarray) -> bool:
    return bool((labels == 1).any() and (labels == 0).any())


def too_few_threads() -> TooFewLabelsError:
    return TooFewLabelsError(
        "The yes and no labels lie in too few threads for this model, which sets whole threads "
        "aside to tune itself. Label posts in more threads, or use the model 'fast'."
    )


def select_forward(candidates: Iterable[str], f1_with: Callable[[list[str]], float]) -> list[str]:
    """Add the candidate that raises F1 most, again and again, until none raises it."""
    chosen: list[str] = []
    left, best = list(candidates), f1_with([])
    while left:
        trials = {name: f1_with([*chosen, name]) for name in left}
        winner = max(trials, key=trials.__getitem__)
        if trials[winner] <= best:
            break
        best = trials[winner]
        chosen.append(winner)
        left.remove(winner)
    return chosen
