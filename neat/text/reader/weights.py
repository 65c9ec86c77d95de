"""A reader's weights: what training changed in a public encoder, and a card that describes them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

from neat.text.encoders.files import WEIGHTS_FILE, model_folder
from neat.text.encoders.sentence import DEFAULT_ENCODER
from neat.text.reader.layout import Choices
from neat.text.reader.naming import QUESTIONS

if TYPE_CHECKING:
    from neat.text.reader.network import ReaderNetwork

SHIPPED = Path(__file__).with_name("weights.safetensors")
# A change is small beside the weight that it changes, so five bits of it lose nothing measurable.
LEVELS = 15


@dataclass(frozen=True)
class Weights:
    """They can be sent to a worker. Two are equal if their cards have the same `version`."""

    version: str
    card: Mapping[str, Any] = field(compare=False)
    # None for the shipped weights, which every worker has.
    arrays: Mapping[str, np.ndarray] | None = field(default=None, compare=False)

    @cached_property
    def choices(self) -> Choices:
        return Choices(tuple(self.card["effects"]), tuple(self.card["strategies"]))

    def encoder_folder(self) -> Path:
        """A machine without a connection may hold its copy of the encoder in NEAT_ENCODER."""
        own = Path(DEFAULT_ENCODER) / WEIGHTS_FILE
        if own.is_file() and file_digest(own) == self.card["encoder_digest"]:
            return own.parent
        return model_folder(self.card["encoder"])

    def naming(self) -> dict[str, np.ndarray]:
        """The arrays of the `Namer`, which tuning leaves as they are."""
        if self.arrays is not None:
            return {question: self.arrays[f"naming.{question}"] for question in QUESTIONS}
        with safe_open(SHIPPED, "numpy") as file:
            return {question: file.get_tensor(f"naming.{question}") for question in QUESTIONS}

    def network(self) -> "ReaderNetwork":
        from neat.text.reader.network import ReaderNetwork

        network = ReaderNetwork(self.encoder_folder(), self.choices)
        arrays = load_file(SHIPPED) if self.arrays is None else self.arrays
        weights = network.learned()
        for name, pretrained in weights.items():
            if (scales := arrays.get(f"{name}.scales")) is None:
                weights[name] = arrays[name].astype(np.float32)
            else:
                pretrained += arrays[name] * scales
        return network.load(weights).eval()


def packed(
    learned: Mapping[str, np.ndarray],
    naming: Mapping[str, np.ndarray],
    encoder: Path,
    card: Mapping[str, Any],
) -> Weights:
    """`learned` is what a trained network's method of that name gives."""
    pretrained = load_file(encoder / WEIGHTS_FILE)
    arrays = {
        f"naming.{question}": array.astype(np.float16, order="C")
        for question, array in naming.items()
    }
    for name, weight in learned.items():
        if name.startswith("encoder.encoder.") and weight.ndim == 2:
            change = weight - pretrained[name.removeprefix("encoder.")]
            scales = (np.abs(change).max(axis=1, keepdims=True) / LEVELS).clip(min=1e-12)
            arrays |= {name: np.rint(change / scales).astype(np.int8), f"{name}.scales": scales}
        else:
            arrays[name] = weight.astype(np.float16 if weight.ndim == 2 else np.float32)
    digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays.values()))
    version = digest.hexdigest()[:12]
    return Weights(version, {**card, "version": version}, arrays)


@cache
def shipped_weights() -> Weights:
    with safe_open(SHIPPED, "numpy") as file:
        card = json.loads(file.metadata()["card"])
    return Weights(card["version"], card)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
