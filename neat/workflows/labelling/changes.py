"""The record of who changed which annotation, and when."""

from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Row

from db.labelling.changes import latest_changes
from db.labelling.labels import annotator_names
from neat.annotation.span_labels import SPAN_LABELS
from neat.workflows.labelling.blinding import may_see
from neat.workflows.project import Project, Role

_HIDDEN = {"answer": "Answered", "decision": "Decided", "note": "Wrote a note"}


class Change(NamedTuple):
    at: float
    who: str
    thread_id: int
    post_id: int
    post: str  # the id in its source
    what: str
    opening: str  # the post's first words


def annotation_changes(
    project: Project,
    *,
    person: str | None = None,
    post_id: int | None = None,
    limit: int | None = 200,
) -> list[Change]:
    """Answers, decisions, spans, links and notes, latest first."""
    project.require(Role.ADMIN)
    with project.store.read() as connection:
        rows = list(latest_changes(connection, person=person, post_id=post_id, limit=limit))
    rows = sorted(rows, key=lambda pair: (pair[1].at, pair[1].id), reverse=True)[:limit]
    visible = may_see(project, np.array([row.post for _, row in rows], dtype=np.int64))
    found = []
    for (kind, row), shown in zip(rows, visible, strict=True):
        what = _describe(kind, row, shown or row.who == project.actor.name)
        found.append(
            Change(
                row.at,
                row.who,
                row.thread_id,
                row.post,
                row.key,
                what,
                " ".join(row.opening.split()),
            )
        )
    return found


def _describe(kind: str, row: Row[Any], shown: bool) -> str:
    if not shown:
        action = _HIDDEN.get(kind, "Changed a span")
        return f"{action}, which stays hidden while the post waits for another opinion"
    match kind:
        case "answer":
            return _answer(row) + (" (imported)" if row.import_id else "")
        case "decision":
            return _decision(row) + (f". Reason: {row.note}" if row.note else "")
        case "span" | "span removed":
            return _span(row, removed=kind != "span")
        case "link":
            return f"Linked “{row.words}” to “{row.goal_words}”"
        case "link removed":
            return f"Removed the link from “{row.words}” to “{row.goal_words}”"
    if row.flagged:
        return "Flagged the post" + (f": {row.text}" if row.text else "")
    return f"Wrote a note: {row.text}" if row.text else "Cleared their note and flag"


def _answer(row: Row[Any]) -> str:
    if row.answer is None:
        return f"Took back {row.earlier or 'an answer'} to “{row.title}”"
    if row.earlier not in (None, "skip", row.answer):
        return f"Changed “{row.title}” from {row.earlier} to {row.answer}"
    if row.answer == "skip":
        return f"Skipped “{row.title}”"
    return f"Answered {row.answer} to “{row.title}”"


def _decision(row: Row[Any]) -> str:
    if row.answer is None:
        return f"Took back the decision on “{row.title}”"
    if row.earlier not in (None, row.answer):
        return f"Changed the decision on “{row.title}” from {row.earlier} to {row.answer}"
    return f"Decided {row.answer} on “{row.title}”"


def _span(row: Row[Any], *, removed: bool) -> str:
    label = SPAN_LABELS[row.label].title if row.label in SPAN_LABELS else row.label
    span = f"“{row.words}” as {label}" + (f" ({row.concept})" if row.concept else "")
    if removed:
        return f"{'Took back the dismissal of' if row.origin == 'rejected' else 'Unmarked'} {span}"
    actions = {"accepted": "Accepted the suggestion", "rejected": "Dismissed the suggestion"}
    return f"{actions.get(row.origin, 'Marked')} {span}"


def annotators(project: Project) -> list[str]:
    """Everybody who is credited with work, with or without an account."""
    with project.store.read() as connection:
        return sorted(annotator_names(connection).values())
