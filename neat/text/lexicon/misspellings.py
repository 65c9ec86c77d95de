"""Misspelt names: "metforman" is metformin, but "melanin" is not melatonin."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

# Real words that the dictionary lacks, each close to a drug's name.
_ALSO_WORDS = frozenset({
    "antero", "biotene", "caprese", "cytidine", "efficent", "eliquid", "narco", "priori", "prolly",
    "rennie", "retinoic", "sarms", "tricare",
})  # fmt: skip
SHORTEST = 5  # letters; below this, too many words sound alike
SHORTEST_WITH_A_TYPO = 7
_COMMON = 100  # occurrences in the dictionary, which gives rare words 50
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
            or (edits <= _most_edits(name) and sound_of(name) == sound_of(word))
        ]
        if not likely or (len(likely) > 1 and not _first_is_clear(likely)):
            return word
        name = likely[0][1]
        return word if self._is_near_another_word(word, name) else name

    def _is_near_another_word(self, word: str, name: str) -> bool:
        """A common word is likelier than a drug: "routin" is "routine", not rutin."""
        return any(
            english_frequency(other) >= _COMMON
            and other not in self._names
            and not other.startswith(name)
            for other in _one_slip_from(word)
        )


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


def _one_slip_from(word: str) -> Iterator[str]:
    """The word with a letter dropped, added, changed or swapped. The first is seldom wrong."""
    for at in range(1, len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in ascii_lowercase:
            yield before + letter + after
            yield before + letter + after[1:]


def _most_edits(word: str) -> int:
    return 1 if len(word) < 7 else 2 if len(word) < 10 else 3


def _first_is_clear(likely: list[tuple[int, str]]) -> bool:
    """Two equally near names are a toss-up, unless they are spellings of one word."""
    (edits, name), (next_edits, next_name) = likely[:2]
    return edits < next_edits or sound_of(name) == sound_of(next_name)
