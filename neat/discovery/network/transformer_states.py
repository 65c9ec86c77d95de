"""The pretrained transformer's state for every word of a post. The transformer stays frozen."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain

import torch
from torch.nn.utils.rnn import pad_sequence

from neat.discovery.threads import DiscoveryPost
from neat.text.encoders.sentence import load_encoder
from neat.text.encoders.torch_backend import load_transformer
from neat.text.encoders.torch_device import mixed_precision
from neat.text.encoders.windows import batches_by_length

WORDS_PER_WINDOW = 100
PIECES_PER_WORD = 4
TOKENS_PER_CALL = 2048
REMEMBERED_WINDOWS = 20_000

Window = tuple[str, ...]


class TransformerStates:
    """Remembers recent posts, since every fold of an evaluation reads the same ones."""

    def __init__(self, name: str) -> None:
        encoder = load_encoder(name)
        self.dimensions = encoder.dimensions
        self._tokenizer = encoder.tokenizer
        *self._opening, self._closing = self._tokenizer.windows([""]).tokens[0]
        self._model = load_transformer(encoder.folder).eval()
        self._known: dict[Window, torch.Tensor] = {}

    def table(self, posts: Sequence[DiscoveryPost]) -> torch.Tensor:
        """A row of zeros, then a row for each word in order."""
        windows = [
            tuple(post.words[first : first + WORDS_PER_WINDOW])
            for post in posts
            for first in range(0, len(post.words), WORDS_PER_WINDOW)
        ]
        if len(self._known) > REMEMBERED_WINDOWS:
            self._known.clear()
        self._encode([window for window in dict.fromkeys(windows) if window not in self._known])
        zeros = torch.zeros(1, self.dimensions, dtype=torch.float16)
        return torch.cat([zeros, *(self._known[window] for window in windows)])

    @torch.no_grad()
    def _encode(self, windows: list[Window]) -> None:
        tokenized = [self._tokenize(window) for window in windows]
        for rows in batches_by_length([len(tokens) for tokens, _ in tokenized], TOKENS_PER_CALL):
            tokens = [tokenized[row][0] for row in rows]
            padded = pad_sequence(tokens, batch_first=True, padding_value=-1).to(self._model.device)
            with mixed_precision():
                output = self._model(input_ids=padded.clamp(min=0), attention_mask=padded >= 0)
            for row, states in zip(rows, output.last_hidden_state, strict=True):
                self._known[windows[row]] = states[tokenized[row][1]].half().cpu()

    def _tokenize(self, window: Window) -> tuple[torch.Tensor, list[int]]:
        """The window's tokens, and where each word's first piece stands among them."""
        pieces = [ids[:PIECES_PER_WORD] for ids in self._tokenizer.pieces(window)]
        firsts = list(accumulate(map(len, pieces[:-1]), initial=len(self._opening)))
        return torch.tensor([*self._opening, *chain(*pieces), self._closing]), firsts


@cache
def transformer_states(name: str) -> TransformerStates:
    return TransformerStates(name)
