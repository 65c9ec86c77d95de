"""A page of search results, with the exact number of matches."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from db import search as queries
from neat.text.search_query import search_expression, search_words
from neat.text.snippets import Piece, snippet, word_extents
from neat.workflows.labels import list_targets
from neat.workflows.posts import Post, load_posts
from neat.workflows.project import Project
from neat.workflows.scores import load_scores
from neat.workflows.selection import PostFilter, filter_concepts, select_posts, target_scores
from neat.workflows.storage.post_index import MISSING, post_index

Order = Literal["score", "match", "newest", "oldest", "thanks", "length"]

TITLE_LENGTH = 90


@dataclass(frozen=True)
class SearchHit:
    post: Post
    thread_title: str
    thread_posts: int
    snippet: list[Piece]
    scores: dict[str, float]  # by target name, where the post has one


@dataclass(frozen=True)
class Results:
    total: int  # matching posts
    threads: int  # that hold them
    hits: list[SearchHit]


def search_posts(
    project: Project,
    wanted: PostFilter | str,
    *,
    order: Order = "score",
    offset: int = 0,
    limit: int = 20,
    by_thread: bool = False,
) -> Results:
    """Matching posts, best first. With `by_thread`, only the first of each thread is listed."""
    wanted = PostFilter(wanted) if isinstance(wanted, str) else wanted
    post_ids = select_posts(project, wanted)
    threads = post_index(project).thread[post_ids]
    thread_count = int(np.count_nonzero(np.bincount(threads)))
    keys = _sort_keys(project, wanted, order, post_ids)
    listed = _best_of_each(threads, keys) if by_thread else slice(None)
    page = post_ids[listed][_largest(keys[listed], offset + limit)[offset:]]
    return Results(len(post_ids), thread_count, _hits(project, page, wanted))


def results_among(project: Project, ranked: list[int], wanted: PostFilter) -> Results:
    """Those of the ranked posts that meet the filter, whose query is ignored, in the same order."""
    wanted = replace(wanted, query="")
    post_ids = np.array(ranked, dtype=np.int64)
    post_ids = post_ids[np.isin(post_ids, select_posts(project, wanted))]
    threads = np.unique(post_index(project).thread[post_ids])
    return Results(len(post_ids), len(threads), _hits(project, post_ids, wanted))


def _sort_keys(
    project: Project, wanted: PostFilter, order: Order, post_ids: np.ndarray
) -> np.ndarray:
    """One number per post, higher first. Posts without a value come last."""
    index = post_index(project)
    if order == "match" and (expression := search_expression(wanted.query)):
        with project.store.read() as connection:
            ranked = queries.posts_by_rank(connection, expression)
        places = np.zeros(max(len(index), ranked.max(initial=0) + 1))
        places[ranked] = -np.arange(len(ranked))
        return places[post_ids]
    if order in ("newest", "oldest"):
        dates = index.created_at[post_ids] if index.has_dates else post_ids
        return np.where(dates == MISSING, -np.inf, dates if order == "newest" else -dates)
    if order == "thanks":
        return index.thanks[post_ids].astype(float)
    if order == "length":
        return index.thread_sizes[index.thread[post_ids]].astype(float)
    return np.nan_to_num(target_scores(project, wanted)[post_ids], nan=-1)


def _best_of_each(groups: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The position of each group's largest key, the earliest among equals."""
    best = np.full(groups.max(initial=0) + 1, -np.inf, dtype=keys.dtype)
    np.maximum.at(best, groups, keys)
    winners = np.flatnonzero(keys == best[groups])
    first = np.full(len(best), len(keys))
    np.minimum.at(first, groups[winners], winners)
    return first[first < len(keys)]


def _largest(keys: np.ndarray, count: int) -> np.ndarray:
    """The positions of the largest keys, in order. Ties keep theirs, so pages never overlap."""
    if count <= 0:
        return np.zeros(0, dtype=np.int64)
    if count >= len(keys):
        return np.argsort(-keys, kind="stable")
    cut = np.partition(keys, -count)[-count]
    above = np.flatnonzero(keys > cut)
    tied = np.flatnonzero(keys == cut)[: count - len(above)]
    return np.concatenate([above[np.argsort(-keys[above], kind="stable")], tied])


def _hits(project: Project, post_ids: np.ndarray, wanted: PostFilter) -> list[SearchHit]:
    index, posts = post_index(project), load_posts(project, post_ids)
    titles = thread_titles(project, [post.thread_id for post in posts])
    extents, words = _mention_extents(project, post_ids, wanted), search_words(wanted.query)
    loaded = {target.name: load_scores(project, target.id) for target in list_targets(project)}
    scores = {name: found.values for name, found in loaded.items() if found}
    return [
        SearchHit(
            post,
            titles[post.thread_id],
            int(index.thread_sizes[post.thread_id]),
            _snippet(post, extents[post.id] + word_extents(post.text, words)),
            {name: float(by_id[post.id]) for name, by_id in scores.items() if by_id[post.id] >= 0},
        )
        for post in posts
    ]


def _snippet(post: Post, extents: list[tuple[int, int]]) -> list[Piece]:
    """The title is left out, as it heads the result, unless it is all that matched."""
    in_title = extents and all(start < post.title_length for start, _ in extents)
    return snippet(post.text, extents, start=0 if in_title else post.title_length)


def _mention_extents(
    project: Project, post_ids: np.ndarray, wanted: PostFilter
) -> dict[int, list[tuple[int, int]]]:
    extents = defaultdict(list)
    drug, effect = filter_concepts(project, wanted)
    if concept := effect or drug:
        with project.derived.read() as connection:
            for post_id, start, end in queries.mention_extents(connection, post_ids, [concept]):
                extents[post_id].append((start, end))
    return extents


def thread_titles(project: Project, thread_ids: list[int]) -> dict[int, str]:
    """Each thread's title or, without one, the start of its first post."""
    index = post_index(project)
    openers = [post_id for thread in thread_ids for post_id in index.thread_posts(thread)[:1]]
    return {post.thread_id: _title(post) for post in load_posts(project, openers)}


def _title(post: Post) -> str:
    title = post.title or " ".join(post.text[: 2 * TITLE_LENGTH].split())
    if not post.title and len(title) > TITLE_LENGTH:
        title = title[:TITLE_LENGTH].rsplit(" ", 1)[0] + " …"
    return title or "Untitled thread"
