"""Counts the distinct members who say something, within a cohort.

tally = Tally(project, find_cohort(project, "semaglutide"))
tally.total(Kind.TAKES)  # the takers
tally.by_effect(Kind.REPORTS)  # those who report each effect
tally.statements(Kind.REPORTS)  # who does, in which post and with what probability
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from db import evidence as queries
from neat.evidence.cohort import Cohort
from neat.evidence.statements import Kind
from neat.workflows.discovery_results import discovery_state
from neat.workflows.evidence.counting import refresh_counts
from neat.workflows.posts import source_names
from neat.workflows.project import Project

Key = TypeVar("Key", bound=Hashable)
Pair = tuple[str, str]  # a drug or a class, and an effect

# Counts each drug on its own, where a cohort pools its drugs.
EVERY_DRUG = Cohort("any drug", ())

_KEPT_ANSWERS = 256
_DAY = 86_400


class StoredTopic(NamedTuple):
    """Something said about a drug, with its totals in the whole forum."""

    id: int
    drug: str
    effect: str
    value: str
    members: int
    posts: int


class Statement(NamedTuple):
    """One post says it. `reporter` is a member's id, or minus the thread's if it has no author."""

    drug: str
    effect: str
    value: str
    reporter: int
    post_id: int
    probability: float | None


class Tally:
    """The counts of one cohort. Making one first counts the posts that have changed."""

    def __init__(self, project: Project, cohort: Cohort = EVERY_DRUG) -> None:
        self.project, self.cohort = project, cohort
        self.filters = _filters(project, cohort)
        self.token = refresh_counts(project)
        # Like `ask`, with the answers kept until the counts change.
        self.remembered = project.memory.get(
            "counts",
            (self.token, discovery_state(project)),
            lambda: lru_cache(_KEPT_ANSWERS)(self.ask),
        )

    def ask(self, query: Callable[..., Any], *arguments: Any) -> Any:
        """Run one of `db.evidence`'s queries."""
        with self.project.derived.read() as connection:
            return query(connection, *arguments)

    def of_every_drug(self) -> "Tally":
        """The same posts' counts for all drugs, each on its own."""
        return Tally(self.project, replace(self.cohort, name="", drugs=(), brand=None))

    def topics(self, *kinds: Kind) -> list[StoredTopic]:
        drugs = self.cohort.drugs or None
        return [topic for kind in kinds for topic in self.remembered(_topics, kind, drugs)]

    def topics_of(self, kind: Kind, pairs: Collection[Pair]) -> list[StoredTopic]:
        effects = tuple(sorted({effect for _, effect in pairs}))
        drugs = self.cohort.drugs or tuple(sorted({drug for drug, _ in pairs}))
        return [t for t in self.remembered(_topics, kind, drugs, effects) if self.pair(t) in pairs]

    def ids(self, kind: Kind, effect: str | None = None) -> tuple[int, ...]:
        return tuple(topic.id for topic in self.topics(kind) if effect in (None, topic.effect))

    def unit(self, topic: StoredTopic) -> str:
        """The drug or class that the topic is counted under."""
        return self.cohort.name if self.cohort.drugs else topic.drug

    def members(
        self, topics: Iterable[StoredTopic], key: Callable[[StoredTopic], Key]
    ) -> dict[Key, int]:
        """Distinct members for each key, over all the topics that have it. None are zero."""
        groups = _grouped(topics, key)
        found = {}
        if self.filters == queries.Filters():
            found = {key: group[0].members for key, group in groups.items() if len(group) == 1}
        if rest := {key: group for key, group in groups.items() if key not in found}:
            counts = self.remembered(queries.count_members, _ids(rest), self.filters)
            found |= dict(zip(rest, counts, strict=True))
        return {key: count for key, count in found.items() if count}

    def total(self, kind: Kind) -> int:
        return self.members(self.topics(kind), lambda _: 0).get(0, 0)

    def by_effect(self, kind: Kind) -> dict[str, int]:
        return self.members(self.topics(kind), lambda topic: topic.effect)

    def by_value(self, kind: Kind) -> dict[str, int]:
        return self.members(self.topics(kind), lambda topic: topic.value)

    def by_unit(self, kind: Kind) -> dict[str, int]:
        return self.members(self.topics(kind), self.unit)

    def pair(self, topic: StoredTopic) -> Pair:
        return self.unit(topic), topic.effect

    def further(self, topics: list[StoredTopic]) -> dict[Pair, int]:
        """The members who say these, and are not counted for the same effect anyway."""
        pairs = set(map(self.pair, topics))
        reports = self.topics_of(Kind.REPORTS, pairs)
        counted, both = self.members(reports, self.pair), self.members(reports + topics, self.pair)
        return {pair: more for pair in both if (more := both[pair] - counted.get(pair, 0))}

    def weighted(
        self, topics: Iterable[StoredTopic], key: Callable[[StoredTopic], Key]
    ) -> dict[Key, float]:
        """Members counted by credibility, where the average is 1. Empty before NEAT is trained."""
        if (mean := self.remembered(queries.mean_credibility)) is None:
            return {}
        groups = _grouped(topics, key)
        sums = self.remembered(queries.weigh_members, _ids(groups), self.filters, mean)
        return dict(zip(groups, sums, strict=True))

    def posts(
        self, topics: Iterable[StoredTopic], key: Callable[[StoredTopic], Key]
    ) -> dict[Key, int]:
        """Distinct posts for each key."""
        groups = _grouped(topics, key)
        if self.filters == queries.Filters() and all(len(group) == 1 for group in groups.values()):
            return {key: group[0].posts for key, group in groups.items()}
        counts = self.remembered(queries.count_posts, _ids(groups), self.filters)
        return dict(zip(groups, counts, strict=True))

    def total_posts(self, kind: Kind) -> int:
        return self.posts(self.topics(kind), lambda _: 0).get(0, 0)

    def about(self, kind: Kind, query: Callable[..., Any], *arguments: Any) -> Any:
        """The remembered answer of a query that takes topic ids and filters."""
        return self.remembered(query, self.ids(kind), self.filters, *arguments)

    def statements(self, kind: Kind, effect: str | None = None) -> list[Statement]:
        topics = {topic.id: topic[1:4] for topic in self.topics(kind)}
        rows = self.ask(queries.statement_rows, self.ids(kind, effect), self.filters)
        return [Statement(*topics[topic], *rest) for topic, *rest in rows]

    def posts_and_reporters(self, topic_ids: Iterable[int]) -> tuple[np.ndarray, np.ndarray]:
        """The posts that say any of the topics, in order of id, and for whom each counts."""
        rows = self.ask(queries.posts_and_reporters, list(topic_ids), self.filters)
        posts, first = np.unique(rows[:, 0], return_index=True)
        return posts, rows[first, 1]


def _topics(connection: Any, *wanted: Any) -> list[StoredTopic]:
    return list(map(StoredTopic._make, queries.topic_rows(connection, *wanted)))


def _grouped(
    topics: Iterable[StoredTopic], key: Callable[[StoredTopic], Key]
) -> dict[Key, list[StoredTopic]]:
    groups = defaultdict(list)
    for topic in topics:
        groups[key(topic)].append(topic)
    return groups


def _ids(groups: dict[Key, list[StoredTopic]]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(topic.id for topic in group) for group in groups.values())


def _filters(project: Project, cohort: Cohort) -> queries.Filters:
    source_id = None
    if cohort.source is not None:
        ids = {name: number for number, name in source_names(project).items()}
        source_id = ids.get(cohort.source, -1)
    start, last = (
        None if day is None else (day - date(1970, 1, 1)).days * _DAY
        for day in (cohort.since, cohort.until)
    )
    end = None if last is None else last + _DAY
    return queries.Filters(cohort.brand, source_id, cohort.board, cohort.condition, start, end)
