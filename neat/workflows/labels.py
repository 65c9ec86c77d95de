"""Targets, people's current answers, and the labels that models learn from."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from db.labelling import labels as queries
from neat.annotation.consensus import settle
from neat.annotation.strategies import PickedBy
from neat.errors import NeatError
from neat.workflows.labelling.answer_table import ANSWERS, answer_table
from neat.workflows.project import Project


class Target(NamedTuple):
    id: int
    name: str  # in commands and column names
    title: str  # on screen
    built_in: str | None  # "adr" or "coping", whatever it is called now
    guideline: str | None
    retired: bool


class PostAnswer(NamedTuple):
    id: int
    post_id: int
    target_id: int
    annotator: str
    answer: str  # yes, no or unsure
    picked_by: str | None
    created_at: float


@dataclass(frozen=True)
class TrainingLabels:
    """The settled labels of one target, in the order in which their posts were answered."""

    post_ids: np.ndarray
    positive: np.ndarray
    audit: np.ndarray  # the post was picked at random, so it may measure accuracy

    def __len__(self) -> int:
        return len(self.post_ids)

    @property
    def fingerprint(self) -> int:
        """Changes with any label, but not with their order."""
        table = np.column_stack([self.post_ids, self.positive, self.audit])
        return zlib.crc32(table[np.argsort(self.post_ids)].tobytes())

    def with_text(self, has_text: np.ndarray) -> "TrainingLabels":
        """Those whose posts have text, given that flag by post id."""
        usable = np.append(has_text, False).take(self.post_ids, mode="clip")
        return TrainingLabels(self.post_ids[usable], self.positive[usable], self.audit[usable])


def list_targets(project: Project, *, retired: bool = False) -> list[Target]:
    """The targets in use; with `retired`, the retired ones too."""
    with project.store.read() as connection:
        targets = [Target(*row) for row in queries.target_rows(connection)]
    return [target for target in targets if retired or not target.retired]


def get_target(project: Project, name: str) -> Target:
    """By name. "adr" and "coping" still find the built-in targets after a rename."""
    targets = list_targets(project, retired=True)
    named = {target.name: target for target in targets}
    found = named.get(name) or next((t for t in targets if t.built_in == name), None)
    if found is None:
        raise NeatError(f"There is no target {name!r}. This project has: {', '.join(named)}.")
    return found


def current_answers(
    project: Project, *, target_id: int | None = None, post_ids: Iterable[int] | None = None
) -> list[PostAnswer]:
    """Everybody's standing answers, oldest first."""
    with project.store.read() as connection:
        rows = queries.current_answers(connection, target_id=target_id, post_ids=post_ids)
    return [PostAnswer(*row) for row in rows]


def training_labels(project: Project, target_id: int) -> TrainingLabels:
    table = answer_table(project)
    rows = table.rows[table.standing(target_id)]
    with project.store.read() as connection:
        decisions = queries.current_decisions(connection, target_id=target_id)
    votes: dict[int, list[str]] = defaultdict(list)
    for post_id, answer in rows[["post", "answer"]].tolist():
        votes[post_id].append(str(ANSWERS[answer]))
    audited = set(rows["post"][rows["picked_by"] == PickedBy.AUDIT.encode()].tolist())
    decided = {row.post_id: row.answer for row in decisions}
    outcomes = {post: settle(votes.get(post, []), decided.get(post)) for post in votes | decided}
    settled = {post: label for post, label in outcomes.items() if label is not None}
    return TrainingLabels(
        post_ids=np.array(list(settled), dtype=np.int64),
        positive=np.array(list(settled.values()), dtype=bool),
        audit=np.array([post in audited for post in settled], dtype=bool),
    )


def label_revision(project: Project) -> str:
    """A cheap token that changes whenever a model's training data may have."""
    with project.store.read() as connection:
        return queries.label_revision(connection)


def span_revision(project: Project) -> str:
    """A cheap token that changes with the posts, spans and links."""
    with project.store.read() as connection:
        return queries.span_revision(connection)
