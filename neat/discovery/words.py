"""The words of a post as the discovery models see them: no stop words and no drug names.

A thread's label follows from its drugs, so a model that could read their names would learn
nothing else.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from neat.text.lexicon.memo import Memo

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
# Negations are kept, since "no appetite" and "can't sleep" are side effects.
_STOP_WORDS = """
    a about above after again all also am an and any are as at be because been before being below
    between both but by can could did do does doing down during each few for from further had has
    have having he he's her here hers herself him himself his how http https i i'd i'll i'm i've if
    im in into is it it's its itself ive just me more most my myself now of off on once only or
    other our ours out over own s same she she's should so some such t than that that's the their
    theirs them themselves then there there's these they they're this those through to too under
    until up very was we we're were what when where which while who whom why will with would www
    you you'll you're you've your yours yourself
"""
SHORTEST_MISSPELLING = 6
MISSPELLING_SIMILARITY = 85
UNKNOWN = 0


class WordSplitter:
    """Splits posts into words, leaving out any that is or closely resembles a drug name."""

    def __init__(self, drug_names: Iterable[str] = ()) -> None:
        self._dropped = set(_STOP_WORDS.split())
        self._names_by_initial: dict[str, list[str]] = defaultdict(list)
        for name in filter(str.isalpha, map(str.lower, drug_names)):
            self._dropped.add(name)
            self._names_by_initial[name[0]].append(name)
        self._kept = Memo(self._normal_form)

    def read(
        self, text: str, hidden: Iterable[tuple[int, int]] = ()
    ) -> tuple[list[str], np.ndarray]:
        """The lower-case words outside the `hidden` spans, and each one's start and end."""
        for start, end in hidden:
            text = text[:start] + " " * (end - start) + text[end:]
        words: list[str] = []
        bounds: list[int] = []
        kept = self._kept
        for match in _WORD.finditer(text):
            if word := kept[match[0]]:
                words.append(word)
                bounds += match.span()
        return words, np.array(bounds, dtype=np.int32).reshape(-1, 2)

    def _normal_form(self, typed: str) -> str:
        word = typed.lower().replace("’", "'")
        return "" if word in self._dropped or self._resembles_drug(word) else word

    def _resembles_drug(self, word: str) -> bool:
        if len(word) < SHORTEST_MISSPELLING:
            return False
        from rapidfuzz import fuzz, process  # commands that only read results do not need it

        names = self._names_by_initial.get(word[0], [])
        best = process.extractOne(
            word, names, scorer=fuzz.ratio, score_cutoff=MISSPELLING_SIMILARITY
        )
        return best is not None


class WordList:
    """The words a model knows, numbered from 1. Any other word is `UNKNOWN`."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(words, start=1)}

    @classmethod
    def commonest(cls, texts: Iterable[Iterable[str]], limit: int = 20_000) -> "WordList":
        """The words that occur in the most texts, and in at least two."""
        counts = Counter(chain.from_iterable(map(dict.fromkeys, texts)))
        return cls([word for word, count in counts.most_common(limit) if count > 1])

    def __len__(self) -> int:
        return len(self.words) + 1

    def numbers(self, texts: Iterable[Iterable[str]]) -> np.ndarray:
        """The words of all the texts, end to end."""
        words = chain.from_iterable(texts)
        return np.fromiter(map(self._numbers.get, words, repeat(UNKNOWN)), dtype=np.int64)

    def to_array(self) -> np.ndarray:
        return np.frombuffer(" ".join(self.words).encode(), dtype=np.uint8)

    @classmethod
    def from_array(cls, array: np.ndarray) -> "WordList":
        return cls(array.tobytes().decode().split())
