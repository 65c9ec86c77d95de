"""Export people's work as tables: labels, spans, links and review decisions. For admins."""

from collections.abc import Iterator
from typing import Any

from neat.corpus.writers.annotated import AnnotatedPost, Link, Span
from neat.corpus.writers.table import Table
from neat.progress import Progress, silent
from neat.workflows.exports.output_files import Exported, PathLike, save_table
from neat.workflows.exports.work import annotated_posts
from neat.workflows.project import Project

_POST: dict[str, type] = {"source": str, "post_id": str}
_SPAN: dict[str, type] = {"start": int, "end": int, "text": str, "label": str}
LABEL_COLUMNS = _POST | {"annotator": str, "target": str, "answer": str}
SPAN_COLUMNS = _POST | {"annotator": str} | _SPAN
DECISION_COLUMNS = _POST | {"target": str, "decision": str, "reviewer": str, "note": str}
LINK_COLUMNS = {"annotator": str} | {
    f"{end}_{name}": kind for end in ("from", "to") for name, kind in (_POST | _SPAN).items()
}


def export_labels(
    project: Project, path: PathLike, *, masked: bool = True, progress: Progress = silent
) -> Exported:
    """Everybody's standing answers: yes, no or unsure."""
    rows = (
        (*_post_cells(post), annotator, target, answer)
        for post in annotated_posts(project, masked=masked, progress=progress)
        for target, answer, annotator in post.answers
    )
    return save_table(Table.of_rows(LABEL_COLUMNS, rows), path)


def export_spans(
    project: Project, path: PathLike, *, masked: bool = True, progress: Progress = silent
) -> Exported:
    """The spans that people drew or accepted."""
    rows = (
        (*_post_cells(post), span.annotator, *_span_cells(post, span))
        for post in annotated_posts(project, masked=masked, progress=progress)
        for span in post.spans
    )
    return save_table(Table.of_rows(SPAN_COLUMNS, rows), path)


def export_decisions(
    project: Project, path: PathLike, *, masked: bool = True, progress: Progress = silent
) -> Exported:
    """Reviewers' standing decisions. The answers that they settle are among the labels."""
    rows = (
        (*_post_cells(post), *decision)
        for post in annotated_posts(project, masked=masked, progress=progress)
        for decision in post.decisions
    )
    return save_table(Table.of_rows(DECISION_COLUMNS, rows), path)


def export_links(
    project: Project, path: PathLike, *, masked: bool = True, progress: Progress = silent
) -> Exported:
    """Links from an effect to its drug and from a strategy to its effect, also across posts."""
    posts = annotated_posts(project, masked=masked, progress=progress)
    return save_table(Table.of_rows(LINK_COLUMNS, _link_rows(posts)), path)


def _link_rows(posts: Iterator[AnnotatedPost]) -> Iterator[tuple[Any, ...]]:
    ends: dict[int, tuple[Any, ...]] = {}
    links: list[Link] = []
    for post in posts:
        ends |= {span.id: (*_post_cells(post), *_span_cells(post, span)) for span in post.spans}
        links += post.links
    for from_id, to_id, annotator in links:
        if to_id in ends:  # else it was drawn or removed while the export ran
            yield annotator, *ends[from_id], *ends[to_id]


def _post_cells(post: AnnotatedPost) -> tuple[str, str]:
    return post.fields["source"], post.fields["post_id"]


def _span_cells(post: AnnotatedPost, span: Span) -> tuple[int, int, str, str]:
    return span.start, span.end, post.text[span.start : span.end], span.label
