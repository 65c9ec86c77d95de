"""Describes clusters of members by what enough of them take and report."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from neat.intervals import Z_95

SHOWN = 10
FEWEST_MEMBERS = 5
# A cluster is named after drugs and effects that at least these shares of its members have.
NAMING_DRUG, NAMING_EFFECT = 1 / 3, 0.05
NAMES = 2
# Below this silhouette there is no substantial structure (Kaufman and Rousseeuw, 1990).
LEAST_SILHOUETTE = 0.25


class Trait(NamedTuple):
    """A drug or an effect that is commoner in a cluster than outside it, by more than chance."""

    name: str
    members: int
    elsewhere: int  # members of other clusters


class Cluster(NamedTuple):
    number: int
    name: str
    members: int
    takes: list[Trait]
    reports: list[Trait]


def describe_clusters(
    clusters: np.ndarray,
    takers: Mapping[str, Iterable[int]],
    reporters: Mapping[str, Iterable[int]],
) -> list[Cluster]:
    """`clusters` is by member id, with 0 for none. Those with no drug in common are left out."""
    sizes = np.bincount(clusters)
    takes, reports = (_traits(found, clusters) for found in (takers, reporters))
    described = []
    for number in takes:
        drugs = _names(takes[number], NAMING_DRUG * sizes[number])
        effects = _names(reports[number], NAMING_EFFECT * sizes[number])
        if drugs:
            name = drugs[0].upper() + drugs[1:] + (f": {effects}" if effects else "")
            described.append(
                Cluster(number, name, int(sizes[number]), takes[number], reports[number])
            )
    return described


def nameable_clusters(
    clusters: np.ndarray,
    takers: Mapping[str, Iterable[int]],
    reporters: Mapping[str, Iterable[int]],
) -> list[int]:
    """The clusters that keep a name once those without one are dissolved.

    A dissolved cluster no longer counts as "elsewhere", which can cost another its name.
    """
    named = [cluster.number for cluster in describe_clusters(clusters, takers, reporters)]
    left = np.where(np.isin(clusters, named), clusters, 0)
    return named if np.array_equal(left, clusters) else nameable_clusters(left, takers, reporters)


def _names(traits: Sequence[Trait], fewest: float) -> str:
    return ", ".join([trait.name for trait in traits if trait.members >= fewest][:NAMES])


def _traits(members: Mapping[str, Iterable[int]], clusters: np.ndarray) -> dict[int, list[Trait]]:
    """Each cluster's traits, commonest first."""
    sizes, names = np.bincount(clusters), sorted(members)
    counts = np.zeros((len(sizes), len(names)), dtype=np.int64)
    for column, name in enumerate(names):
        counts[:, column] = np.bincount(clusters[list(members[name])], minlength=len(sizes))
    counts[0] = sizes[0] = 0
    traits = {}
    for number in np.flatnonzero(sizes).tolist():
        here, elsewhere = counts[number], counts.sum(axis=0) - counts[number]
        others, overall = max(sizes.sum() - sizes[number], 1), counts.sum(axis=0) / sizes.sum()
        error = np.sqrt(overall * (1 - overall) * (1 / sizes[number] + 1 / others))
        clear = (here / sizes[number] - elsewhere / others > Z_95 * error) & (
            here >= FEWEST_MEMBERS
        )
        traits[number] = [
            Trait(names[n], int(here[n]), int(elsewhere[n]))
            for n in np.argsort(-here, kind="stable")
            if clear[n]
        ][:SHOWN]
    return traits
