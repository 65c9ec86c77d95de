"""Which side effects are already listed for a drug."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from neat.text.references.names import TermMap, drugs_named, near_synonyms
from neat.text.vocabulary import Drug, Vocabulary

BUILT_IN_NAME = "the built-in table"
COMMON = 0.01


@dataclass
class Listing:
    """One drug's entry in a table, in the table's own words.

    `effects` gives each term's frequency as a share of patients, or None where there is none.
    """

    names: tuple[str, ...]
    effects: dict[str, float | None] = field(default_factory=dict)
    treats: tuple[str, ...] = ()
    table: str = ""  # its table's name, where several tables are used together

    def add(self, term: str, frequency: float | None = None) -> None:
        """A term that comes twice, as from two trials, keeps its highest frequency."""
        self.effects[term] = highest(self.effects.get(term), frequency)


def highest(first: float | None, second: float | None) -> float | None:
    return second if first is None else first if second is None else max(first, second)


class Reference:
    """Listed effects by drug, in the vocabulary's concepts.

    The `fallback` answers for the drugs that have no listing here.
    """

    def __init__(
        self,
        name: str,
        listings: Iterable[Listing],
        vocabulary: Vocabulary,
        *,
        fingerprint: str,
        built_in: bool = False,
        fallback: "Reference | None" = None,
    ) -> None:
        self.name = name
        self.fingerprint = fingerprint
        self.built_in = built_in
        self._fallback = fallback
        self._vocabulary = vocabulary
        self._listings: dict[str, list[Listing]] = defaultdict(list)
        for listing in listings:
            for drug in drugs_named(listing.names, vocabulary):
                self._listings[drug].append(listing)
        self._frequencies: dict[str, dict[str, float | None]] = {}

    @property
    def drugs(self) -> list[str]:
        """Those with a listing of their own, without the fallback's."""
        return sorted(self._listings)

    def source_of(self, drug: str) -> str | None:
        """The name of the table that answers for a drug; None if none does."""
        if drug not in self._listings:
            return self._fallback.source_of(drug) if self._fallback else None
        return " and ".join(sorted({entry.table or self.name for entry in self._listings[drug]}))

    def is_built_in_for(self, drug: str) -> bool:
        """Whether the answer is the built-in table's, whose silence does not mean unlisted."""
        return self.built_in or (drug not in self._listings and self.source_of(drug) is not None)

    def effects_of(self, drug: str, common_only: bool = False) -> frozenset[str] | None:
        """None for a drug that the reference lacks.

        `common_only` leaves out the effects whose frequency is given and is under 1%.
        """
        frequencies = self.frequencies(drug)
        if frequencies is None:
            return None
        return frozenset(
            effect
            for effect, frequency in frequencies.items()
            if not common_only or frequency is None or frequency >= COMMON
        )

    def is_listed(self, drug: str, effect: str) -> bool | None:
        """None for a drug that the reference lacks."""
        if self.frequencies(drug) is None:
            return None
        return self.listed_as(drug, effect) is not None

    def listed_as(self, drug: str, effect: str) -> str | None:
        """The effect itself if it is listed for the drug, else a listed near-synonym, else None."""
        listed = self.frequencies(drug) or {}
        return next((name for name in (effect, *near_synonyms(effect)) if name in listed), None)

    def frequencies(self, drug: str) -> Mapping[str, float | None] | None:
        """Each listed effect's highest stated frequency, or None where none is stated."""
        if drug not in self._listings:
            return self._fallback.frequencies(drug) if self._fallback else None
        if drug not in self._frequencies:
            found: dict[str, float | None] = {}
            for listing in self._listings[drug]:
                for term, frequency in listing.effects.items():
                    for effect in self.terms.effects_named(term):
                        found[effect] = highest(found.get(effect), frequency)
            self._frequencies[drug] = found
        return self._frequencies[drug]

    @cached_property
    def terms(self) -> TermMap:
        return TermMap(self._vocabulary)


def built_in_reference(vocabulary: Vocabulary) -> Reference:
    """The vocabulary's own short lists of common effects."""
    listings = [
        Listing((drug.name,), dict.fromkeys(drug.side_effects))
        for drug in vocabulary.drugs.values()
        if drug.side_effects
    ]
    return Reference(
        BUILT_IN_NAME, listings, vocabulary, fingerprint=vocabulary.fingerprint, built_in=True
    )


def new_drugs(listings: Iterable[Listing], vocabulary: Vocabulary) -> list[Drug]:
    """The listed drugs that the vocabulary lacks."""
    resolve = vocabulary.resolve_effect
    return [
        Drug(name, treats=tuple(dict.fromkeys(resolve(t) or t.lower() for t in listing.treats)))
        for listing in listings
        for name in drugs_named(listing.names, vocabulary)
        if name not in vocabulary.drugs
    ]
