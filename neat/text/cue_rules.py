"""The pattern language of `data/cues.toml`, which says what the words around a mention mean.

A sentence becomes an outline: a string with one character for each word that matters. Patterns
become regular expressions over those characters, anchored at the mention, so a rule with dozens of
patterns is one quick match.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from neat.text.lexicon.phrases import Hit
from neat.text.lexicon.word_lists import word_lists

DRUG, EFFECT, STRATEGY, _OTHER, _TARGET = "D", "E", "S", "_", "@"
_SYMBOLS = {"drug": DRUG, "effect": EFFECT, "coping": STRATEGY}
_ENDS = {"^": "(?=@)", "$": "$"}
_REACH = 40  # words on each side of a mention that a rule can see


@dataclass(slots=True)
class Outline:
    """`groups` holds the hits behind a position of `symbols`. A list of hits shares a position."""

    symbols: str
    groups: dict[int, list[Hit]]

    def view(self, position: int) -> str:
        """What precedes a position, nearest word first, then "@" and what follows it."""
        before = self.symbols[max(0, position - _REACH) : position]
        return f"{before[::-1]}{_TARGET}{self.symbols[position + 1 : position + 1 + _REACH]}"

    def drugs_in(self, match: re.Match[str], position: int) -> list[Hit]:
        """The drugs that stood for DRUG in the pattern that matched a position's view."""
        if match.lastindex is None:
            return []
        found, target = match.start(match.lastindex), match.string.index(_TARGET)
        return self.groups[position - 1 - found if found < target else position + found - target]


class CueRules:
    def __init__(self, words: Mapping[str, str], rules: Mapping[str, Sequence[str]]) -> None:
        self._classes = {name: members.split() for name, members in words.items()}
        self._word_sets = {name: frozenset(members) for name, members in self._classes.items()}
        self._symbols = {"DRUG": DRUG, "EFFECT": EFFECT, "STRATEGY": STRATEGY}
        self._joiners = frozenset(self._symbols_of("{joiner}"))
        self.rules = {
            name: re.compile("|".join(map(self._pattern, patterns)))
            for name, patterns in rules.items()
        }
        if used := self._symbols.keys() & self._classes["skipped"]:
            raise ValueError(f"Patterns can never see the skipped words {sorted(used)}.")
        self._symbols |= dict.fromkeys(self._classes["skipped"], "")

    def words(self, name: str) -> frozenset[str]:
        return self._word_sets[name]

    def outline(self, forms: Sequence[str], hits: Sequence[Hit]) -> Outline:
        """`hits` are in reading order and do not overlap."""
        written = [self._symbols.get(form, _OTHER) for form in forms]
        symbols, done = "", 0
        groups: dict[int, list[Hit]] = {}
        for hit in hits:
            between, symbol = "".join(written[done : hit.first]), _SYMBOLS[hit.kind]
            if forms[hit.first] in self._word_sets["blaming_verb"] and hit.kind == "effect":
                between += self._symbols["made"] + self._symbols["me"]
            if symbols[-1:] == symbol and self._joiners.issuperset(between):
                groups[len(symbols) - 1].append(hit)
            else:
                symbols += between + symbol
                groups[len(symbols) - 1] = [hit]
            done = hit.last
        return Outline(symbols + "".join(written[done:]), groups)

    def _pattern(self, pattern: str) -> str:
        before, after = (side.split() for side in pattern.split(_TARGET))
        left = "".join(self._element(element, backwards=True) for element in reversed(before))
        right = "".join(self._element(element, backwards=False) for element in after)
        return f"{left}[^@]*+@{right}" if right else left

    def _element(self, element: str, *, backwards: bool) -> str:
        if fixed := {**_ENDS, "...": "[^@]*?", "DRUG": f"({DRUG})"}.get(element):
            return fixed
        if element.startswith("~~"):
            return f"[^@{DRUG}{self._symbols_of('{turn}')}]{{0,{element[2:]}}}?"
        if element.startswith("~"):
            stops = self._symbols_of("{turn}|{not}|,|and|DRUG|EFFECT")
            return f"[^@{stops}]{{0,{element[1:]}}}?"
        if element.startswith("!"):
            return f"(?![{self._symbols_of(element[1:])}])"
        repeat = element[-1] if len(element) > 1 and element[-1] in "?*" else ""
        ends = [_ENDS[option] for option in element.split("|") if option in _ENDS]
        options = self._options(element.removesuffix(repeat))
        single = "".join(option for option in options if len(option) == 1)
        longer = [option[::-1] if backwards else option for option in options if len(option) > 1]
        return f"(?:{'|'.join([f'[{single}]'] * bool(single) + longer + ends)}){repeat}"

    def _symbols_of(self, alternatives: str) -> str:
        return "".join(option for option in self._options(alternatives) if len(option) == 1)

    def _options(self, alternatives: str) -> list[str]:
        options = []
        for option in alternatives.split("|"):
            members = self._classes[option[1:-1]] if option.startswith("{") else [option]
            options += ["".join(map(self._symbol, member.split("_"))) for member in members]
        return options

    def _symbol(self, word: str) -> str:
        return self._symbols.setdefault(word, chr(0x100 + len(self._symbols)))


@cache
def built_in_rules() -> CueRules:
    lists = word_lists("cues")
    return CueRules(lists["words"], lists["rules"])
