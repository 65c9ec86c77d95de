"""Who can be drawn for a drug's check, which of their posts are read, and what the reader found."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from db.labelling import checks as queries
from db.labelling.checks import DrawnMember
from neat.evidence.checks.sampling import Level, stratum_of
from neat.evidence.statements import Kind, coded_effect
from neat.text.mention_record import Status
from neat.workflows.evidence.tally import Tally
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project
from neat.workflows.storage.post_index import PostIndex, post_index

_LEVELS = {Kind.POSSIBLE: Level.POSSIBLE, Kind.REPORTS: Level.LIKELY, Kind.CLEAR: Level.CLEAR}


def posts_by_member(tally: Tally) -> dict[int, list[int]]:
    """The posts about the drug, and those where the reader could have missed that they are.

    Those are the replies to them, their writers' other posts in the same threads, and all of a
    thread that opens with one.
    """
    index = post_index(tally.project)
    about, reporters = tally.posts_and_reporters(
        tally.ids(Kind.DISCUSSES) + tally.ids(Kind.POSSIBLE)
    )
    with tally.project.store.read() as connection:
        replies = queries.replies_to(connection, about.tolist())
    nearby = np.flatnonzero(np.isin(index.thread, index.thread[about]) & index.has_text)
    nearby = np.setdiff1d(nearby, about, assume_unique=True)
    openings = index.reading_order[index.thread_starts[index.thread[nearby]]]
    nearby = nearby[
        np.isin(nearby, replies)
        | np.isin(_thread_and_writer(index, nearby), _thread_and_writer(index, about))
        | np.isin(openings, about)
    ]
    posts = defaultdict(list)
    for post_id, reporter in sorted(
        zip(
            [*about.tolist(), *nearby.tolist()],
            [*reporters.tolist(), *_writers(index, nearby)],
            strict=True,
        )
    ):
        posts[reporter].append(post_id)
    return dict(sorted(posts.items()))


def _thread_and_writer(index: PostIndex, post_ids: np.ndarray) -> np.ndarray:
    return index.thread[post_ids].astype(np.int64) << 32 | index.member[post_ids]


def _writers(index: PostIndex, post_ids: np.ndarray) -> list[int]:
    members = index.member[post_ids]
    return np.where(members > 0, members, -index.thread[post_ids]).tolist()


def as_read(tally: Tally, posts: dict[int, list[int]], seed: Sequence[int]) -> list[DrawnMember]:
    """These members with the reader's findings of today, each with a new lot."""
    vocabulary = project_vocabulary(tally.project)
    reporter_of = {post: reporter for reporter, own in posts.items() for post in own}
    levels: dict[int, dict[str, int]] = defaultdict(dict)
    for post_id, concept in tally.ask(queries.named_effects, reporter_of, Status.QUOTED):
        levels[reporter_of[post_id]][coded_effect(concept, vocabulary)] = Level.NAMED
    for kind, level in _LEVELS.items():
        for said in tally.statements(kind):
            levels[said.reporter][said.effect] = level
    takers, discussing = (
        set(tally.posts_and_reporters(tally.ids(kind))[1].tolist())
        for kind in (Kind.TAKES, Kind.DISCUSSES)
    )
    lots = np.random.default_rng(seed).random(len(posts)).tolist()
    return [
        DrawnMember(
            id=None,
            reporter=reporter,
            position=None,
            stratum=stratum_of(
                levels[reporter], takes=reporter in takers, discusses=reporter in discussing
            ),
            lot=lot,
            levels=levels[reporter],
            posts=own,
        )
        for (reporter, own), lot in zip(posts.items(), lots, strict=True)
    ]


def unchanged(
    project: Project, stored: Sequence[DrawnMember], posts: dict[int, list[int]]
) -> dict[int, DrawnMember]:
    """By reporter, the stored members whose posts are all still theirs, and who have no others."""
    present = post_index(project).present
    reporter_of = {post: reporter for reporter, own in posts.items() for post in own}
    found: dict[int, DrawnMember] = {}
    for member in stored:
        if set(posts.get(member.reporter, ())).issubset(member.posts) and all(
            post < len(present)
            and present[post]
            and reporter_of.get(post, member.reporter) == member.reporter
            for post in member.posts
        ):
            found.setdefault(member.reporter, member)
    return found
