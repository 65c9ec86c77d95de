"""The encoder's view of a post, as every classifier and the cluster's workers compute it."""

from collections.abc import Sequence

import numpy as np

from neat.text.encoders.sentence import DEFAULT_ENCODER, load_encoder
from neat.text.quotes import own_words


def post_vectors(texts: Sequence[str], encoder: str = DEFAULT_ENCODER) -> np.ndarray:
    return load_encoder(encoder).features([own_words(text) for text in texts])
