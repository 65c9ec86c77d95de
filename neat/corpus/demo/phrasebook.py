"""Turns the templates in ``data/`` into sentences.

``{name}`` is one of the phrases of that name, ``[this|that|]`` is one of the alternatives, and
``<is/was>`` is the first form while a side effect lasts and the second once it is over.
"""

import random
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import rtoml

T = TypeVar("T")
Phrases = Mapping[str, str | Sequence[str]]

_SLOT = re.compile(r"\{(\w+)\}")
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_TENSE = re.compile(r"<([^<>/]*)/([^<>/]*)>")
_SENTENCE_START = re.compile(r"(^|[.!?] |\n)([a-z])")


@cache
def material(name: str) -> dict[str, Any]:
    return rtoml.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


class Phrasebook:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._decks: dict[tuple[Any, ...], list[Any]] = {}
        self._said_in_thread: set[str] = set()

    def start_thread(self) -> None:
        self._said_in_thread.clear()

    def deal(self, options: Sequence[T]) -> T:
        """Draw as from a deck of cards, so that nothing comes twice until all have come once."""
        deck = self._decks.setdefault(tuple(options), [])
        if not deck:
            deck.extend(self._rng.sample(options, len(options)))
        return deck.pop()

    def write(self, template: str, phrases: Phrases, *, past: bool = False) -> str:
        text = _TENSE.sub(r"\2" if past else r"\1", self._expand(template, phrases))
        text = "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()
        return _SENTENCE_START.sub(lambda match: match[1] + match[2].upper(), text)

    def _expand(self, template: str, phrases: Phrases) -> str:
        chosen = _CHOICE.sub(lambda match: self._rng.choice(match[1].split("|")), template)
        return _SLOT.sub(lambda slot: self._expand(self._pick(phrases[slot[1]]), phrases), chosen)

    def _pick(self, options: str | Sequence[str]) -> str:
        """A phrase that this thread has not heard yet, as long as there is one."""
        if isinstance(options, str):
            return options
        for _ in options:
            phrase = self.deal(options)
            if not phrase or phrase not in self._said_in_thread:
                break
        self._said_in_thread.add(phrase)
        return phrase
