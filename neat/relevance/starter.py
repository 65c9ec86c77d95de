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
# weights make up for that. They were chosen on development data.
CALIBRATION = {"adr": (-2.0, 3.5, -0.4, 0.9, 1.7, -1.3), "coping": (-0.9, 3.9, 0.0, 0.5, 0.1, -1.2)}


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
        calibration = np.array([CALIBRATION[built_in]] * 2)
        return Starter(Features(self.words, vectors), self.labels[built_in], calibration)


@cache
def starter_examples() -> StarterExamples:
    content = STARTER_FILE.read_bytes()
    rows = [json.loads(line) for line in content.splitlines()]
    labels = {
        target: np.array([row[target] for row in rows], dtype=np.int8) for target in CALIBRATION
    }
    return StarterExamples([row["text"] for row in rows], labels, zlib.crc32(content))
