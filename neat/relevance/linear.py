"""The linear part of the fast model: raw scores from a post's own words and vector.

It is a ridge regression on labels of -1 and 1, which ranks posts as well as logistic regression
and lets conjugate gradients solve for all folds at once.
"""

# Not scikit-learn's ridge, TF-IDF and folds: at 2,000 labels they would double a retraining (its
# ridge takes 3 times as long, its folds 30), and importing it adds 0.9 s to the first ranking.

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from neat.relevance.cues import cue_buckets, cue_columns
from neat.relevance.word_features import BUCKETS

PENALTY = 2.0
# With this many examples, features of a single post are dropped: they only make the model larger.
PRUNE_FROM = 200
# Every post counts as this many words longer, so that one word cannot decide a short one.
PADDING_WORDS = 3
TOLERANCE = 0.02
MAX_STEPS = 100


@dataclass(frozen=True)
class Features:
    """Word features, then the encoder's features: zeros until a post is embedded.

    `vectors` has no columns when the model is to do without.
    """

    words: csr_array
    vectors: np.ndarray

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def embedded(self) -> np.ndarray:
        return np.asarray(self.vectors.any(axis=1))


@dataclass(frozen=True)
class RawScores:
    """Scores of about -1 for no and 1 for yes, with a column for each fitted model."""

    from_words: np.ndarray
    best: np.ndarray  # from words and vector together where the post is embedded
    embedded: np.ndarray
    cues: np.ndarray


@dataclass(frozen=True)
class Linear:
    """Two heads, one on words alone and one on words and vectors, each in one or more columns."""

    buckets: np.ndarray
    idf: np.ndarray
    effect_buckets: np.ndarray
    medicine_buckets: np.ndarray
    word_weights: np.ndarray  # buckets x heads x columns
    vector_weights: np.ndarray  # dimensions x columns
    intercepts: np.ndarray  # heads x columns

    def column(self, number: int) -> "Linear":
        names = ("word_weights", "vector_weights", "intercepts")
        return replace(self, **{name: getattr(self, name)[..., [number]] for name in names})

    def scores(self, features: Features) -> RawScores:
        width = min(features.vectors.shape[1], len(self.vector_weights))
        projected = features.vectors[:, :width] @ self.vector_weights[:width]
        return self.combine(features.words, projected, features.embedded)

    def combine(self, words: csr_array, projected: np.ndarray, embedded: np.ndarray) -> RawScores:
        """The scores, given the posts' vectors already multiplied by `vector_weights`."""
        slots, table = self._table
        places = slots.take(words.indices, mode="wrap").astype(np.int32)
        compact = csr_array((words.data, places, words.indptr), (words.shape[0], table.shape[1]))
        sums = np.column_stack([compact @ weights for weights in table])
        normalized = sums[:, 3:] / _norms(sums[:, 2], self.idf)[:, None]
        heads = normalized.reshape(-1, *self.intercepts.shape) + self.intercepts
        embedded = embedded & (len(self.vector_weights) > 0)
        best = np.where(embedded[:, None], heads[:, -1] + projected, heads[:, 0])
        cues = cue_columns(np.diff(words.indptr), sums[:, 0], sums[:, 1])
        return RawScores(heads[:, 0], best, embedded, cues)

    @cached_property
    def _table(self) -> tuple[np.ndarray, np.ndarray]:
        """Each bucket's slot, and what a slot adds to the two cues, the norm and each head.

        All unknown buckets share slot 0, which keeps the table in the processor's cache.
        """
        known = np.concatenate([self.buckets, self.effect_buckets, self.medicine_buckets])
        slots = np.zeros(BUCKETS, dtype=np.min_scalar_type(len(known)))
        slots[known] = np.arange(1, len(known) + 1)
        weights = self.word_weights.reshape(len(self.buckets), self.intercepts.size)
        table = np.zeros((3 + weights.shape[1], len(known) + 1), dtype=np.float32)
        table[0, slots[self.effect_buckets]] = table[1, slots[self.medicine_buckets]] = 1
        table[2:, slots[self.buckets]] = np.vstack([self.idf, weights.T]) * self.idf
        return slots, table


