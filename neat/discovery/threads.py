"""Threads as plain records, labelled with the listed effects of the drugs they name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from neat.discovery.words import WordReader
from neat.text.references.table import COMMON, Reference

NOBODY = -1
LABELS = 315
FEWEST_THREADS = 10
# An effect named like this is not spoken of as a side effect at all.
_NOT_A_SIDE_EFFECT = frozenset({"negated", "condition", "benefit"})


class Span(NamedTuple):
    """A recognised mention. `kind` is drug, effect or coping."""

    start: int
    end: int
    kind: str
    concept: str
    status: str


@dataclass(slots=True)
class Post:
    id: int
    member: int  # or NOBODY
    words: list[str]
    bounds: np.ndarray  # each word's start and end in the post's text
    drugs: frozenset[str] = frozenset()
    mentions: Sequence[Span] = ()  # of effects
    # The listed effects of the drugs that the rest of the thread is about.
    expected: frozenset[str] = frozenset()

    @property
    def reported(self) -> set[str]:
        return {span.concept for span in self.mentions if span.status == "experienced"}

    def words_in(self, span: Span) -> np.ndarray:
        return (self.bounds[:, 0] < span.end) & (self.bounds[:, 1] > span.start)

    def side_effect_words(self) -> np.ndarray:
        marked = np.zeros(len(self.words), dtype=bool)
        for span in self.mentions:
            if span.status not in _NOT_A_SIDE_EFFECT:
                marked |= self.words_in(span)
        return marked


@dataclass(slots=True)
class Thread:
    id: int
    posts: list[Post]
    drugs: frozenset[str] = frozenset()
    effects: frozenset[str] = frozenset()  # the label; empty when no drug is in the reference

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
        posts = [replace(post, drugs=frozenset(), expected=frozenset()) for post in self.posts]
        return Thread(self.id, posts)


class ThreadBuilder:
    """Turns texts and their mentions into records."""

    def __init__(
        self, drug_names: Iterable[str], effects_of: Callable[[str], frozenset[str] | None]
    ) -> None:
        self._reader = WordReader(drug_names)
        self._effects_of = cache(effects_of)

    def post(self, post_id: int, member: int, text: str, spans: Sequence[Span]) -> Post:
        drugs = [span for span in spans if span.kind == "drug"]
        words, bounds = self._reader.read(text, [(span.start, span.end) for span in drugs])
        effects = [span for span in spans if span.kind == "effect"]
        return Post(post_id, member, words, bounds, frozenset(s.concept for s in drugs), effects)

    def thread(self, thread_id: int, posts: list[Post], tagged: Iterable[str] = ()) -> Thread:
        """Nobody is judged by a drug that only they brought up, unless the thread has no other:
        a post that strays from the subject would otherwise vouch for itself."""
        namers: dict[str, set[int]] = defaultdict(set, {drug: {NOBODY} for drug in tagged})
        for post in posts:
            for drug in post.drugs:
                namers[drug].add(post.member)
        effects = self.listed(namers)
        alone = {next(iter(members)) for members in namers.values() if len(members) == 1}
        expected = {
            member: self.listed(drug for drug in namers if namers[drug] != {member})
            for member in alone - {NOBODY}
        }
        for post in posts:
            post.expected = expected.get(post.member) or effects
        return Thread(thread_id, posts, frozenset(namers), effects)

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


def posts_of(threads: Iterable[Thread]) -> list[Post]:
    return [post for thread in threads for post in thread.posts]
