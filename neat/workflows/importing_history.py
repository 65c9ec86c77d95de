"""The project's imports, and taking one back."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from db import imports as queries
from db.settings import record_event
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.imports.unfinished import finish_imports
from neat.workflows.project import Project, Role

UNDO_TASK = "neat.workflows.importing_history:undo_import"


@dataclass(frozen=True)
class PastImport:
    id: int
    files: str
    source: str
    imported_by: str
    created_at: float
    new_posts: int
    labels: int
    spans: int
    updated_thanks: int
    updated_posts: int
    known_posts: int


@dataclass(frozen=True)
class UndoEffect:
    """What goes when an import is taken back."""

    id: int
    posts: int  # that no other import holds
    other_work: dict[str, int]  # labels, spans and so on that this import did not bring
    later_imports: int  # from format 0001, which did not note the known posts that they held

    def describe_other_work(self) -> str:
        counts = self.other_work.items()
        return ", ".join(
            f"{n:,} {kind.removesuffix('s') if n == 1 else kind}" for kind, n in counts
        )


def list_imports(project: Project) -> list[PastImport]:
    """Newest first."""
    with project.store.read() as connection:
        rows = queries.import_rows(connection)
    counts = ("new_posts", "labels", "spans", "updated_thanks", "updated_posts", "known_posts")
    return [
        PastImport(
            row.id,
            row.description,
            ", ".join(row.summary.get("sources", ())),
            row.imported_by,
            row.created_at,
            *(row.summary.get(name, 0) for name in counts),
        )
        for row in rows
    ]


def undo_effect(project: Project, import_id: int) -> UndoEffect:
    with project.store.read() as connection:
        return _effect(connection, _find(connection, import_id))


def undo_import(
    project: Project, import_id: int, *, delete_work: bool = False, progress: Progress = silent
) -> UndoEffect:
    """Remove the posts, labels and spans that no other import holds, and undo its other changes.

    If anybody has since worked on those posts, this is refused unless `delete_work` is set.
    """
    project.require(Role.ADMIN)
    with project.lock("import", progress):
        progress("Taking the import back", 0, 0)
        finish_imports(project, apart_from=import_id)
        with project.store.write() as connection:
            batch = _find(connection, import_id)
            effect = _effect(connection, batch)
            if effect.other_work and not delete_work and not batch.withdrawn:
                raise NeatError(
                    f"Taking back import {import_id} would also delete work done since: "
                    f"{effect.describe_other_work()}. Nothing was changed. To go ahead, keep a "
                    "copy with `neat backup FILE` and add --delete-work."
                )
            queries.withdraw(connection, import_id)
            queries.renew_revision(connection)
            detail = {"id": import_id, "posts": effect.posts, **effect.other_work}
            record_event(connection, project.actor.name, "took back an import", **detail)
        finish_imports(project)
    return effect


def _find(connection: Connection, import_id: int) -> Any:
    for row in queries.import_rows(connection):
        if row.id == import_id:
            return row
    raise NeatError(f"There is no import {import_id}. `neat imports` lists them.")


def _effect(connection: Connection, batch: Any) -> UndoEffect:
    posts = queries.post_count(connection, batch)
    later = [row for row in queries.import_rows(connection) if row.id > batch.id]
    overlapping = sum(
        1
        for row in later
        if posts and row.summary.get("known_posts") and "files" not in row.summary
    )
    return UndoEffect(batch.id, posts, queries.work_at_stake(connection, batch), overlapping)
