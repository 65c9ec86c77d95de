"""Quoted lines, which are somebody else's words. Importing marks them with > ."""

import re

QUOTED_LINE = re.compile(r"^[ \t]*>.*\n?", re.MULTILINE)


def own_words(text: str) -> str:
    """The text without the lines that quote others."""
    return QUOTED_LINE.sub("", text) if ">" in text else text


def blank_quotes(text: str) -> str:
    """The text with spaces in place of its quoted lines, so that offsets hold."""
    return QUOTED_LINE.sub(lambda line: " " * (len(line[0]) - 1) + "\n", text)
