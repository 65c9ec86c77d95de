"""Posts that need a second look, and a reviewer's decisions on them."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from db.labelling import labels as queries
from db.labelling.labels import current_notes
from neat.errors import NeatError
from neat.workflows.agreement import shared_spans
from neat.workflows.annotating import require_posts
from neat.workflows.labelling.answer_table import UNSURE, answer_table
from neat.workflows.labelling.blinding import may_see
from neat.workflows.labelling.notes import checked_note
from neat.workflows.labels import get_target, list_targets
from neat.workflows.project import Project, Role

DECISIONS = ("yes", "no", "unsure", None)


class CaseKind(StrEnum):
    DISAGREED = "disagreed"
    UNSURE = "unsure"  # and nobody said anything else
    FLAGGED = "flagged"
    SPANS = "spans"  # people marked different ones
    DECIDED = "decided"


@dataclass(frozen=True)
class Cases:
    post_ids: list[int]
    concealed: int  # further ones that the acting person may not see yet


def review_cases(project: Project, kind: CaseKind = CaseKind.DISAGREED) -> Cases:
    """In the order of import. A decision takes a post out of DISAGREED and UNSURE."""
    found: dict[int | None, np.ndarray]
    if kind in (CaseKind.FLAGGED, CaseKind.SPANS):
        posts = _flagged(project) if kind == CaseKind.FLAGGED else _differently_marked(project)
        found = {None: np.array(posts, dtype=np.int64)}
    else:
        found = {t.id: _by_answers(project, t.id, kind) for t in list_targets(project)}
    every: set[int] = set()
    visible: set[int] = set()
    for target_id, post_ids in found.items():
        every.update(post_ids.tolist())
        visible.update(post_ids[may_see(project, post_ids, target_id)].tolist())
    return Cases(sorted(visible), len(every - visible))


def _by_answers(project: Project, target_id: int, kind: CaseKind) -> np.ndarray:
    with project.store.read() as connection:
        decisions = queries.current_decisions(connection, target_id=target_id)
    decided = np.array([row.post_id for row in decisions], dtype=np.int64)
    if kind == CaseKind.DECIDED:
        return decided
    table = answer_table(project)
    rows = table.rows[table.standing(target_id)]
    # A bit for each answer that a post got.
    given = np.zeros(rows["post"].max(initial=0) + 1, dtype=np.uint8)
    np.bitwise_or.at(given, rows["post"], 1 << rows["answer"].astype(np.uint8))
    chosen = given == 1 << UNSURE if kind == CaseKind.UNSURE else np.bitwise_count(given) > 1
    return np.setdiff1d(np.flatnonzero(chosen), decided)


def _flagged(project: Project) -> list[int]:
    with project.store.read() as connection:
        return [note.post_id for note in current_notes(connection) if note.flagged]


def _differently_marked(project: Project) -> list[int]:
    shared = shared_spans(project).items()
    return [post_id for post_id, marked in shared if len({*map(frozenset, marked.values())}) > 1]


def decide(
    project: Project,
    post_id: int,
    target: str,
    answer: str | None,
    *,
    note: str | None = None,
    seen: int | None = None,
) -> None:
    """Rule on a post. The answers stay as they are, and None takes the decision back.

    Without a `note`, a decision that stays the same keeps its reason.
    `seen` is the id of the decision on screen, or 0 if there was none.
    """
    project.require(Role.ADMIN)
    if answer not in DECISIONS:
        raise NeatError(f"{answer!r} is not a decision. Use yes, no or unsure.")
    place = {"post_id": post_id, "target_id": get_target(project, target).id}
    with project.store.write() as connection:
        require_posts(connection, [post_id])
        rows = queries.current_decisions(
            connection, target_id=place["target_id"], post_ids=[post_id]
        )
        old = rows[0] if rows else None
        if note is None:
            note = old.note if old and old.answer == answer else ""
        note = checked_note(note) if answer else ""
        if (answer, note) == ((old.answer, old.note) if old else (None, "")):
            return
        if seen not in (None, old.id if old else 0):
            raise NeatError("This decision was changed meanwhile. Look at it, then decide again.")
        person = queries.annotator_id(connection, project.actor.name)
        queries.add_decision(connection, **place, annotator_id=person, answer=answer, note=note)
