"""Brings the table of statements up to date, one changed post at a time."""

import secrets
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from db import statements as queries
from db.derived.mentions import exposures, mentions
from db.derived_store import read_state, write_state
from db.mentions import corrected_digests
from db.posts import publication
from neat.evidence.statements import (
    CountedPost,
    reporters_of,
    text_digest,
    what_is_said,
    writer_of,
)
from neat.progress import Progress, silent
from neat.text.mention_record import Exposure, Mention, Reading
from neat.text.vocabulary import Vocabulary
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.labels import label_revision, list_targets, training_labels
from neat.workflows.posts import tagged_drugs
from neat.workflows.project import Project
from neat.workflows.reading.span_marks import TeamSpans
from neat.workflows.reading.state import mention_state
from neat.workflows.second_reading.stored import reader_in_use, readings_revision
from neat.workflows.storage.post_index import post_index

STEP = "Counting reports"
# Raise it with any change to what a post adds to the counts.
RULES_VERSION = 3
# A view counts this many changed posts itself, in a few seconds. More wait for the analysis.
MOST_FOR_A_VIEW = 30_000

_STAGE = "statements"
_BATCH = 5000


class _State(NamedTuple):
    """What the queue has been filled for."""

    rules: str = ""
    posts: str = ""
    labels: str = ""
    token: str = ""  # new with every change to the counts; empty while the totals are behind


def update_counts(project: Project, progress: Progress = silent) -> None:
    """An analysis stage: count every post whose reading, label, author or tags have changed."""
    with project.lock("counting", progress):
        _queue_changes(project)
        _count_queued(project, progress)


def refresh_counts(project: Project) -> str:
    """Count the changes unless they are many. Returns a token that changes with the counts."""
    state, waiting = _progress(project)
    if waiting <= MOST_FOR_A_VIEW and (waiting or not state.token or state[:3] != _inputs(project)):
        with project.lock("counting"):
            _queue_changes(project)
            if _progress(project)[1] <= MOST_FOR_A_VIEW:
                _count_queued(project, silent)
        state, waiting = _progress(project)
    return f"{state.token} {waiting}"


def catch_up(project: Project, progress: Progress = silent) -> None:
    """Read and count whatever is new."""
    if is_behind(project):
        from neat.workflows.reading.find_mentions import update_mentions

        update_mentions(project, progress)
    refresh_counts(project)
    if _progress(project)[1]:
        update_counts(project, progress)


def is_behind(project: Project) -> bool:
    """Whether there is reading to do. Asking spares loading the reader when there is none."""
    return bool(staleness(project)) or has_unapplied_spans(project)


def staleness(project: Project) -> str | None:
    """Why the counts are missing or behind, if they are."""
    if unread := unread_posts(project):
        total = len(post_index(project).ids)
        return f"Not yet read, and so not counted: {unread:,} of {total:,} posts."
    if _vocabulary_changed(project):
        return "The vocabulary has changed since the posts were analysed."
    index = post_index(project)
    if len(index.ids) and mention_state(project).revision != index.revision:
        return "Posts have been changed or removed since the last analysis."
    state = mention_state(project)
    if (state.second_reader, state.second_reading) != readings_revision(reader_in_use(project)):
        return "The counts do not yet rest on the latest readings of the chosen reader."
    if (waiting := _progress(project)[1]) > MOST_FOR_A_VIEW:
        return f"The counts are behind: {waiting:,} posts wait to be counted."
    return None


def unread_posts(project: Project) -> int:
    ids, state = post_index(project).ids, mention_state(project)
    return state.unread + len(ids) - int(np.searchsorted(ids, state.last_post, side="right"))


def has_unapplied_spans(project: Project) -> bool:
    """Whether people have changed spans since. While the app runs, it applies them at once."""
    marked = TeamSpans(project).digests()
    with project.derived.read() as connection:
        return marked != corrected_digests(connection)


def _vocabulary_changed(project: Project) -> bool:
    changed = mention_state(project).vocabulary != project_vocabulary(project).fingerprint
    return changed and len(post_index(project).ids) > 0


def _progress(project: Project) -> tuple[_State, int]:
    with project.derived.read() as connection:
        return _State(*read_state(connection, _STAGE) or ()), queries.queue_length(connection)


def _inputs(project: Project) -> tuple[str, str, str]:
    rules = RULES_VERSION, project_vocabulary(project).fingerprint
    with project.store.read() as connection:
        posts = publication(connection).revision
    return repr(rules), posts, label_revision(project)


def _queue_changes(project: Project) -> None:
    """Changes to a post's reading queue themselves. This finds the others."""
    old, new = _progress(project)[0], _State(*_inputs(project))
    if old[:3] == new[:3]:
        return
    changed: set[int] = set()
    if old[:2] != new[:2]:
        changed.update(_posts_with_other_facts(project))
    denied = denied_posts(project)
    with project.derived.write() as connection:
        if old.rules != new.rules:
            queries.queue_everything(connection)
        queries.queue(connection, changed | queries.changed_labels(connection, denied))
        write_state(connection, _STAGE, new._replace(token=old.token))


