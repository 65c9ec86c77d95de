"""The part of a post to show in a list of results, with what matched marked."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from neat.text.lexicon.stems import word_stem

_WORD = re.compile(r"\w+")
SNIPPET_LENGTH = 300
_LEAD_IN = 90


class Piece(NamedTuple):
    text: str
    marked: bool


def word_extents(text: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """Where the words occur, with other endings too."""
    parts = [part for word in words for part in _WORD.findall(word.lower())]
    stems, beginnings = set(map(word_stem, parts)), tuple(part for part in parts if len(part) > 3)
    found = ((hit[0].lower(), hit.span()) for hit in _WORD.finditer(text) if parts)
    return [span for word, span in found if word.startswith(beginnings) or word_stem(word) in stems]


def snippet(text: str, extents: Iterable[tuple[int, int]], *, start: int = 0) -> list[Piece]:
    """Whole words around the first extent at or after `start`, or from `start` if none is."""
    marks = sorted(extent for extent in extents if extent[0] >= start)
    first = start
    if marks and marks[0][1] > start + SNIPPET_LENGTH - _LEAD_IN:
        first = text.rfind(" ", start, max(start, marks[0][0] - _LEAD_IN)) + 1 or marks[0][0]
    last = min(len(text), first + SNIPPET_LENGTH)
    if last < len(text) and (space := text.rfind(" ", last - 30, last)) > 0:
        last = space
    pieces, position = [Piece("… " if first > start else "", False)], first
    for mark_start, mark_end in marks:
        if position <= mark_start and mark_end <= last:
            pieces.append(Piece(text[position:mark_start], False))
            pieces.append(Piece(text[mark_start:mark_end], True))
            position = mark_end
    pieces.append(Piece(text[position:last] + (" …" if last < len(text) else ""), False))
    return [piece for piece in pieces if piece.text]
