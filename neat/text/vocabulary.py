"""The drugs and side effects NEAT knows, and the words that name them.

A concept is a lower-case canonical name, such as "metformin", "ssri" or "nausea". The built-in
files in `data/` come first. A user's files and single-word edits are laid over them, and the last
concept to claim a word keeps it.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

import rtoml

from neat.errors import NeatError
from neat.text.product_names import ProductNames, without_salt, word_key

__all__ = [
    "BUILT_IN",
    "Drug",
    "Effect",
    "Kind",
    "Vocabulary",
    "WordEdit",
    "load_vocabulary",
    "without_salt",
    "word_key",
    "words_of",
]

BUILT_IN = Path(__file__).parent / "data"

Kind = Literal["drug", "effect"]


@dataclass(frozen=True)
class Drug:
    """`lookup_only` names are also everyday words or first names, so posts are not searched for
    them. They still resolve when typed as a drug's name or found in a table."""

    name: str
    synonyms: tuple[str, ...] = ()
    drug_class: str = ""
    treats: tuple[str, ...] = ()
    side_effects: tuple[str, ...] = ()
    lookup_only: tuple[str, ...] = ()

    WORD_FIELDS: ClassVar = ("synonyms", "lookup_only")


@dataclass(frozen=True)
class Effect:
    """`terms` are clinical synonyms, as reference tables write them. `phrases` are patients'.

    `system` is the organ class, and `clinical_name` the term to look up in MedDRA.
    """

    name: str
    system: str = ""
    terms: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    clinical_name: str = ""

    WORD_FIELDS: ClassVar = ("phrases", "terms")


Concept = TypeVar("Concept", Drug, Effect)


@dataclass(frozen=True)
class WordEdit:
    """A person's decision that `word` names `concept`, or nothing at all when that is None."""

    kind: Kind
    word: str
    concept: str | None


def words_of(concept: Drug | Effect) -> list[str]:
    """Every word for a concept, apart from its own name."""
    return [word for field in concept.WORD_FIELDS for word in getattr(concept, field)]


