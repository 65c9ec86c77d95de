"""What those who take a drug report: effects, doses, onset, stopping, coping and comparisons.

Wherever a function takes a `drug`, that is a name or a cohort from `find_cohort`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from db import evidence as queries
from neat.errors import NeatError
from neat.evidence.cohort import Cohort
from neat.evidence.comparison import EffectComparison, compare
from neat.evidence.coping import OTHER_STRATEGIES, Strategy, group_wordings, helped_share
from neat.evidence.details import ONSETS, dose_labels, dose_order
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.records import (
    DrugEvidence,
    DrugSummary,
    EffectEvidence,
    Onset,
    Outcome,
    Subgroup,
    Uncounted,
)
from neat.evidence.statements import Kind
from neat.evidence.timeline import Period, timeline
from neat.intervals import wilson
from neat.text.lexicon.word_lists import word_lists
from neat.text.mention_record import NO_CONCEPT, UNCODED
from neat.text.vocabulary import Drug
from neat.workflows.evidence.cohorts import as_cohort, brand_named, find_cohort, find_drug
from neat.workflows.evidence.counting import staleness, unread_posts
from neat.workflows.evidence.effects import effect_evidence, without_comparator
from neat.workflows.evidence.predictions import drug_predictions
from neat.workflows.evidence.tally import StoredTopic, Tally
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.project import Project

__all__ = ["Cohort", "compare_drugs", "drug_evidence", "find_cohort", "find_drug"]

TOP_EFFECTS = 3
OUTCOMES = ("helped", "no_effect", "worse")


@dataclass(frozen=True)
class DiscussedDrug:
    drug: str
    discussing: int
    takers: int
    reporting: int
    outcomes: dict[str, int]  # takers who say that it helped, had no effect or made them worse
    top_effects: list[str]


def drug_evidence(
    project: Project, name: str | Cohort, *, minimum: int = MINIMUM_REPORTS, quotes: bool = True
) -> DrugEvidence:
    """Everything about one drug, class or cohort. A brand's name stands for the whole drug.

    Effects with fewer than `minimum` members are listed, but not compared with other drugs.
    Without `quotes`, the result holds none of any post's words.
    """
    cohort = as_cohort(project, name)
    uncounted = uncounted_reports(project, cohort)
    unclear = sorted(uncounted, key=lambda row: (-row.unclear, row.effect))
    return DrugEvidence(
        **vars(drug_summary(project, cohort)),
        out_of_date=staleness(project),
        unread=unread_posts(project),
        has_comparator=not without_comparator(Tally(project, cohort)),
        effects=drug_effects(project, cohort, minimum=minimum),
        uncounted=uncounted,
        unclear={row.effect: row.unclear for row in unclear if row.unclear},
        split=drug_split(project, cohort),
        doses=drug_doses(project, cohort),
        onsets=drug_onsets(project, cohort),
        outcomes=drug_outcomes(project, cohort),
        coping=drug_coping(project, cohort, quotes=quotes),
        over_time=reports_over_time(project, cohort),
        predicted=drug_predictions(project, cohort),
    )


def discussed_drugs(project: Project) -> list[DiscussedDrug]:
    """The drugs in the forum, the most discussed first."""
    tally = Tally(project)

    def count() -> list[DiscussedDrug]:
        discussing, takers, reporting = map(
            tally.by_unit, (Kind.DISCUSSES, Kind.TAKES, Kind.REPORTS_ANY)
        )
        effects, outcomes = defaultdict(list), defaultdict[str, dict[str, int]](dict)
        for topic in sorted(tally.topics(Kind.REPORTS), key=lambda t: (-t.members, t.effect)):
            if topic.effect not in NO_CONCEPT:
                effects[topic.drug].append(topic.effect)
        for topic in tally.topics(Kind.OUTCOME):
            outcomes[topic.drug][topic.value] = topic.members
        return [
            DiscussedDrug(
                drug,
                discussing[drug],
                takers.get(drug, 0),
                reporting.get(drug, 0),
                outcomes[drug],
                effects[drug][:TOP_EFFECTS],
            )
            for drug in sorted(discussing, key=lambda drug: (-discussing[drug], drug))
        ]

    return project.memory.get("discussed drugs", tally.token, count)


def drug_summary(project: Project, drug: str | Cohort) -> DrugSummary:
    tally, reference = _tally(project, drug), project_reference(project)
    cohort = tally.cohort
    known = project_vocabulary(project).drugs.get(cohort.name, Drug(cohort.name))
    tables = {table for each in cohort.drugs if (table := reference.source_of(each))}
    return DrugSummary(
        drug=cohort.name,
        cohort=cohort,
        drug_class=known.drug_class,
        synonyms=known.synonyms,
        posts=tally.posts(tally.topics(Kind.DISCUSSES), lambda _: 0).get(0, 0),
        discussing=tally.total(Kind.DISCUSSES),
        takers=tally.total(Kind.TAKES),
        reporting=tally.total(Kind.REPORTS_ANY),
        stopped=tally.total(Kind.STOPPED),
        serious=tally.total(Kind.SERIOUS_ANY),
        anonymous=tally.about(Kind.DISCUSSES, queries.count_authorless),
        reference=" and ".join(sorted(tables)) or reference.name,
        reference_built_in=reference.built_in or any(map(reference.is_built_in_for, cohort.drugs)),
        in_reference=bool(tables),
    )


def drug_effects(
    project: Project, drug: str | Cohort, *, minimum: int = MINIMUM_REPORTS
) -> list[EffectEvidence]:
    return effect_evidence(_tally(project, drug), minimum)


def reported_effects(project: Project, drug: str | Cohort) -> list[str]:
    """Only the names, the most reported first."""
    members = _tally(project, drug).by_effect(Kind.REPORTS)
    return sorted(members, key=lambda effect: (effect in NO_CONCEPT, -members[effect], effect))


def uncounted_reports(project: Project, drug: str | Cohort) -> list[Uncounted]:
    """By effect, the members who are in no share."""
    tally = _tally(project, drug)
    columns = [
        {effect: n for (_, effect), n in tally.further(tally.topics(kind)).items()}
        for kind in (Kind.POSSIBLE, Kind.UNCLEAR)
    ]
    columns += [tally.by_effect(Kind.SOMEBODY_ELSE), tally.by_effect(Kind.WITHDRAWAL)]
    totals = sum(map(Counter, columns), Counter())
    return [
        Uncounted(effect, *(column.get(effect, 0) for column in columns))
        for effect in sorted(totals, key=lambda e: (e in NO_CONCEPT, -totals[e], e))
    ]


def drug_split(project: Project, drug: str | Cohort) -> list[Subgroup]:
    """The takers by brand, or a class's by drug. A member can be under several, or under none."""
    tally = _tally(project, drug)
    if tally.cohort.is_class:
        takers, reporting = (
            tally.members(tally.topics(kind), lambda topic: topic.drug)
            for kind in (Kind.TAKES, Kind.REPORTS_ANY)
        )
    else:
        takers = {brand: n for brand, n in tally.by_value(Kind.BRAND).items() if brand}
        reporting = {
            brand: Tally(project, replace(tally.cohort, brand=brand)).total(Kind.REPORTS_ANY)
            for brand in takers
        }
    return sorted(_subgroups(takers, reporting), key=lambda row: (-row.takers, row.name))


