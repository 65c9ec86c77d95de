"""The posts behind each number in a drug's evidence."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from db import evidence as queries
from neat.evidence.cohort import Cohort
from neat.evidence.statements import Kind, coded_effect, coded_strategy, report_kind
from neat.evidence.timeline import Period
from neat.text.mention_record import NO_CONCEPT
from neat.text.snippets import snippet
from neat.workflows.discovery_results import discovery_state
from neat.workflows.drug_evidence import value_names
from neat.workflows.evidence.cohorts import as_cohort
from neat.workflows.evidence.tally import StoredTopic, Tally
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project
from neat.workflows.search import SearchHit, results_among
from neat.workflows.selection import PostFilter
from neat.workflows.storage.post_index import post_index

__all__ = ["Backing", "Kind", "posts_behind", "read_backing", "within"]

_ABOUT_THE_DRUG = (Kind.DISCUSSES, Kind.TAKES, Kind.BRAND, Kind.DOSE, Kind.OUTCOME)
_ABOUT_COPING = (Kind.COPING, Kind.USED, Kind.HELPED, Kind.NOT_HELPED)
_APART = (Kind.POSSIBLE, Kind.UNCLEAR, Kind.SOMEBODY_ELSE, Kind.WITHDRAWAL)


@dataclass(frozen=True)
class Backing:
    """Posts, for whom each counts, and which of their mentions make them count."""

    post_ids: np.ndarray
    reporters: np.ndarray
    counts: Callable[[Any], bool]

    @property
    def members(self) -> int:
        return len(np.unique(self.reporters))

    def only(self, kept: np.ndarray) -> "Backing":
        return replace(self, post_ids=self.post_ids[kept], reporters=self.reporters[kept])

    def without_members_of(self, other: "Backing") -> "Backing":
        return self.only(~np.isin(self.reporters, other.reporters))


def posts_behind(
    project: Project,
    drug: str | Cohort,
    kind: Kind = Kind.REPORTS,
    effect: str | None = None,
    value: str | None = None,
) -> Backing:
    """The posts of one count. `value` is an organ class, dose, onset, outcome or strategy.

    None stands for any effect or value, and an empty `effect` for a strategy that names none.
    """
    tally = Tally(project, as_cohort(project, drug))
    name = value_names(tally, kind)
    topics = [
        t for t in tally.topics(kind) if effect in (None, t.effect) and value in (None, name(t))
    ]
    if kind == Kind.REPORTS and value:
        topics = [topic for topic in topics if topic.effect not in NO_CONCEPT]
    found = Backing(*tally.posts_and_reporters(t.id for t in topics), _marker(tally, kind, topics))
    if kind in (Kind.POSSIBLE, Kind.UNCLEAR):
        return found.without_members_of(posts_behind(project, tally.cohort, Kind.REPORTS, effect))
    return found


def _marker(tally: Tally, kind: Kind, topics: list[StoredTopic]) -> Callable[[Any], bool]:
    drugs, vocabulary = tally.cohort.drugs, project_vocabulary(tally.project)
    effects, values = {t.effect for t in topics} - {""}, {t.value for t in topics}

    def counts(mention: Any) -> bool:
        if kind in _ABOUT_THE_DRUG:
            return mention.concept in drugs if mention.kind == "drug" else mention.drug in drugs
        if kind in _ABOUT_COPING:
            return (
                mention.kind == "coping"
                and mention.drug in drugs
                and coded_strategy(mention) in values
            )
        return (
            mention.kind == "effect"
            and report_kind(mention) == (kind if kind in _APART else Kind.REPORTS)
            and mention.drug in (None, *drugs)
            and (not effects or coded_effect(mention.concept, vocabulary) in effects)
        )

    return counts


def within(project: Project, backing: Backing, period: Period) -> Backing:
    dates = post_index(project).created_at[backing.post_ids]
    return backing.only((dates >= period.start) & (dates < period.end))


def read_backing(
    project: Project, backing: Backing, *, offset: int = 0, limit: int = 10
) -> list[SearchHit]:
    """A page of the posts, the most credible authors first, with what counted marked."""
    page = most_credible_first(project, backing).post_ids[offset : offset + limit].tolist()
    extents = counted_extents(project, backing, page)
    return [
        replace(hit, snippet=snippet(hit.post.text, extents[hit.post.id]))
        for hit in results_among(project, page, PostFilter()).hits
    ]


def most_credible_first(project: Project, backing: Backing) -> Backing:
    """Members without a score, and posts without an author, count as average."""
    weights = project.memory.get("weights", discovery_state(project), lambda: _weights(project))
    scored = (backing.reporters > 0) & (backing.reporters < len(weights))
    of_posts = weights[np.where(scored, backing.reporters, 0)]
    return backing.only(np.argsort(-of_posts, kind="stable"))


def _weights(project: Project) -> np.ndarray:
    """Credibility by member id."""
    with project.derived.read() as connection:
        member_ids, credibility = queries.credibilities(connection)
    weights = np.full(member_ids.max(initial=0) + 1, credibility.mean() if len(member_ids) else 1.0)
    weights[member_ids] = credibility
    return weights


def counted_extents(
    project: Project, backing: Backing, post_ids: list[int]
) -> dict[int, list[tuple[int, int]]]:
    extents = defaultdict(list)
    with project.derived.read() as connection:
        for mention in filter(backing.counts, queries.mentions_in(connection, post_ids)):
            extents[mention.post_id].append((mention.start, mention.end))
    return extents
