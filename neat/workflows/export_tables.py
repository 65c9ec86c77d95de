"""Export posts, mentions, cases, exposures and members, as .csv, .jsonl, .xlsx or .parquet."""

from collections.abc import Iterator, Sequence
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

    def batches() -> Iterator[Columns]:
        for ids, post in rows.batches(post_ids, progress):
            with project.derived.read() as connection:
                found = queries.mention_rows(connection, ids.tolist(), details=details)
            if found:
                basics = _mention_cells(found, ids.tolist(), post)
                yield [*basics, *(_detail_cells(project, found) if details else ())]

    return save_table(Table(columns, batches()), path)


def _mention_cells(found: Sequence[Any], ids: list[int], post: dict[str, Any]) -> Columns:
    post_ids, starts, ends, kinds, concepts, statuses, *_ = zip(*found, strict=True)
    sources, keys, texts = (
        list(map(dict(zip(ids, post[name], strict=True)).__getitem__, post_ids))
        for name in ("source", "post_id", "text")
    )
    covered = [text[start:end] for text, start, end in zip(texts, starts, ends, strict=True)]
    # What the vocabulary lacks is named in the post's own words, which could undo a mask.
    names = [own if MASK * 3 in own else name for own, name in zip(covered, concepts, strict=True)]
    negated = list(map(Status.NEGATED.value.__eq__, statuses))
    return sources, keys, starts, ends, covered, kinds, names, negated


def _detail_cells(project: Project, found: Sequence[Any]) -> Columns:
    from neat.evidence.details import onset_of
    from neat.evidence.statements import Kind, report_kind
    from neat.workflows.evidence.counting import denied_posts

    denied = denied_posts(project)
    _, _, _, kinds, _, *read, onsets, passed, serious, confirmed = zip(*found, strict=True)
    counted = [
        kind == "effect"
        and report_kind(row) == Kind.REPORTS
        and (row.confirmed or row.post_id not in denied)
        for kind, row in zip(kinds, found, strict=True)
    ]
    onset = [each and onset_of(each) for each in onsets]
    return *read, onset, passed, serious, confirmed, counted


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
