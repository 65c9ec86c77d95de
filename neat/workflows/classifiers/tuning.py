"""Fine-tunes the encoder for a target, and has it read every post if it proves better."""

import time
from dataclasses import dataclass

import numpy as np

from neat.progress import Progress, silent
from neat.relevance.calibration import clearly_better, log_losses
from neat.relevance.classifier import Training
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.fast import fit_fast
from neat.relevance.kinds import read_with, tune_encoder
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers import models
from neat.workflows.classifiers.inputs import StoredPosts, most_useful_first, usable_labels
from neat.workflows.classifiers.retraining import retrain, unseen_logits, update_relevance
from neat.workflows.labels import Target, TrainingLabels
from neat.workflows.posts import text_batches
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

BATCH = 128
SAVE_SECONDS = 60


@dataclass(frozen=True)
class TuningResult:
    """The new model and the one in use, on labels from threads that neither learned from."""

    labels: int
    f1: float
    rival_f1: float
    log_loss: float
    rival_log_loss: float
    better: bool  # its log loss is lower by more than a standard error


def tune(project: Project, target: Target, training: Training, *, force: bool) -> TuningResult:
    """Fine-tune, and use the result if it is better. Labelling and retraining go on meanwhile."""
    labels, seed = usable_labels(project, target), training.seed
    ids, posts = labels.post_ids, StoredPosts(project, target)
    encoder, unseen = tune_encoder(posts, ids, labels.positive, training)
    with models.relevance_lock(project, training.progress):
        posts = StoredPosts(project, target, training.progress)
        result = _against_current(posts, labels, unseen, seed)
        if result.better or force:
            threads = posts.threads[ids[np.isnan(unseen)]].tolist()
            card = {"encoder": DEFAULT_ENCODER, "seed": seed, "threads": threads}
            saved = models.fine_tuned_encoders(project, target).save(card, encoder.arrays)
            logits = np.full(len(posts.index), np.nan, dtype=np.float32)
            logits[ids] = unseen
            models.save_tuned_logits(project, target, saved.version, logits)
            retrain(posts, labels, saved.version, seed=seed, requested=True)
    return result


def _against_current(
    posts: StoredPosts, labels: TrainingLabels, unseen: np.ndarray, seed: int
) -> TuningResult:
    def held_out(tuned: np.ndarray | None) -> np.ndarray:
        data = posts, labels.post_ids, labels.positive, posts.target.built_in
        fit = fit_fast(*data, at_random=labels.audit, tuned=tuned, seed=seed)
        return fit.held_out[np.isfinite(unseen)]

    answers, new, rival = labels.positive[np.isfinite(unseen)], held_out(unseen), held_out(None)
    if current := models.classifiers(posts.project, posts.target).current():
        earlier = held_out(unseen_logits(posts, labels, current.card["fine_tuned"]))
        rival = np.where(np.isnan(earlier), rival, earlier)
    return TuningResult(
        labels=len(answers),
        f1=confusion(answers, new >= 0).f1,
        rival_f1=confusion(answers, rival >= 0).f1,
        log_loss=float(log_losses(answers, new).mean()),
        rival_log_loss=float(log_losses(answers, rival).mean()),
        better=clearly_better(answers, new, rival),
    )


def read_posts_with_tuned(project: Project, target: Target, progress: Progress = silent) -> None:
    """Have the current model's fine-tuned encoder, if any, read the posts that it has not."""
    current = models.classifiers(project, target).current()
    if current is None or (version := current.card["fine_tuned"]) is None:
        return
    with project.lock(f"tuned-{target.id}", progress):
        index = post_index(project)
        logits = models.load_tuned_logits(project, target, version, len(index))
        waiting = most_useful_first(project, np.flatnonzero(index.has_text & np.isnan(logits)))
        if len(waiting) == 0:
            return
        from neat.relevance.fine_tuning import FineTuned  # imports torch

        saved = models.saved_version(models.fine_tuned_encoders(project, target), version)
        encoder, saved_at = FineTuned(saved.card["encoder"], saved.arrays()), time.monotonic()
        for number, (ids, texts) in enumerate(text_batches(project, waiting, BATCH)):
            progress("Scoring posts with the fine-tuned encoder", BATCH * number, len(waiting))
            logits[ids] = read_with(encoder, texts)
            if ids[-1] == waiting[-1] or time.monotonic() > saved_at + SAVE_SECONDS:
                models.save_tuned_logits(project, target, version, logits)
                update_relevance(project)
                saved_at = time.monotonic()
