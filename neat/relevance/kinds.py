"""Every classifier by name, and how to train it on posts in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit

from neat.errors import NeatError
from neat.relevance.classifier import Classifier, Posts, TooFewLabelsError, Training
from neat.relevance.evaluation.folds import thread_groups
from neat.relevance.fast import FastModel, PostsInMemory, PostSource, fit_fast
from neat.relevance.paper.models import PAPER_MODELS
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.text.quotes import own_words

if TYPE_CHECKING:
    from neat.relevance.fine_tuning import FineTuned

FAST, TUNED = "fast", "tuned"
MODELS = {
    FAST: "The reader's findings, words and embeddings. Retrains within a second of each label.",
    TUNED: "Adds a fine-tuned encoder, which takes minutes. It is only used if it proves better.",
    **{
        name: f"{kind.description}, as in Dirkson et al. (2020). New labels do not retrain it."
        for name, kind in PAPER_MODELS.items()
    },
}
TUNING: dict[str, Any] = {"epochs": 3, "batch_size": 16, "min_steps": 60}
HELD_BACK_SHARE = 0.15
MIN_OF_EACH = {"learn from": 20, "check against": 3}


def check_model_name(name: str) -> None:
    if name not in MODELS:
        raise NeatError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")


@dataclass(frozen=True)
class FastClassifier:
    """`fast`, or with an encoder `tuned`."""

    model: FastModel
    threshold: float
    encoder: "FineTuned | None"

    def scores(self, posts: Posts) -> np.ndarray:
        tuned = read_with(self.encoder, posts.texts) if self.encoder else None
        return expit(self.model.logits(PostsInMemory(posts), tuned))

    def settings(self) -> dict[str, Any]:
        return {"context": self.model.uses_context, "threshold": self.threshold}


def fit_model(
    name: str, posts: Posts, labels: np.ndarray, training: Training
) -> Classifier | FastClassifier:
    if name in PAPER_MODELS:
        return PAPER_MODELS[name].fit(posts, labels, training)
    source, rows = PostsInMemory(posts), np.flatnonzero(labels >= 0)
    encoder, tuned = None, None
    if name == TUNED:
        encoder, tuned = tune_encoder(source, rows, labels[rows], training)
    fit = fit_fast(source, rows, labels[rows], training.target, tuned=tuned, seed=training.seed)
    return FastClassifier(fit.model, fit.threshold(expit(fit.model.logits(source))), encoder)


def tune_encoder(
    posts: PostSource, rows: np.ndarray, labels: np.ndarray, training: Training
) -> tuple["FineTuned", np.ndarray]:
    """Fine-tune on most labels. Gives the encoder's log-odds for the rest, and NaN for those."""
    from neat.relevance.fine_tuning import FineTuned, Tuning, fine_tune  # imports torch

    texts, labels = posts.texts(rows), labels.astype(np.int8)
    held = held_back(texts, posts.threads[rows], labels)

    def train() -> dict[str, np.ndarray]:
        own = [own_words(texts[row]) for row in np.flatnonzero(~held).tolist()]
        run: dict[str, Any] = {"seed": training.seed, "progress": training.progress}
        return fine_tune(DEFAULT_ENCODER, own, labels[~held], Tuning(**TUNING), **run).arrays

    encoder = FineTuned(DEFAULT_ENCODER, training.memo(TUNED, train))
    logits = np.full(len(rows), np.nan, dtype=np.float32)
    logits[held] = read_with(encoder, [texts[row] for row in np.flatnonzero(held).tolist()])
    return encoder, logits


def held_back(texts: Sequence[str], threads: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Which labels to keep from fine-tuning.

    It depends on the lowest thread id of their group, so no earlier encoder has seen them either.
    """
    groups = thread_groups(texts, threads, labels)
    lowest = np.full(len(groups), threads.max(initial=0))
    np.minimum.at(lowest, groups, threads)
    golden_ratio = (5**0.5 - 1) / 2
    held = (lowest[groups] * golden_ratio) % 1 < HELD_BACK_SHARE
    for (purpose, needed), part in zip(MIN_OF_EACH.items(), (~held, held), strict=True):
        no, yes = np.bincount(labels[part], minlength=2)
        if min(no, yes) < needed:
            raise TooFewLabelsError(
                f"Fine-tuning needs {needed} labels of each answer to {purpose}, but has {yes} yes "
                f"and {no} no. It holds back about one thread in seven. Label more posts."
            )
    return held


def read_with(encoder: "FineTuned", texts: Sequence[str]) -> np.ndarray:
    return encoder.logits([own_words(text) for text in texts])
