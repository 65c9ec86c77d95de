"""Trains a classifier on request, or goes back to an earlier one."""

from dataclasses import dataclass

from neat.errors import NeatError
from neat.plain_data import plain
from neat.progress import Progress, silent
from neat.relevance.classifier import TooFewLabelsError, Training
from neat.relevance.fast import can_learn
from neat.relevance.kinds import FAST, TUNED, check_model_name
from neat.relevance.paper.models import PAPER_MODELS
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers import models
from neat.workflows.classifiers.embed_posts import embed_missing, update_embeddings
from neat.workflows.classifiers.inputs import StoredPosts, usable_labels
from neat.workflows.classifiers.paper import score_with_paper_model
from neat.workflows.classifiers.retraining import read_and_rescore, retrain, update_relevance
from neat.workflows.classifiers.tuning import TuningResult, read_posts_with_tuned, tune
from neat.workflows.evaluate_relevance import prepare_labelled_threads
from neat.workflows.labels import Target, get_target, list_targets
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index


@dataclass(frozen=True)
class Trained:
    """What became of one target."""

    changed: bool
    message: str
    tuning: TuningResult | None = None


def train_relevance(
    project: Project,
    model: str = FAST,
    *,
    target: str | None = None,
    seed: int = 0,
    force: bool = False,
    progress: Progress = silent,
) -> dict[str, Trained]:
    """Train for one target or all, make the model current and rescore.

    `tuned` only becomes current if it beats the model in use, or with `force`. Without `target`,
    those that have too few labels keep their model.
    """
    project.require(Role.ADMIN)
    check_model_name(model)
    targets = [get_target(project, target)] if target else list_targets(project)
    if not len(post_index(project).ids):
        raise NeatError("The project has no posts yet. Add some with `neat import FILE`.")
    update_relevance(project, progress)
    if any(each.built_in for each in targets):
        read_and_rescore(project, progress)
    embed_missing(project, progress)
    update_relevance(project, progress)
    outcomes = {}
    for each in targets:
        training = Training(each.name, seed, progress)
        try:
            outcomes[each.name] = _train(project, each, model, training, force)
        except TooFewLabelsError as error:
            if target:
                raise
            outcomes[each.name] = Trained(False, f"Unchanged. {error}")
    update_embeddings(project, progress)
    return outcomes


def _train(
    project: Project, target: Target, model: str, training: Training, force: bool
) -> Trained:
    labels = usable_labels(project, target)
    if model != FAST and not len(labels):
        return Trained(False, "Unchanged, as it has no labels.")
    if model in PAPER_MODELS:
        return _train_paper_model(project, target, model, training)
    if not can_learn(labels.positive, target.built_in):
        raise TooFewLabelsError(f"{target.name!r} needs a yes and a no. Label more posts.")
    if model == TUNED:
        return _train_tuned(project, target, training, force)
    with models.relevance_lock(project, training.progress):
        posts, labels = (
            StoredPosts(project, target, training.progress),
            usable_labels(project, target),
        )
        retrain(posts, labels, None, seed=training.seed, requested=True)
    if not len(labels):
        return Trained(True, "It has no labels, so its scores are the reader's.")
    return Trained(True, f"Trained fast on {len(labels):,} labels.")


def _train_tuned(project: Project, target: Target, training: Training, force: bool) -> Trained:
    found = tune(project, target, training, force=force)
    verdict = (
        "is now in use" if found.better or force else "was not clearly better, and was dropped"
    )
    message = (
        f"The fine-tuned model {verdict}. On {found.labels:,} held-out labels, its log loss was "
        f"{found.log_loss:.3f} against {found.rival_log_loss:.3f} (lower is better), and its "
        f"F1 {found.f1:.3f} against {found.rival_f1:.3f}."
    )
    return Trained(found.better or force, message, found)


def _train_paper_model(project: Project, target: Target, model: str, training: Training) -> Trained:
    posts, labels = prepare_labelled_threads(project, target, training.progress)
    classifier = PAPER_MODELS[model].fit(posts, labels, training)
    count = int((labels >= 0).sum())
    card = {
        "kind": model,
        "fine_tuned": None,
        "labels": count,
        "positives": int((labels == 1).sum()),
        "encoder": DEFAULT_ENCODER,
        "settings": plain(classifier.settings()),
        "threshold": float(classifier.threshold),
        "held_out": None,
        "seed": training.seed,
        "requested": True,
    }
    with models.relevance_lock(project, training.progress):
        saved = models.classifiers(project, target).save(card, classifier.arrays(), promote=False)
        models.pin(project, target, saved.version)
        models.thin_history(project, target)
    return Trained(True, f"Trained {model} on {count:,} labels. New labels do not retrain it.")


def restore_relevance(
    project: Project, target: str, version: int, *, progress: Progress = silent
) -> None:
    """Use an earlier model and rescore. It stays until somebody trains or restores another."""
    project.require(Role.ADMIN)
    found = get_target(project, target)
    with models.relevance_lock(project, progress):
        models.saved_version(models.classifiers(project, found), version)
        models.pin(project, found, version)
    update_relevance(project, progress)
    read_posts_with_tuned(project, found, progress)
    score_with_paper_model(project, found, progress)


def resume_retraining(project: Project, target: str, *, progress: Progress = silent) -> None:
    """Let new labels replace a restored model, or one of the paper's, again."""
    project.require(Role.ADMIN)
    with models.relevance_lock(project, progress):
        models.pin(project, get_target(project, target), None)
    update_relevance(project, progress)
