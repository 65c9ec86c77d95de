"""Misspelt names: "metforman" is metformin, but "melanin" is not melatonin."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

# Real words that the dictionary lacks, each close to a drug's name.
_ALSO_WORDS = frozenset({"antero", "efficent", "eliquid", "narco", "prolly", "rosuva"})
SHORTEST = 5  # letters; below this, too many words sound alike
SHORTEST_WITH_A_TYPO = 7
_SAME_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        ("ph", "f"),
        ("^x|z|c(?=[eiy])", "s"),
        ("x", "ks"),
        ("ck|[cq]", "k"),
        ("(?<=.)h|e$", ""),
        ("(?<=.)[aeiouy]+", "a"),
        (r"(.)\1+", r"\1"),
    ]
]


class Speller:
    """Corrects towards a list of names, and leaves alone any word in an English dictionary."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name for name in names if len(name) >= SHORTEST and name.isalpha()}
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for name in sorted(self._names):
            self._by_initial[sound_of(name)[0]].append(name)

    def correct(self, word: str) -> str:
        """The one name that a lower-case word is a misspelling of, or else the word itself."""
        if len(word) < SHORTEST or word in self._names or _is_word(word):
            return word
        near = process.extract(
            word,
            self._by_initial.get(sound_of(word[:2])[:1], ()),
            scorer=OSA.distance,
            score_cutoff=_most_edits(word),
        )
        likely = [
            (edits, name)
            for name, edits, _ in near
            if (edits == 1 and len(name) >= SHORTEST_WITH_A_TYPO)
            or sound_of(name) == sound_of(word)
        ]
        if not likely or (len(likely) > 1 and not _first_is_clear(likely)):
            return word
        return likely[0][1]


def sound_of(word: str) -> str:
    """A rough pronunciation, in which all vowels after the first letter are alike."""
    for spelling, sound in _SAME_SOUNDS:
        word = spelling.sub(sound, word)
    return word


def english_frequency(word: str) -> int:
    return _english().get(word, 0)


@cache
def _english() -> dict[str, int]:
    return SpellChecker().word_frequency.dictionary


def _is_word(word: str) -> bool:
    return word in _english() or word in _ALSO_WORDS


def _most_edits(word: str) -> int:
    return 1 if len(word) < 7 else 2 if len(word) < 10 else 3


def _first_is_clear(likely: list[tuple[int, str]]) -> bool:
    """Two equally near names are a toss-up, unless they are spellings of one word."""
    (edits, name), (next_edits, next_name) = likely[:2]
    return edits < next_edits or sound_of(name) == sound_of(next_name)
