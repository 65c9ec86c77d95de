"""The four layered models: an SVM or a CRF, on sentence embeddings or on DistilBERT's score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from neat.relevance.classifier import Posts, Training
from neat.relevance.paper.development import development_splits
from neat.relevance.paper.distilbert import Network, Recipe, held_out_rows, train_network
from neat.relevance.paper.layers import Learner
from neat.relevance.paper.stack import Inputs, Stack, StackTrainer
from neat.relevance.paper.thread_features import content_features, positions, thread_order
from neat.text.encoders.sentence import unit_rows


@dataclass(frozen=True)
class Layered:
    stack: Stack
    centre: np.ndarray  # the mean embedding of the training posts
    network: Network | None
    choices: Mapping[str, Any]

    @property
    def threshold(self) -> float:
        return self.choices["threshold"]

    def scores(self, posts: Posts) -> np.ndarray:
        scores = np.zeros(len(posts), dtype=np.float32)
        if len(posts):
            logits = self.network.logits(posts.texts) if self.network else None
            inputs = _inputs(posts, self.centre, logits, with_features=bool(self.stack.features))
            scores[thread_order(posts.threads)] = self.stack.scores(inputs)
        return scores

    def arrays(self) -> dict[str, np.ndarray]:
        below = self.network.arrays if self.network else {}
        return below | self.stack.arrays() | {"centre": self.centre}

    def settings(self) -> dict[str, Any]:
        return {**self.choices, **(self.network.settings if self.network else {})}


def fit_layered(
    posts: Posts,
    labels: np.ndarray,
    training: Training,
    *,
    learner: Learner,
    recipe: Recipe | None,
    with_features: bool,
) -> Layered:
    """With a recipe, the layer learns from the network's scores for threads it never saw."""
    centre = posts.vectors.mean(axis=0)
    rows = held_out_rows(posts, labels, training.seed) if recipe else np.arange(len(posts))
    own, answers = posts.take(rows), labels[rows]
    order = thread_order(own.threads)
    # Before the fine-tuning, so that too few labels are refused at once and not an hour later.
    splits = [held[order] for held in development_splits(own, answers, training.seed)]
    network, logits = None, None
    if recipe:
        network, logits = train_network(recipe, posts, labels, rows, training)
    inputs = _inputs(own, centre, logits, with_features=with_features)
    stack, choices = StackTrainer(learner, inputs, answers[order], splits).train(training.progress)
    return Layered(stack, centre, network, choices)


def restore_layered(arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> Layered:
    network = Network(arrays, settings) if "network" in settings else None
    return Layered(Stack.restore(arrays, settings["features"]), arrays["centre"], network, settings)


def _inputs(
    posts: Posts, centre: np.ndarray, logits: np.ndarray | None, *, with_features: bool
) -> Inputs:
    order = thread_order(posts.threads)
    posts = posts.take(order)
    position = positions(posts.threads)
    # Sentence embeddings share a large common direction, under which all posts look alike.
    vectors = unit_rows(posts.vectors - centre)
    content = content_features(posts.texts, vectors, position) if with_features else {}
    return Inputs(vectors if logits is None else logits[order, None], position, content)
