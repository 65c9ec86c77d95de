"""How good a target's classifiers are, read from what training saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit

from neat.errors import NeatError
from neat.intervals import Estimate, bootstrap, p_value
from neat.relevance.calibration import clearly_better
from neat.relevance.evaluation.metrics import (
    MIN_OF_EACH,
    Accuracy,
    Confusion,
    accuracy,
    confusion,
    precision_recall_curve,
)
from neat.workflows.classifiers.models import classifiers, is_pinned
from neat.workflows.jobs.evaluations import load_evaluation
from neat.workflows.labelling.blinding import may_see
from neat.workflows.labels import Target, get_target, training_labels
from neat.workflows.project import Project
from neat.workflows.reading.readers import reader_setup
from neat.workflows.storage.model_store import SavedModel
from neat.workflows.storage.post_index import post_index

AUDIT, ALL = "audit", "all"
# A label is suspect when the model, without having seen it, gave it less than this probability.
SUSPECT_BELOW = 0.15
OUTLOOK_FROM = 20  # labels of each answer
# Of F1, when the labels double.
SOME_GAIN, LARGE_GAIN = 0.01, 0.04
COLUMNS = ("Model", "F1", "Precision", "Recall", "F1 of all posts (95%)", "p against the first")

Row = dict[str, str | None]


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
        audit=measured.get(AUDIT),
        all_labels=measured.get(ALL),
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

    def sample(self, name: str) -> "HeldOut":
        return self.only(self.audit) if name == AUDIT else self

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


def measuring_sample(project: Project, target: str) -> tuple[str, HeldOut]:
    """The audit sample where it is large enough, and otherwise all labels, with its name."""
    labels = held_out_labels(project, target)
    if labels is None or not labels.is_enough:
        raise NeatError(
            f"This needs a fast or tuned model of {target!r} with {MIN_OF_EACH} labels of each "
            "answer. Label more posts and run `neat train relevance`."
        )
    name = AUDIT if labels.sample(AUDIT).is_enough else ALL
    return name, labels.sample(name)


def threshold_for(
    project: Project, target: str, *, recall: float | None = None, precision: float | None = None
) -> float:
    """The highest threshold that reaches the recall, or the lowest that reaches the precision."""
    _, sample = measuring_sample(project, target)
    curve = precision_recall_curve(sample.positive, sample.scores)
    reaching = curve.thresholds[
        (curve.recall >= (recall or 0)) & (curve.precision >= (precision or 0))
    ]
    if len(reaching) == 0:
        raise NeatError(
            f"No threshold does that well on {len(sample.scores):,} labels. Ask for less."
        )
    return float(np.clip(reaching[-1 if recall is None else 0], 1e-6, 1 - 1e-6))


def label_outlook(curve: Mapping[int, HeldOut], threshold: float) -> str:
    """Whether more labels are likely to help, judged by the last step of a learning curve."""
    sizes = sorted(curve)[-2:]
    fewer, more = curve[sizes[0]], curve[sizes[-1]]
    no, yes = np.bincount(more.positive, minlength=2)
    if min(no, yes) < OUTLOOK_FROM:
        return (
            f"It is too early to say whether more labels will help. That takes {OUTLOOK_FROM} of "
            f"each answer, and this sample has {yes:,} yes and {no:,} no."
        )

    def f1_gain(rows: np.ndarray) -> float:
        old, new = (confusion(c.positive[rows], c.scores[rows] >= threshold) for c in (fewer, more))
        return new.f1 - old.f1

    gain = bootstrap(f1_gain, len(more.scores))
    assert gain is not None
    new, old = (logit(each.scores.clip(1e-6, 1 - 1e-6)) for each in (more, fewer))
    if gain.value >= SOME_GAIN and clearly_better(more.positive, new, old):
        verdict = "More labels are likely to help."
    elif gain.high < LARGE_GAIN and len(sizes) > 1:
        verdict = "More labels are unlikely to help much."
    else:
        verdict = "It is not yet clear whether more labels will help."
    return f"{verdict} From {sizes[0]:,} labels to {sizes[-1]:,}, F1 changed by {gain:.2f}."


def evaluation_inputs(project: Project, target: Target) -> list[str]:
    """Changes with the posts, the target's labels and, for a built-in target, the reader."""
    labels = str(training_labels(project, target.id).fingerprint)
    reader = reader_setup(project).fingerprint if target.built_in else ""
    return [post_index(project).revision, labels, reader]


def latest_evaluation(project: Project, target: str) -> dict[str, Any] | None:
    """What `evaluate_relevance` last returned, as plain data, and whether it is still `current`."""
    found = get_target(project, target)
    return load_evaluation(project, f"relevance-{found.id}", evaluation_inputs(project, found))


def evaluation_table(found: Mapping[str, Any]) -> list[Row]:
    """An evaluation's plain data as rows of text, with the baseline last."""

    def row(name: str, *means: float, pooled: str | None = None, p: str | None = None) -> Row:
        cells = [name, *(f"{mean:.3f}" for mean in means), pooled, p]
        return dict(zip(COLUMNS, cells, strict=True))

    rows = [
        row(
            name,
            *(scores[measure] for measure in ("f1", "precision", "recall")),
            pooled=f"{Estimate(**scores['pooled']['f1']):.3f}",
            p=scores["p_values"] and p_value(scores["p_values"]["f1"]),
        )
        for name, scores in found["models"].items()
    ]
    return [*rows, row("always yes", found["baseline_f1"], found["positives"] / found["labels"], 1)]
