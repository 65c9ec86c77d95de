"""How far mention finding has come. Light enough for the web process."""

from typing import NamedTuple

from db.derived_store import read_state
from neat.workflows.project import Project

PUBLISHED, STAGED = "mentions", "mentions_staged"


class MentionState(NamedTuple):
    """The recipe that the rows were found by, and the last post that they cover."""

    recipe: str = ""
    last_post: int = 0
    token: str = ""  # new with every change to the rows
    vocabulary: str = ""  # the fingerprint of the recipe's vocabulary


def mention_state(project: Project, name: str = PUBLISHED) -> MentionState:
    with project.derived.read() as connection:
        return MentionState(*read_state(connection, name) or ())
