"""How a target's yes posts cluster in threads, and which thread features go with them."""

from dataclasses import dataclass

import numpy as np

from neat.relevance.classifier import UNLABELLED, Posts
from neat.relevance.paper.structure import Clustering, Correlation, clustering, correlations
from neat.relevance.paper.thread_features import (
    ThreadFeatures,
    content_features,
    label_features,
    positions,
)
from neat.workflows.classifiers.embeddings import stored_vectors
from neat.workflows.labels import get_target, label_revision, training_labels
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.scores import load_scores
from neat.workflows.storage.post_index import PostIndex, post_index

# Enough for narrow intervals, and few enough texts to read while a page waits.
SAMPLE_POSTS = 3000


@dataclass(frozen=True)
class ThreadStructure:
    threads: int
    sampled: bool  # the threads are a random sample of those that have answers
    threshold: float | None  # of the current model
    clustering: Clustering
    correlations: list[Correlation]


def thread_structure(
    project: Project, target: str, *, predicted: bool = False, seed: int = 0
) -> ThreadStructure | None:
    """From the labels or, if `predicted`, the current model's answers. None if there are none."""
    index, target_id = post_index(project), get_target(project, target).id
    current = load_scores(project, target_id)
    scores = current.values[: len(index)] if current else np.full(len(index), np.nan)
    if not predicted:
        answers = _labels(project, target_id, len(index))
    elif current:
        answers = np.where(np.isnan(scores), UNLABELLED, scores >= current.threshold)
    else:
        return None
    answered = np.unique(index.thread[(answers != UNLABELLED) & index.present])
    if not len(answered):
        return None
    threads = _sample(answered, index, seed)
    ids = np.concatenate([index.thread_posts(thread) for thread in threads])
    position = positions(index.thread[ids])
    features = _content(project, ids, index, position) | label_features(answers[ids], position)
    return ThreadStructure(
        threads=len(threads),
        sampled=len(threads) < len(answered),
        threshold=current.threshold if current else None,
        clustering=clustering(answers[ids], position, seed=seed),
        correlations=correlations(features, answers[ids], scores[ids]),
    )


def structure_revision(project: Project, target: str) -> str:
    """A cheap token that changes with the posts, the labels and the scores."""
    scores = load_scores(project, get_target(project, target).id)
    # The threshold and the scores can both change while the model's version stays.
    model = scores and (scores.threshold, np.nansum(scores.values, dtype=np.float64))
    return f"{post_index(project).revision} {label_revision(project)} {model}"


def _labels(project: Project, target_id: int, size: int) -> np.ndarray:
    labels = training_labels(project, target_id)
    indexed = labels.post_ids < size  # an import may have finished since the index was read
    by_id = np.full(size, UNLABELLED, dtype=np.int8)
    by_id[labels.post_ids[indexed]] = labels.positive[indexed]
    return by_id


def _sample(threads: np.ndarray, index: PostIndex, seed: int) -> np.ndarray:
    shuffled = np.random.default_rng(seed).permutation(threads)
    return shuffled[: np.searchsorted(np.cumsum(index.thread_sizes[shuffled]), SAMPLE_POSTS) + 1]


def _content(
    project: Project, ids: np.ndarray, index: PostIndex, position: np.ndarray
) -> ThreadFeatures:
    """Posts that are not embedded yet count as neither like nor unlike any other."""
    stored = stored_vectors(project)
    posts = Posts.from_features(post_texts(project, ids), index.thread[ids], stored.rows(ids))
    embedded = posts.vectors.any(axis=1)
    if embedded.any():
        posts.vectors[embedded] -= posts.vectors[embedded].mean(axis=0)
    return content_features(posts.texts, posts.vectors, position)
