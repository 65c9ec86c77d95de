"""How far reading has come, and what it made of each post. Light enough for the web process."""

from typing import NamedTuple

import numpy as np

from db import mentions as queries
from db.derived_store import read_state
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

PUBLISHED = "mentions"


class MentionState(NamedTuple):
    """What the last finished scan saw. The network may still be reading the posts that it chose."""

    recipe: str = ""  # the reader and the vocabulary
    last_post: int = 0
    token: str = ""  # new with every change to the mentions or the exposures
    vocabulary: str = ""  # the fingerprint of the recipe's vocabulary
    revision: str = ""  # of the posts
    unread: int = 0  # posts that wait for the network
    second_reader: int = 0  # whose readings count; -1 halfway from one reader to another
    second_reading: int = 0  # the id of the last one that does

    @property
    def readers(self) -> str:
        """Changes whenever the same post may be read otherwise."""
        second = f" {self.second_reader} {self.second_reading}" if self.second_reader else ""
        return self.recipe + second


def mention_state(project: Project) -> MentionState:
    with project.derived.read() as connection:
        return MentionState(*read_state(connection, PUBLISHED) or ())


def reader_chances(project: Project) -> np.ndarray:
    """By post id, the probability of the post's likeliest report, then of its likeliest coping.

    They are the built-in reader's own, without people's marks: 0 for a post that its first stage
    skipped, and NaN for one that is not read yet.
    """
    state, index = mention_state(project), post_index(project)

    def load() -> np.ndarray:
        with project.derived.read() as connection:
            rows = np.fromiter(queries.chances(connection), dtype=(np.float64, 3))
        rows = rows[rows[:, 0] < len(index)]
        chances = np.full((len(index), 2), np.nan, dtype=np.float32)
        chances[rows[:, 0].astype(np.int64)] = rows[:, 1:]
        return chances

    revision = state.recipe, state.revision, state.unread, index.revision
    return project.memory.get("reader chances", revision, load)
