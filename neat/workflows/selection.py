"""Which posts match a search and its filters. Screens, commands and the queue all ask here."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np

from db import search
from neat.errors import NeatError
from neat.text.mention_record import Status
from neat.text.search_query import search_expression
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.labels import Target, current_answers, get_target, list_targets, training_labels
from neat.workflows.posts import source_names
from neat.workflows.project import Project, Role
from neat.workflows.scores import load_scores
from neat.workflows.storage.post_index import MISSING, PostIndex, post_index

LABEL_FILTERS = ("yes", "no", "unsettled", "unlabelled")
SECONDS_PER_DAY = 86_400


@dataclass(frozen=True)
class PostFilter:
    """A post must meet every condition that is set."""

    query: str = ""
    drug: str | None = None  # the post names it, or has an effect attributed to it
    effect: str | None = None
    reported: bool = False  # the effect was experienced, and is attributed to `drug` if one is set
    target: str | None = None  # whose scores and labels count below; by default the first
    min_score: float = 0.0
    max_score: float = 1.0
    label: str | None = None  # one of LABEL_FILTERS
    cluster: int | None = None
    member: int | None = None
    source: str | None = None
    since: date | None = None
    until: date | None = None  # inclusive


def select_posts(project: Project, wanted: PostFilter) -> np.ndarray:
    """The ids of the matching posts, ascending."""
    index = post_index(project)
    chosen = index.present.copy()
    for post_ids in _by_text(project, wanted):
        chosen &= index.mask(post_ids)
    for mask in (*_by_origin(project, index, wanted), *_by_target(project, index, wanted)):
        chosen &= mask[: len(index)]
    return np.flatnonzero(chosen)


def _by_text(project: Project, wanted: PostFilter) -> Iterator[np.ndarray]:
    if wanted.query.strip():
        expression = search_expression(wanted.query)
        with project.store.read() as connection:
            yield search.posts_matching(connection, expression or '""')
    if wanted.drug or wanted.effect or wanted.reported:
        yield from _by_mentions(project, wanted)


def _by_mentions(project: Project, wanted: PostFilter) -> Iterator[np.ndarray]:
    drug, effect = filter_concepts(project, wanted)
    with project.derived.read() as connection:
        having = partial(search.posts_mentioning, connection)
        if wanted.reported:
            yield having(kind="effect", concept=effect, status=Status.EXPERIENCED, drug=drug)
            return
        if effect:
            yield having(kind="effect", concept=effect)
        if drug:
            yield np.concatenate([having(kind="drug", concept=drug), having(drug=drug)])


def filter_concepts(project: Project, wanted: PostFilter) -> tuple[str | None, str | None]:
    """The filter's drug and effect under their canonical names, so that brands work too."""
    drug, effect = wanted.drug or None, wanted.effect or None
    if drug:
        drug = project_vocabulary(project).resolve_drug(drug) or drug
    if effect:
        effect = project_vocabulary(project).resolve_effect(effect) or effect
    return drug, effect


def _by_origin(project: Project, index: PostIndex, wanted: PostFilter) -> Iterator[np.ndarray]:
    if wanted.member is not None:
        yield index.member == wanted.member
    if wanted.cluster is not None:
        with project.derived.read() as connection:
            members = search.cluster_members(connection, wanted.cluster)
        yield np.isin(index.member, members, kind="table")
    if wanted.source is not None:
        sources = {name: source_id for source_id, name in source_names(project).items()}
        if wanted.source not in sources:
            raise NeatError(
                f"There is no source {wanted.source!r}. There is: {', '.join(sources)}."
            )
        yield index.source == sources[wanted.source]
    if wanted.since is not None:
        yield index.created_at >= calendar.timegm(wanted.since.timetuple())
    if wanted.until is not None:
        end = calendar.timegm(wanted.until.timetuple()) + SECONDS_PER_DAY
        yield (index.created_at != MISSING) & (index.created_at < end)


def _by_target(project: Project, index: PostIndex, wanted: PostFilter) -> Iterator[np.ndarray]:
    if (wanted.min_score, wanted.max_score) != (0, 1):
        scores = target_scores(project, wanted)
        yield (scores >= wanted.min_score) & (scores <= wanted.max_score)
    if wanted.label is not None:
        yield _with_label(project, index, filter_target(project, wanted).id, wanted.label)


def _with_label(project: Project, index: PostIndex, target_id: int, label: str) -> np.ndarray:
    if label not in LABEL_FILTERS:
        raise NeatError(f"{label!r} is not a label filter. Use one of: {', '.join(LABEL_FILTERS)}.")
    labels = _visible_labels(project, target_id)
    if label == "unlabelled":
        return ~index.mask(np.array(list(labels), dtype=np.int64))
    return index.mask(np.array([post for post in labels if labels[post] == label], dtype=np.int64))


def _visible_labels(project: Project, target_id: int) -> dict[int, str]:
    """Annotators filter by their own answers, which keeps their work blind."""
    answers = current_answers(project, target_id=target_id)
    if project.actor.role == Role.ANNOTATOR:
        own = (answer for answer in answers if answer.annotator == project.actor.name)
        return {a.post_id: "unsettled" if a.answer == "unsure" else a.answer for a in own}
    settled = training_labels(project, target_id)
    outcomes = zip(settled.post_ids.tolist(), settled.positive.tolist(), strict=True)
    unsettled = {answer.post_id: "unsettled" for answer in answers}
    return unsettled | {post_id: "yes" if positive else "no" for post_id, positive in outcomes}


def filter_target(project: Project, wanted: PostFilter) -> Target:
    if wanted.target is not None:
        return get_target(project, wanted.target)
    return min(list_targets(project, retired=True), key=lambda target: target.retired)


def target_scores(project: Project, wanted: PostFilter) -> np.ndarray:
    """Scores by post id; all NaN while the filter's target has no model."""
    scores = load_scores(project, filter_target(project, wanted).id)
    return scores.values if scores else np.full(len(post_index(project)), np.nan, np.float32)


def mentioned_concepts(project: Project, kind: str) -> list[str]:
    """The drugs, effects or coping strategies that occur in the posts, alphabetically."""
    with project.derived.read() as connection:
        return search.mentioned_concepts(connection, kind)
