"""Cuts texts into windows of tokens, so that the whole of a long post counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neat.text.encoders.files import TOKENIZER_FILE

WINDOW_TOKENS = 128


@dataclass(frozen=True)
class Windows:
    """Token ids for each window, and the number of each text's first window."""

    tokens: list[list[int]]
    starts: np.ndarray


class WindowTokenizer:
    def __init__(self, folder: Path, *, prefix: str = "", size: int = WINDOW_TOKENS) -> None:
        from tokenizers import Tokenizer  # slow to import for commands that encode nothing

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        *self._opening, self._closing = self._tokenizer.encode(prefix).ids
        self._room = size - len(self._opening) - 1

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's token ids, without the model's opening and closing marks."""
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def windows(self, texts: Sequence[str]) -> Windows:
        """At least one window a text. Those of a long text are equally long."""
        tokens: list[list[int]] = []
        starts = []
        for ids in self.pieces(texts):
            starts.append(len(tokens))
            count = max(1, -(-len(ids) // self._room))
            for part in range(count):
                window = ids[len(ids) * part // count : len(ids) * (part + 1) // count]
                tokens.append([*self._opening, *window, self._closing])
        return Windows(tokens, np.array(starts, dtype=np.int64))


def batches_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Row numbers in groups of similar length, each within `budget` tokens once padded."""
    batch: list[int] = []
    for row in np.argsort(lengths, kind="stable").tolist():
        if batch and (len(batch) + 1) * lengths[row] > budget:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
