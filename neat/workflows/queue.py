"""Hands out posts to label: the most useful first, and to no more people than each one needs."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from neat.annotation.strategies import (
    AUDIT_SHARE,
    REASONS,
    Pick,
    PickedBy,
    Ranking,
    Strategy,
    next_posts,
)
from neat.workflows.classifiers.embeddings import stored_vectors
from neat.workflows.labelling.answer_table import answer_table
from neat.workflows.labelling.open_posts import OpenPosts, reserve
from neat.workflows.labelling.preselection import experience_threads
from neat.workflows.labelling.thread_view import Purpose, Stretch, posts_in_context
from neat.workflows.labels import Target, list_targets
from neat.workflows.project import OWNER, Project, Role
from neat.workflows.scores import load_scores
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.storage.post_index import post_index

POSTS_AHEAD = 12
THREADS_AHEAD = 2
# In a team nobody holds more than this share of what is left, so that nobody goes without work.
LARGEST_SHARE = 0.2

# Reasons for an answer besides the strategies' own. THREAD: it stood near the post picked.
OVERLAP, FILTER, THREAD = "overlap", "filter", "thread"
OVERLAP_REASON = (
    "This post needs another opinion. Earlier answers stay hidden until you give yours."
)
UNFILTERED_REASON = "Picked at random from the whole project, not your filter, to measure accuracy."

_dealing = threading.Lock()  # threads queue here, since the file lock can only be polled


@dataclass(frozen=True)
class QueueOptions:
    strategy: Strategy = Strategy.LEARN
    targets: tuple[str, ...] = ()  # the questions to answer; by default all that are in use
    find: str | None = None  # the target that "find the most" looks for; by default the first
    only: PostFilter = field(default_factory=PostFilter)
    preselected: bool = False  # only threads that name a drug and are mostly personal experience
    whole_threads: bool = False

    @property
    def narrowed(self) -> bool:
        return self.preselected or self.only != PostFilter(target=self.only.target)


class Choice(NamedTuple):
    post_id: int
    picked_by: str | None
    reason: str


@dataclass(frozen=True)
class Task:
    post_id: int
    picked_by: str | None  # to be saved with the answer
    reason: str
    purpose: Purpose
    todo: list[int]  # the post, or the posts of its thread that still need this person
    stretch: Stretch


@dataclass(frozen=True)
class Workload:
    tasks: list[Task]
    left: int  # posts that this person could still be given


def asked_targets(project: Project, options: QueueOptions) -> list[Target]:
    active = list_targets(project)
    return [target for target in active if target.name in options.targets] or active


def sought_target(project: Project, options: QueueOptions) -> Target:
    asked = asked_targets(project, options)
    return next((target for target in asked if target.name == options.find), asked[0])


def likely_for(target: Target) -> str:
    """How a post is marked that was picked as likely for this target, and under no filter."""
    return f"{PickedBy.LIKELY}:{target.id}"


def next_work(
    project: Project,
    options: QueueOptions | None = None,
    *,
    showing: Sequence[int] = (),
    holding: Sequence[int] = (),
    showing_audit: bool = False,
) -> Workload:
    """The acting person's next tasks, which are reserved for them.

    `showing` are the posts on their screen, and `holding` those handed out earlier that they may
    yet get to. These stay reserved, and all others are given back.
    """
    project.require(Role.ANNOTATOR)
    options = options or QueueOptions()
    wanted = _wanted(project, options)
    with _dealing, project.lock("queue"):
        posts = OpenPosts(project, asked_targets(project, options))
        kept = [post for post in (*showing, *holding) if post in posts]
        posts.take(showing)
        offered = posts.mask if wanted is None else posts.mask & post_index(project).mask(wanted)
        left = int(np.count_nonzero(offered))
        position = 0 if showing_audit else _since_audit(posts.own) + bool(showing)
        choices = _choose(project, options, posts, offered, position)
        todo = _deal(posts, choices, options)
        reserve(project, [*kept, *(post for dealt in todo.values() for post in dealt)])
    return Workload(_tasks(project, todo, options), left)


def task_for(
    project: Project,
    post_id: int,
    options: QueueOptions | None = None,
    picked_by: str | None = None,
) -> Task:
    """A task for a post of one's own choice: to label it, edit its answers or return to it."""
    project.require(Role.ANNOTATOR)
    options, todo = options or QueueOptions(), []
    if options.whole_threads:
        todo = OpenPosts(project, asked_targets(project, options)).in_thread_of(post_id)
    choice = Choice(post_id, picked_by, "You opened this post.")
    return _tasks(project, {choice: todo or [post_id]}, options)[0]


