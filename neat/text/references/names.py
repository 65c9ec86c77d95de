"""From a reference table's own words to the vocabulary's concepts."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import rtoml

from neat.text.vocabulary import BUILT_IN, Vocabulary, without_salt, word_key, words_of

SHORTEST_NEW_NAME = 4

# Words that say how bad or how sudden an effect is, but not which effect it is.
_QUALIFIER = re.compile(
    r"\b(nos|aggravated|acute|chronic|mild|moderate|severe|generalized|unusual|unusually"
    r"|continuing|persistent|transient|symptoms?|feeling|of|in|the|a)\b"
)
_ALTERNATIVES = re.compile(r" or | and |[,/]")
_AMERICAN = {"ae": "e", "oe": "e", "our": "or", "ise": "ize", "isa": "iza"}
_BRITISH = re.compile("|".join(_AMERICAN))


class _NameRules(NamedTuple):
    everyday_words: frozenset[str]
    cut_short: frozenset[str]
    names: dict[str, str]
    compounds: dict[str, str]
    near_synonyms: dict[str, list[str]]


@cache
def _rules() -> _NameRules:
    rules = rtoml.loads((BUILT_IN / "reference_names.toml").read_text(encoding="utf-8"))
    names = {word_key(name): drug for name, drug in rules["names"].items()}
    everyday_words = frozenset(rules["everyday_words"].split())
    cut_short = frozenset(rules["cut_short"].split())
    return _NameRules(everyday_words, cut_short, names, rules["compounds"], rules["near_synonyms"])


def near_synonyms(effect: str) -> list[str]:
    """The effects under which a label would list what patients call `effect`."""
    return _rules().near_synonyms.get(effect, [])


def compound_name(compound_id: str) -> str | None:
    """The drug behind one of SIDER's ids, where SIDER's own name would mislead."""
    return _rules().compounds.get(compound_id)


def is_cut_short(name: str) -> bool:
    """Whether a name in SIDER is a piece of another drug's, such as "calcium" of a calcium salt."""
    return word_key(name) in _rules().cut_short


def drugs_named(names: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """The known drugs among an entry's names, or else its first usable name as a new drug."""
    plain = [_rules().names.get(word_key(name), name) for name in names]
    if known := [drug for name in plain if (drug := vocabulary.resolve_drug(name))]:
        return list(dict.fromkeys(known))
    return [new for name in plain if (new := _new_drug_name(name))][:1]


def _new_drug_name(name: str) -> str | None:
    base = without_salt(name)
    words = [word for word in base.split() if len(word) > 2]
    if len(base) < SHORTEST_NEW_NAME or _rules().everyday_words.issuperset(words):
        return None
    return " ".join(name.lower().split()) if base == word_key(name) else base


class TermMap:
    """Maps a table's terms to effects, whatever their spelling, word order or severity.

    A term that merely contains an effect's name is not that effect: "ST segment depression" is
    not depression, and calling it listed would hide a signal.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._known: dict[str, tuple[str, ...]] = {}

    @cached_property
    def _loose(self) -> dict[str, str]:
        effects = self._vocabulary.effects
        words = {_loose_key(w): name for name, effect in effects.items() for w in words_of(effect)}
        words |= {_loose_key(name): name for name in effects}
        return {key: name for key, name in words.items() if key}

    def effects_named(self, term: str) -> tuple[str, ...]:
        """Usually one effect; several for "nausea or vomiting"; none for a term we lack."""
        if term not in self._known:
            whole = self._resolve(term)
            found = [whole] if whole else map(self._resolve, _ALTERNATIVES.split(term.lower()))
            self._known[term] = tuple(effect for effect in found if effect)
        return self._known[term]

    def _resolve(self, term: str) -> str | None:
        return self._vocabulary.resolve_effect(term) or self._loose.get(_loose_key(term))


def _loose_key(term: str) -> str:
    spelled = _BRITISH.sub(lambda match: _AMERICAN[match[0]], word_key(term))
    return " ".join(sorted(word.removesuffix("s") for word in _QUALIFIER.sub("", spelled).split()))
