"""What a model makes of threads, and the stretches of a post that its attention marks."""

from typing import NamedTuple

import numpy as np

THRESHOLD = 0.5


class Attended(NamedTuple):
    """The words or phrases of one post that attention was shared among."""

    bounds: np.ndarray  # the start and end of each
    strengths: np.ndarray  # from 0 to 1


class ModelOutput(NamedTuple):
    probabilities: np.ndarray  # a row a thread
    attention: list[Attended]  # for each post; empty for a model without attention


class WeightedSpan(NamedTuple):
    start: int
    end: int
    strength: float  # from 0.5 to 1 for attention


def highlights(attended: Attended) -> list[WeightedSpan]:
    """The strong stretches, joined where only one character stands between them."""
    found: list[WeightedSpan] = []
    strong = attended.strengths >= THRESHOLD
    for (start, end), strength in zip(
        attended.bounds[strong].tolist(), attended.strengths[strong].tolist(), strict=True
    ):
        if found and start - found[-1].end <= 1:
            start, _, earlier = found.pop()
            strength = max(strength, earlier)
        found.append(WeightedSpan(start, end, round(strength, 2)))
    return found


def pack(found: list[WeightedSpan]) -> bytes:
    rows = [(start, end, round(100 * strength)) for start, end, strength in found]
    return np.array(rows, dtype="<i4").tobytes()


def unpack(packed: bytes) -> list[WeightedSpan]:
    rows = np.frombuffer(packed, dtype="<i4").reshape(-1, 3).tolist()
    return [WeightedSpan(start, end, percent / 100) for start, end, percent in rows]
