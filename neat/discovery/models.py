"""Trains any model by name, and turns a trained one into arrays and back."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, fields
from typing import Any, Protocol

import numpy as np
import torch

from neat.discovery.default_model import STEPS, DefaultModel, PhraseNetwork, fit_default
from neat.discovery.linear_path import LinearPath
from neat.discovery.members.expertise import Expertise, MemberExperience
from neat.discovery.network.layers import PaperNetwork, Sizes
from neat.discovery.network.model import NeuralModel, fit_network
from neat.discovery.settings import Settings
from neat.discovery.threads import Thread
from neat.discovery.variants import DEFAULTS, NETWORKS, Parts, Variant
from neat.discovery.words import WordList
from neat.text.encoders.torch_device import best_device

TrainedModel = DefaultModel | NeuralModel


class Predictor(Protocol):
    def predict(self, threads: Sequence[Thread]) -> np.ndarray: ...

    def choose(self, probabilities: np.ndarray) -> np.ndarray: ...


def fit_model(
    name: str, threads: Sequence[Thread], effects: list[str], settings: Settings
) -> TrainedModel:
    if name in DEFAULTS:
        return fit_default(DEFAULTS[name], threads, effects, settings)
    return fit_network(NETWORKS[name], threads, effects, settings)


def model_card(model: TrainedModel) -> dict[str, Any]:
    if isinstance(model, DefaultModel):
        parts = asdict(model.network.parts)
        return {
            "effects": model.effects,
            "concepts": model.concepts,
            "parts": parts,
            "epochs": STEPS,
        }
    return {
        "effects": model.effects,
        "encoder": model.encoder,
        "variant": asdict(model.network.variant),
        "sizes": model.network.sizes._asdict(),
        "cutoff": model.cutoff,
        "epochs": model.epochs,
    }


def model_arrays(model: TrainedModel) -> dict[str, np.ndarray]:
    arrays = {f"network.{n}": w.cpu().numpy() for n, w in model.network.state_dict().items()}
    arrays["members"] = model.members
    if isinstance(model, DefaultModel):
        return arrays | (_prefixed("linear", model.linear) if model.linear else {})
    inputs = {"words": model.words.to_array(), "vectors": model.vectors}
    return arrays | inputs | _prefixed("expertise", model.expertise)


def restore_model(
    card: dict[str, Any],
    arrays: dict[str, np.ndarray],
    experience: Callable[[list[str]], MemberExperience],
) -> TrainedModel:
    """`experience` gives today's for some effects, so that newer members are placed too."""
    effects, members = card["effects"], arrays["members"]
    weights = {name: torch.tensor(array) for name, array in _with_prefix("network", arrays).items()}
    if "parts" in card:
        small = PhraseNetwork(
            Parts(**card["parts"]), len(card["concepts"]), len(members), len(effects)
        )
        small.load_state_dict(weights)
        linear = LinearPath(**_with_prefix("linear", arrays)) if small.parts.words else None
        return DefaultModel(effects, card["concepts"], members, small, linear)
    network = PaperNetwork(Variant(**card["variant"]), Sizes(**card["sizes"]))
    network.load_state_dict(weights)
    return NeuralModel(
        effects=effects,
        words=WordList.from_array(arrays["words"]),
        vectors=arrays["vectors"],
        encoder=card["encoder"],
        members=members,
        experience=experience(effects),
        expertise=Expertise(**_with_prefix("expertise", arrays)),
        network=network.to(best_device()).eval(),
        cutoff=card["cutoff"],
        epochs=card["epochs"],
    )


def _prefixed(prefix: str, part: Expertise | LinearPath) -> dict[str, np.ndarray]:
    return {f"{prefix}.{field.name}": getattr(part, field.name) for field in fields(part)}


def _with_prefix(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    parts = ((name.partition("."), array) for name, array in arrays.items())
    return {name: array for (start, _, name), array in parts if start == prefix}
