"""Keeps the table of mentions in step with the posts, the vocabulary and people's spans."""

import secrets
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from db import mentions as queries
from db.derived_store import discard_rows, write_state
from neat.progress import Progress, silent
from neat.text.mention_pipeline import Recipe
from neat.workflows.batches import map_batches
from neat.workflows.labels import span_revision
from neat.workflows.project import Project
from neat.workflows.reading.batches import Row, batches_of, find_batch, pipeline_for, project_recipe
from neat.workflows.reading.span_marks import TeamSpans
from neat.workflows.reading.state import PUBLISHED, STAGED, MentionState, mention_state
from neat.workflows.storage.post_index import post_index

STEP = "Finding drugs and side effects"
_POSTS_WORTH_PROCESSES = 30_000


class _Corrections(NamedTuple):
    digests: dict[int, str]
    rows: list[Row]


def update_mentions(project: Project, progress: Progress = silent) -> None:
    """Do the new posts, or all of them if the vocabulary or the tagger has changed.

    The work is staged and then published at once. Posts whose spans have changed are redone alone.
    """
    with project.lock("mentions", progress):
        recipe, published = project_recipe(project), mention_state(project)
        is_current = published.recipe == recipe.fingerprint
        ids = post_index(project).ids
        if len(todo := ids[ids > published.last_post] if is_current else ids):
            _stage(project, recipe, todo, progress)
            _publish(project, recipe, todo, replace=not is_current)
        else:
            _correct(project, recipe)


def _stage(project: Project, recipe: Recipe, post_ids: np.ndarray, progress: Progress) -> None:
    staged = mention_state(project, STAGED)
    work = MentionState(recipe.fingerprint, token=f"from {post_ids[0]}")
    if staged._replace(last_post=0) != work:
        staged = work
        with project.derived.write() as connection:
            queries.clear_staged(connection)
            write_state(connection, STAGED, staged)
    todo, spans_seen = post_ids[post_ids > staged.last_post], span_revision(project)
    progress(STEP, len(post_ids) - len(todo), len(post_ids))
    batches = batches_of(project, recipe, todo)
    many = len(todo) >= _POSTS_WORTH_PROCESSES
    for last_post, rows in map_batches(find_batch, batches, processes=many):
        with project.derived.write() as connection:
            queries.stage(connection, rows)
            write_state(connection, STAGED, work._replace(last_post=last_post))
        progress(STEP, int(np.searchsorted(post_ids, last_post)) + 1, len(post_ids))
        if spans_seen != (spans_seen := span_revision(project)):
            _correct(project, recipe)  # people need not wait for the end of a long run


def _publish(project: Project, recipe: Recipe, post_ids: np.ndarray, *, replace: bool) -> None:
    state = MentionState(recipe.fingerprint, int(post_ids[-1]), "", recipe.vocabulary.fingerprint)
    corrections = _corrections(project, recipe, state.last_post, afresh=replace)
    removed = post_ids[~post_index(project).present[post_ids]]
    with project.derived.write() as connection:
        (queries.replace_with_staged if replace else queries.append_staged)(connection)
        write_state(connection, STAGED, MentionState())
        _write(connection, corrections, state)
        discard_rows(connection, "post_id", removed.tolist())


def _correct(project: Project, recipe: Recipe) -> None:
    state = mention_state(project)
    corrections = _corrections(project, recipe, state.last_post, afresh=False)
    if corrections.digests:
        with project.derived.write() as connection:
            _write(connection, corrections, state)


def _corrections(project: Project, recipe: Recipe, last_post: int, *, afresh: bool) -> _Corrections:
    """New mentions for the posts up to `last_post` whose spans differ from those applied."""
    spans = TeamSpans(project)
    with project.derived.read() as connection:
        applied = {} if afresh else queries.corrected_digests(connection)
    changed = {
        post_id: digest
        for post_id, digest in (dict.fromkeys(applied, "") | spans.digests()).items()
        if post_id <= last_post and digest != applied.get(post_id)
    }
    rows: list[Row] = []
    for batch in batches_of(project, recipe, np.array(sorted(changed), dtype=np.int64)):
        concept_of = pipeline_for(recipe).concept_of
        marks = {post_id: spans.marks(post_id, concept_of) for post_id, *_ in batch.posts}
        rows += find_batch(batch, marks)[1]
    return _Corrections(changed, rows)


def _write(connection: Connection, corrections: _Corrections, state: MentionState) -> None:
    queries.replace_posts(connection, *corrections)
    write_state(connection, PUBLISHED, state._replace(token=secrets.token_hex(8)))
