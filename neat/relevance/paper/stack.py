"""A tuned SVM or CRF on top of base inputs (embeddings or DistilBERT's score) and thread features.

Label-distribution features need labels for the earlier posts of a thread. In training these are
the known ones. Wherever a model is judged or used, they come from a first pass without features.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from neat.progress import Progress
from neat.relevance.paper.development import Merit, merit, select_forward
from neat.relevance.paper.layers import Layer, Learner, Penalties
from neat.relevance.paper.thread_features import DESCRIPTIONS, ThreadFeatures, label_features


@dataclass(frozen=True)
class Inputs:
    """Whole threads in thread order. `content` is empty where thread features are not wanted."""

    base: np.ndarray
    position: np.ndarray
    content: ThreadFeatures

    def take(self, mask: np.ndarray) -> "Inputs":
        content = {name: values[mask] for name, values in self.content.items()}
        return Inputs(self.base[mask], self.position[mask], content)

    def columns(self, names: Sequence[str], labels: np.ndarray) -> np.ndarray:
        features = self.content | label_features(labels, self.position)
        return np.column_stack([features[name] for name in names]).astype(float)


@dataclass(frozen=True)
class FirstPass:
    layer: Layer
    threshold: float

    def guesses(self, inputs: Inputs) -> np.ndarray:
        return (self.layer.scores(inputs.base, inputs.position) >= self.threshold).astype(np.int8)


@dataclass(frozen=True)
class Stack:
    first: FirstPass
    features: Sequence[str]
    final: Layer

    def scores(self, inputs: Inputs) -> np.ndarray:
        if not self.features:
            return self.final.scores(inputs.base, inputs.position)
        extra = inputs.columns(self.features, self.first.guesses(inputs))
        return self.final.scores(np.column_stack([inputs.base, extra]), inputs.position)

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "first.weights": self.first.layer.weights,
            "first.transitions": self.first.layer.transitions,
            "first.threshold": np.array([self.first.threshold]),
            "final.weights": self.final.weights,
            "final.transitions": self.final.transitions,
        }

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], features: Sequence[str]) -> "Stack":
        first, final = (
            Layer(arrays[f"{name}.weights"], arrays[f"{name}.transitions"])
            for name in ("first", "final")
        )
        return cls(FirstPass(first, float(arrays["first.threshold"][0])), features, final)


class StackTrainer:
    """Tunes the penalties without thread features and, as the paper does, keeps them after."""

    def __init__(
        self, learner: Learner, inputs: Inputs, labels: np.ndarray, splits: list[np.ndarray]
    ) -> None:
        self._learner, self._inputs, self._labels, self._splits = learner, inputs, labels, splits

    def train(self, progress: Progress) -> tuple[Stack, dict[str, Any]]:
        """The stack, trained on all the inputs, and what was chosen on development data."""
        penalties, firsts, reached = self._tune(progress)
        first = FirstPass(self._fit_base(self._inputs, self._labels, penalties), reached.threshold)
        features: list[str] = []
        if self._inputs.content:

            def f1_with(names: list[str]) -> float:
                progress("Choosing thread features", len(names), len(DESCRIPTIONS))
                return self._develop(firsts, names, penalties).f1

            features = select_forward(DESCRIPTIONS, f1_with)
            reached = self._develop(firsts, features, penalties)
        stack = self._fit_stack(first, self._inputs, self._labels, features, penalties)
        choices = {"penalties": dict(penalties), "features": features}
        return stack, choices | {"threshold": reached.threshold, "development_f1": reached.f1}

    def _tune(self, progress: Progress) -> tuple[Penalties, list[FirstPass], Merit]:
        trials = []
        for done, penalties in enumerate(self._learner.grid):
            progress("Tuning the penalties", done, len(self._learner.grid))
            layers = [
                self._fit_base(self._inputs.take(~held), self._labels[~held], penalties)
                for held in self._splits
            ]
            reached = self._judge([Stack(FirstPass(layer, 0.5), [], layer) for layer in layers])
            firsts = [FirstPass(layer, reached.threshold) for layer in layers]
            trials.append((penalties, firsts, reached))
        return max(trials, key=lambda trial: trial[2].f1)

    def _develop(self, firsts: list[FirstPass], names: list[str], penalties: Penalties) -> Merit:
        stacks = [
            self._fit_stack(first, self._inputs.take(~held), self._labels[~held], names, penalties)
            for first, held in zip(firsts, self._splits, strict=True)
        ]
        return self._judge(stacks)

    def _judge(self, stacks: list[Stack]) -> Merit:
        scores = np.full(len(self._labels), np.nan)
        for stack, held in zip(stacks, self._splits, strict=True):
            scores[held] = stack.scores(self._inputs.take(held))
        return merit(self._labels, scores)

    def _fit_base(self, inputs: Inputs, labels: np.ndarray, penalties: Penalties) -> Layer:
        return self._learner.fit(inputs.base, labels, inputs.position, penalties)

    def _fit_stack(
        self,
        first: FirstPass,
        inputs: Inputs,
        labels: np.ndarray,
        names: list[str],
        penalties: Penalties,
    ) -> Stack:
        if not names:
            return Stack(first, names, first.layer)
        extra = inputs.columns(names, np.where(labels >= 0, labels, first.guesses(inputs)))
        centre, spread = extra.mean(axis=0), extra.std(axis=0)
        spread[spread < 1e-6] = 1
        # Standardised, so that one penalty suits counts and shares alike.
        columns = np.column_stack([inputs.base, (extra - centre) / spread])
        layer = self._learner.fit(columns, labels, inputs.position, penalties)
        return Stack(first, names, _for_raw_columns(layer, centre, spread))


def _for_raw_columns(layer: Layer, centre: np.ndarray, spread: np.ndarray) -> Layer:
    """Fold the standardisation of the last columns into the weights."""
    weights = layer.weights.copy()
    last = slice(-1 - len(centre), -1)
    weights[last] /= spread
    weights[-1] -= weights[last] @ centre
    return Layer(weights, layer.transitions)