def _wanted(project: Project, options: QueueOptions) -> np.ndarray | None:
    """The ids of the posts that pass the filters, or None if there are no filters."""
    if not options.narrowed:
        return None
    post_ids = select_posts(project, options.only)
    if options.preselected:
        return post_ids[np.isin(post_ids, experience_threads(project), kind="table")]
    return post_ids


def _since_audit(own: np.ndarray) -> int:
    """Counted from the answers, so that an audit lost in a rebuilt queue is made up for."""
    audits = np.flatnonzero(own["picked_by"] == PickedBy.AUDIT.encode())
    later = own[audits[-1] + 1 :] if len(audits) else own
    return len(np.unique(later["post"][later["picked_by"] != THREAD.encode()]))


def _choose(
    project: Project, options: QueueOptions, posts: OpenPosts, offered: np.ndarray, position: int
) -> list[Choice]:
    """Posts that wait for another opinion come first."""
    count = THREADS_AHEAD if options.whole_threads else POSTS_AHEAD
    if project.actor != OWNER:
        count = min(count, max(1, int(np.count_nonzero(offered) * LARGEST_SHARE)))
    waiting = posts.waiting(offered)[:count].tolist()
    choices = [Choice(post_id, OVERLAP, OVERLAP_REASON) for post_id in waiting]
    if len(choices) == count:
        return choices
    finding = options.strategy == Strategy.FIND
    targets = [sought_target(project, options)] if finding else asked_targets(project, options)
    picks = next_posts(
        options.strategy,
        np.flatnonzero(offered),
        _ranking(project, targets),
        count=count,
        position=min(position, round(1 / AUDIT_SHARE) - 1),
        audit_share=1
        if options.strategy == Strategy.RANDOM and not options.narrowed
        else AUDIT_SHARE,
        audit_candidates=np.flatnonzero(posts.mask) if options.narrowed else None,
    )
    choices += [
        _explained(pick, options, targets[0]) for pick in picks if pick.post_id not in waiting
    ]
    return choices[:count]


def _ranking(project: Project, targets: list[Target]) -> Ranking:
    scores = [found.values for target in targets if (found := load_scores(project, target.id))]
    return Ranking(scores, post_index(project).thread, stored_vectors(project).rows)


def _explained(pick: Pick, options: QueueOptions, sought: Target) -> Choice:
    post_id, why, reason = pick.post_id, pick.picked_by, REASONS[pick.picked_by]
    if options.narrowed and why == PickedBy.AUDIT:
        return Choice(post_id, why, UNFILTERED_REASON)
    if options.narrowed:
        return Choice(post_id, FILTER, f"It matches your filter. {reason}")
    return Choice(post_id, likely_for(sought) if why == PickedBy.LIKELY else why, reason)


def _deal(
    posts: OpenPosts, choices: list[Choice], options: QueueOptions
) -> dict[Choice, list[int]]:
    """The posts to answer for each choice. A thread is dealt only once."""
    if not options.whole_threads:
        return {choice: [choice.post_id] for choice in choices}
    todo = {}
    for choice in choices:
        if choice.post_id in posts:
            for_thread = choice._replace(reason=f"About one post of this thread: {choice.reason}")
            todo[for_thread] = posts.in_thread_of(choice.post_id)
            posts.take(todo[for_thread])
    return todo


def _tasks(project: Project, todo: dict[Choice, list[int]], options: QueueOptions) -> list[Task]:
    starts = [post_ids[0] for post_ids in todo.values()]
    stretches = posts_in_context(project, starts, Purpose.LABEL, whole=options.whole_threads)
    rows = answer_table(project).rows
    audited = rows["post"][rows["picked_by"] == PickedBy.AUDIT.encode()]
    tasks = []
    for choice, post_ids in todo.items():
        purpose, stretch = Purpose.LABEL, stretches[post_ids[0]]
        # An audit post stays one for the second opinion, and when an answer is edited.
        if choice.picked_by == PickedBy.AUDIT or choice.post_id in audited:
            purpose, stretch = Purpose.BLIND, stretch.without_suggestions()
        tasks.append(Task(*choice, purpose, post_ids, stretch))
    return tasks
