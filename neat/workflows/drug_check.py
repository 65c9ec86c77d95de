"""Check a drug: people read a random sample of its members, and the shares are corrected.

A check keeps the reader's findings as they were at the draw, and its answers change no count and
train no model. So nothing that happens afterwards can make the sample flatter the reader.
"""

import time
from collections.abc import Sequence

import numpy as np

from db.labelling import checks as queries
from db.labelling.checks import DrawnMember
from db.settings import record_event
from neat.errors import NeatError
from neat.evidence.checks.records import FEWEST_CHECKED, Check
from neat.evidence.checks.sampling import checking_order
from neat.workflows.checks.desk import next_member, save_answer
from neat.workflows.checks.population import as_read, posts_by_member, unchanged
from neat.workflows.checks.results import check_of, draw_inputs, has_figures
from neat.workflows.checks.spreadsheet import load_answers, write_sample
from neat.workflows.checks.stored import changing_check, existing_check, latest_check
from neat.workflows.evidence.cohorts import find_cohort, find_drug
from neat.workflows.evidence.counting import staleness
from neat.workflows.evidence.tally import Tally
from neat.workflows.project import Project, Role
from neat.workflows.reading.state import mention_state
from neat.workflows.storage.post_index import post_index

__all__ = [
    "change_check",
    "checks_needed",
    "drug_check",
    "load_answers",
    "next_member",
    "save_answer",
    "start_check",
    "update_check",
    "write_sample",
]

USUAL_SIZE = 100
SMALL_DRUG = 150  # members, up to which checking everything is the default


def drug_check(project: Project, drug: str) -> Check | None:
    """The drug's check with its figures so far, or None if it has none."""
    return check_of(project, find_cohort(project, drug))


def has_check(project: Project, drug: str) -> bool:
    return latest_check(project, find_drug(project, drug)) is not None


def checked_drugs(project: Project) -> list[str]:
    """The drugs that have a check, finished or not. The one started last comes first."""
    with project.store.read() as connection:
        drugs = dict.fromkeys(row.drug for row in reversed(queries.check_rows(connection)))
    return [drug for drug in drugs if _is_known(project, drug)]


def members_to_draw(project: Project, drug: str) -> int:
    """How many members a check that started now would draw from."""
    tally = Tally(project, find_cohort(project, drug))
    revision = tally.cohort, tally.token, post_index(project).revision
    return project.memory.get("members to draw", revision, lambda: len(posts_by_member(tally)))


def start_check(
    project: Project,
    drug: str,
    *,
    size: int | None = None,
    people: int = 1,
    seed: int | None = None,
    again: bool = False,
) -> Check:
    """Draw a sample of `size` members: by default 100, or all of a small drug's.

    With `again` it replaces the drug's check. Members who are drawn again keep their answers.
    """
    project.require(Role.ADMIN if again else Role.ANNOTATOR)
    _refuse_bad_plan(size, people)
    with project.lock("import", _refuse_to_wait):  # no member may come or go during the draw
        tally = _fully_read(project, drug)
        name, inputs = tally.cohort.name, draw_inputs(project)
        seed = _new_seed(project, name, seed, again)
        if not (posts := posts_by_member(tally)):
            raise NeatError(f"No post discusses {name}, so there is nothing to check.")
        members = _in_order(as_read(tally, posts, [seed]))
        size = size or (len(members) if len(members) <= SMALL_DRUG else USUAL_SIZE)
        plan = {"drug": name, "seed": seed, "people": people, "size": min(size, len(members))}
        reader = mention_state(project).readers
        with project.store.write() as connection:
            check_id = queries.add_check(
                connection, **plan, reader=reader, inputs=inputs, drawn_at=time.time()
            )
            queries.place_members(connection, check_id, members)
            queries.carry_answers_over(connection, name, check_id)
            record_event(connection, project.actor.name, "started a check", **plan)
    return _result(project, name)


