"""Rates and clusters the members from what they state. Neither needs a trained model."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from db import discovery as queries
from neat.discovery.members.clusters import LEAST_SILHOUETTE, describe_clusters, nameable_clusters
from neat.discovery.members.credibility import Claim, rate_members, wordings
from neat.discovery.members.expertise import CLUSTER_COUNTS, Expertise, MemberExperience
from neat.discovery.threads import posts_of
from neat.evidence.statements import Kind, writer_of
from neat.text.mention_record import NO_CONCEPT
from neat.workflows.discovery.forum import POSTS_PER_BATCH, Forum
from neat.workflows.posts import post_texts

if TYPE_CHECKING:
    from neat.discovery.network.model import NeuralModel

MOST_FAMILIES = 100
EXAMPLES = 8
EXAMPLE_WORDS = range(15, 70)


def read_claims(forum: Forum) -> list[Claim]:
    """Every counted report of a named effect, be it the writer's own or somebody else's."""
    index, claims = forum.index, []
    with forum.project.derived.read() as connection:
        rows = queries.report_rows(connection, (Kind.REPORTS, Kind.SOMEBODY_ELSE))
    rows = [row for row in rows if row.effect not in NO_CONCEPT and row.post < len(index)]
    for first in range(0, len(rows), POSTS_PER_BATCH):
        batch = rows[first : first + POSTS_PER_BATCH]
        texts = post_texts(forum.project, [row.post for row in batch])
        for (drug, effect, post, start, end, probability), text in zip(batch, texts, strict=True):
            writer = writer_of(int(index.member[post]), int(index.thread[post]))
            words = wordings(text, start, end)
            claims.append(Claim(writer, drug, effect, probability or 1, words, (post, start, end)))
    return claims


def listing_of(forum: Forum) -> Callable[[str, str], bool | None]:
    """Whether the reference lists an effect for a drug; None where it has no full list to tell by.

    A class without a list of its own has what half of its drugs list.
    """
    reference, in_class = forum.reference, cache(forum.vocabulary.drugs_in_class)

    @cache
    def is_listed(drug: str, effect: str) -> bool | None:
        if listed := reference.is_listed(drug, effect):
            return True
        if listed is not None and not reference.is_built_in_for(drug):
            return False
        answers = [reference.is_listed(each, effect) for each in in_class(drug)]
        return answers.count(True) >= max(answers.count(False), 1) or None

    return is_listed


def member_findings(
    forum: Forum, learnt_weights: dict[int, float], network: "NeuralModel | None"
) -> tuple[queries.Tuples, queries.Tuples, dict[str, Any]]:
    """A row for every member and every statement, and all else that the Clusters screen shows.

    A `network` with cluster attention brings the clusters that it attends by.
    """
    ratings, statements = rate_members(read_claims(forum), listing_of(forum))
    places, described = _cluster(forum, network)
    unrated, unplaced = (None, None, None, 0), (None, None, None)
    rows = [
        (m, *ratings.get(m, unrated), learnt_weights.get(m), *places.get(m, unplaced))
        for m in (np.flatnonzero(forum.index.member_totals.posts[1:]) + 1).tolist()
    ]
    return rows, statements, described


def _cluster(
    forum: Forum, network: "NeuralModel | None"
) -> tuple[dict[int, tuple[int, float, float]], dict[str, Any]]:
    """Each member's cluster and place on the map, and the clusters' description."""
    size = len(forum.index.member_totals.posts)
    takers, reporters, drugs = defaultdict(set), defaultdict(set), defaultdict(set)
    with forum.project.derived.read() as connection:
        for kind, drug, effect, member in queries.members_saying(
            connection, (Kind.TAKES, Kind.REPORTS), size
        ):
            if kind == Kind.TAKES:
                takers[forum.family_of(drug)].add(member)
                drugs[forum.family_of(drug)].add(drug)
            elif effect not in NO_CONCEPT:
                reporters[effect].add(member)
    experience = network.experience if network else _what_they_take(takers)
    expertise = network.expertise if network else Expertise.fit(experience, seed=0)
    clusters = np.zeros(size, dtype=np.int64)
    if expertise.silhouettes.max(initial=0) >= LEAST_SILHOUETTE:
        clusters[experience.members] = expertise.clusters(experience.counts)
    named = nameable_clusters(clusters, takers, reporters)
    numbers = np.zeros(CLUSTER_COUNTS.stop, dtype=np.int64)
    numbers[named] = np.arange(1, len(named) + 1) if len(named) > 1 else 0
    clusters = numbers[clusters]
    found = describe_clusters(clusters, takers, reporters)
    points = np.pad(expertise.vectors(experience.counts), ((0, 0), (0, 1)))[:, :2].tolist()
    places = {
        member: (int(clusters[member]), x, y)
        for member, (x, y) in zip(experience.members.tolist(), points, strict=True)
        if clusters[member]
    }
    return places, {
        "clusters": found,
        "drugs": {trait.name: drugs[trait.name] for cluster in found for trait in cluster.takes},
        "by_network": network is not None,
        "candidates": len(experience.members),
        "silhouettes": list(zip(CLUSTER_COUNTS, expertise.silhouettes, strict=False)),
        "cluster_count": len(expertise.centres),
        "explained": expertise.explained,
        "examples": _examples(forum, network, named) if network and found else [],
    }


def _what_they_take(takers: dict[str, set[int]]) -> MemberExperience:
    families = sorted(takers, key=lambda name: (-len(takers[name]), name))[:MOST_FAMILIES]
    members = np.array(sorted(set().union(*takers.values())), dtype=np.int64)
    counts = np.zeros((len(members), max(len(families), 1)), dtype=np.float32)
    for column, family in enumerate(families):
        counts[np.searchsorted(members, list(takers[family])), column] = 1
    return MemberExperience.having(members, counts)


def _examples(forum: Forum, network: "NeuralModel", clusters: list[int]) -> list[Any]:
    """Short posts that report several effects, as the attention of each cluster reads them."""
    posts, counts = np.unique([claim.place[0] for claim in read_claims(forum)], return_counts=True)
    likely = posts[np.argsort(np.abs(counts - 4), kind="stable")[: 10 * EXAMPLES]].astype(np.int64)
    threads = forum.threads(np.unique(forum.index.thread[likely]))
    chosen = [p for p in posts_of(threads) if p.id in likely and len(p.words) in EXAMPLE_WORDS]
    return [
        {
            "post_id": post.id,
            "bounds": post.bounds,
            "strengths": np.array(network.attention_by_cluster(post), float)[
                np.subtract(clusters, 1)
            ].round(3),
        }
        for post in sorted(chosen, key=lambda post: -len(post.mentions))[:EXAMPLES]
    ]
