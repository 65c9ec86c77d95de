"""Threads as tensors. The words of all posts lie end to end, so no work is spent on padding."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view

from neat.discovery.threads import DiscoveryPost
from neat.text.encoders.torch_device import best_device

TRAINING_WORDS = 200
REACH = 2  # words that the widest convolution sees on either side
# A bfloat16 product is compiled anew for every shape, so row counts are rounded up to few values.
ROW_STEP = 256


@dataclass
class WordBatch:
    table: torch.Tensor  # input vectors; row 0 is zero
    words: torch.Tensor  # each word's row in the table
    lengths: torch.Tensor  # words in each post
    threads: torch.Tensor  # each post's thread, counted from 0
    members: torch.Tensor  # each post's author among the network's members, 0 for strangers
    clusters: torch.Tensor
    expertise: torch.Tensor
    labels: torch.Tensor  # a row a thread

    @classmethod
    def of(cls, **arrays: np.ndarray | torch.Tensor) -> "WordBatch":
        names = (field.name for field in fields(cls))
        return cls(**{name: torch.as_tensor(arrays[name], device=best_device()) for name in names})

    @cached_property
    def starts(self) -> torch.Tensor:
        return self.lengths.cumsum(0) - self.lengths

    @cached_property
    def post_of_word(self) -> torch.Tensor:
        # Here and below numpy is several times as quick as torch.
        posts = np.repeat(np.arange(len(self.lengths)), self.lengths.cpu().numpy())
        return torch.as_tensor(posts, device=self.words.device)

    @cached_property
    def windows(self) -> torch.Tensor:
        """Each word between its neighbours, with row 0 beyond its post. Spare rows follow."""
        count = len(self.words)
        places = np.arange(count) + REACH * self.post_of_word.cpu().numpy()
        spaced = np.zeros(count + REACH * (len(self.lengths) + 3), dtype=np.int64)
        spaced[places + REACH] = self.words.cpu().numpy()
        windows = np.zeros(((count // ROW_STEP + 1) * ROW_STEP, 2 * REACH + 1), dtype=np.int64)
        windows[:count] = sliding_window_view(spaced, 2 * REACH + 1)[places]
        return torch.as_tensor(windows, device=self.words.device)


def shortened(post: DiscoveryPost) -> DiscoveryPost:
    """The post cut to the length at which the paper's authors train."""
    if len(post.words) <= TRAINING_WORDS:
        return post
    return replace(post, words=post.words[:TRAINING_WORDS], bounds=post.bounds[:TRAINING_WORDS])


def by_post(values: np.ndarray, posts: Sequence[DiscoveryPost]) -> list[np.ndarray]:
    """A value for every word, split into an array for each post."""
    return np.split(values, np.cumsum([len(post.words) for post in posts])[:-1])
