"""How good a target's classifiers are, read from what training saved."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neat.errors import NeatError
from neat.relevance.evaluation.metrics import (
    MIN_OF_EACH,
    Accuracy,
    Confusion,
    accuracy,
    confusion,
    precision_recall_curve,
)
from neat.workflows.classifiers.models import classifiers, is_pinned
from neat.workflows.labelling.blinding import may_see
from neat.workflows.labels import get_target
from neat.workflows.project import Project
from neat.workflows.storage.model_store import SavedModel, load_result

# A label is suspect when the model, without having seen it, gave it less than this probability.
SUSPECT_BELOW = 0.15


@dataclass(frozen=True)
class ModelSummary:
    version: int
    kind: str
    created_at: float
    current: bool
    pinned: bool
    labels: int
    positives: int
    encoder: str | None
    settings: dict[str, Any]
    threshold: float  # its own, which a chosen one overrides
    # Cross-validated at that threshold, on the randomly picked labels and on all of them.
    audit: Accuracy | None
    all_labels: Accuracy | None


def model_history(project: Project, target: str) -> list[ModelSummary]:
    """The kept models, newest first."""
    found = get_target(project, target)
    store, pinned = classifiers(project, found), is_pinned(project, found)
    current = store.current()
    return [_summary(model, model == current, pinned) for model in reversed(store.history())]


def _summary(model: SavedModel, current: bool, pinned: bool) -> ModelSummary:
    card = model.card
    measured = {
        sample: found
        for sample, counts in (card["held_out"] or {}).items()
        if (found := accuracy(Confusion(*counts))).is_enough
    }
    copied = ("kind", "created_at", "labels", "positives", "encoder", "settings", "threshold")
    return ModelSummary(
        version=model.version,
        current=current,
        pinned=current and pinned,
        audit=measured.get("audit"),
        all_labels=measured.get("all"),
        **{name: card[name] for name in copied},
    )


@dataclass(frozen=True)
class HeldOut:
    """Labels beside the scores that they got from a model which had not seen their threads."""

    post_ids: np.ndarray
    positive: np.ndarray
    scores: np.ndarray
    audit: np.ndarray

    def only(self, rows: np.ndarray) -> "HeldOut":
        return HeldOut(*(column[rows] for column in vars(self).values()))

    def accuracy(self, threshold: float) -> Accuracy:
        return accuracy(confusion(self.positive, self.scores >= threshold))

    @property
    def is_enough(self) -> bool:
        return self.accuracy(0.5).is_enough

    def cell(self, *, positive: bool, predicted: bool, threshold: float) -> "HeldOut":
        """One cell of the confusion matrix, the most confident prediction first."""
        found = self.only((self.positive == positive) & ((self.scores >= threshold) == predicted))
        return found.only(np.argsort(-found.scores if predicted else found.scores))

    def suspects(self) -> "HeldOut":
        """The likeliest labelling mistakes first."""
        belief = np.where(self.positive, self.scores, 1 - self.scores)
        return self.only(np.argsort(belief)[: (belief < SUSPECT_BELOW).sum()])


def held_out_labels(project: Project, target: str) -> HeldOut | None:
    """Those of the current model. The paper's models have none: evaluate them instead."""
    model = classifiers(project, get_target(project, target)).current()
    if model is None or model.card["held_out"] is None:
        return None
    arrays = model.arrays()
    found = HeldOut(*(arrays[name] for name in ("post_ids", "positive", "held_out", "audit")))
    return found.only(np.isfinite(found.scores))


def visible_part(project: Project, target: str, labels: HeldOut) -> HeldOut:
    """Without the posts whose answers the acting person may not see before giving their own."""
    return labels.only(may_see(project, labels.post_ids, get_target(project, target).id))


def threshold_for(
    project: Project, target: str, *, recall: float | None = None, precision: float | None = None
) -> float:
    """The highest threshold that reaches the recall, or the lowest that reaches the precision.

    It goes by the audit sample where that is large enough, and otherwise by all labels.
    """
    labels = held_out_labels(project, target)
    if labels is None or not labels.is_enough:
        raise NeatError(
            f"This needs a fast or tuned model of {target!r} with {MIN_OF_EACH} labels of each "
            "answer. Label more posts and run `neat train relevance`, or give the threshold itself."
        )
    sample = audit if (audit := labels.only(labels.audit)).is_enough else labels
    curve = precision_recall_curve(sample.positive, sample.scores)
    reaching = curve.thresholds[
        (curve.recall >= (recall or 0)) & (curve.precision >= (precision or 0))
    ]
    if len(reaching) == 0:
        raise NeatError(
            f"No threshold does that well on {len(sample.scores):,} labels. Ask for less."
        )
    return float(np.clip(reaching[-1 if recall is None else 0], 1e-6, 1 - 1e-6))


def latest_evaluation(project: Project, target: str) -> dict[str, Any] | None:
    """What `evaluate_relevance` last returned for this target, as plain data."""
    return load_result(project, f"relevance-{get_target(project, target).id}")
