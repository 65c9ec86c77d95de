"""What every relevance classifier takes and offers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from neat.errors import NeatError
from neat.progress import Progress
from neat.text.encoders.sentence import DEFAULT_ENCODER, load_encoder
from neat.text.quotes import own_words

# Labels are int8: 1 for yes, 0 for no, and this for a post that is only there as context.
UNLABELLED = -1
NOBODY = -1
PREVIOUS, FOLLOWING, OPENING = range(3)


class TooFewLabelsError(NeatError):
    """The model cannot be trained on these labels, though another may."""


@dataclass(frozen=True)
class Posts:
    """Whole threads. The rows of one thread are in posting order, but need not be adjacent.

    `vectors` are the encoder's sentence vectors, and `middle_vectors` those of its middle layer.
    `chances` are the reader's probabilities for the target, if it is a built-in one.
    """

    texts: Sequence[str]
    threads: np.ndarray
    vectors: np.ndarray
    middle_vectors: np.ndarray | None = None
    chances: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: np.ndarray) -> "Posts":
        """The posts at these row numbers."""
        arrays = self.threads, self.vectors, self.middle_vectors, self.chances
        taken: list[Any] = [None if array is None else array[rows] for array in arrays]
        return Posts([self.texts[row] for row in rows], *taken)

    @classmethod
    def from_features(
        cls,
        texts: Sequence[str],
        threads: np.ndarray,
        rows: np.ndarray,
        chances: np.ndarray | None = None,
    ) -> "Posts":
        """From the rows that `post_vectors` gives."""
        middle, last = np.hsplit(rows, 2)
        return cls(texts, threads, last, middle, chances)


def post_vectors(texts: Sequence[str], encoder: str = DEFAULT_ENCODER) -> np.ndarray:
    """The encoder's view of posts, without what they quote."""
    return load_encoder(encoder).features([own_words(text) for text in texts])


def thread_neighbours(threads: np.ndarray) -> np.ndarray:
    """For each row, the rows of the previous, the following and the opening post, or NOBODY.

    The rows of one thread must be in posting order.
    """
    order = np.argsort(threads, kind="stable")
    opens = np.diff(threads[order], prepend=threads[order[:1]] - 1) != 0
    neighbours = np.full((len(threads), 3), NOBODY, dtype=np.int32)
    replies = np.flatnonzero(~opens)
    neighbours[order[replies], PREVIOUS] = order[replies - 1]
    neighbours[order[replies - 1], FOLLOWING] = order[replies]
    neighbours[order[replies], OPENING] = order[opens][np.cumsum(opens)[replies] - 1]
    return neighbours


class Classifier(Protocol):
    """A trained model. It is saved as its arrays and its settings, which must suit JSON."""

    @property
    def threshold(self) -> float:
        """Posts that score at least this are predicted positive."""

    def scores(self, posts: Posts) -> np.ndarray:
        """A score from 0 to 1 for each post."""

    def arrays(self) -> dict[str, np.ndarray]: ...

    def settings(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Training:
    """The circumstances of one fit.

    `memo(key, compute)` returns the arrays saved under the key, computing them if there are none.
    Keys are private to the training posts, labels and seed, and shared between kinds of model, so
    that costly steps run once and survive an interruption.
    """

    target: str  # adr and coping have starter examples and a starting threshold
    seed: int
    progress: Progress
    memo: Callable[[str, Callable[[], dict[str, np.ndarray]]], dict[str, np.ndarray]] = (
        lambda _key, compute: compute()
    )


@dataclass(frozen=True)
class ModelKind:
    """How to train a named kind of classifier, and how to bring a saved one back."""

    description: str
    fit: Callable[[Posts, np.ndarray, Training], Classifier]
    restore: Callable[[Mapping[str, np.ndarray], Mapping[str, Any]], Classifier]
