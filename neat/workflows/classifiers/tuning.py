"""Fine-tunes the encoder for a target, and has it read every post if it proves better."""

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from neat.progress import Progress, silent
from neat.relevance.blend import fit_blend, held_back
from neat.relevance.calibration import clearly_better, log_losses
from neat.relevance.evaluation.folds import thread_groups
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.kinds import read_with, tune_encoder
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers import models
from neat.workflows.classifiers.inputs import Corpus, most_useful_first
from neat.workflows.classifiers.retraining import Lesson, retrain, unseen_logits, update_relevance
from neat.workflows.classifiers.tuned_logits import load_tuned_logits, save_tuned_logits
from neat.workflows.labels import Target
from neat.workflows.posts import post_texts, text_batches
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

if TYPE_CHECKING:
    from neat.relevance.fine_tuning import FineTuned

BATCH = 128
SAVE_SECONDS = 60


@dataclass(frozen=True)
class Contest:
    """The new model and the one in use, on labels from threads that neither learned from."""

    labels: int
    f1: float
    rival_f1: float
    log_loss: float
    rival_log_loss: float
    won: bool  # its log loss is lower by more than a standard error


def tune(lesson: Lesson, *, seed: int, force: bool, progress: Progress) -> Contest:
    """Labelling and retraining go on meanwhile: the lock is only taken at the end."""
    project, target, labels = lesson.corpus.project, lesson.target, lesson.labels
    texts, threads = (
        post_texts(project, labels.post_ids),
        lesson.corpus.index.thread[labels.post_ids],
    )
    answers = labels.positive.astype(np.int8)
    held = held_back(_lowest_thread(thread_groups(texts, threads, answers), threads), answers)
    encoder = tune_encoder(texts, answers, held, seed, progress)
    logits = np.full(len(lesson.corpus.index), np.nan, dtype=np.float32)
    logits[labels.post_ids[held]] = read_with(encoder, [texts[row] for row in np.flatnonzero(held)])
    with models.relevance_lock(project, progress):
        lesson = replace(lesson, corpus=Corpus(project, progress))
        contest = _contest(lesson, logits[labels.post_ids], seed)
        if contest.won or force:
            card = {"encoder": DEFAULT_ENCODER, "seed": seed, "threads": threads[~held].tolist()}
            saved = models.fine_tuned_encoders(project, target).save(card, encoder.arrays)
            save_tuned_logits(project, target, saved.version, logits)
            retrain(replace(lesson, fine_tuned=saved.version), seed=seed, requested=True)
    return contest


def _lowest_thread(groups: np.ndarray, threads: np.ndarray) -> np.ndarray:
    """Names each group in a way that later labels do not change."""
    lowest = np.full(groups.max() + 1, threads.max())
    np.minimum.at(lowest, groups, threads)
    return lowest[groups]


def _contest(lesson: Lesson, unseen: np.ndarray, seed: int) -> Contest:
    fit, answers = lesson.fit(seed), lesson.labels.positive
    new, rival = fit_blend(fit.held_out, unseen, answers, fit.folds)[1], fit.held_out
    if lesson.fine_tuned is not None:
        earlier = fit_blend(rival, unseen_logits(lesson, lesson.fine_tuned), answers, fit.folds)[1]
        rival = np.where(np.isnan(earlier), rival, earlier)
    held = np.isfinite(new)
    answers, new, rival = answers[held], new[held], rival[held]
    return Contest(
        labels=len(answers),
        f1=confusion(answers, new >= 0).f1,
        rival_f1=confusion(answers, rival >= 0).f1,
        log_loss=float(log_losses(answers, new).mean()),
        rival_log_loss=float(log_losses(answers, rival).mean()),
        won=clearly_better(answers, new, rival),
    )


def read_posts_with_tuned(project: Project, target: Target, progress: Progress = silent) -> None:
    """Have the current model's fine-tuned encoder, if any, read the posts that it has not."""
    current = models.classifiers(project, target).current()
    if current is None or (version := current.card["fine_tuned"]) is None:
        return
    with project.lock(f"tuned-{target.id}", progress):
        index = post_index(project)
        logits = load_tuned_logits(project, target, version, len(index))
        waiting = most_useful_first(project, np.flatnonzero(index.has_text & np.isnan(logits)))
        if len(waiting) == 0:
            return
        encoder, saved_at = _restored(project, target, version), time.monotonic()
        for number, (ids, texts) in enumerate(text_batches(project, waiting, BATCH)):
            progress("Scoring posts with the fine-tuned encoder", BATCH * number, len(waiting))
            logits[ids] = read_with(encoder, texts)
            if ids[-1] == waiting[-1] or time.monotonic() > saved_at + SAVE_SECONDS:
                save_tuned_logits(project, target, version, logits)
                update_relevance(project)
                saved_at = time.monotonic()


def _restored(project: Project, target: Target, version: int) -> "FineTuned":
    from neat.relevance.fine_tuning import FineTuned  # imports torch

    saved = models.saved_version(models.fine_tuned_encoders(project, target), version)
    return FineTuned(saved.card["encoder"], saved.arrays())
