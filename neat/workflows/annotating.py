"""Saving a person's answers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from db.labelling import answers as queries
from db.labelling.labels import add_labels, annotator_id
from neat.errors import NeatError
from neat.workflows.labelling.answer_table import ANSWERS
from neat.workflows.labels import get_target
from neat.workflows.project import Project, Role

# Longer than this on one post was a break, and says nothing about pace.
LONGEST_SECONDS = 600


@dataclass(frozen=True)
class PostAnswers:
    post_id: int
    answers: dict[int, str | None]  # by target id; None takes an answer back
    seen: int | None = None  # the version of `OwnAnswers` that was on screen; None: do not check
    picked_by: str | None = None
    seconds: float | None = None


@dataclass
class OwnAnswers:
    version: int = 0
    answers: dict[int, str] = field(default_factory=dict)  # by target id, skips included
    picked_by: str | None = None
    earlier: dict[int, str] = field(default_factory=dict)  # what a changed answer was before


@dataclass(frozen=True)
class SaveResult:
    stale: bool  # the answers had changed elsewhere, so nothing was saved
    own: dict[int, OwnAnswers]  # what is stored now, by post id


def answer_post(project: Project, post_id: int, answers: Mapping[str, str | bool | None]) -> None:
    """Answer by target name: "yes" or True, "no" or False, "unsure", "skip", or None to undo."""
    words = {True: "yes", False: "no"}
    by_id = {
        get_target(project, name).id: words.get(answer, answer)  # type: ignore[arg-type]
        for name, answer in answers.items()
    }
    save_answers(project, [PostAnswers(int(post_id), by_id)])


def save_answers(
    project: Project, posts: Sequence[PostAnswers], request: str | None = None
) -> SaveResult:
    """Save all or nothing. Repeating a `request`, say after a lost reply, changes nothing."""
    project.require(Role.ANNOTATOR)
    name, post_ids = project.actor.name, [post.post_id for post in posts]
    with project.store.write() as connection:
        before = own_answers(connection, name, post_ids)
        if request is not None and queries.is_saved(connection, request):
            return SaveResult(False, before)
        _check(connection, posts)
        changed = [
            (post, rows) for post in posts if (rows := _new_rows(post, before[post.post_id]))
        ]
        if any(post.seen not in (None, before[post.post_id].version) for post, _ in changed):
            return SaveResult(True, before)
        stamp = {"annotator_id": annotator_id(connection, name), "request": request}
        add_labels(connection, [row | stamp for _, rows in changed for row in rows])
        return SaveResult(False, own_answers(connection, name, post_ids))


def own_answers(
    connection: Connection, name: str, post_ids: Iterable[int]
) -> dict[int, OwnAnswers]:
    found = {post_id: OwnAnswers() for post_id in post_ids}
    rows: dict[tuple[int, int], list[Any]] = defaultdict(list)
    for row in queries.own_rows(connection, name, found):
        rows[row.post_id, row.target_id].append(row)
    for (post_id, target_id), (*older, latest) in rows.items():
        own = found[post_id]
        own.version = max(own.version, latest.id)
        if latest.answer is not None:
            own.answers[target_id] = latest.answer
            own.picked_by = own.picked_by or latest.picked_by
            if replaced := [
                r.answer for r in older if r.answer not in (None, "skip", latest.answer)
            ]:
                own.earlier[target_id] = replaced[-1]
    return found


def _new_rows(post: PostAnswers, before: OwnAnswers) -> list[dict[str, Any]]:
    timed = not before.answers and post.seconds is not None and 0 <= post.seconds < LONGEST_SECONDS
    # An edited audit answer stays an audit answer, however the post was reached again.
    shared = {
        "post_id": post.post_id,
        "picked_by": before.picked_by or post.picked_by,
        "seconds": post.seconds if timed else None,
    }
    return [
        {**shared, "target_id": target_id, "answer": answer}
        for target_id, answer in post.answers.items()
        if answer != before.answers.get(target_id)
    ]


def _check(connection: Connection, posts: Sequence[PostAnswers]) -> None:
    require_posts(connection, [post.post_id for post in posts])
    active = queries.active_target_ids(connection)
    for post in posts:
        if not post.answers.keys() <= active:
            raise NeatError("One of these questions has been retired. Answer the others again.")
        for answer in post.answers.values():
            check_answer(answer)


def check_answer(answer: str | None) -> None:
    if answer not in ANSWERS:
        raise NeatError(f"{answer!r} is not an answer. Use yes, no, unsure or skip.")


def require_posts(connection: Connection, post_ids: Sequence[int]) -> None:
    if missing := set(post_ids) - queries.published_among(connection, post_ids):
        raise NeatError(f"There is no post number {min(missing)}. It may have been removed.")
