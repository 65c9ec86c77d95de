"""Quoted lines, which are somebody else's words. Importing marks them with > ."""

import re

QUOTED_LINE = re.compile(r"^[ \t]*>.*\n?", re.MULTILINE)


def own_words(text: str) -> str:
    """The text without the lines that quote others."""
    return QUOTED_LINE.sub("", text) if ">" in text else text