def _posts_with_other_facts(project: Project) -> Iterator[int]:
    """Posts that are gone, are newly tagged with a drug, or have another author, date or board."""
    tags, index = _tags(project), post_index(project)
    with project.derived.read() as connection:
        counted = queries.counted_facts(connection)
    tagged = np.flatnonzero(np.isin(index.thread, list(tags))).tolist()
    with project.store.read() as connection:
        for row in queries.post_facts(connection, counted.keys() | tagged):
            if counted.pop(row.id, None) != _checksum(row, tags):
                yield row.id
    yield from counted


def _tags(project: Project) -> dict[int, list[tuple[str, str]]]:
    """By thread: each drug that the drugs column names, with the name as written."""
    vocabulary = project_vocabulary(project)

    def resolve() -> dict[int, list[tuple[str, str]]]:
        tags = tagged_drugs(project)
        drugs = {name: vocabulary.drugs_named_by(name) for name in set().union(*tags.values())}
        return {
            thread_id: found
            for thread_id, names in tags.items()
            if (found := [(drug, name) for name in sorted(names) for drug in drugs[name]])
        }

    revision = post_index(project).revision, vocabulary.fingerprint
    return project.memory.get("tagged drugs", revision, resolve)


def _checksum(row: Any, tags: dict[int, list[tuple[str, str]]]) -> int:
    return zlib.crc32(ascii((row[1:7], tags.get(row[1]))).encode())


def side_effect_answers(project: Project) -> dict[int, bool]:
    """By post, the settled answer to whether it reports a side effect.

    Retiring the target ends the labelling, not what people have said.
    """
    for target in list_targets(project, retired=True):
        if target.built_in == "adr":
            labels = training_labels(project, target.id)
            return dict(zip(labels.post_ids.tolist(), labels.positive.tolist(), strict=True))
    return {}


def denied_posts(project: Project) -> set[int]:
    def read() -> set[int]:
        return {post_id for post_id, yes in side_effect_answers(project).items() if not yes}

    return project.memory.get("denied posts", label_revision(project), read)


def _count_queued(project: Project, progress: Progress) -> None:
    state, total = _progress(project)
    if state.token and not total:
        return
    tags, denied, vocabulary = _tags(project), denied_posts(project), project_vocabulary(project)
    done, finished = 0, False
    while not finished:
        with project.derived.write() as connection:
            post_ids = queries.take_queued(connection, _BATCH)
            with project.store.read() as store:
                rows = queries.post_facts_and_texts(store, post_ids)
            copies_changed = _count(connection, post_ids, rows, tags, denied, vocabulary)
            # A reader that goes on adding posts must not keep a view waiting.
            done += len(post_ids)
            if finished := not copies_changed and (done >= total or not post_ids):
                queries.update_totals(connection)
            token = secrets.token_hex(8) if finished else ""
            write_state(connection, _STAGE, state._replace(token=token))
        total += copies_changed
        progress(STEP, min(done, total), total)


def _count(
    connection: Connection,
    post_ids: list[int],
    rows: Sequence[Any],
    tags: dict[int, list[tuple[str, str]]],
    denied: set[int],
    vocabulary: Vocabulary,
) -> int:
    """Replace the posts' statements. Returns how many copies of their texts it queued."""
    readings = _readings(connection, post_ids)
    digests = queries.remove_posts(connection, post_ids)
    posts, said = [], {}
    for row in rows:
        post_id, thread_id, member_id, *place, created_at, key, title_length, text = row
        is_denied = post_id in denied
        found = what_is_said(
            readings[post_id], tags.get(thread_id, ()), vocabulary, denied=is_denied
        )
        if found.topics:
            said[post_id] = found, (*place, created_at)
            facts = _checksum(row, tags), is_denied, *text_digest(text, title_length)
            writer = writer_of(member_id, thread_id)
            posts.append(CountedPost(post_id, *facts, key, created_at, writer, writer))
    digests.update(post.text_digest for post in posts if post.text_digest is not None)
    others = [CountedPost(*row) for row in queries.posts_with_texts(connection, digests)]
    reporters = reporters_of(posts + others)
    queries.add_posts(connection, [post._replace(reporter=reporters[post.post]) for post in posts])
    queries.add_statements(
        connection,
        [
            (topic, reporters[post_id], post_id, probability, found.brands[topic.drug], *place)
            for post_id, (found, place) in said.items()
            for topic, probability in found.topics.items()
        ],
    )
    moved = [post.post for post in others if post.reporter != reporters[post.post]]
    queries.queue(connection, moved)
    return len(moved)


def _readings(connection: Connection, post_ids: list[int]) -> dict[int, Reading]:
    found: dict[int, Any] = defaultdict(lambda: Reading([], []))
    for post_id, *values in queries.reading_rows(connection, mentions, Mention._fields, post_ids):
        found[post_id].mentions.append(Mention(*values))
    for post_id, *values in queries.reading_rows(connection, exposures, Exposure._fields, post_ids):
        found[post_id].exposures.append(Exposure(*values))
    return found