def fit_linear(
    features: Features,
    labels: np.ndarray,
    included: np.ndarray,
    *,
    weights: np.ndarray,
    foreign: np.ndarray,
) -> Linear:
    """Fit both heads, once for each column of `included`, which marks the rows to learn from.

    `foreign` rows get an intercept of their own, so their share of positives does not carry over.
    They have no vectors, and teach the joint head through their words.
    """
    buckets, idf, words = _tf_idf(features.words)
    space = (buckets, idf, *cue_buckets())
    targets, penalties = 2.0 * labels - 1, PENALTY / weights
    constants = np.column_stack([np.ones(len(labels)), foreign & ~foreign.all()]).astype(np.float32)
    word_head, intercept = fit_ridge([words, constants], targets, penalties, included)
    if not features.embedded.any():
        no_vectors = np.zeros((0, included.shape[1]), dtype=np.float32)
        return Linear(*space, word_head[:, None], no_vectors, intercept[:1])
    centre, scale, vectors = _standardized(features)
    included = included & (features.embedded | foreign)[:, None]
    joint_head, vector_weights, joint_intercept = fit_ridge(
        [words, vectors, constants], targets, penalties, included
    )
    vector_weights *= scale[:, None]
    intercepts = np.stack([intercept[0], joint_intercept[0] - centre @ vector_weights])
    return Linear(*space, np.stack([word_head, joint_head], axis=1), vector_weights, intercepts)


def _tf_idf(words: csr_array) -> tuple[np.ndarray, np.ndarray, csr_array]:
    posts = np.bincount(words.indices, minlength=BUCKETS)
    buckets = np.flatnonzero(posts >= (2 if words.shape[0] >= PRUNE_FROM else 1)).astype(np.int32)
    idf = (np.log((1 + words.shape[0]) / (1 + posts[buckets])) + 1).astype(np.float32)
    rows = words[:, buckets]
    norms = _norms(rows @ idf**2, idf)
    rows.data = idf[rows.indices] / np.repeat(norms, np.diff(rows.indptr))
    return buckets, idf, rows


def _norms(squares: np.ndarray, idf: np.ndarray) -> np.ndarray:
    return np.sqrt(squares + PADDING_WORDS * idf.max(initial=1) ** 2)


def _standardized(features: Features) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Centre the vectors and give each of the encoder's two layers half of a unit length."""
    known = features.vectors[features.embedded]
    centre = known.mean(axis=0)
    layer_variance = known.var(axis=0).reshape(2, -1).sum(axis=1)
    scale = np.repeat((2 * layer_variance.clip(min=1e-6)) ** -0.5, len(centre) // 2)
    return centre, scale, (features.vectors - centre) * scale * features.embedded[:, None]


def fit_ridge(
    blocks: Sequence[np.ndarray | csr_array],
    targets: np.ndarray,
    penalties: np.ndarray,
    included: np.ndarray,
) -> list[np.ndarray]:
    """Weights for each block of features, with a column for each column of `included`.

    That matrix says which rows each model learns from. A row counts in inverse proportion to its
    penalty.
    """
    mask = included.astype(np.float32)
    diagonal = penalties.astype(np.float32)[:, None]

    def system(dual: np.ndarray) -> np.ndarray:
        return mask * sum((block @ (block.T @ dual) for block in blocks), diagonal * dual)

    dual = _solve(system, mask * targets.astype(np.float32)[:, None], diagonal)
    return [block.T @ dual for block in blocks]


def _solve(
    system: Callable[[np.ndarray], np.ndarray], right: np.ndarray, diagonal: np.ndarray
) -> np.ndarray:
    """Preconditioned conjugate gradients on every column at once, which SciPy does not offer."""
    solution, residual = np.zeros_like(right), right.copy()
    direction = residual / diagonal
    size = (residual * direction).sum(axis=0)
    small_enough = TOLERANCE**2 * size
    for _ in range(MAX_STEPS):
        if (size <= small_enough).all():
            break
        change = system(direction)
        step = size / (direction * change).sum(axis=0).clip(min=1e-20)
        solution += step * direction
        residual -= step * change
        previous, size = size, (residual**2 / diagonal).sum(axis=0)
        direction = residual / diagonal + size / previous.clip(min=1e-20) * direction
    return solution