def drug_doses(project: Project, drug: str | Cohort, effect: str | None = None) -> list[Subgroup]:
    """The takers who state each dose, and those who report the effect, or any, in such a post."""
    tally = _tally(project, drug)
    name, stated = value_names(tally, Kind.DOSE), tally.topics(Kind.DOSE)
    with_report = [topic for topic in tally.topics(Kind.AT_DOSE) if effect in (None, topic.effect)]
    found = _subgroups(tally.members(stated, name), tally.members(with_report, name))
    order = {name(topic): (topic.drug, *dose_order(name(topic), topic.drug)) for topic in stated}
    return sorted(found, key=lambda row: order[row.name])


def _subgroups(takers: dict[str, int], reporting: dict[str, int]) -> list[Subgroup]:
    return [
        Subgroup(name, members, reports, share)
        for name, members in takers.items()
        if (share := wilson(reports := min(reporting.get(name, 0), members), members))
    ]


def drug_onsets(project: Project, drug: str | Cohort) -> list[Onset]:
    """How soon each effect began, for the members who say. The effect with most comes first."""
    tally = _tally(project, drug)
    stated = tally.by_effect(Kind.ONSET)
    members = tally.members(tally.topics(Kind.ONSET), lambda topic: (topic.effect, topic.value))
    return sorted(
        (Onset(*key, count) for key, count in members.items()),
        key=lambda r: (r.effect in NO_CONCEPT, -stated[r.effect], r.effect, ONSETS.index(r.onset)),
    )


def drug_outcomes(project: Project, drug: str | Cohort) -> list[Outcome]:
    """Whether it helped the illness. A member who says two things counts under both."""
    tally = _tally(project, drug)
    members, stating = tally.by_value(Kind.OUTCOME), tally.total(Kind.OUTCOME)
    return [
        Outcome(outcome, members.get(outcome, 0), share)
        for outcome in OUTCOMES
        if (share := wilson(members.get(outcome, 0), stating))
    ]


