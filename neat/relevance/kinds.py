"""Every classifier by name, as cross-validation trains it.

In a project, `fast` and `tuned` are made from the same parts but read cached features.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit

from neat.progress import Progress
from neat.relevance.blend import blended, fit_blend, held_back
from neat.relevance.classifier import Classifier, Posts, Training
from neat.relevance.evaluation.folds import thread_groups
from neat.relevance.fast import Examples, FastFit, FastModel, default_threshold, fit_fast
from neat.relevance.features.context import thread_neighbours
from neat.relevance.features.word_features import word_features
from neat.relevance.linear import Features
from neat.relevance.names import FAST, TUNED
from neat.relevance.paper.kinds import PAPER_MODELS
from neat.relevance.starter import starter_examples
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.text.quotes import own_words

if TYPE_CHECKING:
    from neat.relevance.fine_tuning import FineTuned

TUNING: dict[str, Any] = {"epochs": 3, "batch_size": 16, "min_steps": 60}


def fit_model(
    name: str, posts: Posts, labels: np.ndarray, training: Training
) -> "Classifier | OwnClassifier":
    if name in PAPER_MODELS:
        return PAPER_MODELS[name].fit(posts, labels, training)
    return {FAST: fit_own_fast, TUNED: fit_own_tuned}[name](posts, labels, training)


@dataclass(frozen=True)
class OwnClassifier:
    fast: FastModel
    threshold: float
    encoder: "FineTuned | None" = None
    blend: np.ndarray | None = None

    def scores(self, posts: Posts) -> np.ndarray:
        raw = self.fast.linear.scores(post_features(posts))
        logits = self.fast.logits(raw, thread_neighbours(posts.threads))
        if self.encoder is not None and self.blend is not None:
            logits = blended(self.blend, logits, read_with(self.encoder, list(posts.texts)))
        return expit(logits)

    def settings(self) -> dict[str, Any]:
        return {"context": self.fast.uses_context, "threshold": self.threshold}


def post_features(posts: Posts) -> Features:
    middle = posts.vectors if posts.middle_vectors is None else posts.middle_vectors
    vectors = np.hstack([middle, posts.vectors])
    return Features(word_features(posts.texts), vectors)


def fit_own_fast(posts: Posts, labels: np.ndarray, training: Training) -> OwnClassifier:
    return _fast(posts, labels, training)[0]


def fit_own_tuned(posts: Posts, labels: np.ndarray, training: Training) -> OwnClassifier:
    from neat.relevance.fine_tuning import FineTuned

    classifier, fit, examples = _fast(posts, labels, training)
    texts, answers = [posts.texts[row] for row in examples.rows], examples.labels
    held = held_back(examples.groups, answers)
    arrays = training.memo(
        TUNED, lambda: tune_encoder(texts, answers, held, training.seed, training.progress).arrays
    )
    encoder, unseen = FineTuned(DEFAULT_ENCODER, arrays), np.full(len(texts), np.nan)
    unseen[held] = read_with(encoder, [texts[row] for row in np.flatnonzero(held)])
    blend, held_out = fit_blend(fit.held_out, unseen, answers, fit.folds)
    threshold = default_threshold(classifier.scores(posts), examples.rows, held_out)
    return OwnClassifier(fit.model, threshold, encoder, blend)


def tune_encoder(
    texts: list[str], labels: np.ndarray, held: np.ndarray, seed: int, progress: Progress
) -> "FineTuned":
    """Fine-tune the project's encoder on the labels that are not held back."""
    from neat.relevance.fine_tuning import Tuning, fine_tune

    tuning = Tuning(**TUNING)
    own = [own_words(texts[row]) for row in np.flatnonzero(~held)]
    return fine_tune(DEFAULT_ENCODER, own, labels[~held], tuning, seed=seed, progress=progress)


def read_with(encoder: "FineTuned", texts: list[str]) -> np.ndarray:
    return encoder.logits([own_words(text) for text in texts])


def _fast(
    posts: Posts, labels: np.ndarray, training: Training
) -> tuple[OwnClassifier, FastFit, Examples]:
    rows, starter = np.flatnonzero(labels >= 0), starter_examples()
    groups = thread_groups(posts.texts, posts.threads, labels)[rows]
    neighbours = thread_neighbours(posts.threads)[rows]
    examples = Examples(post_features(posts), rows, labels[rows], groups, neighbours)
    known = training.target in starter.labels
    head_start = starter.for_target(training.target, starter.vectors) if known else None
    fit = fit_fast(examples, head_start, seed=training.seed)
    classifier = OwnClassifier(fit.model, 0.5)
    threshold = default_threshold(classifier.scores(posts), rows, fit.held_out)
    return replace(classifier, threshold=threshold), fit, examples
