"""Search by meaning, and more posts like this one."""

from dataclasses import replace

import numpy as np

from neat.annotation.strategies import lowest
from neat.errors import NeatError
from neat.relevance.classifier import post_vectors
from neat.text.encoders.sentence import load_encoder
from neat.workflows.classifiers.embeddings import stored_vectors
from neat.workflows.jobs.resident import call_resident
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.storage.post_index import post_index

LONGEST_QUERY = 2000


def search_by_meaning(
    project: Project, query: str, limit: int = 20, *, only: PostFilter | None = None
) -> list[int]:
    """The ids of the embedded posts nearest to the query, nearest first.

    `only` chooses the posts to compare. Its own query is ignored.
    """
    if not query.strip():
        raise NeatError("The query is empty. Describe what to find in a few words.")
    wanted = _wanted(project, only)
    return call_resident(project, f"{__name__}:_near_query", query[:LONGEST_QUERY], limit, wanted)


def similar_posts(
    project: Project, post_id: int, limit: int = 20, *, only: PostFilter | None = None
) -> list[int]:
    """The ids of the other embedded posts nearest to this one, nearest first."""
    has_text = post_index(project).has_text
    if not 0 < post_id < len(has_text) or not has_text[post_id]:
        raise NeatError(f"There is no post {post_id} with text to compare. Choose another post.")
    return call_resident(project, f"{__name__}:_near_post", post_id, limit, _wanted(project, only))


def not_yet_embedded(project: Project, only: PostFilter) -> int:
    """How many of the filter's posts these searches cannot find until the analysis has ended."""
    waiting = post_index(project).has_text & ~stored_vectors(project).present
    return int(np.count_nonzero(waiting & _wanted(project, only)))


def _wanted(project: Project, only: PostFilter | None) -> np.ndarray:
    """A mask by post id. The worker cannot make it: a filter by label depends on who asks."""
    return post_index(project).mask(select_posts(project, replace(only or PostFilter(), query="")))


def _near_query(project: Project, query: str, limit: int, wanted: np.ndarray) -> list[int]:
    _require_vectors(project)
    return _nearest(project, load_encoder().features([query])[0], limit, wanted)


def _near_post(project: Project, post_id: int, limit: int, wanted: np.ndarray) -> list[int]:
    _require_vectors(project)
    row = stored_vectors(project).rows(np.array([post_id]))[0]
    if not row.any():
        row = post_vectors(post_texts(project, [post_id]))[0]
    nearest = _nearest(project, row, limit + 1, wanted)
    return [other for other in nearest if other != post_id][:limit]


def _require_vectors(project: Project) -> None:
    if not stored_vectors(project).width:
        raise NeatError("No post is embedded yet, which this search needs. Run the analysis first.")


def _nearest(project: Project, features: np.ndarray, limit: int, wanted: np.ndarray) -> list[int]:
    """By the cosine of the last layer's vectors, which are the second half of a row."""
    vectors, weights = stored_vectors(project), features.copy()
    weights[: len(weights) // 2] = 0
    candidates = np.flatnonzero(vectors.present[: len(wanted)] & wanted[: vectors.size])
    return candidates[lowest(-vectors.times(weights)[candidates], max(0, limit))].tolist()
