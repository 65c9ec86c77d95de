"""Keeps every target's classifier and scores in step with the labels, posts and embeddings."""

import zlib
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.relevance.blend import blended, fit_blend
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.fast import FastFit, FastModel, default_threshold, fit_fast
from neat.relevance.features.post_vectors import post_vectors
from neat.relevance.names import FAST, TUNED
from neat.relevance.starter import starter_examples
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers import models
from neat.workflows.classifiers.embeddings import store_vectors
from neat.workflows.classifiers.inputs import Corpus, project_starter, with_text
from neat.workflows.classifiers.tuned_logits import load_tuned_logits
from neat.workflows.labels import Target, TrainingLabels, list_targets, training_labels
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.scores import load_scores
from neat.workflows.storage.model_store import SavedModel

# Up to this many newly labelled posts are embedded on the spot. More are left to the analysis.
EMBEDDED_ON_THE_SPOT = 40
# Vectors are used once this share of the labelled posts has one.
EMBEDDED_SHARE = 0.9


def update_relevance(project: Project, progress: Progress = silent) -> None:
    """Retrain where labels changed and rescore where anything did. Pinned models only rescore."""
    for target in list_targets(project):
        with models.relevance_lock(project, progress):
            update_target(Corpus(project, progress), target)


def update_target(corpus: Corpus, target: Target) -> None:
    if not len(corpus.index.ids):
        return
    current = models.classifiers(corpus.project, target).current()
    if not models.is_pinned(corpus.project, target):
        lesson = lesson_for(corpus, target, current.card["fine_tuned"] if current else None)
        if lesson and (current is None or current.card.get("fingerprint") != lesson.fingerprint):
            retrain(lesson)
            return
    if current and current.card["kind"] in (FAST, TUNED):
        rescore(corpus, target, current)


@dataclass(frozen=True)
class Lesson:
    """Everything that one training of the fast model depends on."""

    corpus: Corpus
    target: Target
    labels: TrainingLabels
    fine_tuned: int | None  # the version of the encoder to blend with

    @property
    def uses_vectors(self) -> bool:
        present = self.corpus.vectors.present
        embedded = present[self.labels.post_ids].sum()
        return bool(present.any() and embedded >= EMBEDDED_SHARE * len(self.labels))

    @property
    def fingerprint(self) -> int:
        ids = self.labels.post_ids
        embedded = int(self.corpus.vectors.present[ids].sum()) if self.uses_vectors else None
        facts = (starter_examples().fingerprint, DEFAULT_ENCODER, embedded, self.fine_tuned)
        labelled = np.sort(4 * ids + 2 * self.labels.audit + self.labels.positive)
        return zlib.crc32(repr(facts).encode() + labelled.tobytes())

    def fit(self, seed: int = 0) -> FastFit:
        vectors = self.uses_vectors
        starter = project_starter(self.corpus.project, self.target, vectors=vectors)
        return fit_fast(self.corpus.examples(self.labels, vectors=vectors), starter, seed=seed)


def lesson_for(corpus: Corpus, target: Target, fine_tuned: int | None) -> Lesson | None:
    """None for a target with no starter examples that lacks a yes or a no."""
    labels = with_text(training_labels(corpus.project, target.id), corpus.index)
    if not target.built_in and len(np.unique(labels.positive)) < 2:
        return None
    missing = labels.post_ids[~corpus.vectors.present[labels.post_ids]]
    if corpus.vectors.width and 0 < len(missing) <= EMBEDDED_ON_THE_SPOT:
        with suppress(NeatError):  # without the encoder, these posts still teach through words
            read = post_vectors(post_texts(corpus.project, missing))
            store_vectors(corpus.project, missing, read)
            corpus = corpus.with_fresh_vectors()
    return Lesson(corpus, target, labels, fine_tuned)


