"""What members do about a side effect, with similar wordings counted as one strategy."""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass

from neat.intervals import Estimate, wilson
from neat.text.lexicon.stems import word_stem
from neat.text.vocabulary import word_key

SIMILAR = 0.6
FEWEST_OUTCOMES = 3
OTHER_STRATEGIES = "something else"

_FILLER_WORDS = """
    a an and at by for i in it its me more my of on some take taken taking that the them to tried
    try trying use used using with you your
"""
_FILLERS = frozenset(_FILLER_WORDS.split())
# Wordings that differ in one of these say opposite things, however much else they share.
_CONTRAST_WORDS = """
    after avoid before cut decrease down evening high higher increase less low lower morning never
    night no not raise reduce skip stop up without
"""


@dataclass(frozen=True)
class CopingStrategy:
    """Counts are of distinct members. One who says both counts under both outcomes."""

    effect: str | None  # None where the posts do not say which effect it is for
    name: str  # the commonest wording
    wordings: list[str]
    members: int  # who use or advise it
    used: int
    helped: int
    not_helped: int
    helped_share: Estimate | None  # of the stated outcomes; None when there are too few


def helped_share(helped: int, not_helped: int) -> Estimate | None:
    stated = helped + not_helped
    return wilson(helped, stated) if stated >= FEWEST_OUTCOMES else None


def group_wordings(counts: Mapping[str, int], known: Container[str] = ()) -> dict[str, str]:
    """Each wording's group, named after its commonest wording. A `known` one names its own.

    A wording is compared with the groups' names only, so that groups cannot drift in a chain.
    """
    names: dict[str, str] = {}
    groups_with: dict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
    for wording in sorted(counts, key=lambda w: (w not in known, -counts[w], len(w), w)):
        stems = _stems(wording)
        near = (group for stem in sorted(stems) for group in groups_with[stem])
        alike = (name for name, other in near if _similar(stems, other))
        names[wording] = wording if wording in known else next(alike, wording)
        if names[wording] == wording:
            for stem in stems:
                groups_with[stem].append((wording, stems))
    return names


def _stems(wording: str) -> frozenset[str]:
    return frozenset(word_stem(word) for word in word_key(wording).split() if word not in _FILLERS)


_CONTRASTS = _stems(_CONTRAST_WORDS)


def _similar(first: frozenset[str], second: frozenset[str]) -> bool:
    shared = len(first & second) / len(first | second)
    return shared >= SIMILAR and _CONTRASTS.isdisjoint(first ^ second)
