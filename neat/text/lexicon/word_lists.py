"""The data files that tell the mention finder about English."""

import tomllib
from functools import cache
from typing import Any

from neat.text.vocabulary import BUILT_IN


@cache
def word_lists(name: str) -> dict[str, Any]:
    """The contents of `data/NAME.toml`."""
    return tomllib.loads((BUILT_IN / f"{name}.toml").read_text(encoding="utf-8"))
