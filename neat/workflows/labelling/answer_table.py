"""Everybody's current answers as arrays, kept up to date by reading only the new rows.

The queue, the progress line and blinding consult all answers several times a second.
"""

import threading
from dataclasses import dataclass

import numpy as np

from db.labelling.answers import label_state, latest_after
from db.labelling.labels import annotator_names
from neat.workflows.project import Project

NO, YES, UNSURE, SKIP, WITHDRAWN = range(5)
ANSWERS = ("no", "yes", "unsure", "skip", None)

_ROW = np.dtype(
    [
        ("id", np.int64),
        ("post", np.int64),
        ("target", np.int64),
        ("person", np.int64),
        ("answer", np.int8),
        ("picked_by", "S16"),
        ("seconds", np.float32),  # NaN for an imported or edited answer
        ("created_at", np.float64),
    ]
)


@dataclass(frozen=True)
class AnswerTable:
    """A row for each post, target and person, oldest first. Skips count; withdrawals do not."""

    rows: np.ndarray
    people: dict[int, str]
    epoch: tuple[object, ...] = ()
    last_id: int = 0

    def person(self, name: str) -> int:
        """0 for somebody who has not done anything yet."""
        return next((person for person, known in self.people.items() if known == name), 0)

    def by(self, name: str) -> np.ndarray:
        return self.rows[self.rows["person"] == self.person(name)]

    def standing(self, target_id: int | None = None) -> np.ndarray:
        """True for the rows that say yes, no or unsure, about one target or any."""
        chosen = self.rows["answer"] != SKIP
        return chosen if target_id is None else chosen & (self.rows["target"] == target_id)

    def pairs(self, target_id: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The post and the person of each standing answer."""
        chosen = self.standing(target_id)
        return self.rows["post"][chosen], self.rows["person"][chosen]


_EMPTY = AnswerTable(np.zeros(0, _ROW), {})
_updating = threading.Lock()


def answer_table(project: Project) -> AnswerTable:
    with _updating, project.store.read() as connection:
        epoch, last_id = label_state(connection)

        def with_new_rows() -> AnswerTable:
            table = project.memory.last("answers") or _EMPTY
            if table.epoch != epoch or table.last_id > last_id:
                table = _EMPTY
            new = [
                (*row[:4], ANSWERS.index(row.answer), row.picked_by or "", *row[6:])
                for row in latest_after(connection, table.last_id)
            ]
            rows = _merged(table.rows, np.array(new, _ROW))
            return AnswerTable(rows, annotator_names(connection), epoch, last_id)

        return project.memory.get("answers", (epoch, last_id), with_new_rows)


def _merged(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    keys = ["post", "target", "person"]
    replacing = set(new[keys].tolist())
    nearby = np.flatnonzero(np.isin(old["post"], new["post"])).tolist()
    replaced = [row for row in nearby if old[keys][row].item() in replacing]
    kept = np.delete(old, replaced) if replaced else old
    return np.concatenate([kept, new[new["answer"] != WITHDRAWN]])
