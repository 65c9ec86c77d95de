"""From a chance for each token to stretches of whole words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from neat.text.mention_record import overlap
from neat.text.reader.windows import Window

FAINTEST = 0.03  # the lowest peak that makes a span
EDGE = 0.3  # of a peak's height, down to which its span reaches
# "Can't" is one word, but the name in "Zoloft's" ends before the apostrophe.
_START_OF_WORD_BACKWARDS = re.compile(r"(?:['’]?[^\W_])*")
_REST_OF_WORD = re.compile(r"[^\W_]*(?:['’][tT]\b)?")


class Span(NamedTuple):
    start: int
    end: int
    tokens: range
    chance: float = 1.0


def tagged_spans(
    window: Window,
    chances: np.ndarray,
    openings: np.ndarray | None,
    *,
    least: float = FAINTEST,
    in_context: bool = False,
) -> list[Span]:
    """The tokens around each peak. A word among the `openings` starts a new span."""
    chances = chances.copy()
    chances[: 1 if in_context else window.first] = chances[-1] = 0

    def opens(token: int) -> bool:
        start = window.starts[token]
        marked = openings is not None and openings[token]
        return token == window.first or (marked and not window.words(start - 1, start).isalnum())

    pieces: list[range] = []
    for run in _runs(chances >= least * EDGE):
        part = chances[run.start : run.stop]
        for core in _runs(part >= part.max() * EDGE, run.start):
            cuts = list(filter(opens, core[1:]))
            pieces += map(range, [core.start, *cuts], [*cuts, core.stop])
    spans = (_whole_words(window, tokens, float(chances[tokens].max())) for tokens in pieces)
    return joined(window, (span for span in spans if span and span.chance >= least))


def joined(window: Window, spans: Iterable[Span]) -> list[Span]:
    """Spans that overlap become one, with the higher chance."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if result and overlap(result[-1], span):
            start, end, _, chance = result.pop()
            end = max(end, span.end)
            span = Span(start, end, window.tokens(start, end), max(chance, span.chance))
        result.append(span)
    return result


def named_drugs(window: Window) -> dict[str, list[Span]]:
    """Each drug that the lexicon knows in the window or its context, with its places."""
    drugs = defaultdict(list)
    for start, end, kind, concept in window.names:
        if kind == "drug":
            drugs[concept].append(Span(start, end, window.tokens(start, end)))
    return dict(drugs)


def _whole_words(window: Window, tokens: range, chance: float) -> Span | None:
    """Without punctuation at either end, but with the point of ".5"."""
    start, end = int(window.starts[tokens.start]), int(window.ends[tokens.stop - 1])
    text, shift = (window.context, len(window.context)) if start < 0 else (window.text, 0)
    words = re.search(
        r"(?:\.(?=\d))?[^\W_](?:.*[^\W_])?", text[start + shift : end + shift], re.DOTALL
    )
    if words is None:
        return None
    first, last = (start + shift + place for place in words.span())
    if text[first].isalnum():
        first -= len(_START_OF_WORD_BACKWARDS.findall(text[max(first - 30, 0) : first][::-1])[0])
    last += len(_REST_OF_WORD.findall(text[last : last + 30])[0])
    return Span(first - shift, last - shift, tokens, chance)


def _runs(flags: np.ndarray, shift: int = 0) -> Iterator[range]:
    edges = (np.flatnonzero(np.diff(flags, prepend=False, append=False)) + shift).tolist()
    return map(range, edges[::2], edges[1::2])
