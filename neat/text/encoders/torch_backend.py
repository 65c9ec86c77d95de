"""Runs any transformers encoder in torch: for GPUs, for other architectures and for training."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, PreTrainedModel
from transformers.utils import logging

from neat.text.encoders.torch_device import best_device, mixed_precision
from neat.text.encoders.windows import batches_by_length

TOKENS_PER_CPU_BATCH = 2048
TOKENS_PER_GPU_BATCH = 32768


def load_transformer(folder: Path) -> PreTrainedModel:
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    return AutoModel.from_pretrained(folder, dtype=torch.float32).to(best_device())


def mean_token_vectors(model: PreTrainedModel, windows: Sequence[Sequence[int]]) -> torch.Tensor:
    """Each window's mean token vector, halfway through the model and at its end."""
    tokens = pad_sequence([torch.tensor(window) for window in windows], batch_first=True)
    lengths = torch.tensor([len(window) for window in windows])
    mask = (torch.arange(tokens.shape[1]) < lengths[:, None]).to(model.device)
    with mixed_precision():
        output = model(tokens.to(model.device), attention_mask=mask, output_hidden_states=True)
    states = (output.hidden_states[model.config.num_hidden_layers // 2], output.last_hidden_state)
    shares = (mask / mask.sum(dim=1, keepdim=True))[..., None]
    return torch.stack([(state.float() * shares).sum(dim=1) for state in states], dim=1)


class TorchEncoder:
    def __init__(self, model: PreTrainedModel, changed: Mapping[str, np.ndarray]) -> None:
        model.load_state_dict({name: torch.tensor(a) for name, a in changed.items()}, strict=False)
        self._model = model.eval()

    @torch.inference_mode()
    def __call__(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        vectors = np.empty((len(windows), 2, self._model.config.hidden_size), dtype=np.float32)
        budget = TOKENS_PER_CPU_BATCH if best_device().type == "cpu" else TOKENS_PER_GPU_BATCH
        for rows in batches_by_length([len(window) for window in windows], budget):
            batch = [windows[row] for row in rows]
            vectors[rows] = mean_token_vectors(self._model, batch).cpu().numpy()
        return vectors
