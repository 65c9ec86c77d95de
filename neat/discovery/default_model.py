"""The default model: a guided CNN-NEAT beside a linear path, both weighted by credibility."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from neat.discovery.evaluation.metrics import likeliest_set
from neat.discovery.evaluation.splits import validation_split
from neat.discovery.linear_path import LinearPath, thread_counts
from neat.discovery.members.credibility import Agreements, agreements, member_credibility
from neat.discovery.members.expertise import row_numbers
from neat.discovery.network.model import NeuralModel, Reading, untrained_model
from neat.discovery.settings import Settings
from neat.discovery.threads import FEWEST_THREADS, Thread, posts_of
from neat.discovery.variants import GUIDED
from neat.discovery.words import WordList

NETWORK_SHARE = 0.15
SUREST = 0.99  # the linear path can overshoot, and nothing here is certain
# The network has learnt to find side effects long before it has read a large forum, and the
# linear path learns from all the threads anyway.
NETWORK_WORDS = 300_000
WORDS_OVER_ALL_EPOCHS = 1_200_000
LEARNING_RATE = 0.006
THREADS_PER_STEP = 8


@dataclass
class DefaultModel:
    neural: NeuralModel
    linear: LinearPath

    def predict(self, threads: Sequence[Thread]) -> np.ndarray:
        return self.read(threads).probabilities

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        return likeliest_set(probabilities)

    def read(self, threads: Sequence[Thread]) -> Reading:
        network, attention = self.neural.read(threads)
        blend = NETWORK_SHARE * network + (1 - NETWORK_SHARE) * self._read_linearly(threads)
        return Reading(blend.clip(0, SUREST), attention)

    def agreements(self, threads: Sequence[Thread]) -> Agreements:
        return agreements(threads, self.linear, self.neural.words, self.neural.effects)

    def word_effects(self) -> np.ndarray:
        return self.linear.word_effects()

    def _read_linearly(self, threads: Sequence[Thread]) -> np.ndarray:
        authors = np.array([post.member for post in posts_of(threads)])
        weights = np.append(1, self.neural.credibility)[row_numbers(self.neural.members, authors)]
        counts = thread_counts(threads, self.neural.words, weights)
        priors, shifts = self.linear.read(counts, np.array([thread.id for thread in threads]))
        return priors + shifts


def fit_default(threads: Sequence[Thread], effects: list[str], settings: Settings) -> DefaultModel:
    neural = untrained_model(GUIDED, threads, effects, settings)
    model = DefaultModel(neural, LinearPath.fit(threads, neural.words, effects, settings.seed))
    members, credibility = member_credibility(model.agreements(threads))
    weights = np.append(1, credibility)[row_numbers(members, neural.members)]
    neural.network.credibility.weight[1:, 0] = torch.from_numpy(weights).log()
    sample, words = _network_sample(threads, settings.seed)
    quick = replace(
        settings,
        max_epochs=min(settings.max_epochs, max(1, WORDS_OVER_ALL_EPOCHS // max(words, 1))),
        learning_rate=LEARNING_RATE,
        threads_per_step=THREADS_PER_STEP,
    )
    neural.fit(*validation_split(sample, settings.seed, by_drug=False), quick)
    return model


def default_credibility(
    threads: Sequence[Thread], effects: list[str], seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The members and their credibility as `fit_default` finds them, without the network."""
    words = WordList.commonest(thread.words for thread in threads)
    path = LinearPath.fit(threads, words, effects, seed)
    return member_credibility(agreements(threads, path, words, effects))


def _network_sample(threads: Sequence[Thread], seed: int) -> tuple[list[Thread], int]:
    order = np.random.default_rng(seed).permutation(len(threads))
    totals = np.cumsum([threads[row].length for row in order])
    count = min(len(threads), max(FEWEST_THREADS, int(np.searchsorted(totals, NETWORK_WORDS))))
    return [threads[row] for row in order[:count]], int(totals[count - 1])