def change_check(
    project: Project, drug: str, *, size: int | None = None, people: int | None = None
) -> Check:
    """Check more members or fewer, or ask for a second person. All answers stay."""
    project.require(Role.ANNOTATOR)
    _refuse_bad_plan(size, people)
    with changing_check(project, find_drug(project, drug)) as (connection, check):
        if people and people < check.row.people:
            project.require(Role.ADMIN)
        plan = {
            "size": min(size or check.row.size, len(check.members)),
            "people": people or check.row.people,
        }
        queries.change_check(connection, check.row.id, **plan)
        record_event(connection, project.actor.name, "changed a check", drug=check.drug, **plan)
    return _result(project, drug)


def update_check(project: Project, drug: str) -> Check:
    """Let members who are new, or whose posts have changed, draw their lots too.

    The sample grows by as many of them as keeps it random. The other members' answers stay.
    """
    project.require(Role.ANNOTATOR)
    with project.lock("import", _refuse_to_wait):
        tally = _fully_read(project, drug)
        check, inputs = existing_check(project, tally.cohort.name), draw_inputs(project)
        with project.store.read() as connection:
            stored = queries.drawn_members(connection, check.row.id)
        posts = posts_by_member(tally)
        kept = unchanged(project, stored, posts)
        changed = {reporter: own for reporter, own in posts.items() if reporter not in kept}
        new = as_read(tally, changed, [check.row.seed, 1 + len(stored)])
        members, sampled = _in_order([*kept.values(), *new]), {m.id for m in check.sample}
        places = [place for place, member in enumerate(members, 1) if member.id in sampled]
        size = len(members) if check.sample == check.members else max([len(sampled), *places])
        with project.store.write() as connection:
            queries.place_members(connection, check.row.id, members)
            queries.change_check(
                connection, check.row.id, size=size, inputs=inputs, drawn_at=time.time()
            )
            record_event(connection, project.actor.name, "updated a check", drug=check.drug)
    return _result(project, drug)


def checks_needed(project: Project, drug: str, effect: str, width: float) -> int:
    """About how many more members must be checked for the effect's interval to be no wider than
    `width`, from end to end: 0.1 is ten percentage points."""
    check = existing_check(project, find_drug(project, drug))
    if not 0 <= width < 1:
        raise NeatError("A width lies between 0 and 100 percentage points.")
    if not has_figures(check):
        raise NeatError(f"Check {FEWEST_CHECKED} members first. Their answers show what is needed.")
    sample, effect = check.estimator(), check.effect_called(effect)
    if effect not in sample.effects:
        raise NeatError(f"Neither the model nor the check found {effect} in these members' posts.")
    return sample.checks_for(effect, width) - len(check.counted)


def _is_known(project: Project, drug: str) -> bool:
    """A checked drug may since have been taken out of the vocabulary, or merged with another."""
    try:
        return find_drug(project, drug) == drug
    except NeatError:
        return False


def _refuse_bad_plan(size: int | None, people: int | None) -> None:
    if size is not None and size < 1:
        raise NeatError("A sample needs at least one member.")
    if people not in (None, 1, 2):
        raise NeatError("Each member is read by one person or by two.")


def _refuse_to_wait(step: str, done: int, total: int) -> None:
    raise NeatError("Posts are being imported or removed. Draw the sample once that has finished.")


def _fully_read(project: Project, drug: str) -> Tally:
    tally = Tally(project, find_cohort(project, drug))
    if behind := staleness(project):
        raise NeatError(f"{behind} A sample can be drawn once the analysis has caught up.")
    return tally


def _new_seed(project: Project, drug: str, seed: int | None, again: bool) -> int:
    """A used seed would draw the members whom people have read, and may have corrected since."""
    with project.store.read() as connection:
        used = [row.seed for row in queries.check_rows(connection, drug)]
    if used and not again:
        raise NeatError(f"{drug} already has a check. Go on with it, or start again (--again).")
    if seed is not None and (seed in used or not 0 <= seed < 2**31):
        raise NeatError(f"The seed {seed} is out of range, or has been used for {drug} before.")
    return max(used, default=-1) + 1 if seed is None else seed


def _in_order(members: Sequence[DrawnMember]) -> list[DrawnMember]:
    strata, lots = (
        np.array([m.stratum for m in members], dtype=int),
        np.array([m.lot for m in members]),
    )
    return [members[at] for at in checking_order(strata, lots)]


def _result(project: Project, drug: str) -> Check:
    check = drug_check(project, drug)
    assert check is not None
    return check