def retrain(lesson: Lesson, *, seed: int = 0, requested: bool = False) -> SavedModel:
    """Fit, make the model current and rescore. Hold the relevance lock."""
    corpus, target, labels = lesson.corpus, lesson.target, lesson.labels
    corpus.progress(f"Training the classifier for {target.title}", 0, 0)
    fit = lesson.fit(seed)
    arrays, held_out = fit.model.arrays(), fit.held_out
    if lesson.fine_tuned is not None:
        unseen = unseen_logits(lesson, lesson.fine_tuned)
        arrays["blend"], held_out = fit_blend(held_out, unseen, labels.positive, fit.folds)
    state = _state(corpus, target, lesson.fine_tuned)
    values = _scores(corpus, target, fit.model, arrays, lesson.fine_tuned)
    arrays |= {**vars(labels), "held_out": expit(held_out)}
    threshold = default_threshold(values, labels.post_ids, held_out)
    card = _card(lesson, fit.model, arrays["held_out"], threshold)
    store = models.classifiers(corpus.project, target)
    saved = store.save({**card, "seed": seed, "requested": requested}, arrays)
    models.publish_scores(corpus.project, target, saved, values, state=state)
    models.thin_history(corpus.project, target)
    return saved


def unseen_logits(lesson: Lesson, version: int) -> np.ndarray:
    """The fine-tuned encoder's log-odds for each label, NaN in the threads that it learned from."""
    corpus, ids = lesson.corpus, lesson.labels.post_ids
    encoder = models.fine_tuned_encoders(corpus.project, lesson.target).get(version)
    seen = np.isin(corpus.index.thread[ids], encoder.card["threads"] if encoder else [])
    logits = load_tuned_logits(corpus.project, lesson.target, version, len(corpus.index))
    return np.where(seen, np.nan, logits[ids])


def rescore(corpus: Corpus, target: Target, model: SavedModel) -> None:
    """Score all posts with a saved fast or tuned model, unless that is done already."""
    state = _state(corpus, target, model.card["fine_tuned"])
    scores = load_scores(corpus.project, target.id)
    if scores is None or (scores.version, scores.info.get("state")) != (model.version, state):
        fast, arrays = restore_fast(model), model.arrays()
        values = _scores(corpus, target, fast, arrays, model.card["fine_tuned"])
        models.publish_scores(corpus.project, target, model, values, state=state)


def restore_fast(model: SavedModel) -> FastModel:
    """Under another encoder than it was trained with, only its word head is of use."""
    arrays = model.arrays()
    if model.card["encoder"] != DEFAULT_ENCODER:
        arrays["vector_weights"] = arrays["vector_weights"][:0]
    if arrays["calibration"].shape[1] == 19:  # the release weighed nine more inputs
        arrays["calibration"] = np.delete(arrays["calibration"], np.s_[6:15], axis=1)
    return FastModel.restore(arrays)


def _state(corpus: Corpus, target: Target, fine_tuned: int | None) -> str:
    """Changes whenever the same model would score differently."""
    read = 0
    if fine_tuned is not None:
        logits = load_tuned_logits(corpus.project, target, fine_tuned, len(corpus.index))
        read = int(np.isfinite(logits).sum())
    return f"{corpus.index.revision}/{corpus.vectors.present.sum()}/{read}"


def _scores(
    corpus: Corpus,
    target: Target,
    fast: FastModel,
    arrays: dict[str, np.ndarray],
    fine_tuned: int | None,
) -> np.ndarray:
    logits = corpus.logits(fast)
    if fine_tuned is not None:
        tuned = load_tuned_logits(corpus.project, target, fine_tuned, len(logits))
        logits = blended(arrays["blend"], logits, tuned)
    # A post without text reports nothing.
    return np.where(corpus.index.present & ~corpus.index.has_text, 0, expit(logits))


def _card(lesson: Lesson, model: FastModel, held_out: np.ndarray, limit: float) -> dict[str, Any]:
    labels, known = lesson.labels, np.isfinite(held_out)
    samples = {"audit": known & labels.audit, "all": known}
    return {
        "kind": FAST if lesson.fine_tuned is None else TUNED,
        "fine_tuned": lesson.fine_tuned,
        "fingerprint": lesson.fingerprint,
        "labels": len(labels),
        "positives": int(labels.positive.sum()),
        "encoder": DEFAULT_ENCODER if model.uses_vectors else None,
        "settings": {"starter": bool(lesson.target.built_in), "context": model.uses_context},
        "threshold": limit,
        "held_out": {
            name: astuple(confusion(labels.positive[rows], held_out[rows] >= limit))
            for name, rows in samples.items()
        },
    }
