"""Keeps every target's classifier and scores in step with the labels, posts, reader and vectors."""

import time
import zlib
from contextlib import suppress
from dataclasses import astuple
from typing import Any

import numpy as np
from scipy.special import expit

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.relevance.classifier import post_vectors
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.fast import FastModel, can_learn, fit_fast
from neat.relevance.kinds import FAST, TUNED
from neat.relevance.starter import starter_for
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers import models
from neat.workflows.classifiers.embeddings import store_vectors, stored_vectors
from neat.workflows.classifiers.inputs import StoredPosts, usable_labels
from neat.workflows.evidence.counting import update_counts
from neat.workflows.labels import Target, TrainingLabels, list_targets
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.reading.state import mention_state
from neat.workflows.scores import load_scores
from neat.workflows.storage.model_store import SavedModel
from neat.workflows.storage.post_index import post_index

# Of a saved fast or tuned model. One of another format is fitted again on its own labels.
FORMAT = 3
# Up to this many newly labelled posts are embedded on the spot. More are left to the analysis.
EMBEDDED_ON_THE_SPOT = 40
# During long work, scores are refreshed after this long, and then at ever longer intervals.
FIRST_ROUND_SECONDS = 30
LONGEST_ROUND_SECONDS = 900


def update_relevance(project: Project, progress: Progress = silent) -> None:
    """Retrain where labels changed and rescore where anything did. Pinned models only rescore."""
    if len(post_index(project).ids):
        for target in list_targets(project):
            with models.relevance_lock(project, progress):
                _update_target(project, target, progress)


def read_and_rescore(project: Project, progress: Progress = silent) -> None:
    """Have the reader read what it has not, and refresh scores and counts as it goes."""
    seconds, since = FIRST_ROUND_SECONDS, time.monotonic()

    def refresh_when_due(step: str, done: int, total: int) -> None:
        nonlocal seconds, since
        progress(step, done, total)
        if time.monotonic() >= since + seconds:
            update_counts(project)
            update_relevance(project)
            seconds, since = min(2 * seconds, LONGEST_ROUND_SECONDS), time.monotonic()

    update_mentions(project, refresh_when_due)
    update_relevance(project, progress)


def _update_target(project: Project, target: Target, progress: Progress) -> None:
    current = models.classifiers(project, target).current()
    fine_tuned = current.card["fine_tuned"] if current else None
    labels = usable_labels(project, target)
    learns = can_learn(labels.positive, target.built_in) and not models.is_pinned(project, target)
    if learns:
        _embed_new_labels(project, labels)
    posts = StoredPosts(project, target, progress)
    trained_on = current and current.card.get("fingerprint")
    if learns and trained_on != _fingerprint(posts, labels, fine_tuned):
        retrain(posts, labels, fine_tuned)
    elif current and current.card["kind"] in (FAST, TUNED):
        if current.card.get("format") == FORMAT:
            _rescore(posts, current)
        else:
            own = models.labels_of(current).with_text(posts.index.has_text)
            retrain(posts, own, fine_tuned, seed=current.card["seed"], in_place_of=current)


def _embed_new_labels(project: Project, labels: TrainingLabels) -> None:
    vectors = stored_vectors(project)
    missing = labels.post_ids[~vectors.present[labels.post_ids]]
    if vectors.width and 0 < len(missing) <= EMBEDDED_ON_THE_SPOT:
        with suppress(NeatError):  # without the encoder, these posts still teach through words
            store_vectors(project, missing, post_vectors(post_texts(project, missing)))


