"""Scores a project with one of the paper's models, which read whole embedded threads."""

import numpy as np

from neat.errors import NeatError
from neat.progress import Progress
from neat.relevance.paper.kinds import PAPER_MODELS
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.classifiers import models
from neat.workflows.classifiers.embeddings import stored_vectors
from neat.workflows.classifiers.inputs import read_posts, readable_posts
from neat.workflows.labels import Target
from neat.workflows.project import Project
from neat.workflows.scores import load_scores
from neat.workflows.storage.model_store import SavedModel
from neat.workflows.storage.post_index import PostIndex, post_index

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
    index, scores = post_index(project), load_scores(project, target.id)
    known = np.full(len(index), np.nan)
    if scores and scores.version == model.version:
        known = scores.values[: len(index)]
    # A post without text reports nothing.
    values = np.where(index.has_text, known, np.where(index.present, 0, np.nan))
    if len(waiting := _unscored_threads(project, index, values)):
        values[waiting] = _scores(project, model, waiting, progress)
    if not np.array_equal(values, known, equal_nan=True):
        with models.relevance_lock(project, progress):
            if models.classifiers(project, target).current() == model:
                models.publish_scores(project, target, model, values)


def _scores(
    project: Project, model: SavedModel, post_ids: np.ndarray, progress: Progress
) -> np.ndarray:
    """The posts are whole threads in reading order, and no batch splits a thread."""
    kind, parts = model.card["kind"], []
    classifier = PAPER_MODELS[kind].restore(model.arrays(), model.card["settings"])
    starts = np.flatnonzero(np.diff(post_index(project).thread[post_ids], prepend=0))
    cuts = starts[np.unique(starts // BATCH, return_index=True)[1]]
    for done, batch in zip(cuts, np.split(post_ids, cuts[1:]), strict=True):
        progress(f"Scoring posts with {kind}", int(done), len(post_ids))
        parts.append(classifier.scores(read_posts(project, batch)))
    return np.concatenate(parts)


def _unscored_threads(project: Project, index: PostIndex, values: np.ndarray) -> np.ndarray:
    """Their posts in reading order, leaving out threads that are not wholly embedded."""
    order = readable_posts(index)
    threads, embedded = index.thread[order], stored_vectors(project).present[order]
    return order[
        np.isin(threads, np.setdiff1d(threads[np.isnan(values[order])], threads[~embedded]))
    ]
