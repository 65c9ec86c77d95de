"""What each member has experience of: PCA expertise vectors and cosine k-means clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from neat.discovery.network.word_vectors import principal_axes
from neat.discovery.threads import Thread, labels_of
from neat.text.encoders.sentence import unit_rows

COMPONENTS = 100
CLUSTER_COUNTS = range(2, 11)
SAMPLE = 2000
NO_CLUSTER = 0
# Silhouettes this close are a tie, and a tie goes to the fewer clusters.
SILHOUETTE_TOLERANCE = 0.02
MEMBERS_PER_CLUSTER = 5


@dataclass(frozen=True)
class Experience:
    """For each member, the number of their threads that are labelled with each effect."""

    members: np.ndarray  # ascending ids
    counts: np.ndarray

    @classmethod
    def of(cls, threads: Sequence[Thread], effects: Sequence[str]) -> "Experience":
        pairs = [(member, row) for row, thread in enumerate(threads) for member in thread.members]
        members, rows = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        ids, numbers = np.unique(members, return_inverse=True)
        ones = np.ones(len(rows), dtype=np.float32)
        took_part = sparse.csr_array((ones, (numbers, rows)), shape=(len(ids), len(threads)))
        return cls.having(ids, took_part @ labels_of(threads, effects))

    @classmethod
    def having(cls, members: np.ndarray, counts: np.ndarray) -> "Experience":
        """Without the members whose counts are all zero."""
        experienced = counts.any(axis=1)
        return cls(members[experienced], counts[experienced])

    def counts_of(self, members: np.ndarray) -> np.ndarray:
        """Zeros for strangers."""
        rows = row_numbers(self.members, members)
        counts = np.zeros((len(members), self.counts.shape[1]), dtype=np.float32)
        counts[rows > 0] = self.counts[rows[rows > 0] - 1]
        return counts


@dataclass(frozen=True)
class Expertise:
    """The fitted PCA and cluster centres, which place any member, seen in training or not."""

    mean: np.ndarray
    axes: np.ndarray
    explained: np.ndarray  # share of the variance along each axis
    centres: np.ndarray
    silhouettes: np.ndarray  # of each cluster count tried, from CLUSTER_COUNTS.start on

    @classmethod
    def fit(cls, experience: Experience, seed: int) -> "Expertise":
        # At unit length a very active member neither saturates the network nor bends the axes.
        profiles = unit_rows(experience.counts)
        mean = profiles.sum(axis=0) / max(len(profiles), 1)
        axes, explained = principal_axes(profiles - mean, COMPONENTS)
        return cls(mean, axes, explained, *_best_clustering(experience.counts, seed))

    def vectors(self, counts: np.ndarray) -> np.ndarray:
        """Zeros, which is the average member, for those without experience."""
        return (unit_rows(counts) - self.mean) @ self.axes * counts.any(axis=1, keepdims=True)

    def clusters(self, counts: np.ndarray) -> np.ndarray:
        """Numbered from 1, largest first. Members without experience have `NO_CLUSTER`."""
        if len(self.centres) == 0:
            return np.full(len(counts), NO_CLUSTER)
        nearest = (_directions(counts) @ self.centres.T).argmax(axis=1) + 1
        return np.where(counts.any(axis=1), nearest, NO_CLUSTER)


def row_numbers(ascending: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Each id's place in `ascending`, counted from 1, or 0 where it is absent."""
    if len(ascending) == 0:
        return np.zeros(len(ids), dtype=np.int64)
    places = np.searchsorted(ascending, ids).clip(max=len(ascending) - 1)
    return np.where(ascending[places] == ids, places + 1, 0)


def silhouette(distances: np.ndarray, clusters: np.ndarray) -> float:
    """The mean silhouette, from one matrix of distances that serves every cluster count."""
    membership = (clusters[:, None] == np.unique(clusters)).astype(np.float32)
    if membership.shape[1] < 2:
        return 0.0
    sizes, totals, own = membership.sum(axis=0), distances @ membership, membership > 0
    others = membership @ sizes - 1
    within = totals[own] / others.clip(min=1)
    nearest = np.where(own, np.inf, totals / sizes).min(axis=1)
    scores = (nearest - within) / np.maximum(nearest, within).clip(min=1e-12)
    return float(np.where(others > 0, scores, 0).mean())


def _directions(counts: np.ndarray) -> np.ndarray:
    return unit_rows((counts > 0).astype(np.float32))


def _best_clustering(counts: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    points = _directions(counts[rng.permutation(len(counts))[:SAMPLE]])
    most = min(len(np.unique(points, axis=0)), len(points) // MEMBERS_PER_CLUSTER)
    tried = [_k_means(points, count, rng) for count in CLUSTER_COUNTS if count <= most]
    if not tried:
        return np.empty((0, counts.shape[1]), dtype=np.float32), np.empty(0)
    distances = (1 - points @ points.T).clip(min=0)
    scores = np.array([silhouette(distances, (points @ c.T).argmax(axis=1)) for c in tried])
    centres = tried[np.argmax(scores >= scores.max() - SILHOUETTE_TOLERANCE)]
    sizes = np.bincount((points @ centres.T).argmax(axis=1), minlength=len(centres))
    return centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]], scores


def _k_means(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Spherical k-means, the best of three starts. scikit-learn's has no cosine distance."""
    runs = [_settle(points, _spread_out(points, count, rng)) for _ in range(3)]
    return max(runs, key=lambda centres: (points @ centres.T).max(axis=1).sum())


def _spread_out(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The k-means++ start."""
    chosen = [int(rng.integers(len(points)))]
    distances = np.ones(len(points))
    while len(chosen) < count:
        distances = np.minimum(distances, 1 - points @ points[chosen[-1]]).clip(min=1e-9)
        chosen.append(rng.choice(len(points), p=distances / distances.sum()))
    return points[chosen]


def _settle(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    assigned = np.full(len(points), -1)
    for _ in range(20):
        previous, assigned = assigned, (points @ centres.T).argmax(axis=1)
        if np.array_equal(previous, assigned):
            break
        centres = unit_rows(np.eye(len(centres), dtype=np.float32)[assigned].T @ points)
    return centres
