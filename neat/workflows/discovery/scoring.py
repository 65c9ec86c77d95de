"""Stores what a trained model makes of the project's threads, posts and members."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from db import discovery as queries
from neat.discovery.default_model import DefaultModel
from neat.discovery.highlights import highlights, pack
from neat.discovery.members.cluster_profiles import cluster_name, distinctive
from neat.discovery.members.expertise import CLUSTER_COUNTS
from neat.discovery.members.shrinkage import shrunk_credibility
from neat.discovery.models import TrainedModel, network_of
from neat.discovery.network.model import NeuralModel
from neat.discovery.threads import Thread, posts_of
from neat.progress import Progress
from neat.workflows.discovery.forum import Forum

EXAMPLES = 8
EXAMPLE_WORDS = range(15, 70)


def score_threads(forum: Forum, model: TrainedModel, version: int, progress: Progress) -> None:
    """Read the threads that are new, have changed, or were read by another model."""
    signatures = forum.signatures()
    stale = _stale_threads(forum, signatures, version)
    emptied = stale[signatures[stale] == 0]
    posts = np.flatnonzero(np.isin(forum.index.thread, emptied))
    _replace(forum, emptied.tolist(), posts.tolist(), queries.ThreadRows())
    wanted, done = stale[signatures[stale] > 0], 0
    for threads in forum.batches(wanted):
        progress("Predicting side effects", done, len(wanted))
        rows = _thread_rows(model, threads, signatures, version)
        _replace(forum, [t.id for t in threads], [post.id for post in posts_of(threads)], rows)
        done += len(threads)


def _stale_threads(forum: Forum, signatures: np.ndarray, version: int) -> np.ndarray:
    stored = np.zeros_like(signatures)
    with forum.project.derived.read() as connection:
        for thread, signature, read_by in queries.thread_signatures(connection):
            if thread < len(stored):
                stored[thread] = signature if read_by == version else -1
    return np.flatnonzero(stored != signatures)


def _replace(forum: Forum, threads: list[int], posts: list[int], rows: queries.ThreadRows) -> None:
    with forum.project.derived.write() as connection:
        queries.replace_threads(connection, threads, posts, rows)


def _thread_rows(
    model: TrainedModel, threads: Sequence[Thread], signatures: np.ndarray, version: int
) -> queries.ThreadRows:
    probabilities, attention = model.read(threads)
    counts = model.choose(probabilities).sum(axis=1).tolist()
    levels = np.rint(255 * probabilities).astype(np.uint8)
    results = [
        (t.id, int(signatures[t.id]), version, count, row.tobytes() if t.drugs else None)
        for t, count, row in zip(threads, counts, levels, strict=True)
    ]
    marked = [
        (post.id, pack(found))
        for post, strengths in zip(posts_of(threads), attention, strict=False)
        if (found := highlights(post, strengths))
    ]
    if not isinstance(model, DefaultModel):
        return queries.ThreadRows(results, marked)
    agreed = model.agreements(threads)
    columns = (agreed.threads.tolist(), agreed.members.tolist(), agreed.values.tolist())
    return queries.ThreadRows(results, marked, list(zip(*columns, strict=True)))


def member_rows(forum: Forum, model: TrainedModel) -> tuple[queries.Tuples, np.ndarray]:
    """A row for every member, and the clusters by member id."""
    neural, size = network_of(model), len(forum.index.member_totals.posts)
    placed, counts = neural.experience.members, neural.experience.counts
    clusters = np.zeros(size, dtype=np.int64)
    clusters[placed] = neural.expertise.clusters(counts)
    positions = np.full((size, 2), np.nan)  # SQLite stores NaN as NULL
    positions[placed] = np.pad(neural.expertise.vectors(counts), ((0, 0), (0, 1)))[:, :2]
    threads = forum.participation.sum(axis=1)
    ids = np.flatnonzero(forum.index.member_totals.posts[1:]) + 1
    rows = zip(
        ids.tolist(),
        _credibility(forum, model, size)[ids].tolist(),
        [cluster or None for cluster in clusters[ids].tolist()],
        *positions[ids].T.tolist(),
        threads[ids].tolist(),
        strict=True,
    )
    return list(rows), clusters


def _credibility(forum: Forum, model: TrainedModel, size: int) -> np.ndarray:
    if isinstance(model, DefaultModel):
        with forum.project.derived.read() as connection:
            rows = queries.agreement_totals(connection)
        ids, totals, threads = np.array(rows, dtype=np.float64).reshape(-1, 3).T
        members, weights = ids.astype(np.int64), shrunk_credibility(totals, threads)
    elif model.network.variant.credibility:
        members, weights = model.members, model.credibility
    else:
        return np.full(size, np.nan)
    credibility = np.ones(size)
    credibility[members[members < size]] = weights[members < size]
    return credibility


def describe_clusters(forum: Forum, neural: NeuralModel, clusters: np.ndarray) -> dict[str, Any]:
    """All that the Clusters screen shows, apart from the members themselves."""
    reports = forum.posts_by_concept("effect", "experienced")
    authors = {effect: np.unique(forum.index.member[posts]) for effect, posts in reports.items()}
    members, counts = neural.experience.members, neural.experience.counts
    exposed = {effect: members[counts[:, n] > 0] for n, effect in enumerate(neural.effects)}
    reported, listed, drugs = (
        distinctive(found, clusters) for found in (authors, exposed, forum.members_by_drug())
    )
    profiles = [
        {
            "number": number,
            "name": cluster_name(reported[number], listed[number]),
            "members": int((clusters == number).sum()),
            "reported": reported[number],
            "listed": listed[number],
            "drugs": drugs[number],
        }
        for number in listed
    ]
    return {
        "clusters": profiles,
        "silhouettes": list(zip(CLUSTER_COUNTS, neural.expertise.silhouettes, strict=False)),
        "cluster_count": len(neural.expertise.centres),
        "explained": neural.expertise.explained,
        "examples": _examples(forum, neural, reports) if profiles else [],
    }


def _examples(forum: Forum, neural: NeuralModel, reports: dict[str, np.ndarray]) -> list[Any]:
    """Short posts that report several effects, as the attention of each cluster reads them."""
    if not neural.network.variant.attention or not reports:
        return []
    posts, counts = np.unique(np.concatenate(list(reports.values())), return_counts=True)
    likely = posts[np.argsort(np.abs(counts - 4), kind="stable")[: 10 * EXAMPLES]]
    threads = forum.threads(np.unique(forum.index.thread[likely]))
    chosen = [p for p in posts_of(threads) if p.id in likely and len(p.words) in EXAMPLE_WORDS]
    return [
        {
            "post_id": post.id,
            "bounds": post.bounds,
            "strengths": np.round(np.array(neural.attention_by_cluster(post), dtype=float), 3),
        }
        for post in sorted(chosen, key=lambda post: -len(post.reported))[:EXAMPLES]
    ]
