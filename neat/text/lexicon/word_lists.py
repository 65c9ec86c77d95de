"""The data files that tell the mention finder about English."""

from functools import cache
from typing import Any

import rtoml

from neat.text.vocabulary import BUILT_IN


@cache
def word_lists(name: str) -> dict[str, Any]:
    """The contents of `data/NAME.toml`."""
    return rtoml.loads((BUILT_IN / f"{name}.toml").read_text(encoding="utf-8"))
