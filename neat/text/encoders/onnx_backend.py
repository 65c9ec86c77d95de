"""Runs a torch network with 8-bit weights in ONNX Runtime: the fast path on any processor."""

import hashlib
import logging
import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import onnxruntime
from filelock import FileLock

Inputs = Mapping[str, np.ndarray]  # one window: each array has the shape (1, tokens, ...)

# Raise it with any change to a network's code or to the export.
EXPORT_VERSION = 1


def has_cuda() -> bool:
    """Without loading torch where there is no driver."""
    if shutil.which("nvidia-smi") is None:
        return False
    from neat.text.encoders.torch_device import best_device

    return best_device().type == "cuda"


class QuantizedNetwork:
    """An export takes some seconds, so that of public weights is kept, under their `public_name`.

    Weights that a project trained have none, as nothing of a project may outlive its folder.
    """

    def __init__(self, build: Callable[[], Any], sample: Inputs, public_name: str | None) -> None:
        if public_name is None:
            with tempfile.TemporaryDirectory() as scratch:
                self._session = _session(_export(build(), sample, Path(scratch)))
            return
        key = hashlib.sha256(f"{EXPORT_VERSION} {public_name}".encode()).hexdigest()[:16]
        folder = huggingface_hub.cached_assets_path("neat-adr", "onnx")
        with FileLock(folder / f"{key}.lock"):
            if not (path := folder / f"{key}.onnx").exists():
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    _export(build(), sample, Path(scratch)).replace(path)
        self._session = _session(path)

    def __call__(self, windows: Iterable[Inputs]) -> list[list[np.ndarray]]:
        """The network's outputs for each window.

        Windows run singly, side by side. No time goes to padding, and as activations are
        quantized per run, a post's result does not depend on the posts around it.
        """
        threads = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(lambda inputs: self._session.run(None, inputs), windows))


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # That fused operator is slower on a processor than the two that it replaces.
    return onnxruntime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _export(network: Any, sample: Inputs, folder: Path) -> Path:
    import torch
    from onnxruntime.quantization import quantize_dynamic

    full, quantized = folder / "full.onnx", folder / "quantized.onnx"
    # The tracer warns of Python branches, and the quantizer of a step that gains nothing here.
    with warnings.catch_warnings(action="ignore"):
        logging.disable(logging.WARNING)
        try:
            torch.onnx.export(
                network.cpu().eval(),
                tuple(map(torch.tensor, sample.values())),
                full,
                input_names=list(sample),
                dynamic_axes={name: {1: "tokens"} for name in sample},
                dynamo=False,
            )
            # Seven bits, since 8-bit products overflow on processors without VNNI instructions.
            quantize_dynamic(full, quantized, ["MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
    return quantized
