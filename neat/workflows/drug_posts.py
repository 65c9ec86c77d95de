"""The posts behind each number in a drug's evidence."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from db import evidence as queries
from neat.evidence.coping import group_wordings
from neat.evidence.timeline import Period
from neat.text.snippets import snippet
from neat.workflows.drug_evidence import coping_attempts
from neat.workflows.evidence.reports import project_reports, project_tally
from neat.workflows.project import Project
from neat.workflows.search import Hit, results_among
from neat.workflows.selection import PostFilter
from neat.workflows.storage.post_index import post_index


@dataclass(frozen=True)
class Backing:
    """Posts, and which of their mentions make them count."""

    post_ids: np.ndarray
    counts: Callable[[Any], bool]


def discussing_posts(project: Project, drug: str) -> Backing:
    posts = project_reports(project).posts_about(drug)
    return Backing(posts, lambda mention: drug in (mention.concept, mention.drug))


def reporting_posts(
    project: Project, drug: str, effect: str | None = None, *, confirmed: bool = False
) -> Backing:
    """The posts that report an effect, or any effect."""
    statements = project_reports(project).statements_on(drug, effect)
    posts = statements.post[statements.confirmed] if confirmed else statements.post
    return Backing(np.unique(posts), _is_report_of(drug, effect))


def unclear_posts(project: Project, drug: str, effect: str) -> Backing:
    """The posts about the drug that report the effect and put it down to no drug."""
    posts = project_reports(project).unclear_posts(drug, effect)
    return Backing(posts, _is_report_of(None, effect))


def _is_report_of(drug: str | None, effect: str | None) -> Callable[[Any], bool]:
    def counts(mention: Any) -> bool:
        reported = (mention.kind, mention.status, mention.drug) == ("effect", "experienced", drug)
        return reported and effect in (None, mention.concept)

    return counts


def coping_posts(
    project: Project, drug: str, effect: str | None, strategy: str, outcome: str | None = None
) -> Backing:
    """`effect` None means a strategy whose effect is not stated; `outcome` None means any."""
    attempts = coping_attempts(project, drug)
    names = group_wordings(attempt.wording for attempt in attempts)
    posts = [
        attempt.post_id
        for attempt in attempts
        if (attempt.effect, names[attempt.wording]) == (effect, strategy)
        and outcome in (None, attempt.outcome)
    ]
    return Backing(
        np.unique(np.array(posts, dtype=np.int64)),
        lambda mention: mention.kind == "coping" and names.get(mention.concept) == strategy,
    )


def within(project: Project, backing: Backing, period: Period) -> Backing:
    dates = post_index(project).created_at[backing.post_ids]
    return replace(
        backing, post_ids=backing.post_ids[(dates >= period.start) & (dates < period.end)]
    )


def backing_members(project: Project, backing: Backing) -> int:
    return len(project_reports(project).reporters(backing.post_ids))


def read_backing(
    project: Project, backing: Backing, *, offset: int = 0, limit: int = 10
) -> list[Hit]:
    """A page of the posts, the most credible authors first, with what counted marked."""
    page = ranked_posts(project, backing)[offset : offset + limit]
    extents = counted_extents(project, backing, page)
    return [
        replace(hit, snippet=snippet(hit.post.text, extents[hit.post.id]))
        for hit in results_among(project, page, PostFilter()).hits
    ]


def ranked_posts(project: Project, backing: Backing) -> list[int]:
    tally = project_tally(project)
    weights = tally.weight_of(tally.reports.reporter[backing.post_ids])
    return backing.post_ids[np.argsort(-weights, kind="stable")].tolist()


def counted_extents(
    project: Project, backing: Backing, post_ids: list[int]
) -> dict[int, list[tuple[int, int]]]:
    extents = defaultdict(list)
    with project.derived.read() as connection:
        for mention in filter(backing.counts, queries.mentions_in(connection, post_ids)):
            extents[mention.post_id].append((mention.start, mention.end))
    return extents
