"""The reader's network: a pretrained encoder, hints added to its input, and small heads."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from neat.text.encoders.torch_backend import load_transformer, tokens_per_batch
from neat.text.encoders.torch_device import best_device, mixed_precision
from neat.text.encoders.windows import batches_by_length
from neat.text.reader.examples import Example
from neat.text.reader.layout import Choices, Hint, Link
from neat.text.reader.windows import Window

LINK_WIDTH = 32
FARTHEST = 512


class ReaderNetwork(nn.Module):
    def __init__(self, encoder_folder: Path, choices: Choices) -> None:
        super().__init__()
        # On a processor, dropout and the fused attention's backward pass each cost a third.
        self.encoder = load_transformer(
            encoder_folder,
            add_pooling_layer=False,
            attn_implementation="eager",
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
        )
        self.encoder.get_input_embeddings().weight.requires_grad = False
        width = self.encoder.config.hidden_size
        self.hints = nn.Linear(len(Hint), width, bias=False)
        nn.init.normal_(self.hints.weight, std=0.01)
        self.norm = nn.LayerNorm(width)
        self.answers = nn.Linear(width, choices.width)
        # What a span is called follows largely from its own words, which the top layer blurs.
        self.by_word = nn.Linear(width, choices.width, bias=False)
        nn.init.zeros_(self.by_word.weight)
        self.ends = nn.Linear(width, 2 * len(Link) * LINK_WIDTH)
        self.nearness = nn.Embedding(int(_distance_classes().max()) + 1, len(Link))
        nn.init.zeros_(self.nearness.weight)
        self.register_buffer("distances", _distance_classes(), persistent=False)
        self.to(best_device())

    def forward(
        self, ids: torch.Tensor, hints: torch.Tensor, mask: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Log-odds as windows x tokens x answers, and as windows x links x tokens x tokens."""
        words = self.encoder.get_input_embeddings()(ids)
        states = self.encoder(inputs_embeds=words + self.hints(hints), attention_mask=mask)[0]
        states = self.norm(states)
        answers = self.answers(states) + self.by_word(nn.functional.normalize(words, dim=-1) * 10)
        ends = self.ends(states).unflatten(-1, (2, len(Link), LINK_WIDTH)).permute(2, 0, 3, 1, 4)
        length = ids.shape[1]
        nearness = self.nearness(self.get_buffer("distances")[:length, :length]).permute(2, 0, 1)
        return answers, ends[0] @ ends[1].transpose(-1, -2) / LINK_WIDTH**0.5 + 5 * nearness

    @torch.inference_mode()
    def outputs(self, windows: Sequence[Window]) -> list[Sequence[np.ndarray]]:
        """What `forward` gives for each window, computed in batches."""
        results: dict[int, Sequence[np.ndarray]] = {}
        for rows in batches_by_length([len(window.ids) for window in windows], tokens_per_batch()):
            outputs = self.on_batch([windows[row] for row in rows])
            answers, links = (output.float().cpu().numpy() for output in outputs)
            for place, row in enumerate(rows):
                size = len(windows[row].ids)
                results[row] = answers[place, :size], links[place, :, :size, :size]
        return [results[row] for row in range(len(windows))]

    def on_batch(self, batch: Sequence[Window | Example]) -> tuple[torch.Tensor, torch.Tensor]:
        mask = padded(np.ones(len(each.ids), dtype=np.int64) for each in batch)
        ids, hints = padded(each.ids for each in batch), padded(each.hints for each in batch)
        with mixed_precision():
            return self(ids, hints.float(), mask)

    def learned(self) -> dict[str, np.ndarray]:
        """Every weight that training may change."""
        weights = self.named_parameters()
        return {name: w.detach().cpu().numpy().copy() for name, w in weights if w.requires_grad}

    def load(self, weights: Mapping[str, np.ndarray]) -> "ReaderNetwork":
        self.load_state_dict({name: torch.tensor(w) for name, w in weights.items()}, strict=False)
        return self


def padded(arrays: Iterable[np.ndarray], value: int = 0) -> torch.Tensor:
    return pad_sequence(list(map(torch.tensor, arrays)), True, value).to(best_device())


def _distance_classes() -> torch.Tensor:
    """For two tokens, how far the second lies before or after the first, on a log scale."""
    places = torch.arange(FARTHEST)
    gaps = places[None] - places[:, None]
    classes = (2 * gaps.abs().log1p()).long() * 2 + (gaps > 0) + 1
    classes[:, 0] = 0
    return classes
