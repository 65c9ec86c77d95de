"""What a second reader found in a post, as it is stored, and how that becomes a `Reading`.

Findings keep their quotes and the names as given. So they follow later edits of the vocabulary,
and an import that gives their post a title.
"""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import Struct

from neat.text.lexicon.word_lists import word_lists
from neat.text.mention_record import (
    NO_CONCEPT,
    UNCODED,
    UNSPECIFIC,
    Exposure,
    Mention,
    PostInContext,
    Reading,
    Status,
    covering,
)
from neat.text.quotes import blank_quotes
from neat.text.vocabulary import word_key

if TYPE_CHECKING:  # pages import this module
    from neat.text.lexicon.names import Lexicon

Extent = tuple[int, int]

_APOSTROPHE = "['\u2019]"


class Finding(Struct, omit_defaults=True, frozen=True):
    """The fields after `quote` are those of a `Mention`."""

    start: int
    quote: str
    kind: str
    concept: str | None = None
    status: str = Status.EXPERIENCED.value
    drug: str | None = None
    effect: str | None = None
    outcome: str | None = None
    probability: float | None = None
    whose: str = "writer"
    onset: str | None = None
    passed: bool = False
    serious: bool = False


class Taken(Struct, omit_defaults=True, frozen=True):
    drug: str
    stopped: bool = False
    dose: str | None = None
    outcome: str | None = None


class Findings(Struct, omit_defaults=True):
    found: list[Finding]
    taken: list[Taken] | None = None  # None if the reader does not say who takes what


def places_of(quote: str, text: str) -> list[Extent]:
    """Where a quote stands, as whole words if anywhere. Case, spacing and apostrophes may vary."""
    if not re.search(r"\w", quote):
        return []
    pattern = re.sub(_APOSTROPHE, _APOSTROPHE, r"\s+".join(map(re.escape, quote.split())))
    for bounded in (rf"(?<!\w){pattern}(?!\w)", pattern):
        if places := [hit.span() for hit in re.finditer(bounded, text, re.IGNORECASE)]:
            return places
    return []


class QuoteFinder:
    """Places one post's quotes in the writer's own words, and counts those that are not there."""

    def __init__(self, text: str) -> None:
        self._text, self._own = text, blank_quotes(text)
        self._used: set[tuple[Extent, object]] = set()
        self.dropped = 0

    def place(self, quote: str, claim: object) -> Extent | None:
        """A quote that comes again for the same claim means the next place, if there is one."""
        places = places_of(quote, self._own)
        if not places:
            self.dropped += 1
            return None
        place = next((each for each in places if (each, claim) not in self._used), places[0])
        self._used.add((place, claim))
        return place

    def words(self, quote: str | None) -> str | None:
        place = self.place(quote, object()) if quote and quote.strip() else None
        return self._text[slice(*place)] if place else None


def reading_of(
    findings: Findings, post: PostInContext, lexicon: "Lexicon", exposures: Sequence[Exposure] = ()
) -> Reading:
    """`exposures` stand if the findings say nothing of what the writer takes.

    Known names that the reader passed over are kept as mere mentions, so that searches find them.
    """
    from neat.text.lexicon.names import IGNORED
    from neat.text.reader.context import named_reading, scan_post
    from neat.text.reader.decoding import with_coping_drugs

    scanned, names = scan_post(lexicon, post), _Names(lexicon)
    ignored = [name for name in scanned.names if name.kind == IGNORED]
    mentions = [
        mention
        for finding in findings.found
        for mention in names.mentions(finding, post.text)
        if not any(name.start < mention.end and mention.start < name.end for name in ignored)
    ]
    mentions += [m for m in named_reading(lexicon, scanned).mentions if not covering(mentions, m)]
    if findings.taken is not None:
        exposures = names.exposures(findings.taken)
    mentions += _unknown_drugs(findings, post.text, names, mentions)
    distinct = dict.fromkeys(with_coping_drugs(mentions, post))
    return Reading(sorted(distinct, key=attrgetter("start", "end")), exposures)


