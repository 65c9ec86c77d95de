"""A check's figures, and whether they still describe the project."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

from db.labelling import checks as queries
from neat.evidence.checks.answers import Answer, agreement_of
from neat.evidence.checks.estimates import Sample
from neat.evidence.checks.records import FEWEST_CHECKED, Check, CheckedEffect, StratumCount
from neat.evidence.checks.sampling import STRATUM_NAMES, Stratum
from neat.evidence.cohort import Cohort
from neat.evidence.wording import counted
from neat.text.mention_record import NO_CONCEPT
from neat.workflows.checks.population import posts_by_member, unchanged
from neat.workflows.checks.stored import StoredCheck, existing_check, latest_check
from neat.workflows.evidence.counting import staleness, unread_posts
from neat.workflows.evidence.tally import Tally
from neat.workflows.project import Project
from neat.workflows.reading.state import mention_state
from neat.workflows.storage.post_index import post_index


def check_of(project: Project, cohort: Cohort) -> Check | None:
    """A check is of a whole drug or class, so a filtered cohort has none."""
    if cohort.brand or cohort.limits or not (stored := latest_check(project, cohort.name)):
        return None
    return replace(
        project.memory.get(f"check of {cohort.name}", stored.revision, lambda: _figures(stored)),
        outdated=_outdated(project, cohort, stored),
        reader_changed=stored.row.reader != mention_state(project).readers,
    )


def draw_inputs(project: Project) -> str:
    """While these stay the same, so do the posts that a check must cover."""
    return f"{post_index(project).revision} {mention_state(project).readers}"


def has_figures(stored: StoredCheck) -> bool:
    return len(stored.counted) >= max(1, min(FEWEST_CHECKED, len(stored.members)))


def settled_answers(project: Project) -> dict[tuple[int, str], Answer]:
    """By reporter and drug, from every drug's check."""
    with project.store.read() as connection:
        drugs = {row.drug for row in queries.check_rows(connection)}
    checks = [existing_check(project, drug) for drug in drugs]
    return {
        (member.reporter, check.drug): answer
        for check in checks
        for member in check.members
        if member.id in check.histories and (answer := check.settled(member))
    }


def _outdated(project: Project, cohort: Cohort, stored: StoredCheck) -> str | None:
    if stored.row.inputs == (inputs := draw_inputs(project)):
        return None
    if unread := unread_posts(project):
        return f"{counted(unread, 'post is', 'posts are')} not yet read, and may be about the drug."

    def compare() -> str | None:
        posts = posts_by_member(Tally(project, cohort))
        everybody = posts.keys() | {member.reporter for member in stored.members}
        if changed := len(everybody) - len(unchanged(project, stored.members, posts)):
            members = counted(changed, "member has", "members have")
            return f"{members} gained or lost posts about the drug since the sample was drawn."
        return None

    revision = inputs, stored.drawn, staleness(project)
    return project.memory.get(f"changes since the check of {cohort.name}", revision, compare)


def _figures(stored: StoredCheck) -> Check:
    histories = [stored.histories[member.id] for member in stored.sample]
    strata = [member.stratum for member in stored.members]
    members, checked = Counter(strata), Counter(strata[: len(stored.counted)])
    takers = sum(count for stratum, count in members.items() if stratum <= Stratum.TAKES)
    sample = stored.estimator() if has_figures(stored) else None
    return Check(
        drug=stored.drug,
        number=stored.number,
        seed=stored.row.seed,
        people=stored.row.people,
        drawn_on=f"{datetime.fromtimestamp(stored.row.drawn_at, UTC):%Y-%m-%d}",
        members=len(strata),
        size=len(histories),
        answers=dict(Counter(person for history in histories for person in history.latest)),
        settled=sum(stored.settled(member) is not None for member in stored.sample),
        disputed=sum(history.is_disputed for history in histories),
        checked=len(stored.counted),
        outdated=None,
        reader_changed=False,
        strata=[
            StratumCount(STRATUM_NAMES[s], members[s], checked[s]) for s in Stratum if members[s]
        ],
        agreement=agreement_of(histories),
        model_takers=takers,
        overall=sample.overall() if sample else None,
        effects=_effects(sample, takers) if sample else [],
    )


def _effects(sample: Sample, model_takers: int) -> list[CheckedEffect]:
    """Those that the model counts or a person found, the commonest first."""
    rows = []
    for effect in sample.effects:
        members, confirmed, rejected, added = sample.verdicts(effect)
        if (members or added) and (corrected := sample.share(effect)):
            share = members / model_takers if model_takers else None
            rows.append(
                CheckedEffect(effect, members, share, confirmed, rejected, added, corrected)
            )
    return sorted(rows, key=lambda r: (r.effect in NO_CONCEPT, -r.corrected.value, -r.members))
