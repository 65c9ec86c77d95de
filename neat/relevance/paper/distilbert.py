"""The paper's baseline: DistilBERT, fine-tuned once and shared by every model built on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit

from neat.relevance.classifier import Posts, Training
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.paper.development import FOLDS, has_both_answers, merit, too_few_threads

if TYPE_CHECKING:
    from neat.relevance.fine_tuning import FineTuned

PREFIX = "network."


@dataclass(frozen=True)
class BertSetup:
    """The paper's settings. Fewer epochs or words, or frozen layers, trade accuracy for time."""

    encoder: str = "distilbert/distilbert-base-uncased"
    epochs: tuple[int, ...] = (3, 4)  # the better one on the held-out threads is kept
    learning_rate: float = 5e-5
    frozen_layers: int = 0
    words: int | None = None  # read only so many words of each post

    @property
    def memo_key(self) -> str:
        settings = (*self.epochs, self.learning_rate, self.frozen_layers, self.words)
        return "-".join([self.encoder.rpartition("/")[2], *map(str, settings)])


class TunedNetwork:
    """A fine-tuned encoder. Torch loads only when it is first asked to read."""

    def __init__(self, arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> None:
        self.arrays = {name: array for name, array in arrays.items() if name.startswith(PREFIX)}
        self.settings = {name: settings[name] for name in ("network", "words", "epochs")}

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        return self._fine_tuned.logits(_shortened(texts, self.settings["words"]))

    @cached_property
    def _fine_tuned(self) -> "FineTuned":
        from neat.relevance.fine_tuning import FineTuned

        weights = {name.removeprefix(PREFIX): array for name, array in self.arrays.items()}
        return FineTuned(self.settings["network"], weights)


def train_network(
    setup: BertSetup, posts: Posts, labels: np.ndarray, rows: np.ndarray, training: Training
) -> tuple[TunedNetwork, np.ndarray]:
    """Fine-tune on all but the `held_out_rows`, and give the network's log-odds for those.

    A layer that learned from the scores of the network's own training posts would learn from
    overconfident inputs.
    """
    saved = training.memo(
        setup.memo_key, lambda: _best_of_epochs(setup, posts, labels, rows, training)
    )
    settings = {"network": setup.encoder, "words": setup.words, "epochs": int(saved["epochs"][0])}
    return TunedNetwork(saved, settings), saved["logits"]


def held_out_rows(posts: Posts, labels: np.ndarray, seed: int) -> np.ndarray:
    """One of five folds by thread: the usable one in which most threads hold a yes."""
    folds = thread_folds(posts.texts, posts.threads, labels, count=FOLDS, seed=seed)
    usable = [
        np.flatnonzero(folds == fold)
        for fold in range(FOLDS)
        if has_both_answers(labels[folds == fold]) and has_both_answers(labels[folds != fold])
    ]
    if not usable:
        raise too_few_threads()
    return max(usable, key=lambda rows: len(np.unique(posts.threads[rows][labels[rows] == 1])))


def _best_of_epochs(
    setup: BertSetup, posts: Posts, labels: np.ndarray, held_out: np.ndarray, training: Training
) -> dict[str, np.ndarray]:
    from neat.relevance.fine_tuning import Tuning, fine_tune

    texts = _shortened(posts.texts, setup.words)
    learn = np.setdiff1d(np.flatnonzero(labels >= 0), held_out)

    def attempt(epochs: int) -> dict[str, np.ndarray]:
        tuning = Tuning(epochs, setup.learning_rate, frozen_layers=setup.frozen_layers)
        tuned = fine_tune(
            setup.encoder,
            [texts[row] for row in learn],
            labels[learn],
            tuning,
            seed=training.seed,
            progress=training.progress,
        )
        logits = tuned.logits([texts[row] for row in held_out])
        weights = {PREFIX + name: array for name, array in tuned.arrays.items()}
        return weights | {"logits": logits, "epochs": np.array([epochs])}

    attempts = map(attempt, setup.epochs)
    return max(attempts, key=lambda tried: merit(labels[held_out], tried["logits"]).f1)


def _shortened(texts: Sequence[str], words: int | None) -> Sequence[str]:
    return texts if words is None else [" ".join(text.split()[:words]) for text in texts]


@dataclass(frozen=True)
class DistilBert:
    network: TunedNetwork
    threshold: float

    def scores(self, posts: Posts) -> np.ndarray:
        return expit(self.network.logits(posts.texts))

    def arrays(self) -> dict[str, np.ndarray]:
        return self.network.arrays

    def settings(self) -> dict[str, Any]:
        return self.network.settings | {"threshold": self.threshold}


def fit_distilbert(
    setup: BertSetup, posts: Posts, labels: np.ndarray, training: Training
) -> DistilBert:
    rows = held_out_rows(posts, labels, training.seed)
    network, logits = train_network(setup, posts, labels, rows, training)
    return DistilBert(network, merit(labels[rows], expit(logits)).threshold)


def restore_distilbert(arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> DistilBert:
    return DistilBert(TunedNetwork(arrays, settings), settings["threshold"])
