"""A reply that quotes a side effect does not report one."""

import re

_QUOTED_LINE = re.compile(r"^>.*\n?", re.MULTILINE)


def own_words(text: str) -> str:
    """The text without the lines that quote others."""
    return _QUOTED_LINE.sub("", text) if ">" in text else text