def _unknown_drugs(
    findings: Findings, text: str, names: "_Names", mentions: Sequence[Mention]
) -> list[Mention]:
    """Where the post names treatments that only this reader knows."""
    given = {each.drug for each in findings.found} | {each.drug for each in findings.taken or ()}
    found = [
        Mention(*place, "drug", drug, wording=word_key(name))
        for name in sorted(filter(None, given))
        for drug in names.drugs(name)
        if drug not in names.vocabulary.drugs
        for place in places_of(name, blank_quotes(text))
    ]
    return [mention for mention in found if not covering(mentions, mention)]


class _Names:
    """What the vocabulary calls a reader's drugs, effects and strategies."""

    def __init__(self, lexicon: "Lexicon") -> None:
        self._lexicon, self.vocabulary = lexicon, lexicon.vocabulary

    def mentions(self, finding: Finding, text: str) -> Iterator[Mention]:
        start, quote, kind = finding.start, finding.quote, finding.kind
        end = start + len(quote)
        if text[start:end] != quote:  # an import has changed the text since
            if not (places := places_of(quote, text)):
                return
            start, end = min(places, key=lambda place: abs(place[0] - finding.start))
        if kind == "drug":
            for named in self.drugs(finding.concept or quote):
                yield Mention(start, end, kind, named, finding.status, wording=word_key(quote))
            return
        concept = (self._effect if kind == "effect" else self._strategy)(finding.concept, quote)
        for drug in self.drugs(finding.drug) or (None,):
            yield Mention(
                start,
                end,
                kind,
                concept,
                finding.status,
                drug,
                self._coped_with(finding.effect),
                finding.outcome,
                probability=finding.probability,
                whose=finding.whose,
                wording=word_key(quote) if (kind, concept) == ("effect", UNCODED) else None,
                onset=finding.onset,
                passed=finding.passed,
                serious=finding.serious,
            )

    def exposures(self, taken: Sequence[Taken]) -> list[Exposure]:
        by_drug = {
            drug: Exposure(drug, None, each.stopped, each.dose, each.outcome, word_key(each.drug))
            for each in sorted(taken, key=attrgetter("stopped"))
            for drug in self.drugs(each.drug)
        }
        return list(by_drug.values())

    def drugs(self, name: str | None) -> list[str]:
        if not name or not word_key(name):
            return []
        known = self.vocabulary.resolve_drug(name) or self._lexicon.misspelt_drug(word_key(name))
        if known:
            return [known]
        return [
            drug
            for part in filter(word_key, name.split("+"))
            for drug in self.vocabulary.drugs_named_by(part.strip())
        ]

    def _effect(self, name: str | None, quote: str) -> str:
        if name == UNSPECIFIC:
            return name
        wordings = [name, quote] if name and name not in NO_CONCEPT else [quote]
        whole = filter(None, map(self.vocabulary.resolve_effect, wordings))
        in_part = filter(None, (self._lexicon.concept_in("effect", each) for each in wordings))
        return next(whole, None) or next(in_part, UNCODED)

    def _coped_with(self, name: str | None) -> str | None:
        return self._effect(name, name) if name else None

    def _strategy(self, name: str | None, quote: str) -> str:
        name = (name or "").casefold()
        takes_a_drug = name.startswith("take ") and name[len("take ") :] in self.vocabulary.drugs
        if takes_a_drug or name in strategy_names():
            return name
        named = (self._lexicon.concept_in("coping", each) for each in (name, quote))
        if strategy := next(filter(None, named), None):
            return strategy
        remedy = self._lexicon.concept_in("drug", quote)
        return f"take {remedy}" if remedy else UNCODED


def strategy_names() -> list[str]:
    return [name for group in word_lists("strategies").values() for name in group]
