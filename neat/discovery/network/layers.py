"""NEAT's network (Nguyen et al. 2020). Every variant is this one class with other switches."""

from contextlib import nullcontext
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from neat.discovery.network.batches import WordBatch
from neat.discovery.network.encoders import POST_ENCODERS, pool
from neat.discovery.variants import Variant
from neat.text.encoders.torch_device import mixed_precision

DROPOUT = 0.3


class Sizes(NamedTuple):
    dimensions: int  # of an input vector
    members: int
    clusters: int
    components: int  # of an expertise vector
    effects: int


class Output(NamedTuple):
    logits: torch.Tensor  # a row a thread
    attention: torch.Tensor | None  # on each word, a column a block; None without attention


class PaperNetwork(nn.Module):
    """Row 0 of each table serves strangers and members without a cluster."""

    def __init__(self, variant: Variant, sizes: Sizes) -> None:
        super().__init__()
        self.variant, self.sizes = variant, sizes
        self.encoder = POST_ENCODERS[variant.encoder](sizes.dimensions)
        blocks, width = self.encoder.blocks, self.encoder.width
        # A cluster's attention vector is a shared part plus its own, so small clusters learn too.
        self.shared_attention = nn.Parameter(torch.zeros(blocks, 1, width))
        self.cluster_attention = nn.Parameter(torch.zeros(blocks, sizes.clusters + 1, width))
        self.credibility = nn.Embedding(sizes.members + 1, 1, padding_idx=0)
        self.credibility.requires_grad_(variant.credibility)
        # Training moves a member's expertise away from its PCA value by this much.
        tuned = sizes.members if variant.expertise else 0
        self.expertise_shift = nn.Embedding(tuned + 1, sizes.components, padding_idx=0)
        self.dropout = nn.Dropout(DROPOUT)
        features = blocks * width + (sizes.components if variant.expertise else 0)
        self.output = nn.Linear(features, sizes.effects)
        for weights in (self.credibility.weight, self.expertise_shift.weight, self.output.weight):
            nn.init.zeros_(weights)

    def forward(self, batch: WordBatch) -> Output:
        # On the LSTM's small products of ever-changing shape, bfloat16 costs more than it saves.
        with nullcontext() if self.variant.encoder == "lstm" else mixed_precision():
            states = self.encoder(batch)
            affinity = self._affinity(states, batch) if self.variant.attention else None
        if affinity is None:
            attention, posts = None, self.encoder.summarise(states, batch)
        else:
            attention = _softmax_within_posts(affinity, batch)
            posts = pool(states, batch, "sum", attention)
        return Output(self.classify(self.dropout(posts.float()), batch), attention)

    def classify(self, posts: torch.Tensor, batch: WordBatch) -> torch.Tensor:
        """Equations 5 and 6: from post vectors to each thread's logits."""
        if self.variant.expertise:
            expertise = batch.expertise + self.expertise_shift(batch.members)
            posts = torch.cat([posts, expertise], dim=1)
        if self.variant.credibility:
            posts = posts * self.credibility(batch.members).exp()
        threads = posts.new_zeros(len(batch.labels), posts.shape[1])
        return self.output(threads.index_add(0, batch.threads, posts).tanh())

    def _affinity(self, states: torch.Tensor, batch: WordBatch) -> torch.Tensor:
        # One product with every cluster's vectors costs less than gathering a vector for each word.
        vectors = torch.block_diag(*(self.shared_attention + self.cluster_attention))
        every = functional.linear(states.flatten(1), vectors).unflatten(1, (states.shape[1], -1))
        clusters = batch.clusters[batch.post_of_word, None, None].expand(-1, states.shape[1], 1)
        return every.gather(2, clusters)[..., 0].float()


def _softmax_within_posts(affinity: torch.Tensor, batch: WordBatch) -> torch.Tensor:
    post = batch.post_of_word
    zeros = affinity.new_zeros(len(batch.lengths), affinity.shape[1])
    index = post[:, None].expand_as(affinity)
    peaks = zeros.scatter_reduce(0, index, affinity.detach(), "amax", include_self=False)
    weights = (affinity - peaks.gather(0, index)).exp()
    return weights / zeros.scatter_add(0, index, weights).gather(0, index)
