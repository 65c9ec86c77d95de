"""A target's saved classifiers: which one is in use, and at what threshold."""

import math
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.labels import Target, TrainingLabels, get_target
from neat.workflows.project import Project, Role
from neat.workflows.scores import load_scores, save_scores
from neat.workflows.storage.array_files import load_arrays, save_arrays
from neat.workflows.storage.model_store import ModelStore, SavedModel, load_result, save_result

KEPT_RECENT = 5
# Of older models, one is kept each time the labels have grown by this factor.
KEPT_GROWTH = 1.25


def classifiers(project: Project, target: Target) -> ModelStore:
    return ModelStore(project, f"relevance-{target.id}")


def fine_tuned_encoders(project: Project, target: Target) -> ModelStore:
    """Apart from the classifiers, since many of those share one and it is large."""
    return ModelStore(project, f"relevance-{target.id}-encoders")


def load_tuned_logits(project: Project, target: Target, encoder: int, size: int) -> np.ndarray:
    """What a fine-tuned encoder made of each post, by id, with NaN for those it has not read."""
    logits = np.full(size, np.nan, dtype=np.float32)
    if saved := load_arrays(_logits_path(project, target, encoder)):
        known = saved.arrays["logits"][:size]
        logits[: len(known)] = known
    return logits


def save_tuned_logits(project: Project, target: Target, encoder: int, logits: np.ndarray) -> None:
    save_arrays(_logits_path(project, target, encoder), {"logits": logits})


def _logits_path(project: Project, target: Target, encoder: int) -> Path:
    return project.cache / f"tuned-{target.id}-{encoder}.safetensors"


def labels_of(model: SavedModel) -> TrainingLabels:
    """Those that a fast or tuned model learned from."""
    arrays = model.arrays()
    return TrainingLabels(arrays["post_ids"], arrays["positive"], arrays["audit"])


def saved_version(store: ModelStore, version: int) -> SavedModel:
    model = store.get(version)
    if model is None:
        kept = ", ".join(map(str, store.versions())) or "none yet"
        raise NeatError(f"There is no model {version}. The kept ones are: {kept}.")
    return model


def relevance_lock(project: Project, progress: Progress = silent) -> AbstractContextManager[None]:
    """Held while models, scores or word features change. Never hold it for slow training."""
    return project.lock("relevance", progress)


def is_pinned(project: Project, target: Target) -> bool:
    """Whether somebody chose the current model, so that new labels must not replace it."""
    current = classifiers(project, target).current()
    return current is not None and load_result(project, f"pinned-{target.id}") == current.version


def pin(project: Project, target: Target, version: int | None) -> None:
    """Make this version current and keep it so. None releases the current one."""
    save_result(project, f"pinned-{target.id}", version)
    if version is not None:
        classifiers(project, target).promote(version)


def thin_history(project: Project, target: Target) -> None:
    """Keep the latest models, the latest that were asked for, and enough for a learning curve."""
    store, encoders = classifiers(project, target), fine_tuned_encoders(project, target)
    models = store.history()
    requested = [model for model in models if model.card["requested"]]
    milestones = {int(math.log(1 + m.card["labels"], KEPT_GROWTH)): m for m in models}
    kept = [*models[-KEPT_RECENT:], *requested[-KEPT_RECENT:], *milestones.values()]
    old_encoders = encoders.versions()[:-KEPT_RECENT]
    versions = {model.version for model in kept if model.card["fine_tuned"] not in old_encoders}
    for model in models:
        if model.version not in versions:
            store.delete(model.version)
    for version in old_encoders:
        encoders.delete(version)
        _logits_path(project, target, version).unlink(missing_ok=True)


def publish_scores(
    project: Project, target: Target, model: SavedModel, values: np.ndarray, **info: Any
) -> None:
    threshold = chosen_threshold(project, target) or model.card["threshold"]
    labels, version = model.card["labels"], model.version
    save_scores(
        project, target.id, values, threshold=threshold, version=version, labels=labels, **info
    )


def chosen_threshold(project: Project, target: Target) -> float | None:
    return project.setting(f"threshold-{target.id}")


def threshold_in_use(project: Project, target: str) -> float:
    found = get_target(project, target)
    model = classifiers(project, found).current()
    return chosen_threshold(project, found) or (model.card["threshold"] if model else 0.5)


def set_threshold(project: Project, target: str, threshold: float | None) -> None:
    """Predict "yes" from this score on, whatever the model. None lets each model choose."""
    project.require(Role.ADMIN)
    if threshold is not None and not 0 < threshold < 1:
        raise NeatError(f"A threshold is a probability, and {threshold} is not between 0 and 1.")
    found = get_target(project, target)
    with relevance_lock(project):
        project.change_setting(f"threshold-{found.id}", threshold)
        scores = load_scores(project, found.id)
        if scores and (model := classifiers(project, found).get(scores.version)):
            publish_scores(project, found, model, scores.values, **scores.info)
