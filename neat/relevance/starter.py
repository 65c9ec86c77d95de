"""The model-labelled examples that make scores mean something before a project's first label."""

import json
import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from neat.relevance.fast import Starter
from neat.relevance.features.post_vectors import post_vectors
from neat.relevance.features.word_features import word_features
from neat.relevance.linear import Features

STARTER_FILE = Path(__file__).parent / "data" / "starter.jsonl"
# The examples are short and nearly half are positive, which real posts are not. These calibration
# weights make up for that: the word head's, the joint head's, and the joint head's for the signs.
# They were chosen on development data.
CALIBRATION = {
    "adr": (
        (-2.0, 3.5, -0.4, 0.9, 1.7, -1.3),
        (-3.2, 2.3, -0.4, 0.3, 0.7, -1.1),
        (1.8, 0.9, 0.5, 0.2, 0.3, 1.7, 1.0, 0.7, 1.4),
    ),
    "coping": (
        (-0.9, 3.9, 0.0, 0.5, 0.1, -1.2),
        (-2.6, 3.1, -0.2, 0.4, 0.2, -0.6),
        (1.5, 0.0, 0.5, 0.5, 0.3, 0.0, 1.2, 1.3, 2.2),
    ),
}


@dataclass(frozen=True)
class StarterExamples:
    texts: list[str]
    labels: dict[str, np.ndarray]  # by built-in target
    fingerprint: int

    @cached_property
    def words(self) -> csr_array:
        return word_features(self.texts)

    @cached_property
    def vectors(self) -> np.ndarray:
        return post_vectors(self.texts)

    def for_target(self, built_in: str | None, vectors: np.ndarray) -> Starter | None:
        """`vectors` are the encoder's features of `texts`, or have no columns."""
        if built_in is None or built_in not in self.labels:
            return None
        words, joint, signs = CALIBRATION[built_in]
        features = Features(self.words, vectors, np.zeros(len(vectors), dtype=np.uint8))
        return Starter(
            features, self.labels[built_in], np.array([words + (0,) * len(signs), joint + signs])
        )


@cache
def starter_examples() -> StarterExamples:
    content = STARTER_FILE.read_bytes()
    rows = [json.loads(line) for line in content.splitlines()]
    labels = {
        target: np.array([row[target] for row in rows], dtype=np.int8) for target in CALIBRATION
    }
    return StarterExamples([row["text"] for row in rows], labels, zlib.crc32(content))
