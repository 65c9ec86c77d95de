"""Sentence boundaries in forum text, where capitals and spaces cannot be relied on."""

import re

_ABBREVIATIONS = (
    "dr",
    "mr",
    "mrs",
    "ms",
    "vs",
    "approx",
    "appt",
    "e.g",
    "i.e",
    "a.m",
    "p.m",
    "a.k.a",
)
_NOT_ABBREVIATED = "".join(rf"(?<!\b(?i:{re.escape(word)})\.)" for word in _ABBREVIATIONS)
# The pattern opens with one character class, which lets the regex engine skip to each candidate.
# A run of marks is tried once, from its first, or its time would grow with its length squared.
_BOUNDARY = re.compile(
    rf"""[.!?…\n] (?<![.!?…]{{2}}) (?:
        (?<=\n)
      | {_NOT_ABBREVIATED} [.!?…]* ["'”’)\]]* (?=\s)
      | (?<=[a-z]{{2}}.) [.!?…]* (?=[A-Z](?![A-Z]))   # "stopped.Then", but not "10.5" or "B.I.D."
      | (?<=[!?]) [!?]* (?=[A-Z])
      | \.\.+
    )""",
    re.VERBOSE,
)


def sentence_ends(text: str) -> list[int]:
    """The offset just past each sentence, in order. The last is the length of the text."""
    return [*(boundary.end() for boundary in _BOUNDARY.finditer(text)), len(text)]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Each sentence's start and end, without white space around it. A line break ends one."""
    spans = []
    start = 0
    for end in sentence_ends(text):
        sentence = text[start:end].lstrip()
        if sentence:
            first = end - len(sentence)
            spans.append((first, first + len(sentence.rstrip())))
        start = end
    return spans
