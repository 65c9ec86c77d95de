"""Runs any transformers encoder in torch: for GPUs, for other architectures and for training."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, PreTrainedModel
from transformers.utils import logging

from neat.text.encoders.torch_device import best_device, mixed_precision
from neat.text.encoders.windows import batches_by_length

TOKENS_PER_CPU_BATCH = 2048
TOKENS_PER_GPU_BATCH = 32768


def load_transformer(folder: Path, **options: Any) -> PreTrainedModel:
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    return AutoModel.from_pretrained(folder, dtype=torch.float32, **options).to(best_device())


def mean_token_vectors(model: PreTrainedModel, windows: Sequence[Sequence[int]]) -> torch.Tensor:
    """Each window's mean token vector, halfway through the model and at its end."""
    tokens = pad_sequence([torch.tensor(window) for window in windows], batch_first=True)
    lengths = torch.tensor([len(window) for window in windows])
    mask = (torch.arange(tokens.shape[1]) < lengths[:, None]).to(model.device)
    with mixed_precision():
        states = _two_layers(model, tokens.to(model.device), mask)
    shares = (mask / mask.sum(dim=1, keepdim=True))[..., None]
    return torch.stack([(state.float() * shares).sum(dim=1) for state in states], dim=1)


class TorchEncoder(torch.nn.Module):
    def __init__(self, folder: Path, changed: Mapping[str, np.ndarray]) -> None:
        super().__init__()
        self.model = load_transformer(folder, attn_implementation="eager").eval()
        self.model.load_state_dict({n: torch.tensor(a) for n, a in changed.items()}, strict=False)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """`mean_token_vectors` of windows without padding, in the form that can be exported."""
        return torch.stack(_two_layers(self.model, ids, None), dim=1).mean(dim=2)

    @torch.inference_mode()
    def encode(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        vectors = np.empty((len(windows), 2, self.model.config.hidden_size), dtype=np.float32)
        for rows in batches_by_length([len(window) for window in windows], tokens_per_batch()):
            batch = [windows[row] for row in rows]
            vectors[rows] = mean_token_vectors(self.model, batch).cpu().numpy()
        return vectors


def tokens_per_batch() -> int:
    return TOKENS_PER_CPU_BATCH if best_device().type == "cpu" else TOKENS_PER_GPU_BATCH


def _two_layers(
    model: PreTrainedModel, ids: torch.Tensor, mask: torch.Tensor | None
) -> list[torch.Tensor]:
    output = model(ids, attention_mask=mask, output_hidden_states=True)
    return [output.hidden_states[model.config.num_hidden_layers // 2], output.last_hidden_state]
