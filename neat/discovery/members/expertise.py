"""What each member has experience of: PCA expertise vectors and cosine k-means clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.metrics.pairwise import cosine_distances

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
class MemberExperience:
    """A row of counts for each member. In the paper they count the member's threads that are
    labelled with each effect."""

    members: np.ndarray  # ascending ids
    counts: np.ndarray

    @classmethod
    def of(cls, threads: Sequence[Thread], effects: Sequence[str]) -> "MemberExperience":
        pairs = [(member, row) for row, thread in enumerate(threads) for member in thread.members]
        members, rows = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        ids, numbers = np.unique(members, return_inverse=True)
        ones = np.ones(len(rows), dtype=np.float32)
        took_part = sparse.csr_array((ones, (numbers, rows)), shape=(len(ids), len(threads)))
        return cls.having(ids, took_part @ labels_of(threads, effects))

    @classmethod
    def having(cls, members: np.ndarray, counts: np.ndarray) -> "MemberExperience":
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
    def fit(cls, experience: MemberExperience, seed: int) -> "Expertise":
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


def _directions(counts: np.ndarray) -> np.ndarray:
    return unit_rows((counts > 0).astype(np.float32))


def _best_clustering(counts: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Among rows of length one, k-means' distance orders neighbours as the cosine does."""
    # In sorted order, the clusters do not depend on the order in which members were imported.
    counts = counts[np.lexsort(np.packbits(counts > 0, axis=1).T)] if len(counts) else counts
    points = _directions(counts[:: 1 + len(counts) // SAMPLE])
    distinct, rows, sizes = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    most = min(len(distinct), len(points) // MEMBERS_PER_CLUSTER)
    tried = [
        KMeans(count, n_init=3, random_state=seed).fit(distinct, sample_weight=sizes)
        for count in CLUSTER_COUNTS
        if count <= most
    ]
    if not tried:
        return np.empty((0, counts.shape[1]), dtype=np.float32), np.empty(0)
    distances = cosine_distances(points)
    scores = np.array(
        [silhouette_score(distances, fit.labels_[rows], metric="precomputed") for fit in tried]
    )
    best = tried[np.argmax(scores >= scores.max() - SILHOUETTE_TOLERANCE)]
    largest_first = np.argsort(-np.bincount(best.labels_, sizes), kind="stable")
    return unit_rows(best.cluster_centers_[largest_first]), scores
