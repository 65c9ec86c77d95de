"""The paper's models by name: DistilBERT, and an SVM or a CRF on embeddings or on its score."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from neat.relevance.classifier import ModelKind, Posts, Training
from neat.relevance.paper.development import development_splits
from neat.relevance.paper.distilbert import (
    BertSetup,
    TunedNetwork,
    fit_distilbert,
    held_out_rows,
    restore_distilbert,
    train_network,
)
from neat.relevance.paper.layers import LEARNERS, Learner
from neat.relevance.paper.stack import Inputs, Stack, StackTrainer
from neat.relevance.paper.thread_features import content_features, positions, thread_order
from neat.text.encoders.sentence import unit_rows


@dataclass(frozen=True)
class Layered:
    stack: Stack
    centre: np.ndarray  # the mean embedding of the training posts
    network: TunedNetwork | None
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
    setup: BertSetup | None,
    with_features: bool,
) -> Layered:
    """With a setup, the layer learns from the network's scores for threads it never saw."""
    centre = posts.vectors.mean(axis=0)
    rows = held_out_rows(posts, labels, training.seed) if setup else np.arange(len(posts))
    own, answers = posts.take(rows), labels[rows]
    order = thread_order(own.threads)
    # Before the fine-tuning, so that too few labels are refused at once and not an hour later.
    splits = [held[order] for held in development_splits(own, answers, training.seed)]
    network, logits = None, None
    if setup:
        network, logits = train_network(setup, posts, labels, rows, training)
    inputs = _inputs(own, centre, logits, with_features=with_features)
    stack, choices = StackTrainer(learner, inputs, answers[order], splits).train(training.progress)
    return Layered(stack, centre, network, choices)


def restore_layered(arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> Layered:
    network = TunedNetwork(arrays, settings) if "network" in settings else None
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


def paper_models(setup: BertSetup) -> dict[str, ModelKind]:
    """Each layered model also comes as NAME+features."""
    fit = partial(fit_distilbert, setup)
    models = {"distilbert": ModelKind("Fine-tuned DistilBERT", fit, restore_distilbert)}
    bases = {"emb": ("sentence embeddings", None), "bert": ("DistilBERT's score", setup)}
    for base, (source, below) in bases.items():
        for name, learner in LEARNERS.items():
            fit_layer = partial(fit_layered, learner=learner, setup=below)
            for suffix, addition in (("", ""), ("+features", " and thread features")):
                models[f"{name}-{base}{suffix}"] = ModelKind(
                    f"{name.upper()} on {source}{addition}",
                    partial(fit_layer, with_features=bool(suffix)),
                    restore_layered,
                )
    return models


PAPER_MODELS = paper_models(BertSetup())
