"""Scores a project with one of the paper's models, which read whole embedded threads."""

import numpy as np

from neat.errors import NeatError
from neat.progress import Progress
from neat.relevance.paper.models import PAPER_MODELS
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers import models
from neat.workflows.classifiers.inputs import StoredPosts, readable_posts
from neat.workflows.labels import Target
from neat.workflows.project import Project
from neat.workflows.scores import load_scores
from neat.workflows.storage.model_store import SavedModel

BATCH = 500


def score_with_paper_model(project: Project, target: Target, progress: Progress) -> None:
    """Score the threads that the current model, if it is one of these, has not scored in full."""
    model = models.classifiers(project, target).current()
    if model is None or model.card["kind"] not in PAPER_MODELS:
        return
    if model.card["encoder"] != DEFAULT_ENCODER:
        raise NeatError(
            f"The model of {target.name!r} needs the encoder {model.card['encoder']!r}. "
            "Set NEAT_ENCODER to it, or run `neat train relevance`."
        )
    posts = StoredPosts(project, target, progress)
    index, scores = posts.index, load_scores(project, target.id)
    known = np.full(len(index), np.nan)
    if scores and scores.version == model.version:
        known = scores.values[: len(index)]
    # A post without text reports nothing.
    values = np.where(index.has_text, known, np.where(index.present, 0, np.nan))
    if len(waiting := _unscored_threads(posts, values)):
        values[waiting] = _scores(posts, model, waiting)
    if not np.array_equal(values, known, equal_nan=True):
        with models.relevance_lock(project, progress):
            if models.classifiers(project, target).current() == model:
                models.publish_scores(project, target, model, values)


def _scores(posts: StoredPosts, model: SavedModel, post_ids: np.ndarray) -> np.ndarray:
    """The posts are whole threads in reading order, and no batch splits a thread."""
    kind, parts = model.card["kind"], []
    classifier = PAPER_MODELS[kind].restore(model.arrays(), model.card["settings"])
    starts = np.flatnonzero(np.diff(posts.threads[post_ids], prepend=0))
    cuts = starts[np.unique(starts // BATCH, return_index=True)[1]]
    for done, batch in zip(cuts, np.split(post_ids, cuts[1:]), strict=True):
        posts.progress(f"Scoring posts with {kind}", int(done), len(post_ids))
        parts.append(classifier.scores(posts.in_memory(batch)))
    return np.concatenate(parts)


def _unscored_threads(posts: StoredPosts, values: np.ndarray) -> np.ndarray:
    """Their posts in reading order, leaving out threads that are not wholly embedded."""
    order = readable_posts(posts.index)
    threads, embedded = posts.threads[order], posts.vectors.present[order]
    return order[
        np.isin(threads, np.setdiff1d(threads[np.isnan(values[order])], threads[~embedded]))
    ]
