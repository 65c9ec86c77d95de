"""Every member's credibility beside their thanks and activity, and what it rests on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from db import discovery as queries
from db.search import mention_extents
from neat.discovery.highlights import WeightedSpan
from neat.discovery.members.credibility import CheckedStatement
from neat.discovery.members.thanks import ranks, spearman, standing_in_thread
from neat.evidence.statements import Kind
from neat.intervals import Estimate
from neat.workflows.discovery_results import MemberResult, discovery_state, member_results
from neat.workflows.posts import load_members
from neat.workflows.project import Project
from neat.workflows.storage.post_index import MISSING, PostIndex, post_index


@dataclass(frozen=True)
class MemberTable:
    """Each array is indexed by member id. What is unknown is NaN."""

    names: np.ndarray
    sources: np.ndarray
    posts: np.ndarray
    questions: np.ndarray  # threads started
    thanks: np.ndarray
    thanks_in_thread: np.ndarray  # the share of a thread's other replies that theirs beat
    credibility: np.ndarray
    bounds: np.ndarray  # of its 95% interval
    statements: np.ndarray
    learnt_weight: np.ndarray
    cluster: np.ndarray  # 0 for none
    position: np.ndarray  # x and y on the map

    @cached_property
    def rated(self) -> np.ndarray:
        """Whether the member states anything about a drug that can be checked."""
        return self.statements > 0

    @cached_property
    def has_thanks(self) -> bool:
        return not np.isnan(self.thanks).all()

    @cached_property
    def thanks_per_post(self) -> np.ndarray:
        return self.thanks / self.posts.clip(min=1)

    @cached_property
    def baselines(self) -> dict[str, np.ndarray]:
        """Rankings that read no text."""
        lots = np.random.default_rng(0).random(len(self.posts))
        return {"post-frequency": self.posts, "question-frequency": self.questions, "random": lots}

    @cached_property
    def source_names(self) -> list[str]:
        return sorted(set(self.sources[self.rated]))

    def interval(self, member_id: int) -> Estimate | None:
        """Credibility with its interval and the number of statements; None if not rated."""
        if not self.rated[member_id]:
            return None
        low, high = self.bounds[member_id].tolist()
        return Estimate(
            float(self.credibility[member_id]), low, high, int(self.statements[member_id])
        )

    def members(self, min_posts: int = 1, source: str | None = None, name: str = "") -> np.ndarray:
        """The ids of the members, rated or not, whose name contains `name`."""
        chosen = self.posts >= max(min_posts, 1)
        if source is not None:
            chosen &= self.sources == source
        ids = np.flatnonzero(chosen[1:]) + 1
        if wanted := name.strip().casefold():
            return ids[
                np.array([wanted in each.casefold() for each in self.names[ids]], dtype=bool)
            ]
        return ids

    def ranking(self, min_posts: int = 1, source: str | None = None) -> np.ndarray:
        """The ids of the rated members, most credible first."""
        ids = self.members(min_posts, source)
        return in_order(ids[self.rated[ids]], self.credibility)

    def correlations(
        self, ids: np.ndarray, scores: np.ndarray, thanks: np.ndarray
    ) -> dict[str, Estimate | None]:
        """Spearman's correlation with a measure of thanks, for `scores` and for each baseline."""
        rankings = {"credibility": scores, **self.baselines}
        return {name: spearman(values[ids], thanks[ids]) for name, values in rankings.items()}


def in_order(ids: np.ndarray, values: np.ndarray, *, descending: bool = True) -> np.ndarray:
    """The members sorted by one of the table's arrays. Those without a value come last."""
    own = ranks(values[ids]) if values.dtype == object else values[ids]
    return ids[np.argsort(-own if descending else own, kind="stable")]


def by_disagreement(ids: np.ndarray, scores: np.ndarray, thanks: np.ndarray) -> np.ndarray:
    """From the most credible and least thanked to the opposite."""
    return ids[np.argsort(ranks(thanks[ids]) - ranks(scores[ids]), kind="stable")]


def member_statements(project: Project, member_id: int) -> list[CheckedStatement]:
    """Those that moved the member's credibility most come first."""
    with project.derived.read() as connection:
        rows = queries.statement_rows(connection, member_id)
    return sorted((CheckedStatement(*row) for row in rows), key=lambda each: -abs(each.moved))


def trait_posts(project: Project, trait: str, clusters: Iterable[int], *, taken: bool) -> list[int]:
    """The posts in which members of these clusters take a family of drugs, or report an effect."""
    drugs = discovery_state(project, "clusters")["drugs"].get(trait, [])
    kind, column, names = (
        (Kind.TAKES, "drug", drugs) if taken else (Kind.REPORTS, "effect", [trait])
    )
    with project.derived.read() as connection:
        return list(queries.posts_saying(connection, kind, column, names, clusters))


def trait_spans(project: Project, trait: str, post_ids: list[int]) -> dict[int, list[WeightedSpan]]:
    """Where these posts name the effect, or a drug of the family."""
    names = discovery_state(project, "clusters")["drugs"].get(trait, [trait])
    spans: dict[int, list[WeightedSpan]] = {post: [] for post in post_ids}
    with project.derived.read() as connection:
        for post, start, end in mention_extents(connection, post_ids, names):
            spans[post].append(WeightedSpan(start, end, 1.0))
    return spans


def member_table(project: Project) -> MemberTable:
    """Kept in memory until the posts or the results change."""
    stamp = (post_index(project).revision, discovery_state(project).get("stamp"))
    return project.memory.get("members", stamp, lambda: _read_table(project))


def _read_table(project: Project) -> MemberTable:
    index = post_index(project)
    size, width = len(index.member_totals.posts), len(MemberResult._fields)
    names, sources = np.full((2, size), "", dtype=object)
    thanks, results = np.full(size, np.nan), np.full((size, width), np.nan)
    for member in load_members(project):
        if member.id < size:
            names[member.id], sources[member.id] = member.name, member.source
            thanks[member.id] = np.nan if member.thanks is None else member.thanks
    known = [result for result in member_results(project).values() if result.member_id < size]
    results[[each.member_id for each in known]] = np.array(known, dtype=float).reshape(-1, width)
    found = MemberResult(*results.T)
    openings = index.reading_order[index.thread_starts[index.thread_sizes > 0]]
    return MemberTable(
        names=names,
        sources=sources,
        posts=index.member_totals.posts,
        questions=np.bincount(index.member[openings], minlength=size),
        thanks=thanks,
        thanks_in_thread=_thanks_in_thread(index, openings),
        credibility=np.asarray(found.credibility),
        bounds=np.column_stack([np.asarray(found.low), np.asarray(found.high)]),
        statements=np.nan_to_num(np.asarray(found.statements)).astype(np.int64),
        learnt_weight=np.asarray(found.learnt_weight),
        cluster=np.nan_to_num(np.asarray(found.cluster)).astype(np.int64),
        position=np.column_stack([np.asarray(found.x), np.asarray(found.y)]),
    )


def _thanks_in_thread(index: PostIndex, openings: np.ndarray) -> np.ndarray:
    replies = np.flatnonzero(index.present & (index.thanks != MISSING) & ~index.mask(openings))
    standing = standing_in_thread(index.thread[replies], index.thanks[replies])
    ranked, size = ~np.isnan(standing), len(index.member_totals.posts)
    members = index.member[replies[ranked]]
    counts = np.bincount(members, minlength=size)
    return np.bincount(members, standing[ranked], size) / np.where(counts, counts, np.nan)
