"""Gathers people's work post by post. It shows who answered what, so it is for admins."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from sqlalchemy import Connection

from db import exports as queries
from db.labelling import labels
from neat.annotation.consensus import settle
from neat.corpus.records import AnswerRecord, DecisionRecord
from neat.corpus.writers.annotated import AnnotatedPost, Link, Span
from neat.progress import Progress
from neat.workflows.exports.masks import Masks
from neat.workflows.exports.rows import PostRows
from neat.workflows.project import Project, Role

WORK_ROLE = Role.ADMIN


def annotated_posts(
    project: Project, *, masked: bool, progress: Progress
) -> Iterator[AnnotatedPost]:
    """The posts that have a standing answer, decision or span, in the order of their import."""
    project.require(WORK_ROLE)  # here, and not on the first step of the generator
    rows = PostRows(project, masked=masked)
    with project.store.read() as connection:
        touched = np.array(queries.annotated_post_ids(connection), dtype=np.int64)
    post_ids = np.flatnonzero(rows.index.mask(touched))

    def read() -> Iterator[AnnotatedPost]:
        for ids, columns in rows.batches(post_ids, progress):
            fields = (
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            )
            posts = dict(zip(ids.tolist(), map(AnnotatedPost, fields), strict=True))
            _add_work(project, posts, rows.masks)
            yield from (p for p in posts.values() if p.answers or p.decisions or p.spans)

    return read()


def work_counts(project: Project) -> dict[str, int]:
    """How many spans, links and decisions stand."""
    with project.store.read() as connection:
        return queries.span_counts(connection) | {
            "decision": len(labels.current_decisions(connection))
        }


def _add_work(project: Project, posts: dict[int, AnnotatedPost], masks: Masks | None) -> None:
    with project.store.read() as connection:
        _add_answers(connection, posts, masks)
        for post_id, *span in queries.span_rows(connection, posts):
            posts[post_id].spans.append(Span(*span))
        for post_id, *link in queries.link_rows(connection, posts):
            posts[post_id].links.append(Link(*link))
    for post in posts.values():
        post.settled = _settled(post)


def _add_answers(
    connection: Connection, posts: dict[int, AnnotatedPost], masks: Masks | None
) -> None:
    names = {target.id: target.name for target in labels.target_rows(connection)}
    for row in labels.current_answers(connection, post_ids=posts):
        answer = AnswerRecord(names[row.target_id], row.answer, row.annotator)
        posts[row.post_id].answers.append(answer)
    for row in labels.current_decisions(connection, post_ids=posts):
        note = masks.texts([row.post_id], [row.note])[0] if masks else row.note
        decision = DecisionRecord(names[row.target_id], row.answer, row.annotator, note)
        posts[row.post_id].decisions.append(decision)


def _settled(post: AnnotatedPost) -> dict[str, bool]:
    votes: dict[str, list[str]] = defaultdict(list)
    for target, answer, _ in post.answers:
        votes[target].append(answer)
    decided = post.decided()
    outcomes = {target: settle(votes[target], decided.get(target)) for target in {*votes, *decided}}
    return {target: label for target, label in sorted(outcomes.items()) if label is not None}