class Vocabulary:
    """Drugs and effects by name. Treat it as read-only: the `with_` methods return a new one.

    `ignored` words are never mentions in a post, even one that is a concept's own name.
    """

    def __init__(
        self,
        drugs: Iterable[Drug] = (),
        effects: Iterable[Effect] = (),
        ignored: Iterable[str] = (),
    ) -> None:
        self.ignored = sorted(set(ignored))
        self.drugs = {drug.name: drug for drug in drugs}
        self.effects = {effect.name: effect for effect in effects}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def resolve_drug(self, name: str) -> str | None:
        """The drug or class that a generic name, brand, short form or salt stands for."""
        key = word_key(name)
        return (
            self._drug_index.get(key)
            or self._drug_index.get(without_salt(name))
            or self._unspaced_drug_index.get(key.replace(" ", ""))
        )

    def drugs_named_by(self, cell: str) -> list[str]:
        """The drugs in a value of an export's drugs column, whether the vocabulary has them or not.

        Form, strength and the order of a combination do not count: "Lovenox syringe" is
        enoxaparin. An unknown drug keeps its own name, in lower case, unless that is ignored.
        """
        if known := self.resolve_drug(cell):
            return [known]
        named = self._products.drugs_in(cell)
        return [drug for drug in named if drug in self.drugs or not self.is_ignored(drug)]

    def drugs_in_class(self, name: str) -> list[str]:
        """A class's members, in order of name; nothing for a drug that is no class.

        Narrower classes and their members count: "antidepressant" has "ssri" and "sertraline".
        """
        start = self.resolve_drug(name)
        found: set[str] = set()
        waiting = [start] if start else []
        while waiting:
            members = set(self._members.get(waiting.pop(), ())) - found - {start}
            found |= members
            waiting += members
        return sorted(found)

    def resolve_effect(self, term: str) -> str | None:
        """The effect that a clinical term or a patient's phrase stands for."""
        return self._effect_index.get(word_key(term))

    def resolve(self, kind: Kind, word: str) -> str | None:
        return self.resolve_drug(word) if kind == "drug" else self.resolve_effect(word)

    def words(self, kind: Kind) -> Mapping[str, str]:
        """The key of every word of this kind, and the concept that it names."""
        return self._drug_index if kind == "drug" else self._effect_index

    def is_ignored(self, word: str) -> bool:
        return word_key(word) in self._ignored_keys

    def is_lookup_only(self, word: str) -> bool:
        """Whether the word names a drug, but posts are not searched for it."""
        drug = self.drugs.get(self.resolve_drug(word) or "")
        return drug is not None and word_key(word) in map(word_key, drug.lookup_only)

    def with_concepts(
        self, drugs: Iterable[Drug] = (), effects: Iterable[Effect] = ()
    ) -> "Vocabulary":
        """Add concepts, or words to known ones. Those words leave the concept that had them."""
        return Vocabulary(
            _overlay(self.drugs, drugs), _overlay(self.effects, effects), self.ignored
        )

    def with_edits(self, edits: Iterable[WordEdit]) -> "Vocabulary":
        """Apply edits, oldest first. Giving a concept's own name to another merges the two."""
        if not (edits := list(edits)):
            return self
        drugs = _edited(self.drugs, [edit for edit in edits if edit.kind == "drug"], Drug)
        effects = _edited(self.effects, [edit for edit in edits if edit.kind == "effect"], Effect)
        latest = {word_key(edit.word): edit for edit in edits}
        ignored = (edit.word for edit in latest.values() if edit.concept is None)
        return Vocabulary(drugs, effects, (*self.ignored, *ignored))

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever any name or word does."""
        content = repr((sorted(self.drugs.items()), sorted(self.effects.items()), self.ignored))
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    @cached_property
    def _ignored_keys(self) -> frozenset[str]:
        return frozenset(map(word_key, self.ignored))

    @cached_property
    def _drug_index(self) -> dict[str, str]:
        return _index(self.drugs)

    @cached_property
    def _unspaced_drug_index(self) -> dict[str, str]:
        return {key.replace(" ", ""): name for key, name in self._drug_index.items()}

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        members = defaultdict(list)
        for name, drug in self.drugs.items():
            if drug_class := self._drug_index.get(word_key(drug.drug_class)):
                members[drug_class].append(name)
        return members

    @cached_property
    def _products(self) -> ProductNames:
        drugs = self.drugs.values()
        unsure = {word_key(word) for drug in drugs for word in drug.lookup_only}
        unsure |= {key for key, name in self._drug_index.items() if name in self._members}
        combined = {w: d.name for d in drugs for w in (*d.synonyms, d.name) if "-" in w}
        return ProductNames(self._drug_index, unsure, combined)

    @cached_property
    def _effect_index(self) -> dict[str, str]:
        return _index(self.effects)


def load_vocabulary(folder: Path | None = None) -> Vocabulary:
    """The built-in vocabulary, extended by `drugs.toml` and `effects.toml` in `folder`."""
    if folder is None:
        return _built_in()
    return _built_in().with_concepts(*_read_folder(folder))


@cache
def _built_in() -> Vocabulary:
    described, effects = _read_folder(BUILT_IN)
    drugs = {drug.name: drug for drug in described}
    for drug in _listed_drugs(BUILT_IN / "drug_names.txt"):
        drugs[drug.name] = _merged(drugs[drug.name], drug) if drug.name in drugs else drug
    return Vocabulary(drugs.values(), effects)


def _listed_drugs(path: Path) -> Iterator[Drug]:
    """The drugs and classes of the long list, whose first lines explain its layout."""
    drug_class = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        head, _, others = line.partition(": ")
        name, _, wider = head.strip("[]").partition(" < ")
        words = others.split(", ") if others else []
        if is_class := head.startswith("["):
            drug_class = name.lstrip("~")
            words += [f"{word}s" for word in (name, *words) if not word.endswith(("s", "y"))]
        if name:
            yield Drug(
                name.lstrip("~").lower(),
                synonyms=tuple(word for word in words if word[0] != "~"),
                drug_class=wider if is_class else drug_class,
                lookup_only=tuple(word[1:] for word in (name.lower(), *words) if word[0] == "~"),
            )


def _read_folder(folder: Path) -> tuple[list[Drug], list[Effect]]:
    return _read_file(folder / "drugs.toml", Drug), _read_file(folder / "effects.toml", Effect)


def _read_file(path: Path, kind: type[Concept]) -> list[Concept]:
    if not path.exists():
        return []
    try:
        tables = rtoml.loads(path.read_text(encoding="utf-8-sig"))
    except (rtoml.TomlParsingError, UnicodeDecodeError) as error:
        raise NeatError(f"{path} is not TOML in UTF-8: {error}. Correct the file.") from error
    defaults = {field.name: field.default for field in fields(kind) if field.name != "name"}
    concepts = []
    for name, table in tables.items():
        if problem := _problem(name, table, defaults):
            raise NeatError(f'{path}, entry "{name}": {problem}')
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in table.items()
        }
        concepts.append(kind(name.strip().lower(), **values))
    return concepts


def _problem(name: str, table: object, defaults: Mapping[str, object]) -> str | None:
    if not isinstance(table, dict) or not word_key(name):
        return 'each entry must start with its name in brackets, such as ["nausea"].'
    for key, value in table.items():
        if key not in defaults:
            return f'"{key}" is not a field. The fields are {", ".join(defaults)}.'
        if isinstance(defaults[key], str):
            if not isinstance(value, str):
                return f'write {key} as one text, such as {key} = "...".'
        elif not isinstance(value, list) or not all(isinstance(v, str) and v for v in value):
            return f'write {key} as a list of texts, such as {key} = ["...", "..."].'
    return None


def _index(concepts: Mapping[str, Concept]) -> dict[str, str]:
    words = {word_key(word): name for name, item in concepts.items() for word in words_of(item)}
    return words | {word_key(name): name for name in concepts}


def _overlay(known: Mapping[str, Concept], additions: Iterable[Concept]) -> list[Concept]:
    added: list[Concept] = list(additions)
    claimed = set(_index({item.name: item for item in added}))
    concepts = {name: _without_words(item, claimed) for name, item in known.items()}
    for new in added:
        concepts[new.name] = _merged(concepts[new.name], new) if new.name in concepts else new
    return list(concepts.values())


def _edited(
    known: Mapping[str, Concept], edits: Sequence[WordEdit], kind: type[Concept]
) -> list[Concept]:
    concepts = dict(known)
    holders = defaultdict(set)  # the concepts that have or had a word, to spare a search of all
    for name, item in concepts.items() if edits else ():
        for key in _keys(item):
            holders[key].add(name)

    def having(key: str) -> list[str]:
        return sorted(n for n in holders[key] if n in concepts and key in _keys(concepts[n]))

    for edit in edits:
        key, owner = word_key(edit.word), edit.concept
        if owner and owner not in concepts and word_key(owner) != key:
            owner = next(iter(having(word_key(owner))), owner)  # merged since the edit was made
        values: dict[str, Any] = {kind.WORD_FIELDS[0]: (edit.word,)}
        gained = kind(owner or "", **values)
        for name in having(key):
            if word_key(name) != key or name == owner:
                concepts[name] = _without_words(concepts[name], {key})
            elif owner or not words_of(concepts[name]):
                gained = _merged(concepts.pop(name), gained)
        if owner:
            gained = replace(gained, name=owner)
            concepts[owner] = _merged(gained, concepts[owner]) if owner in concepts else gained
            for gained_key in _keys(gained):
                holders[gained_key].add(owner)
    return list(concepts.values())


def _keys(concept: Drug | Effect) -> set[str]:
    return {word_key(word) for word in (concept.name, *words_of(concept))}


def _without_words(concept: Concept, keys: set[str]) -> Concept:
    if not keys or keys.isdisjoint(_keys(concept)):
        return concept
    kept: dict[str, Any] = {
        field: tuple(word for word in getattr(concept, field) if word_key(word) not in keys)
        for field in concept.WORD_FIELDS
    }
    return replace(concept, **kept)


def _merged(old: Concept, new: Concept) -> Concept:
    values: dict[str, Any] = {}
    for field in fields(old):
        before, after = getattr(old, field.name), getattr(new, field.name)
        is_list = isinstance(before, tuple)
        values[field.name] = tuple(dict.fromkeys(before + after)) if is_list else after or before
    return replace(old, **values)
