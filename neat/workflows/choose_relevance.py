"""Trains a classifier on request, or goes back to an earlier one."""

from dataclasses import dataclass

from neat.errors import NeatError
from neat.plain_data import plain
from neat.progress import Progress, silent
from neat.relevance.classifier import TooFewLabelsError, Training
from neat.relevance.names import FAST, TUNED, check_model_name
from neat.relevance.paper.kinds import PAPER_MODELS
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers import models
from neat.workflows.classifiers.embed_posts import embed_missing, update_embeddings
from neat.workflows.classifiers.inputs import Corpus
from neat.workflows.classifiers.paper import score_with_paper_model
from neat.workflows.classifiers.retraining import Lesson, lesson_for, retrain, update_relevance
from neat.workflows.classifiers.tuning import Contest, read_posts_with_tuned, tune
from neat.workflows.evaluate_relevance import labelled_threads
from neat.workflows.labels import Target, get_target, list_targets, training_labels
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index


@dataclass(frozen=True)
class Trained:
    """What became of one target."""

    changed: bool
    message: str
    contest: Contest | None = None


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
    embed_missing(project, progress)
    update_relevance(project, progress)
    outcomes = {}
    for each in targets:
        try:
            outcomes[each.name] = _train(project, each, model, seed, force, progress)
        except TooFewLabelsError as error:
            if target:
                raise
            outcomes[each.name] = Trained(False, f"Unchanged. {error}")
    update_embeddings(project, progress)
    return outcomes


def _train(
    project: Project, target: Target, model: str, seed: int, force: bool, progress: Progress
) -> Trained:
    if model != FAST and not len(training_labels(project, target.id)):
        return Trained(False, "Unchanged, as it has no labels.")
    if model in PAPER_MODELS:
        return _train_paper_model(project, target, model, seed, progress)
    with models.relevance_lock(project, progress):
        current = models.classifiers(project, target).current()
        fine_tuned = current.card["fine_tuned"] if current and model == TUNED else None
        lesson = lesson_for(Corpus(project, progress), target, fine_tuned)
        if lesson is None:
            raise TooFewLabelsError(f"{target.name!r} needs a yes and a no. Label more posts.")
        if model == FAST:
            retrain(lesson, seed=seed, requested=True)
            source = f"{len(lesson.labels):,} labels" if len(lesson.labels) else "starter examples"
            return Trained(True, f"Trained fast on {source}.")
    return _train_tuned(lesson, seed, force, progress)


def _train_tuned(lesson: Lesson, seed: int, force: bool, progress: Progress) -> Trained:
    contest = tune(lesson, seed=seed, force=force, progress=progress)
    verdict = "is now in use" if contest.won or force else "was not clearly better, and was dropped"
    message = (
        f"The fine-tuned model {verdict}. On {contest.labels:,} held-out labels, its log loss was "
        f"{contest.log_loss:.3f} against {contest.rival_log_loss:.3f} (lower is better), and its "
        f"F1 {contest.f1:.3f} against {contest.rival_f1:.3f}."
    )
    return Trained(contest.won or force, message, contest)


def _train_paper_model(
    project: Project, target: Target, model: str, seed: int, progress: Progress
) -> Trained:
    posts, labels = labelled_threads(project, target, progress)
    classifier = PAPER_MODELS[model].fit(posts, labels, Training(target.name, seed, progress))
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
        "seed": seed,
        "requested": True,
    }
    with models.relevance_lock(project, progress):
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
