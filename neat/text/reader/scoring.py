"""Compares readings with labelled ones.

An effect counts once a post. A found report is right if its words overlap a labelled report's and
its drug is one of that report's suspects. Unspecific reports, and those whose drug the labels could
not tell, are neither hits nor misses.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from neat.text.mention_record import CLEAR, UNSPECIFIC, Mention, Reading, covering
from neat.text.span_scores import SpanScores, Tally, span_scores
from neat.text.vocabulary import Vocabulary

Pair = tuple[Reading, Reading]  # found, labelled


class Judge(NamedTuple):
    vocabulary: Vocabulary

    def same_drug(self, found: str | None, labelled: str | None) -> bool:
        """A class stands for its members, and a name for a longer one that holds it."""
        if not found or not labelled:
            return False
        one, other = set(found.split()), set(labelled.split())
        members = self.vocabulary.drugs_in_class(labelled)
        return one <= other or other <= one or found in members

    def hits(self, found: Mention, labelled: Reading) -> list[Mention] | None:
        """The labelled reports that a found one matches. None where it cannot be judged."""
        under = [each for each in covering(labelled.mentions, found) if each.is_report]
        hits = [
            each for each in under if _is_specific(each) and self.same_drug(found.drug, each.drug)
        ]
        return hits if hits or all(map(_is_specific, under)) else None

    def reports(self, found: Reading, labelled: Reading, least: float = 0) -> Tally:
        wanted = {_effect(m): False for m in labelled.mentions if m.is_report and _is_specific(m)}
        said: dict[tuple[str | None, str], bool] = defaultdict(bool)
        for report in found.mentions:
            counted = report.is_report and (report.probability or 0) >= least
            if counted and report.drug and (hits := self.hits(report, labelled)) is not None:
                said[report.concept, report.drug] |= bool(hits)
                wanted |= dict.fromkeys(map(_effect, hits), True)
        return _tally(said.values(), wanted.values())

    def coping(self, found: Reading, labelled: Reading) -> Tally:
        said, wanted = ([m for m in r.mentions if m.kind == "coping"] for r in (found, labelled))
        return _tally(
            [bool(covering(wanted, m)) for m in said], [bool(covering(said, m)) for m in wanted]
        )

    def takes(self, found: Reading, labelled: Reading) -> Tally:
        said, wanted = ([each.drug for each in reading.exposures] for reading in (found, labelled))
        return _tally(
            [any(self.same_drug(drug, other) for other in wanted) for drug in said],
            [any(self.same_drug(other, drug) for other in said) for drug in wanted],
        )

    def scores(self, pairs: Sequence[Pair]) -> dict[str, SpanScores]:
        measures: dict[str, Callable[[Reading, Reading], Tally]] = {
            "reports": self.reports,
            "clear reports": lambda found, labelled: self.reports(found, labelled, CLEAR),
            "coping": self.coping,
            "takes": self.takes,
        }
        return {name: span_scores([tally(*p) for p in pairs]) for name, tally in measures.items()}

    def details(self, pairs: Sequence[Pair]) -> dict[str, SpanScores]:
        """Among the reports, strategies and exposures that were found rightly."""
        tallies = defaultdict(list)
        for name, found, labelled in self._details(pairs):
            same = bool(found and labelled and _alike(name, found, labelled))
            tallies[name].append(Tally(bool(found), same, bool(labelled), same))
        return {name: span_scores(rows) for name, rows in tallies.items()}

    def _details(self, pairs: Sequence[Pair]) -> Iterator[tuple[str, object, object]]:
        for found, labelled in pairs:
            for one in found.mentions:
                if one.is_report and (hits := self.hits(one, labelled)):
                    other = next((hit for hit in hits if hit.concept == one.concept), hits[0])
                    yield "somebody else", one.whose == "other", other.whose == "other"
                    for name in ("concept", "onset", "passed", "serious"):
                        yield name, getattr(one, name), getattr(other, name)
                elif one.kind == "coping" and (hits := covering(labelled.mentions, one)):
                    yield "strategy", one.concept, hits[0].concept
                    yield "coping outcome", one.outcome, hits[0].outcome
            taken = {exposure.drug: exposure for exposure in labelled.exposures}
            for exposure in found.exposures:
                for name in ("stopped", "dose", "outcome") if exposure.drug in taken else ():
                    yield name, getattr(exposure, name), getattr(taken[exposure.drug], name)


def _alike(name: str, found: object, labelled: object) -> bool:
    """Doses and onsets are quotes, of which one may hold the other."""
    if name in ("dose", "onset"):
        return str(found) in str(labelled) or str(labelled) in str(found)
    return found == labelled


def _is_specific(report: Mention) -> bool:
    return report.concept != UNSPECIFIC and report.drug is not None


def _effect(report: Mention) -> object:
    return report.concept or report.start


def _tally(said: Iterable[bool], wanted: Iterable[bool]) -> Tally:
    found, marked = list(said), list(wanted)
    return Tally(len(found), sum(found), len(marked), sum(marked))


def describe(name: str, scores: SpanScores) -> str:
    shown = (
        f"{measure} {each.value:.3f} ({each.low:.2f} to {each.high:.2f}, n {each.n})"
        for measure, each in vars(scores).items()
        if each
    )
    return f"{name:16}" + "; ".join(shown)
