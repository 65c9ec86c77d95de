"""Which posts a person can be given right now, and reserving them."""

from collections.abc import Sequence

import numpy as np

from db.labelling.answers import claims_of_others, replace_claims
from neat.workflows.labelling.answer_table import answer_table
from neat.workflows.labelling.thread_view import outlines_of
from neat.workflows.labels import Target
from neat.workflows.project import Project, Role
from neat.workflows.storage.post_index import post_index
from neat.workflows.study import study_overlap

CLAIM_SECONDS = 15 * 60


class OpenPosts:
    """Posts with text that the acting person has not finished and that have room for them."""

    def __init__(self, project: Project, targets: Sequence[Target]) -> None:
        self._project = project
        # Claims first: a claim ends only after its answer is saved, so neither can be missed.
        with project.store.read() as connection:
            rows = claims_of_others(connection, project.actor.name)
        claimed, claimants = np.array([*map(tuple, rows)], np.int64).reshape(-1, 2).T
        table, index, overlap = answer_table(project), post_index(project), study_overlap(project)
        self.own = table.by(project.actor.name)
        self._begun = np.zeros(len(index), dtype=bool)
        self.mask = np.zeros(len(index), dtype=bool)  # by post id
        for target in targets:
            posts, people = table.pairs(target.id)
            taken = overlap.filled(np.append(posts, claimed), np.append(people, claimants))
            finished = self.own["post"][self.own["target"] == target.id]
            is_open = index.has_text & ~index.mask(np.append(taken, finished))
            self._begun |= is_open & index.mask(posts)
            self.mask |= is_open

    def __contains__(self, post_id: int) -> bool:
        return 0 < post_id < len(self.mask) and self.mask[post_id]

    def waiting(self, among: np.ndarray) -> np.ndarray:
        """The ids of those that somebody else has answered. `among` is a mask."""
        return np.flatnonzero(self._begun & among)

    def in_thread_of(self, post_id: int) -> list[int]:
        return [
            post for post in outlines_of(self._project, [post_id])[post_id].order if post in self
        ]

    def take(self, post_ids: Sequence[int]) -> None:
        self.mask[[post for post in post_ids if post in self]] = False


def reserve(project: Project, post_ids: Sequence[int]) -> None:
    """From now on the acting person holds these posts and no others."""
    project.require(Role.ANNOTATOR)
    with project.store.write() as connection:
        replace_claims(connection, project.actor.name, post_ids, seconds=CLAIM_SECONDS)


def give_back(project: Project) -> None:
    reserve(project, [])
