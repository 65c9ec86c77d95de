"""Embeds posts, the most useful first, and refreshes the scores as their vectors arrive."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from neat.progress import Progress, silent
from neat.relevance.classifier import post_vectors
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.workflows.batches import map_batches
from neat.workflows.classifiers.embeddings import store_vectors, stored_vectors
from neat.workflows.classifiers.inputs import most_useful_first
from neat.workflows.classifiers.paper import score_with_paper_model
from neat.workflows.classifiers.retraining import (
    FIRST_ROUND_SECONDS,
    LONGEST_ROUND_SECONDS,
    update_relevance,
)
from neat.workflows.classifiers.tuning import read_posts_with_tuned
from neat.workflows.labels import list_targets
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

BATCH = 128
STEP = "Embedding posts"


def update_embeddings(project: Project, progress: Progress = silent) -> None:
    """The slow stage: embed new posts, and score them with any slow model that is in use."""
    embed_missing(project, progress)
    for target in list_targets(project):
        read_posts_with_tuned(project, target, progress)
        score_with_paper_model(project, target, progress)


def embed_missing(project: Project, progress: Progress = silent) -> None:
    """Embed all posts, in rounds that refresh the scores and the order. Every batch is saved."""
    with project.lock("embedding", progress):
        erase_removed_vectors(project)
        seconds = FIRST_ROUND_SECONDS
        while len(waiting := most_useful_first(project, _not_embedded(project))):
            total, deadline = int(post_index(project).has_text.sum()), time.monotonic() + seconds
            progress(STEP, total - len(waiting), total)
            for done in _embed(project, waiting):
                progress(STEP, total - len(waiting) + done, total)
                if time.monotonic() > deadline:
                    update_relevance(project)
                    break
            seconds = min(2 * seconds, LONGEST_ROUND_SECONDS)


def embed_these(project: Project, post_ids: np.ndarray, progress: Progress = silent) -> None:
    """Make sure that these posts are embedded, without waiting for a running analysis."""
    waiting = np.intersect1d(post_ids, _not_embedded(project))
    for done in _embed(project, waiting):
        progress(STEP, done, len(waiting))


def erase_removed_vectors(project: Project) -> None:
    """A vector tells much about its post, so it goes when the post does."""
    vectors = stored_vectors(project)
    removed = np.flatnonzero(vectors.present & ~post_index(project).present[: vectors.size])
    for part in np.split(removed, range(10_000, len(removed), 10_000)):
        store_vectors(project, part, np.zeros((len(part), vectors.width), dtype=np.float32))


def _not_embedded(project: Project) -> np.ndarray:
    vectors = stored_vectors(project)
    return np.flatnonzero(post_index(project).has_text[: vectors.size] & ~vectors.present)


def _embed(project: Project, post_ids: np.ndarray) -> Iterator[int]:
    """Yields the number of posts saved so far."""
    starts = range(0, len(post_ids), BATCH)
    texts = (post_texts(project, post_ids[start : start + BATCH]) for start in starts)
    encoded = map_batches(partial(post_vectors, encoder=DEFAULT_ENCODER), texts)
    for start, rows in zip(starts, encoded, strict=True):
        store_vectors(project, post_ids[start : start + BATCH], rows)
        yield start + len(rows)