def retrain(
    posts: StoredPosts,
    labels: TrainingLabels,
    fine_tuned: int | None,
    *,
    seed: int = 0,
    requested: bool = False,
    in_place_of: SavedModel | None = None,
) -> None:
    """Fit, make the model current and rescore. Hold the relevance lock.

    `fine_tuned` is the version of the encoder to blend with.
    """
    project, target = posts.project, posts.target
    posts.progress(f"Training the classifier for {target.title}", 0, 0)
    tuned, unseen = _tuned_logits(posts, fine_tuned), unseen_logits(posts, labels, fine_tuned)
    data = posts, labels.post_ids, labels.positive, target.built_in
    fit = fit_fast(*data, at_random=labels.audit, tuned=unseen, seed=seed)
    scores, held_out = _scores(posts, fit.model, tuned), expit(fit.held_out)
    threshold, known = fit.threshold(scores), np.isfinite(held_out)
    card: dict[str, Any] = {
        "kind": FAST if fine_tuned is None else TUNED,
        "format": FORMAT,
        "fine_tuned": fine_tuned,
        "fingerprint": _fingerprint(posts, labels, fine_tuned),
        "labels": len(labels),
        "positives": int(labels.positive.sum()),
        "encoder": DEFAULT_ENCODER if fit.model.uses_vectors else None,
        "settings": {"reader": bool(target.built_in), "context": fit.model.uses_context},
        "threshold": threshold,
        "held_out": {
            sample: astuple(confusion(labels.positive[rows], held_out[rows] >= threshold))
            for sample, rows in (("audit", known & labels.audit), ("all", known))
        },
        "seed": seed,
        "requested": in_place_of.card["requested"] if in_place_of else requested,
    }
    arrays = fit.model.arrays() | vars(labels) | {"held_out": held_out}
    store = models.classifiers(project, target)
    saved = store.replace(in_place_of, card, arrays) if in_place_of else store.save(card, arrays)
    models.publish_scores(project, target, saved, scores, state=_state(posts, tuned))
    models.thin_history(project, target)


def _rescore(posts: StoredPosts, model: SavedModel) -> None:
    """Score all posts with a saved model, unless that is done already."""
    tuned = _tuned_logits(posts, model.card["fine_tuned"])
    state, known = _state(posts, tuned), load_scores(posts.project, posts.target.id)
    if known is None or (known.version, known.info.get("state")) != (model.version, state):
        scores = _scores(posts, restore_fast(model), tuned)
        models.publish_scores(posts.project, posts.target, model, scores, state=state)


def restore_fast(model: SavedModel) -> FastModel:
    """Under another encoder than it was trained with, only its word head is of use."""
    arrays = model.arrays()
    if model.card["encoder"] != DEFAULT_ENCODER:
        arrays["vector_weights"] = arrays["vector_weights"][:0]
    return FastModel.restore(arrays)


def unseen_logits(
    posts: StoredPosts, labels: TrainingLabels, fine_tuned: int | None
) -> np.ndarray | None:
    """The fine-tuned encoder's log-odds for each label, NaN in the threads that it learned from."""
    if fine_tuned is None:
        return None
    encoder = models.fine_tuned_encoders(posts.project, posts.target).get(fine_tuned)
    seen = np.isin(posts.threads[labels.post_ids], encoder.card["threads"] if encoder else [])
    logits = models.load_tuned_logits(posts.project, posts.target, fine_tuned, len(posts.index))
    return np.where(seen, np.nan, logits[labels.post_ids])


def _tuned_logits(posts: StoredPosts, fine_tuned: int | None) -> np.ndarray | None:
    if fine_tuned is None:
        return None
    return models.load_tuned_logits(posts.project, posts.target, fine_tuned, len(posts.index))


def _scores(posts: StoredPosts, model: FastModel, tuned: np.ndarray | None) -> np.ndarray:
    """By post id. A post without text reports nothing, and an id without a post has NaN."""
    without_text = np.where(posts.index.present, 0, np.nan)
    return np.where(posts.index.has_text, expit(model.logits(posts, tuned)), without_text)


def _fingerprint(posts: StoredPosts, labels: TrainingLabels, fine_tuned: int | None) -> int:
    """Changes whenever training would give another model."""
    ids, starter = np.sort(labels.post_ids), starter_for(posts.target.built_in)
    # The threshold goes by the scores of all posts, which settle once all are read.
    reading = mention_state(posts.project)
    settled = (
        (reading.recipe, reading.revision) if starter and len(ids) and not reading.unread else None
    )
    setup = FORMAT, DEFAULT_ENCODER, starter and starter.fingerprint, fine_tuned, settled
    inputs = zlib.crc32(posts.vectors.present[ids]), zlib.crc32(posts.chances[ids])
    return zlib.crc32(repr((setup, labels.fingerprint, inputs)).encode())


def _state(posts: StoredPosts, tuned: np.ndarray | None) -> str:
    """Changes whenever the same model would score differently."""
    chances = zlib.crc32(posts.chances.tobytes())
    read = 0 if tuned is None else np.isfinite(tuned).sum()
    return f"{posts.index.revision}/{chances}/{posts.vectors.present.sum()}/{read}"
