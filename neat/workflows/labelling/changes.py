"""The record of who changed which annotation, and when."""

from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Row

from db.changes import latest_changes
from db.labels import annotator_names
from neat.annotation.span_labels import SPAN_LABELS
from neat.workflows.labelling.blinding import may_see
from neat.workflows.project import Project, Role

SPAN_ACTIONS = {"drawn": "Marked", "accepted": "Accepted", "rejected": "Dismissed"}


class Change(NamedTuple):
    at: float
    who: str
    thread_id: int
    post_id: int
    post: str  # the id in its source
    what: str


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
        found.append(Change(row.at, row.who, row.thread_id, row.post, row.key, what))
    return found


def _describe(kind: str, row: Row[Any], shown: bool) -> str:
    if not shown:
        return f"{kind.capitalize()}, hidden while the post waits for another opinion"
    match kind:
        case "answer":
            imported = " (imported)" if row.import_id else ""
            return f"{row.title}: {row.answer or 'answer taken back'}{imported}"
        case "decision":
            return f"Decision on {row.title}: {row.answer or 'taken back'}. {row.note}".strip(" .")
        case "span" | "span removed":
            action = SPAN_ACTIONS[row.origin] if kind == "span" else "Removed"
            label = SPAN_LABELS[row.label].title if row.label in SPAN_LABELS else row.label
            return f"{action}: “{row.words}” as {label}" + (
                f", {row.concept}" if row.concept else ""
            )
        case "link" | "link removed":
            return f"{kind.capitalize()}: “{row.words}” to “{row.goal_words}”"
    return f"{'Flagged' if row.flagged else 'Note'}: {row.text or '(no text)'}"


def annotators(project: Project) -> list[str]:
    """Everybody who is credited with work, with or without an account."""
    with project.store.read() as connection:
        return sorted(annotator_names(connection).values())
