"""Effects that stand out for a drug and are not known to be listed, and people's verdicts."""

from collections import defaultdict

from db import evidence as queries
from neat.errors import NeatError
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.records import Review, Signal
from neat.text.vocabulary import Drug
from neat.workflows.drug_evidence import find_drug
from neat.workflows.evidence.reports import project_tally
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project, Role

VERDICTS = ("open", "confirmed", "dismissed")
LONGEST_NOTE = 2000


def find_signals(project: Project, *, minimum: int = MINIMUM_REPORTS) -> list[Signal]:
    """The strongest first. A reviewed pair stays in the list after it stops meeting the rule."""
    tally, drugs = project_tally(project, minimum), project_vocabulary(project).drugs
    current = {(row.drug, row.effect): row for row in tally.signals()}
    histories: dict[tuple[str, str], list[Review]] = {pair: [] for pair in current}
    histories |= _reviews(project)
    return [
        Signal(
            drug=drug,
            effect=effect,
            verdict=history[-1].verdict if history else "open",
            current=(drug, effect) in current,
            treated=effect in drugs.get(drug, Drug(drug)).treats,
            evidence=current.get((drug, effect)) or tally.evidence(drug, effect),
            reviews=history,
        )
        for (drug, effect), history in histories.items()
    ]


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
    found = project_tally(project).evidence(drug, effect)
    if found is None and (drug, effect) not in _reviews(project):
        raise NeatError(f"Nobody reports {effect!r} for {drug}, so there is nothing to review.")
    with project.store.write() as connection:
        queries.add_review(
            connection,
            drug=drug,
            effect=effect,
            verdict=verdict,
            note=note.strip(),
            members=found.members if found else 0,
            reviewer=project.actor.name,
        )


def _reviews(project: Project) -> dict[tuple[str, str], list[Review]]:
    reviews = defaultdict(list)
    with project.store.read() as connection:
        for row in queries.review_rows(connection):
            reviews[row.drug, row.effect].append(Review(*row))
    return reviews
