"""Pairs of a drug and an effect that a person should read, and people's verdicts on them."""

from collections import defaultdict

from db import evidence as queries
from neat.errors import NeatError
from neat.evidence.cohort import Cohort
from neat.evidence.disproportionality import MINIMUM_REPORTS, disproportion
from neat.evidence.records import Review, Signal
from neat.evidence.statements import Kind
from neat.text.mention_record import NO_CONCEPT
from neat.text.vocabulary import Drug
from neat.workflows.evidence.cohorts import find_drug
from neat.workflows.evidence.effects import effect_evidence, two_by_two, without_comparator
from neat.workflows.evidence.tally import Pair, Tally
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.project import Project, Role

VERDICTS = ("open", "confirmed", "dismissed")
LONGEST_NOTE = 2000
STANDS_OUT, NO_COMPARATOR, SERIOUS = "stands out", "unlisted, no comparator", "serious"


def find_signals(project: Project, *, minimum: int = MINIMUM_REPORTS) -> list[Signal]:
    """The strongest first. A reviewed pair stays in the list after it stops meeting a rule."""
    tally, drugs = Tally(project), project_vocabulary(project).drugs
    reasons = _reasons(tally, minimum)
    histories: dict[Pair, list[Review]] = {pair: [] for pair in reasons} | _reviews(project)
    evidence = {(row.drug, row.effect): row for row in effect_evidence(tally, minimum, histories)}
    return [
        Signal(
            drug=drug,
            effect=effect,
            verdict=history[-1].verdict if history else "open",
            current=(drug, effect) in reasons,
            reasons=reasons.get((drug, effect), []),
            treated=effect in drugs.get(drug, Drug(drug)).treats,
            evidence=evidence.get((drug, effect)),
            reviews=history,
        )
        for (drug, effect), history in histories.items()
    ]


def drugs_without_comparator(project: Project) -> list[str]:
    """The drugs for which nothing can stand out, because other drugs have too few reports."""
    return without_comparator(Tally(project))


def _reasons(tally: Tally, minimum: int) -> dict[Pair, list[str]]:
    """Those that stand out come first, by the IC's lower bound, and then the most reported."""
    reference, counts_of = project_reference(tally.project), two_by_two(tally)
    alone = set(without_comparator(tally))
    serious = tally.members(tally.topics(Kind.SERIOUS), tally.pair)
    found, rank = {}, {}
    for pair, members in tally.members(tally.topics(Kind.REPORTS), tally.pair).items():
        if pair[1] in NO_CONCEPT or (members < minimum and pair not in serious):
            continue
        unlisted, counts = not reference.listed_as(*pair), counts_of(pair, members)
        compared = unlisted and members > counts.expected and disproportion(counts, minimum)
        strength = max(compared.ic.low, 0) if compared else 0
        holds = {
            STANDS_OUT: strength > 0,
            NO_COMPARATOR: unlisted and not strength and pair[0] in alone and members >= minimum,
            SERIOUS: pair in serious and (unlisted or pair[0] in alone),
        }
        if reasons := [reason for reason in holds if holds[reason]]:
            found[pair], rank[pair] = reasons, (-strength, -members, pair)
    return {pair: found[pair] for pair in sorted(found, key=rank.__getitem__)}


def review_signal(project: Project, drug: str, effect: str, verdict: str, note: str = "") -> None:
    """Confirm a signal, dismiss it or open it again. Earlier reviews are kept."""
    project.require(Role.ANNOTATOR)
    if verdict not in VERDICTS:
        raise NeatError(f"{verdict!r} is not a verdict. Use one of: {', '.join(VERDICTS)}.")
    if len(note) > LONGEST_NOTE:
        raise NeatError(f"The note has {len(note):,} characters. Keep it to {LONGEST_NOTE:,}.")
    if verdict != "open" and not note.strip():
        raise NeatError(f"Add a note that says why the signal is {verdict}.")
    drug = find_drug(project, drug)
    effect = project_vocabulary(project).resolve_effect(effect) or effect
    tally = Tally(project, Cohort.of_drug(drug))
    members = tally.by_effect(Kind.REPORTS).get(effect, 0)
    if effect in NO_CONCEPT:
        raise NeatError(f"{effect!r} names no effect, so it cannot be a signal.")
    if not members and (drug, effect) not in _reviews(project):
        raise NeatError(f"Nobody reports {effect!r} for {drug}, so there is nothing to review.")
    with project.store.write() as connection:
        queries.add_review(
            connection,
            drug=drug,
            effect=effect,
            verdict=verdict,
            note=note.strip(),
            members=members,
            reviewer=project.actor.name,
        )


def _reviews(project: Project) -> dict[Pair, list[Review]]:
    """By the pair's present names, so that a review follows it when two names are merged."""
    reviews, vocabulary = defaultdict(list), project_vocabulary(project)
    with project.store.read() as connection:
        for row in queries.review_rows(connection):
            drug = vocabulary.resolve_drug(row.drug) or row.drug
            reviews[drug, vocabulary.resolve_effect(row.effect) or row.effect].append(Review(*row))
    return reviews
