"""Trains any model by name, and turns a trained one into arrays and back."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any, Protocol

import numpy as np
import torch

from neat.discovery.default_model import DefaultModel, fit_default
from neat.discovery.linear_path import LinearPath
from neat.discovery.members.expertise import Experience, Expertise
from neat.discovery.network.layers import Network, Sizes
from neat.discovery.network.model import NeuralModel, fit_network
from neat.discovery.settings import Settings
from neat.discovery.threads import Thread
from neat.discovery.variants import DEFAULT, NETWORKS, Variant
from neat.discovery.words import WordList
from neat.text.encoders.torch_device import best_device

TrainedModel = DefaultModel | NeuralModel


class Predictor(Protocol):
    def predict(self, threads: Sequence[Thread]) -> np.ndarray: ...

    def choose(self, probabilities: np.ndarray) -> np.ndarray: ...


def fit_model(
    name: str, threads: Sequence[Thread], effects: list[str], settings: Settings
) -> TrainedModel:
    if name == DEFAULT:
        return fit_default(threads, effects, settings)
    return fit_network(NETWORKS[name], threads, effects, settings)


def network_of(model: TrainedModel) -> NeuralModel:
    return model.neural if isinstance(model, DefaultModel) else model


def model_card(model: TrainedModel) -> dict[str, Any]:
    neural = network_of(model)
    return {
        "effects": neural.effects,
        "encoder": neural.encoder,
        "variant": asdict(neural.network.variant),
        "sizes": neural.network.sizes._asdict(),
        "cutoff": neural.cutoff,
        "epochs": neural.epochs,
    }


def model_arrays(model: TrainedModel) -> dict[str, np.ndarray]:
    neural = network_of(model)
    arrays = {
        "words": neural.words.to_array(),
        "vectors": neural.vectors,
        "members": neural.members,
        # By effect, so that a screen can explain one prediction from one row.
        "word_effects": model.word_effects().T.astype(np.float16),
    }
    for name, weights in neural.network.state_dict().items():
        arrays[f"network.{name}"] = weights.cpu().numpy()
    arrays |= _prefixed("expertise", neural.expertise)
    return arrays | (_prefixed("linear", model.linear) if isinstance(model, DefaultModel) else {})


def restore_model(
    card: dict[str, Any], arrays: dict[str, np.ndarray], experience: Experience
) -> TrainedModel:
    """`experience` is today's, so members who joined since training are placed too."""
    network = Network(Variant(**card["variant"]), Sizes(**card["sizes"]))
    weights = _with_prefix("network", arrays)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    neural = NeuralModel(
        effects=card["effects"],
        words=WordList.from_array(arrays["words"]),
        vectors=arrays["vectors"],
        encoder=card["encoder"],
        members=arrays["members"],
        experience=experience,
        expertise=Expertise(**_with_prefix("expertise", arrays)),
        network=network.to(best_device()).eval(),
        cutoff=card["cutoff"],
        epochs=card["epochs"],
    )
    linear = _with_prefix("linear", arrays)
    return DefaultModel(neural, LinearPath(**linear)) if linear else neural


def _prefixed(prefix: str, part: Expertise | LinearPath) -> dict[str, np.ndarray]:
    return {f"{prefix}.{field.name}": getattr(part, field.name) for field in fields(part)}


def _with_prefix(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    parts = ((name.partition("."), array) for name, array in arrays.items())
    return {name: array for (start, _, name), array in parts if start == prefix}
