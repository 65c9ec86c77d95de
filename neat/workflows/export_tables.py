"""Export posts, mentions, cases, exposures and members, as .csv, .jsonl, .xlsx or .parquet."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from db import exports as queries
from neat.corpus.privacy.masking import MASK
from neat.corpus.writers.table import Columns, Table
from neat.progress import Progress, silent
from neat.text.mention_record import Status
from neat.workflows.exports.output_files import Exported, PathLike, save_table
from neat.workflows.exports.rows import POST_COLUMNS, PostRows, cells
from neat.workflows.labels import list_targets
from neat.workflows.posts import load_members
from neat.workflows.project import Project, Role
from neat.workflows.scores import Scores, load_scores
from neat.workflows.storage.post_index import post_index

if TYPE_CHECKING:
    from neat.workflows.selection import PostFilter

MENTION_COLUMNS: dict[str, type] = {
    "source": str,
    "post_id": str,
    "start": int,
    "end": int,
    "text": str,
    "kind": str,
    "concept": str,
    "negated": bool,
}
MENTION_DETAILS: dict[str, type] = {
    **dict.fromkeys(("status", "drug", "effect", "outcome"), str),
    "probability": float,
    **dict.fromkeys(("whose", "onset"), str),
    **dict.fromkeys(("passed", "serious", "confirmed", "counted"), bool),
}
MEMBER_COLUMNS: dict[str, type] = {
    "source": str,
    "author": str,
    "posts": int,
    "thanks": int,
    "credibility": float,
    "cluster": int,
    "rated": bool,
    "credibility_low": float,
    "credibility_high": float,
}


def export_posts(
    project: Project,
    path: PathLike,
    *,
    wanted: "PostFilter | None" = None,
    masked: bool = True,
    progress: Progress = silent,
) -> Exported:
    """Posts with each target's score and prediction, which are empty before the first analysis."""
    post_ids = _chosen(project, wanted)
    rows = PostRows(project, masked=masked)
    scores = {target.name: load_scores(project, target.id) for target in list_targets(project)}
    columns = dict(POST_COLUMNS)
    for name in scores:
        columns |= {f"{name}_score": float, f"{name}_predicted": bool}

    def batches() -> Iterator[Columns]:
        for ids, post in rows.batches(post_ids, progress):
            yield [*post.values(), *(c for s in scores.values() for c in _score_cells(s, ids))]

    return save_table(Table(columns, batches(), len(post_ids)), path)


def _chosen(project: Project, wanted: "PostFilter | None") -> np.ndarray:
    if wanted is None:
        return post_index(project).ids
    from neat.workflows.selection import select_posts  # slow to import, next to a whole export

    return select_posts(project, wanted)


def _score_cells(scores: Scores | None, ids: np.ndarray) -> list[list[Any]]:
    if scores is None:
        return [[None] * len(ids)] * 2
    values = scores.values[ids]
    unscored = np.isnan(values)
    return [cells(values, missing=unscored), cells(values >= scores.threshold, missing=unscored)]


def export_mentions(
    project: Project,
    path: PathLike,
    *,
    wanted: "PostFilter | None" = None,
    details: bool = False,
    masked: bool = True,
    progress: Progress = silent,
) -> Exported:
    """The drugs, effects and coping in the posts. `details` adds how each was read."""
    from neat.workflows.evidence.counting import catch_up  # slow to import

    catch_up(project, progress)  # or the file would silently lack the newest posts
    post_ids = _chosen(project, wanted)
    rows = PostRows(project, masked=masked)
    columns = MENTION_COLUMNS | (MENTION_DETAILS if details else {})

    def mentions() -> Iterator[tuple[Any, ...]]:
        for ids, post in rows.batches(post_ids, progress):
            yield from (row[: len(columns)] for row in _mentions(project, ids.tolist(), post))

    return save_table(Table.of_rows(columns, mentions()), path)


def _mentions(project: Project, ids: list[int], post: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    from neat.evidence.details import onset_of
    from neat.evidence.statements import Kind, report_kind
    from neat.workflows.evidence.counting import denied_posts

    posts = dict(
        zip(ids, zip(post["source"], post["post_id"], post["text"], strict=True), strict=True)
    )
    with project.derived.read() as connection:
        found: Any = queries.mention_rows(connection, ids)
    denied = denied_posts(project)
    for row in found:
        post_id, start, end, kind, concept, status, *read, onset, passed, serious, confirmed = row
        source, key, text = posts[post_id]
        covered = text[start:end]
        # What the vocabulary lacks is named in the post's own words, which could undo a mask.
        name = covered if MASK * 3 in covered else concept
        stands = kind == "effect" and (confirmed or post_id not in denied)
        yield (
            *(source, key, start, end, covered, kind, name, status == Status.NEGATED, status),
            *(*read, onset and onset_of(onset), passed, serious, confirmed),
            stands and report_kind(row) == Kind.REPORTS,
        )


def export_cases(project: Project, path: PathLike, *, progress: Progress = silent) -> Exported:
    """A row for each member, drug and effect that the evidence counts."""
    from neat.workflows.exports.cases import case_table  # slow to import

    return save_table(case_table(project, progress), path)


def export_exposures(project: Project, path: PathLike, *, progress: Progress = silent) -> Exported:
    """A row for each post and each drug that its writer takes or took."""
    from neat.workflows.exports.cases import exposure_table

    return save_table(exposure_table(project, progress), path)


def export_members(project: Project, path: PathLike, *, progress: Progress = silent) -> Exported:
    """Every member. One who is not `rated` has credibility 1, or none before an analysis."""
    project.require(Role.VIEWER)
    progress("Exporting", 0, 0)
    with project.derived.read() as connection:
        findings = queries.member_findings(connection)
    rows = [
        (m.source, m.name, m.posts, m.thanks, *findings.get(m.id, (None, None, False, None, None)))
        for m in load_members(project)
    ]
    return save_table(Table.of_rows(MEMBER_COLUMNS, rows), path)
