"""Every member's credibility beside their thanks and activity, as columns for the screens."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from neat.discovery.members.ranking import levels, ranks, spearman_interval
from neat.intervals import Estimate
from neat.workflows.discovery_results import discovery_state, member_results
from neat.workflows.posts import load_members
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index


@dataclass(frozen=True)
class MemberTable:
    """Each array is indexed by member id. What is unknown is NaN."""

    names: np.ndarray
    sources: np.ndarray
    posts: np.ndarray
    questions: np.ndarray  # threads started
    thanks: np.ndarray
    credibility: np.ndarray
    cluster: np.ndarray  # 0 for none
    position: np.ndarray  # x and y on the map
    threads: np.ndarray  # about a drug that the reference lists
    _correlations: dict[tuple[object, ...], dict[str, Estimate | None]] = field(
        default_factory=dict
    )

    @cached_property
    def rated(self) -> np.ndarray:
        """Whether there is any evidence behind a member's credibility."""
        return (self.threads > 0) & ~np.isnan(self.credibility)

    @cached_property
    def has_thanks(self) -> bool:
        return not np.isnan(self.thanks).all()

    @cached_property
    def baselines(self) -> dict[str, np.ndarray]:
        """Rankings that read no text."""
        lots = np.random.default_rng(0).random(len(self.posts))
        return {"post-frequency": self.posts, "question-frequency": self.questions, "random": lots}

    @cached_property
    def source_names(self) -> list[str]:
        return sorted(set(self.sources[self.rated]))

    def named(self, part: str) -> np.ndarray:
        """The ids of all members, rated or not, whose name contains this."""
        wanted = part.strip().casefold()
        return np.flatnonzero([wanted in name.casefold() for name in self.names])

    def thanks_measure(self, per_post: bool) -> np.ndarray:
        return self.thanks / self.posts.clip(min=1) if per_post else self.thanks

    def ranking(self, min_posts: int = 1, source: str | None = None) -> np.ndarray:
        """The ids of the rated members, most credible first."""
        chosen = self.rated & (self.posts >= min_posts)
        ids = np.flatnonzero(chosen if source is None else chosen & (self.sources == source))
        return ids[np.argsort(-self.credibility[ids], kind="stable")]

    def thanked(self, min_posts: int = 1, source: str | None = None) -> np.ndarray:
        """Those of the ranking whose thanks are known, in id order."""
        ids = np.sort(self.ranking(min_posts, source))
        return ids[~np.isnan(self.thanks[ids])]

    def correlations(
        self, per_post: bool, min_posts: int = 1, source: str | None = None
    ) -> dict[str, Estimate | None]:
        """Spearman's correlation with thanks, for credibility and for each baseline."""
        key = (per_post, min_posts, source)
        if key not in self._correlations:
            ids, thanks = self.thanked(min_posts, source), self.thanks_measure(per_post)
            scores = {"credibility": self.credibility, **self.baselines}
            self._correlations[key] = {
                name: spearman_interval(values[ids], thanks[ids]) for name, values in scores.items()
            }
        return self._correlations[key]

    def rank_gaps(self, ids: np.ndarray, per_post: bool) -> np.ndarray:
        """From -1, most thanked and least credible of `ids`, to 1, the opposite."""
        credible = ranks(levels(self.credibility[ids]))
        return (credible - ranks(levels(self.thanks_measure(per_post)[ids]))) / max(len(ids), 1)


def member_table(project: Project) -> MemberTable:
    """Kept in memory until the posts or the results change."""
    stamp = (post_index(project).revision, discovery_state(project).get("stamp"))
    return project.memory.get("members", stamp, lambda: _read_table(project))


def _read_table(project: Project) -> MemberTable:
    index = post_index(project)
    size = len(index.member_totals.posts)
    names, sources = np.full((2, size), "", dtype=object)
    thanks, results = np.full(size, np.nan), np.full((size, 6), np.nan)
    for member in load_members(project):
        if member.id < size:
            names[member.id], sources[member.id] = member.name, member.source
            thanks[member.id] = np.nan if member.thanks is None else member.thanks
    known = [result for result in member_results(project).values() if result.member_id < size]
    results[[result.member_id for result in known]] = np.array(known, dtype=float).reshape(-1, 6)
    openers = index.member[index.reading_order[index.thread_starts[index.thread_sizes > 0]]]
    return MemberTable(
        names=names,
        sources=sources,
        posts=index.member_totals.posts,
        questions=np.bincount(openers, minlength=size),
        thanks=thanks,
        credibility=results[:, 1],
        cluster=np.nan_to_num(results[:, 2]).astype(np.int64),
        position=results[:, 3:5],
        threads=np.nan_to_num(results[:, 5]).astype(np.int64),
    )
