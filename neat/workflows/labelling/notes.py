"""A person's note on a post, and flags for discussion."""

from typing import NamedTuple

from db.labelling import labels as queries
from db.labelling.labels import annotator_id
from db.settings import record_event
from neat.errors import NeatError
from neat.workflows.annotating import require_posts
from neat.workflows.project import Project, Role

MAX_NOTE = 5000


class Note(NamedTuple):
    id: int
    post_id: int
    annotator: str
    text: str
    flagged: bool


def save_note(
    project: Project, post_id: int, text: str, *, flagged: bool = False, seen: int | None = None
) -> Note:
    """Replace one's own note. `seen` is the id of the note on screen, or 0 if there was none."""
    project.require(Role.ANNOTATOR)
    name, text = project.actor.name, checked_note(text)
    with project.store.write() as connection:
        require_posts(connection, [post_id])
        notes = (Note(*row) for row in queries.current_notes(connection, [post_id]))
        old = next((n for n in notes if n.annotator == name), Note(0, post_id, name, "", False))
        if (old.text, old.flagged) == (text, flagged):
            return old
        if seen not in (None, old.id):
            raise NeatError(
                f"You changed this note in another tab, to {old.text!r}. Save again to replace it."
            )
        values = {"post_id": post_id, "text": text, "flagged": flagged}
        note_id = queries.add_note(
            connection, annotator_id=annotator_id(connection, name), **values
        )
    return Note(note_id, post_id, name, text, flagged)


def checked_note(text: str) -> str:
    if len(text) > MAX_NOTE:
        raise NeatError(f"The note has {len(text):,} characters, and the limit is {MAX_NOTE:,}.")
    return text.strip()


def close_flags(project: Project, post_id: int) -> list[int]:
    """Mark a post's discussion as done. The notes stay. Returns the ids of those closed."""
    project.require(Role.ADMIN)
    with project.store.write() as connection:
        if closed := queries.close_flags(connection, post_id):
            record_event(connection, project.actor.name, "closed a flag", post=post_id)
    return closed


def reopen_flags(project: Project, post_id: int, note_ids: list[int]) -> None:
    """Undo `close_flags`."""
    project.require(Role.ADMIN)
    with project.store.write() as connection:
        if queries.reopen_flags(connection, post_id, note_ids):
            record_event(connection, project.actor.name, "reopened a flag", post=post_id)
