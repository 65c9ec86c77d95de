"""What sets each cluster of members apart, and a readable name for it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from neat.discovery.members.expertise import NO_CLUSTER
from neat.intervals import Z_95

SHOWN = 10
NAME_LENGTH = 3
FEWEST_MEMBERS = 4


class Trait(NamedTuple):
    """A drug or an effect that is commoner in a cluster than outside it, by more than chance."""

    name: str
    members: int
    share: float
    share_elsewhere: float


def distinctive(
    members_by_name: Mapping[str, np.ndarray], cluster_by_member: np.ndarray
) -> dict[int, list[Trait]]:
    """Each cluster's traits. The strongest is both common in it and rare outside it."""
    sizes = np.bincount(cluster_by_member)
    sizes[NO_CLUSTER] = 0
    names = list(members_by_name)
    counts = np.zeros((len(sizes), len(names)), dtype=np.int64)
    for column, members in enumerate(members_by_name.values()):
        counts[:, column] = np.bincount(cluster_by_member[members], minlength=len(sizes))
    counts[NO_CLUSTER] = 0
    traits = {}
    for cluster in np.flatnonzero(sizes).tolist():
        elsewhere = max(sizes.sum() - sizes[cluster], 1)
        inside = counts[cluster] / sizes[cluster]
        outside = (counts.sum(axis=0) - counts[cluster]) / elsewhere
        overall = counts.sum(axis=0) / sizes.sum()
        error = np.sqrt(overall * (1 - overall) * (1 / sizes[cluster] + 1 / elsewhere))
        clear = (inside - outside > Z_95 * error) & (counts[cluster] >= FEWEST_MEMBERS)
        strength = clear * inside * np.log((inside + 0.01) / (outside + 0.01))
        traits[cluster] = [
            Trait(names[n], int(counts[cluster, n]), float(inside[n]), float(outside[n]))
            for n in np.argsort(-strength, kind="stable")[:SHOWN]
            if strength[n] > 0
        ]
    return traits


def cluster_name(reported: Sequence[Trait], listed: Sequence[Trait]) -> str:
    """From the effects that its members report, filled up with those listed for their drugs."""
    names = list(dict.fromkeys(trait.name for trait in (*reported, *listed)))
    name = ", ".join(names[:NAME_LENGTH]) or "no distinctive effects"
    return name[0].upper() + name[1:]
