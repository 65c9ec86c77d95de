"""Finding known phrases among a sentence's words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from neat.text.lexicon.misspellings import english_frequency
from neat.text.lexicon.word_lists import word_lists
from neat.text.lexicon.words import WordReader

_MOST_FILLERS = 4
_MEANING = ""  # the key under which a node of the trie keeps the meaning of the phrase ending there


@dataclass(slots=True)
class Hit:
    """Words `first` up to, but not including, `last`."""

    first: int
    last: int
    kind: str
    concept: str | None


class PhraseIndex:
    """A trie over stems that steps over filler words, which spaCy's matchers cannot do quickly."""

    def __init__(self, reader: WordReader) -> None:
        self._reader = reader
        self._fillers = reader.stem_set(word_lists("wording")["fillers"])
        self._optional = reader.stem_set("a the my be")
        self._root: dict[str, Any] = {}
        # The rarest word of each phrase. Most sentences hold none, and need no closer look.
        self.anchors: set[str] = set()

    def add(self, phrase: str, kind: str, concept: str | None) -> None:
        """A later phrase replaces an earlier one that reads the same."""
        stems = self._reader.stems(phrase)
        node = self._root
        for position, stem in enumerate(stems):
            if position in (0, len(stems) - 1) or stem not in self._optional:
                node = node.setdefault(stem, {})
        if stems:
            node[_MEANING] = (kind, concept)
            rarity = zip(map(english_frequency, self._reader.forms(phrase)), stems, strict=True)
            kept = [word for word in rarity if word[1] not in self._optional]
            self.anchors.add(min(kept, default=(0, stems[0]))[1])

    def find(self, stems: Sequence[str]) -> list[Hit]:
        """The longest phrase starting at each word. Hits may overlap."""
        hits = []
        root, fillers, count = self._root, self._fillers, len(stems)
        for first in [position for position, stem in enumerate(stems) if stem in root]:
            node = root[stems[first]]
            meaning, last = node.get(_MEANING), first + 1
            position, skipped = last, 0
            while position < count and skipped <= _MOST_FILLERS:
                stem = stems[position]
                position += 1
                if stem in node:
                    node = node[stem]
                    # "The nausea my medication gives me" names no nausea medication.
                    if _MEANING in node and not (skipped and node[_MEANING][0] == "drug"):
                        meaning, last = node[_MEANING], position
                elif stem in fillers:
                    skipped += 1
                else:
                    break
            if meaning:
                hits.append(Hit(first, last, *meaning))
        return hits


def without_overlaps(hits: list[Hit]) -> list[Hit]:
    """In reading order. The longer of two overlapping hits stays, or else the one listed first."""
    if len(hits) < 2:
        return hits
    taken: set[int] = set()
    kept = []
    for hit in sorted(hits, key=lambda hit: hit.first - hit.last):
        if taken.isdisjoint(range(hit.first, hit.last)):
            taken.update(range(hit.first, hit.last))
            kept.append(hit)
    return sorted(kept, key=lambda hit: hit.first)


def rewordings(phrases: Iterable[str]) -> Iterator[str]:
    """Other ways to say the phrases: "can't sleep" gives "trouble sleeping"."""
    shapes = [
        (*key.split("*"), other) for key, other in word_lists("wording")["rewordings"].items()
    ]
    for phrase in phrases:
        for before, after, others in shapes:
            if phrase.startswith(before) and phrase.endswith(after):
                core = phrase.removeprefix(before).removesuffix(after)
                yield from (other.replace("*", core) for other in others)
