"""Threads as plain records, labelled with the listed effects of the drugs they name."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from neat.discovery.words import WordSplitter
from neat.text.mention_record import Mention, Status
from neat.text.references.table import COMMON, Reference

NOBODY = -1
LABELS = 315
FEWEST_THREADS = 10


@dataclass(slots=True)
class DiscoveryPost:
    id: int
    member: int  # or NOBODY
    words: list[str]
    bounds: np.ndarray  # each word's start and end in the post's text
    drugs: frozenset[str] = frozenset()
    mentions: Sequence[Mention] = ()  # of effects, without their suspects, in the post's order

    def words_in(self, start: int, end: int) -> np.ndarray:
        return (self.bounds[:, 0] < end) & (self.bounds[:, 1] > start)


@dataclass(slots=True)
class Thread:
    id: int
    posts: list[DiscoveryPost]
    drugs: frozenset[str] = frozenset()
    effects: frozenset[str] = frozenset()  # the label; empty when no drug is in the reference
    drug_count: int = 0  # a model may know how many drugs are named, but never which

    @property
    def members(self) -> list[int]:
        return sorted({post.member for post in self.posts} - {NOBODY})

    @property
    def words(self) -> list[str]:
        return [word for post in self.posts for word in post.words]

    @property
    def length(self) -> int:
        return sum(len(post.words) for post in self.posts)

    def unlabelled(self) -> "Thread":
        """The thread as a model under test may see it."""
        posts = [replace(post, drugs=frozenset()) for post in self.posts]
        return Thread(self.id, posts, drug_count=self.drug_count)


class ThreadBuilder:
    """Turns texts and their mentions into records."""

    def __init__(
        self, drug_names: Iterable[str], effects_of: Callable[[str], frozenset[str] | None]
    ) -> None:
        self._splitter = WordSplitter(drug_names)
        self._effects_of = cache(effects_of)

    def post(
        self, post_id: int, member: int, text: str, mentions: Sequence[Mention]
    ) -> DiscoveryPost:
        drugs = [mention for mention in mentions if mention.kind == "drug"]
        words, bounds = self._splitter.read(text, [(drug.start, drug.end) for drug in drugs])
        # A report with two suspects is one phrase.
        phrases = {
            mention.start: mention._replace(drug=None)
            for mention in sorted(mentions, key=lambda m: (m.start, m.probability or 1))
            if mention.kind == "effect" and mention.status != Status.QUOTED
        }
        named = frozenset(drug.concept for drug in drugs if drug.concept)
        return DiscoveryPost(post_id, member, words, bounds, named, list(phrases.values()))

    def thread(
        self, thread_id: int, posts: list[DiscoveryPost], tagged: Iterable[str] = ()
    ) -> Thread:
        drugs = frozenset(tagged).union(*(post.drugs for post in posts))
        return Thread(thread_id, posts, drugs, self.listed(drugs), len(drugs))

    def listed(self, drugs: Iterable[str]) -> frozenset[str]:
        known = [effects for effects in map(self._effects_of, drugs) if effects]
        return known[0] if len(known) == 1 else frozenset().union(*known)


def common_effects(reference: Reference, drug: str, *, stated_only: bool = False) -> frozenset[str]:
    """The effects that the reference puts at 1% or more.

    For a drug without any frequency that is its whole list, or nothing with `stated_only`.
    """
    frequencies = reference.frequencies(drug) or {}
    stated = {effect: share for effect, share in frequencies.items() if share is not None}
    if stated or stated_only:
        return frozenset(effect for effect, share in stated.items() if share >= COMMON)
    return frozenset(frequencies)


def commonest_effects(threads: Sequence[Thread], limit: int = LABELS) -> list[str]:
    counts: Counter[str] = Counter()
    for effects, count in Counter(thread.effects for thread in threads).items():
        counts.update(dict.fromkeys(effects, count))
    return sorted(counts, key=lambda effect: (-counts[effect], effect))[:limit]


def effect_matrix(sets: Iterable[Iterable[str]], effects: Sequence[str]) -> np.ndarray:
    """A row of zeros and ones for each set of effects."""
    column = {effect: number for number, effect in enumerate(effects)}
    distinct: dict[frozenset[str], int] = {}
    rows = [distinct.setdefault(frozenset(found), len(distinct)) for found in sets]
    matrix = np.zeros((len(distinct), len(effects)), dtype=np.float32)
    for found, row in distinct.items():
        matrix[row, [column[effect] for effect in found if effect in column]] = 1
    return matrix[rows]


def labels_of(threads: Sequence[Thread], effects: Sequence[str]) -> np.ndarray:
    return effect_matrix((thread.effects for thread in threads), effects)


def posts_of(threads: Iterable[Thread]) -> list[DiscoveryPost]:
    return [post for thread in threads for post in thread.posts]
