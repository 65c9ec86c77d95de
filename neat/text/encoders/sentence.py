"""The sentence encoder: texts to vectors whose cosine similarity follows their meaning."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors import safe_open

from neat.text.encoders.files import WEIGHTS_FILE, model_folder
from neat.text.encoders.windows import WindowTokenizer

if TYPE_CHECKING:
    from neat.text.encoders.torch_backend import TorchEncoder

DEFAULT_ENCODER = os.environ.get("NEAT_ENCODER") or "intfloat/e5-small-v2"

# Token ids of each window -> its mean token vector at the middle layer and at the last.
WindowEncoder = Callable[[Sequence[Sequence[int]]], np.ndarray]


class Encoder:
    def __init__(self, name: str, *, prefix: str | None = None) -> None:
        self.name = name
        self.folder = model_folder(name)
        self.tokenizer = WindowTokenizer(
            self.folder, prefix=text_prefix(name) if prefix is None else prefix
        )

    @property
    def dimensions(self) -> int:
        return self._token_vectors.shape[1]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A float32 row of length one for each text. Every token of a long text counts equally."""
        return np.ascontiguousarray(self.features(texts)[:, self.dimensions :])

    def features(self, texts: Sequence[str]) -> np.ndarray:
        """The middle layer's vector, then that of `encode`, in one row.

        The last layer is trained for topic. The middle one still knows tense, person and tone,
        which classifiers need, and it comes at no extra cost.
        """
        if len(texts) == 0:
            return np.empty((0, 2 * self.dimensions), dtype=np.float32)
        windows = self.tokenizer.windows(texts)
        lengths = np.array([len(tokens) for tokens in windows.tokens], dtype=np.float32)
        weighted = self._encode_windows(windows.tokens) * lengths[:, None, None]
        return unit_rows(np.add.reduceat(weighted, windows.starts)).reshape(len(texts), -1)

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Static vectors of length one from the model's token table, without running it."""
        vectors = np.zeros((len(words), self.dimensions), dtype=np.float32)
        for row, ids in enumerate(self.tokenizer.pieces(words)):
            vectors[row] = self._token_vectors[ids].sum(axis=0)
        return unit_rows(vectors)

    @cached_property
    def _encode_windows(self) -> WindowEncoder:
        return fastest_window_encoder(self.folder, {})

    @cached_property
    def _token_vectors(self) -> np.ndarray:
        with safe_open(self.folder / WEIGHTS_FILE, "numpy") as weights:
            names = weights.keys()
            name = next(name for name in names if name.endswith("word_embeddings.weight"))
            table = weights.get_tensor(name).astype(np.float32)
        # All tokens share a large common direction, which would make every word look alike.
        return table - table.mean(axis=0)


def load_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    """The encoder with this Hugging Face name or in this folder, loaded once a process."""
    return _loaded(name)


@cache
def _loaded(name: str) -> Encoder:
    return Encoder(name)


def text_prefix(name: str) -> str:
    """E5 models were trained to find this mark before a text."""
    return "query: " if "e5-" in Path(name).name.lower() else ""


def fastest_window_encoder(folder: Path, changed: Mapping[str, np.ndarray]) -> WindowEncoder:
    """ONNX Runtime on the processor, and torch on a GPU.

    `changed` replaces weights by name. The imports wait until here, as torch is slow to load.
    """
    from neat.text.encoders.onnx_backend import QuantizedNetwork, has_cuda

    def network() -> "TorchEncoder":
        from neat.text.encoders.torch_backend import TorchEncoder

        return TorchEncoder(folder, changed)

    if has_cuda():
        return network().encode
    weights = (folder / WEIGHTS_FILE).resolve()
    public_name = None if changed else f"{weights} {weights.stat().st_mtime_ns}"
    run = QuantizedNetwork(network, {"ids": np.arange(8)[None]}, public_name)
    return lambda windows: np.concatenate(
        [vectors for (vectors,) in run({"ids": np.array([ids], np.int64)} for ids in windows)]
    )


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """The rows scaled to length one. Rows of zeros stay as they are."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)
