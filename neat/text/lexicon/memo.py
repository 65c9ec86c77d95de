"""A cache for loops over millions of words."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


class Memo(dict[str, Value]):
    """Computes what is missing. A hit costs one dictionary look-up and no Python call."""

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> Value:
        value = self[key] = self._compute(key)
        return value
