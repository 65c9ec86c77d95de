"""Each effect's members, its share of the takers, and how it compares with other drugs."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

from db import evidence as queries
from neat.evidence.disproportionality import Counts, disproportion, has_comparator
from neat.evidence.records import EffectEvidence
from neat.evidence.statements import Kind
from neat.intervals import wilson
from neat.text.mention_record import NO_CONCEPT
from neat.text.references.table import Reference
from neat.workflows.evidence.tally import Pair, StoredTopic, Tally
from neat.workflows.knowledge import project_reference, standard_terms

_DETAILS = (Kind.CLEAR, Kind.CONFIRMED, Kind.PASSED, Kind.STOPPED_FOR, Kind.SERIOUS)


def effect_evidence(
    tally: Tally, minimum: int, only: Collection[Pair] | None = None
) -> list[EffectEvidence]:
    """Most members first, and the reports that name no effect last."""

    def topics(kind: Kind) -> list[StoredTopic]:
        return tally.topics(kind) if only is None else tally.topics_of(kind, only)

    reports, reference = topics(Kind.REPORTS), project_reference(tally.project)
    takers, counts_of = tally.by_unit(Kind.TAKES), two_by_two(tally)
    posts, weighted = tally.posts(reports, tally.pair), tally.weighted(reports, tally.pair)
    possible = tally.further(topics(Kind.POSSIBLE))
    details = [tally.members(topics(kind), tally.pair) for kind in _DETAILS]
    terms, found = standard_terms(tally.project), []
    for pair, members in tally.members(reports, tally.pair).items():
        drug, effect = pair
        # While an analysis is counting, the totals can be a moment apart.
        share = wilson(members, max(takers.get(drug, 0), members))
        assert share is not None
        clear, confirmed, passed, stopped, serious = (each.get(pair, 0) for each in details)
        drugs = tally.cohort.drugs or (drug,)
        listed, listed_as = listing(reference, drugs, effect)
        table, built_in = answering_table(reference, drugs)
        named = effect not in NO_CONCEPT
        found.append(
            EffectEvidence(
                drug=drug,
                effect=effect,
                members=members,
                share=share,
                posts=posts[pair],
                clear=clear,
                likely=members - clear,
                possible=possible.get(pair, 0),
                confirmed=confirmed,
                passed=passed,
                stopped=stopped,
                serious=serious,
                weighted=weighted.get(pair),
                listed=listed,
                listed_as=listed_as,
                reference=table,
                reference_built_in=built_in,
                term=terms[effect],
                disproportion=disproportion(counts_of(pair, members), minimum) if named else None,
            )
        )
    return sorted(found, key=lambda r: (r.effect in NO_CONCEPT, -r.members, -r.posts, r.effect))


def listing(
    reference: Reference, drugs: Collection[str], effect: str
) -> tuple[bool | None, str | None]:
    """Whether the effect is listed for any of the drugs, and under which name."""
    known = [drug for drug in drugs if reference.frequencies(drug) is not None]
    if not known or effect in NO_CONCEPT:
        return None, None
    names = [name for drug in known if (name := reference.listed_as(drug, effect))]
    return bool(names), effect if effect in names else next(iter(names), None)


def answering_table(reference: Reference, drugs: Collection[str]) -> tuple[str | None, bool]:
    """The tables that know any of the drugs, and whether the built-in one is among them."""
    tables = sorted({table for drug in drugs if (table := reference.source_of(drug))})
    return " and ".join(tables) or None, any(map(reference.is_built_in_for, drugs))


def two_by_two(tally: Tally) -> Callable[[Pair, int], Counts]:
    """Gives a pair's table, from the members who report it.

    It is among members who report any effect. One who does so for two drugs counts for each.
    """
    forum = tally.of_every_drug()
    with_effect = Counter(forum.remembered(queries.sum_by_effect, Kind.REPORTS, forum.filters))
    if own := tally.cohort.drugs:  # with all its brands, which are not other drugs
        whole = Tally(tally.project, replace(tally.cohort, brand=None))
        of_its_drugs = whole.members(whole.topics(Kind.REPORTS), lambda t: (t.drug, t.effect))
        for (_, effect), members in of_its_drugs.items():
            with_effect[effect] -= members
    reporting, elsewhere = tally.by_unit(Kind.REPORTS_ANY), _reporting_elsewhere(tally)

    def counts(pair: Pair, members: int) -> Counts:
        on_drug = reporting.get(pair[0], 0)
        others_with = with_effect[pair[1]] - (0 if own else members)
        others = elsewhere - (0 if own else on_drug)
        cells = members, on_drug - members, others_with, others - others_with
        return Counts(*(max(cell, 0) for cell in cells))

    return counts


def without_comparator(tally: Tally) -> list[str]:
    """The drugs with reports, or the cohort, for which other drugs have too few to compare."""
    elsewhere, pooled = _reporting_elsewhere(tally), bool(tally.cohort.drugs)
    return [
        drug
        for drug, members in sorted(tally.by_unit(Kind.REPORTS_ANY).items())
        if not has_comparator(members, elsewhere if pooled else elsewhere - members)
    ]


def _reporting_elsewhere(tally: Tally) -> int:
    reporting = tally.of_every_drug().by_unit(Kind.REPORTS_ANY)
    return sum(members for drug, members in reporting.items() if drug not in tally.cohort.drugs)