def drug_coping(project: Project, drug: str | Cohort, *, quotes: bool = True) -> list[Strategy]:
    """Effect by effect, the most mentioned first; strategies without an effect come last.

    Without `quotes`, those that are named in a post's own words are pooled as "something else".
    """
    tally = _tally(project, drug)
    name = value_names(tally, Kind.COPING, quotes=quotes)

    def key(topic: StoredTopic) -> tuple[str, str]:
        return topic.effect, name(topic)

    members, used, helped, not_helped = (
        Counter(tally.members(tally.topics(kind), key))
        for kind in (Kind.COPING, Kind.USED, Kind.HELPED, Kind.NOT_HELPED)
    )
    wordings, per_effect = defaultdict(set), tally.by_effect(Kind.COPING)
    for topic in tally.topics(Kind.COPING):
        wordings[key(topic)].add(topic.value if quotes and topic.value != UNCODED else name(topic))
    return sorted(
        (
            Strategy(
                *(row[0] or None, row[1], sorted(wordings[row])),
                *(members[row], used[row], helped[row], not_helped[row]),
                helped_share(helped[row], not_helped[row]),
            )
            for row in members
        ),
        key=lambda s: (
            *(s.effect is None, s.effect in NO_CONCEPT, -per_effect[s.effect or ""], s.effect),
            *(s.name == OTHER_STRATEGIES, -s.members, -s.helped, s.name),
        ),
    )


def value_names(tally: Tally, kind: Kind, *, quotes: bool = True) -> Callable[[StoredTopic], str]:
    """What a topic's value is shown as. Like doses and like strategies share one name."""
    if kind in (Kind.DOSE, Kind.AT_DOSE):
        doses: dict[str, dict[str, int]] = defaultdict(dict)
        for topic in tally.topics(Kind.DOSE):
            doses[topic.drug][topic.value] = topic.members
        labels = {drug: dose_labels(members) for drug, members in doses.items()}
        return lambda t: f"{t.drug} " * tally.cohort.is_class + labels[t.drug][t.value]
    if kind in (Kind.COPING, Kind.USED, Kind.HELPED, Kind.NOT_HELPED):
        members: Counter[str] = Counter()
        for topic in tally.topics(Kind.COPING):
            members[topic.value] += topic.members
        known = _known_strategies(tally.project)
        names = group_wordings(members, known) | {UNCODED: OTHER_STRATEGIES}
        if not quotes:
            names = {w: name if name in known else OTHER_STRATEGIES for w, name in names.items()}
        return lambda topic: names[topic.value]
    return lambda topic: topic.value


def _known_strategies(project: Project) -> set[str]:
    strategies = word_lists("strategies")
    return {*strategies["medicine"], *strategies["remedies"], *project_vocabulary(project).drugs}


def reports_over_time(
    project: Project, drug: str | Cohort, effect: str | None = None
) -> list[Period]:
    """Reports of one effect, or of any. Posts without a date are left out."""
    tally = _tally(project, drug)
    reports = tally.ids(Kind.REPORTS, effect) if effect else tally.ids(Kind.REPORTS_ANY)
    topics = (tally.ids(Kind.DISCUSSES), tally.ids(Kind.TAKES), reports)
    return timeline(*(tally.ask(queries.dates_and_reporters, ids, tally.filters) for ids in topics))


def compared_cohorts(
    project: Project, first: str | Cohort, second: str | Cohort
) -> tuple[Cohort, Cohort]:
    """Two brands of one drug stand for those brands. Otherwise a brand stands for its drug."""
    one, other = as_cohort(project, first), as_cohort(project, second)
    if one == other and isinstance(first, str) and isinstance(second, str):
        brands = brand_named(project, first), brand_named(project, second)
        if all(brands):
            one, other = replace(one, brand=brands[0]), replace(other, brand=brands[1])
    if one == other:
        raise NeatError(f"The two sides are both {one.label}. Choose another drug or a filter.")
    return one, other


def compare_drugs(
    project: Project, name: str | Cohort, other_name: str | Cohort
) -> list[EffectComparison]:
    """Two drugs, classes, brands or other cohorts, by their shares of takers."""
    one, other = (Tally(project, each) for each in compared_cohorts(project, name, other_name))
    for tally in (one, other):
        if not tally.total(Kind.DISCUSSES):
            label = tally.cohort.label
            raise NeatError(f"No post discusses {label}, so there is nothing to compare.")
        if not tally.total(Kind.TAKES):
            label = tally.cohort.label
            raise NeatError(f"Nobody says that they take {label}, so there is nothing to compare.")
    takers = one.total(Kind.TAKES), other.total(Kind.TAKES)
    return compare(one.by_effect(Kind.REPORTS), other.by_effect(Kind.REPORTS), takers)


def _tally(project: Project, drug: str | Cohort) -> Tally:
    return Tally(project, as_cohort(project, drug))
