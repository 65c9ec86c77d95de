"""What a span's words mean by themselves: a linear model on the sentence encoder's vector.

It learns from the vocabulary's wordings too, so it knows concepts that few labelled posts report.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from neat.text.encoders.sentence import Encoder

QUESTIONS = ("effect", "strategy")


class Namer:
    def __init__(self, encoder_folder: Path, arrays: Mapping[str, np.ndarray]) -> None:
        """`arrays` hold a matrix for each question, whose last column is the intercept."""
        self._encoder = Encoder(str(encoder_folder), prefix="")
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._vector = lru_cache(5000)(lambda words: self.vectors([words])[0])

    def vectors(self, wordings: Sequence[str]) -> np.ndarray:
        return self._encoder.features(wordings)

    def logits(self, question: str, words: str) -> np.ndarray:
        weights = self._weights[question]
        return weights[:, :-1] @ self._vector(words.lower()) + weights[:, -1]
