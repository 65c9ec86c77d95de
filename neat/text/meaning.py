"""Mapping wordings that the vocabulary lacks to the concept nearest in meaning."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from neat.text.encoders.sentence import Encoder, load_encoder, unit_rows

_SHORTLIST = 12
_CENTRE_SAMPLE = 48


class ConceptMatcher:
    """Static word vectors shortlist the known wordings, and the encoder chooses among those.

    Encoding the whole vocabulary instead would cost ten seconds before the first answer.
    """

    def __init__(self, concepts_by_wording: Mapping[str, str]) -> None:
        self._concepts = concepts_by_wording
        self._wordings = list(concepts_by_wording)
        self._vectors: dict[str, np.ndarray] = {}

    def nearest(self, wording: str) -> tuple[str, float]:
        """The nearest concept and its similarity, from -1 to 1."""
        closeness = self._word_vectors @ self._encoder.word_vectors([wording])[0]
        shortlist = [self._wordings[row] for row in np.argsort(-closeness)[:_SHORTLIST]]
        # One text at a time: int8 scales depend on the batch, and results must not.
        vector = self._encoded(wording)
        similarity = [float(self._known(known) @ vector) for known in shortlist]
        best = int(np.argmax(similarity))
        return self._concepts[shortlist[best]], similarity[best]

    def _known(self, wording: str) -> np.ndarray:
        if wording not in self._vectors:
            self._vectors[wording] = self._encoded(wording)
        return self._vectors[wording]

    def _encoded(self, wording: str) -> np.ndarray:
        return unit_rows(self._encoder.encode([wording])[0] - self._centre)

    @cached_property
    def _encoder(self) -> Encoder:
        return load_encoder()

    @cached_property
    def _word_vectors(self) -> np.ndarray:
        return self._encoder.word_vectors(self._wordings)

    @cached_property
    def _centre(self) -> np.ndarray:
        """All short texts lie close together until their common direction is taken away."""
        sample: Sequence[str] = self._wordings[:: max(1, len(self._wordings) // _CENTRE_SAMPLE)]
        return self._encoder.encode(sample).mean(axis=0)
