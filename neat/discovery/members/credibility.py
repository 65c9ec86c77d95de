"""Credibility from statements: how much of what a member says about drugs finds support.

A statement is that a drug had an effect. The reference supports it by listing it, and other members
do by reporting the same in words of their own. Thanks plays no part.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

# Every member starts with this many average statements, so that one report cannot carry them far.
AVERAGE_STATEMENTS = 6
# Full support takes this many other members, or this share of all who report on the drug.
SEVERAL, SEVERAL_SHARE = 2, 0.01
# Without a full list for the drug, silence counts half when this many others report on it.
HALF_HEARD = 5
SHARED_WORDS = 15
PUSHING_ACCOUNTS = 3
PUSHED_WEIGHT = 3

_WORD = re.compile(r"\w+")


class Claim(NamedTuple):
    """One post says that a drug had an effect."""

    member: int  # negative for the posts of a thread that have no author
    drug: str
    effect: str
    probability: float
    wordings: frozenset[int]  # see `wordings`
    place: tuple[int, int, int] = (0, 0, 0)  # the post, and the start and end in it


class CheckedStatement(NamedTuple):
    """All of a member's claims about one drug and effect, with what speaks for them."""

    member_id: int
    drug: str
    effect: str
    post_id: int
    start: int
    end: int
    listed: bool | None  # None without a full list for the drug, unless a short one has the effect
    others: int  # members who report the same in words of their own
    accounts: int  # that use these very words, the member's included
    support: float  # from 0 to 1
    weight: float  # 0 for a statement that nothing could have supported
    moved: float = 0.0  # the credibility; a member's add up to their distance from 1


class Rating(NamedTuple):
    credibility: float  # 1 is the forum's average
    low: float
    high: float
    statements: int


def wordings(text: str, start: int, end: int) -> frozenset[int]:
    """A hash of each long run of words through a phrase. Two posts share one only by copying."""
    before = _WORD.findall(text[max(start - 200, 0) : start].casefold())[1 - SHARED_WORDS :]
    words = before + _WORD.findall(text[start : end + 200].casefold())[:SHARED_WORDS]
    runs = range(len(words) - SHARED_WORDS + 1)
    return frozenset(hash(tuple(words[first : first + SHARED_WORDS])) for first in runs)


def rate_members(
    claims: Sequence[Claim], is_listed: Callable[[str, str], bool | None]
) -> tuple[dict[int, Rating], list[CheckedStatement]]:
    """The members who state something that can be checked, and everybody's statements."""
    from scipy.special import betaincinv  # screens import this module for its records

    alike, reporters = defaultdict(list), defaultdict(set)
    for claim in claims:
        alike[claim.drug, claim.effect].append(claim)
        reporters[claim.drug].add(claim.member)
    statements = [
        statement
        for (drug, effect), same in sorted(alike.items())
        for statement in _check(same, is_listed(drug, effect), len(reporters[drug]) - 1)
        if statement.member_id > 0
    ]
    members, rows = np.unique([each.member_id for each in statements], return_inverse=True)
    support, weight = np.array([(s.support, s.weight) for s in statements]).reshape(-1, 2).T
    # Never quite 0 or 1, so that every member has an interval.
    average = (support @ weight + 0.5) / (weight.sum() + 1)
    totals = AVERAGE_STATEMENTS + np.bincount(rows, weight)
    supported = AVERAGE_STATEMENTS * average + np.bincount(rows, weight * support)
    bounds = betaincinv(supported, totals - supported, [[0.025], [0.975]])
    figures = (np.vstack([supported / totals, bounds]) / average).T.tolist()
    counts = np.bincount(rows[weight > 0], minlength=len(members)).tolist()
    moved = (weight * (support / average - 1) / totals[rows]).tolist()
    return (
        {
            member: Rating(value, low, high, count)
            for member, (value, low, high), count in zip(
                members.tolist(), figures, counts, strict=True
            )
            if count
        },
        [each._replace(moved=change) for each, change in zip(statements, moved, strict=True)],
    )


def _check(
    claims: Sequence[Claim], listed: bool | None, audience: int
) -> Iterable[CheckedStatement]:
    """The statements behind claims about one drug and effect. `audience` is the number of other
    members who report anything of the drug."""
    surest = {c.member: c for c in sorted(claims, key=lambda c: (c.probability, -c.place[0]))}
    own_wordings: dict[int, set[int]] = defaultdict(set)
    for claim in claims:
        own_wordings[claim.member] |= claim.wordings
    users = Counter(wording for own in own_wordings.values() for wording in own)
    accounts = {m: max(map(users.__getitem__, own), default=1) for m, own in own_wordings.items()}
    # Those who share a text have one voice among them, and none once it is pushed.
    voices = {m: 1 / count if count < PUSHING_ACCOUNTS else 0 for m, count in accounts.items()}
    total = round(sum(voices.values()))
    for member, claim in surest.items():
        others, weight = max(total - bool(voices[member]), 0), claim.probability
        support = 1.0 if listed else min(others / max(SEVERAL, SEVERAL_SHARE * audience), 1)
        if accounts[member] >= PUSHING_ACCOUNTS:
            support, weight = 0, PUSHED_WEIGHT
        elif listed is None and not support:
            weight *= audience / (audience + HALF_HEARD)
        checks = listed, others, accounts[member], support, weight
        post, start, end = claim.place
        yield CheckedStatement(member, claim.drug, claim.effect, post, start, end, *checks)
