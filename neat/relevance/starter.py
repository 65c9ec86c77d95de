"""What the built-in targets know before a project's first label, apart from the reader's findings.

The model-labelled examples teach which words matter. That orders the posts in which the reader
found nothing, and those that it has not read yet.
"""

import json
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from neat.relevance.word_features import word_features

STARTER_FILE = Path(__file__).parent / "data" / "starter.jsonl"
# The examples are short and nearly half are positive, which real posts are not. These calibration
# weights make up for that. They were chosen on development data.
CALIBRATION = {"adr": (-2.0, 3.5, -0.4, 0.9, 1.7, -1.3), "coping": (-0.9, 3.9, 0.0, 0.5, 0.1, -1.2)}
# With calibrated probabilities the best threshold is half the best F1, so 0.3 to 0.4. The lower end
# suits the reader, whose probability is that the words and the drug are right too.
THRESHOLD = 0.3


@dataclass(frozen=True)
class Starter:
    words: csr_array
    labels: np.ndarray
    calibration: tuple[float, ...]
    fingerprint: int


@cache
def starter_for(built_in: str | None) -> Starter | None:
    if built_in is None or built_in not in CALIBRATION:
        return None
    content = STARTER_FILE.read_bytes()
    rows = [json.loads(line) for line in content.splitlines()]
    words = word_features([row["text"] for row in rows])
    labels = np.array([row[built_in] for row in rows], dtype=np.int8)
    return Starter(words, labels, CALIBRATION[built_in], zlib.crc32(content))
