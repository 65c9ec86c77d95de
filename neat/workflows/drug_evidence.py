"""What those who take a drug report: effects, doses, onset, stopping, coping and comparisons.

Wherever a function takes a `drug`, that is a name or a cohort from `find_cohort`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from db import evidence as queries
from neat.errors import NeatError
from neat.evidence.cohort import Cohort
from neat.evidence.comparison import EffectComparison, compare
from neat.evidence.coping import OTHER_STRATEGIES, CopingStrategy, group_wordings, helped_share
from neat.evidence.details import ONSETS, dose_labels, dose_order
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.records import (
    DiscussedDrug,
    DrugEvidence,
    DrugSummary,
    EffectEvidence,
    IllnessOutcome,
    Onset,
    Subgroup,
    Uncounted,
)
from neat.evidence.statements import Kind
from neat.evidence.timeline import Period, timeline
from neat.intervals import wilson
from neat.text.lexicon.word_lists import word_lists
from neat.text.mention_record import NO_CONCEPT, UNCODED
from neat.text.vocabulary import Drug
from neat.workflows.checks.results import check_of
from neat.workflows.evidence.cohorts import as_cohort, compared_cohorts, find_cohort, find_drug
from neat.workflows.evidence.counting import staleness, unread_posts
from neat.workflows.evidence.effects import answering_table, effect_evidence, without_comparator
from neat.workflows.evidence.predictions import drug_predictions
from neat.workflows.evidence.tally import EVERY_DRUG, StoredTopic, Tally
from neat.workflows.knowledge import project_reference, project_vocabulary, standard_terms
from neat.workflows.project import Project
from neat.workflows.second_reading.stored import read_by

__all__ = ["Cohort", "compare_drugs", "drug_evidence", "find_cohort", "find_drug"]

TOP_EFFECTS = 3
NOT_IN_MEDDRA = "No MedDRA term"
OUTCOMES = ("helped", "no_effect", "worse")


def drug_evidence(
    project: Project,
    name: str | Cohort,
    *,
    effect: str | None = None,
    minimum: int = MINIMUM_REPORTS,
    quotes: bool = True,
) -> DrugEvidence:
    """Everything about one drug, class or cohort. A brand's name stands for the whole drug.

    `effect` narrows the doses, onsets, coping and periods. Effects with fewer than `minimum`
    members are not compared with other drugs. Without `quotes`, it holds no words of any post.
    """
    effect = find_effect(project, effect) if effect else None
    cohort = as_cohort(project, name)
    uncounted = uncounted_reports(project, cohort)
    unclear = sorted(uncounted, key=lambda row: (-row.unclear, row.effect))
    return DrugEvidence(
        **vars(drug_summary(project, cohort)),
        out_of_date=staleness(project),
        unread=unread_posts(project),
        has_comparator=has_comparator(project, cohort),
        effects=drug_effects(project, cohort, minimum=minimum),
        organ_classes=organ_classes(project, cohort),
        uncounted=uncounted,
        unclear={row.effect: row.unclear for row in unclear if row.unclear},
        split=drug_split(project, cohort),
        outcomes=drug_outcomes(project, cohort),
        effect=effect,
        doses=drug_doses(project, cohort, effect),
        onsets=drug_onsets(project, cohort, effect),
        coping=drug_coping(project, cohort, effect, quotes=quotes),
        over_time=reports_over_time(project, cohort, effect),
        predicted=drug_predictions(project, cohort),
        check=check_of(project, cohort),
    )


def find_effect(project: Project, name: str) -> str:
    if effect := name if name in NO_CONCEPT else project_vocabulary(project).resolve_effect(name):
        return effect
    raise NeatError(f"NEAT knows no side effect called {name[:100]!r}. Check the spelling.")


def drug_names(project: Project) -> list[str]:
    """The drugs in the forum, the most discussed first."""
    discussing = Tally(project).by_unit(Kind.DISCUSSES)
    return sorted(discussing, key=lambda drug: (-discussing[drug], drug))


def discussed_drugs(project: Project, among: Cohort = EVERY_DRUG) -> list[DiscussedDrug]:
    """The drugs in the forum, the most discussed first. `among` is EVERY_DRUG with any filters."""
    tally = Tally(project, among)

    def count() -> list[DiscussedDrug]:
        discussing, takers, reporting = map(
            tally.by_unit, (Kind.DISCUSSES, Kind.TAKES, Kind.REPORTS_ANY)
        )
        effects, outcomes = defaultdict(list), defaultdict[str, dict[str, int]](dict)
        reports = tally.members(tally.topics(Kind.REPORTS), tally.pair)
        for drug, effect in sorted(reports, key=lambda pair: (-reports[pair], pair)):
            if effect not in NO_CONCEPT:
                effects[drug].append(effect)
        stated = tally.members(tally.topics(Kind.OUTCOME), lambda topic: (topic.drug, topic.value))
        for (drug, outcome), members in stated.items():
            outcomes[drug][outcome] = members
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

    return project.memory.get(f"discussed drugs, {bool(among.limits)}", (tally.token, among), count)


def drug_summary(project: Project, drug: str | Cohort) -> DrugSummary:
    tally, reference = _tally(project, drug), project_reference(project)
    cohort = tally.cohort
    known = project_vocabulary(project).drugs.get(cohort.name, Drug(cohort.name))
    table, built_in = answering_table(reference, cohort.drugs)
    return DrugSummary(
        drug=cohort.name,
        cohort=cohort,
        drug_class=known.drug_class,
        synonyms=known.synonyms,
        posts=tally.total_posts(Kind.DISCUSSES),
        discussing=tally.total(Kind.DISCUSSES),
        takers=tally.total(Kind.TAKES),
        reporting=tally.total(Kind.REPORTS_ANY),
        stopped=tally.total(Kind.STOPPED),
        serious=tally.total(Kind.SERIOUS_ANY),
        anonymous=tally.about(Kind.DISCUSSES, queries.count_authorless),
        reference=table or reference.name,
        reference_built_in=built_in,
        in_reference=table is not None,
        read_by=read_by(project, lambda: tally.about(Kind.DISCUSSES, _distinct_posts)),
    )


def _distinct_posts(*query: Any) -> np.ndarray:
    return np.unique(queries.posts_and_reporters(*query)[:, 0])


def drug_effects(
    project: Project, drug: str | Cohort, *, minimum: int = MINIMUM_REPORTS
) -> list[EffectEvidence]:
    tally = _tally(project, drug)
    shares = check.corrected if (check := check_of(project, tally.cohort)) else {}
    return [replace(r, corrected=shares.get(r.effect)) for r in effect_evidence(tally, minimum)]


def has_comparator(project: Project, drug: str | Cohort) -> bool:
    """Whether other drugs have enough reports for an effect to stand out."""
    return not without_comparator(_tally(project, drug))


def effect_names(project: Project, drug: str | Cohort) -> list[str]:
    """The effects that members report or cope with, the most reported first."""
    tally = _tally(project, drug)
    members = dict.fromkeys(tally.by_effect(Kind.COPING).keys() - {""}, 0)
    members |= tally.by_effect(Kind.REPORTS)
    return sorted(members, key=lambda effect: (effect in NO_CONCEPT, -members[effect], effect))


def organ_classes(project: Project, drug: str | Cohort) -> list[Subgroup]:
    """The takers with any effect in each class: MedDRA's where it is loaded, else NEAT's own."""
    tally = _tally(project, drug)
    named = [topic for topic in tally.topics(Kind.REPORTS) if topic.effect not in NO_CONCEPT]
    reporting = tally.members(named, value_names(tally, Kind.REPORTS))
    found = _subgroups(dict.fromkeys(reporting, tally.total(Kind.TAKES)), reporting)
    return sorted(found, key=lambda row: (-row.reporting, row.name))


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


def drug_onsets(project: Project, drug: str | Cohort, effect: str | None = None) -> list[Onset]:
    """How soon each effect began, for the members who say. The effect with most comes first."""
    tally = _tally(project, drug)
    stated = tally.by_effect(Kind.ONSET)
    members = tally.members(tally.topics(Kind.ONSET), lambda topic: (topic.effect, topic.value))
    return sorted(
        (Onset(*key, count) for key, count in members.items() if effect in (None, key[0])),
        key=lambda r: (r.effect in NO_CONCEPT, -stated[r.effect], r.effect, ONSETS.index(r.onset)),
    )


def drug_outcomes(project: Project, drug: str | Cohort) -> list[IllnessOutcome]:
    """Whether it helped the illness. A member who says two things counts under both."""
    tally = _tally(project, drug)
    members, stating = tally.by_value(Kind.OUTCOME), tally.total(Kind.OUTCOME)
    return [
        IllnessOutcome(outcome, members.get(outcome, 0), share)
        for outcome in OUTCOMES
        if (share := wilson(members.get(outcome, 0), stating))
    ]


def drug_coping(
    project: Project, drug: str | Cohort, effect: str | None = None, *, quotes: bool = True
) -> list[CopingStrategy]:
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
            CopingStrategy(
                *(row[0] or None, row[1], sorted(wordings[row])),
                *(members[row], used[row], helped[row], not_helped[row]),
                helped_share(helped[row], not_helped[row]),
            )
            for row in members
            if effect in (None, row[0])
        ),
        key=lambda s: (
            *(s.effect is None, s.effect in NO_CONCEPT, -per_effect[s.effect or ""], s.effect),
            *(s.name == OTHER_STRATEGIES, -s.members, -s.helped, s.name),
        ),
    )


def value_names(tally: Tally, kind: Kind, *, quotes: bool = True) -> Callable[[StoredTopic], str]:
    """What a topic's value is shown as. Like doses and like strategies share one name.

    A report's is its organ class.
    """
    if kind == Kind.REPORTS:
        terms = standard_terms(tally.project)
        if terms.release:
            return lambda topic: terms[topic.effect].system_organ_class or NOT_IN_MEDDRA
        return lambda topic: terms[topic.effect].organ_class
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
    remedies = (f"take {drug}" for drug in project_vocabulary(project).drugs)
    return {*strategies["medicine"], *strategies["remedies"], *remedies}


def reports_over_time(
    project: Project, drug: str | Cohort, effect: str | None = None
) -> list[Period]:
    """Reports of one effect, or of any. Posts without a date are left out."""
    tally = _tally(project, drug)
    reports = tally.ids(Kind.REPORTS, effect) if effect else tally.ids(Kind.REPORTS_ANY)
    topics = (tally.ids(Kind.DISCUSSES), tally.ids(Kind.TAKES), reports)
    return timeline(*(tally.ask(queries.dates_and_reporters, ids, tally.filters) for ids in topics))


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
