"""Post encoders. Each returns hidden states of shape (words and spare rows, blocks, width).

Attention pools each block on its own (equations 1 to 4). Without attention an encoder pools in
the way that is usual for it.
"""

from typing import Any

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from neat.discovery.network.batches import REACH, WordBatch

KERNEL_SIZES = (3, 4, 5)
CHANNELS = 100
LSTM_UNITS = 32
POSTS_PER_LSTM_CALL = 32


def pool(
    states: torch.Tensor, batch: WordBatch, mode: str, weights: torch.Tensor | None = None
) -> torch.Tensor:
    """One vector a post, its blocks side by side. A post without words gets zeros."""
    words, (_, blocks, width) = len(batch.words), states.shape
    block = torch.arange(blocks, device=states.device)[:, None]
    pooled = functional.embedding_bag(
        (torch.arange(words, device=states.device) * blocks + block).flatten(),
        states.flatten(0, 1),
        (batch.starts + words * block).flatten(),
        mode=mode,
        per_sample_weights=None if weights is None else weights.T.flatten().to(states.dtype),
    )
    return pooled.view(blocks, -1, width).transpose(0, 1).flatten(1)


class Convolutions(nn.Module):
    """Kim's CNN. On gathered windows, all three convolutions are a single matrix product."""

    blocks, width = len(KERNEL_SIZES), CHANNELS

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.kernels: Any = nn.ModuleList(nn.Linear(n * dimensions, CHANNELS) for n in KERNEL_SIZES)

    def forward(self, batch: WordBatch) -> torch.Tensor:
        dimensions = batch.table.shape[1]
        weights, biases = [], []
        for size, kernel in zip(KERNEL_SIZES, self.kernels, strict=True):
            left, right = REACH - (size - 1) // 2, REACH - size // 2
            weights.append(functional.pad(kernel.weight, (left * dimensions, right * dimensions)))
            biases.append(kernel.bias)
        windows = functional.embedding(batch.windows, batch.table).flatten(1)
        states = functional.linear(windows, torch.cat(weights), torch.cat(biases)).relu_()
        return states.view(-1, self.blocks, self.width)

    def summarise(self, states: torch.Tensor, batch: WordBatch) -> torch.Tensor:
        return pool(states, batch, "max")


class BiLstm(nn.Module):
    blocks, width = 2, LSTM_UNITS

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        # Two one-way LSTMs on padded posts of like length are many times faster on a processor
        # than one that takes a packed sequence.
        self.rightward = nn.LSTM(dimensions, LSTM_UNITS, batch_first=True)
        self.leftward = nn.LSTM(dimensions, LSTM_UNITS, batch_first=True)

    def forward(self, batch: WordBatch) -> torch.Tensor:
        inputs = functional.embedding(batch.words, batch.table)
        rightward = _run_lstm(self.rightward, inputs, batch.lengths)
        leftward = _run_lstm(self.leftward, inputs.flip(0), batch.lengths.flip(0))
        return torch.stack([rightward, leftward.flip(0)], dim=1)

    def summarise(self, states: torch.Tensor, batch: WordBatch) -> torch.Tensor:
        """The state in which each direction finishes the post."""
        post = batch.post_of_word
        place = torch.arange(len(post), device=post.device) - batch.starts[post]
        ends = torch.stack([place == batch.lengths[post] - 1, place == 0], dim=1)
        return pool(states, batch, "sum", ends)


class TransformerHead(nn.Module):
    """A trained layer over the frozen transformer's word states, which the batch holds."""

    blocks, width = 1, CHANNELS

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.layer = nn.Linear(dimensions, CHANNELS)

    def forward(self, batch: WordBatch) -> torch.Tensor:
        inputs = functional.embedding(batch.windows[:, REACH], batch.table)
        return self.layer(inputs.float()).relu_()[:, None]

    def summarise(self, states: torch.Tensor, batch: WordBatch) -> torch.Tensor:
        return pool(states, batch, "mean")


PostEncoder = Convolutions | BiLstm | TransformerHead
POST_ENCODERS: dict[str, type[PostEncoder]] = {
    "cnn": Convolutions,
    "lstm": BiLstm,
    "transformer": TransformerHead,
}


def _run_lstm(lstm: nn.LSTM, inputs: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
    if len(inputs) == 0:
        return inputs.new_zeros(0, LSTM_UNITS)
    rows = torch.arange(len(inputs), device=inputs.device).split(lengths.tolist())
    posts = sorted((post for post in rows if len(post)), key=len)
    places, states = [], []
    for first in range(0, len(posts), POSTS_PER_LSTM_CALL):
        group = posts[first : first + POSTS_PER_LSTM_CALL]
        padded = pad_sequence(group, batch_first=True, padding_value=-1)
        states.append(lstm(inputs[padded])[0][padded >= 0])
        places.append(padded[padded >= 0])
    return torch.cat(states)[torch.cat(places).argsort()]
