"""A check that needs no thanks: does credibility find unreliable members added to a real forum?

They are added as claims, so the test says nothing about the reader.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import stats

from neat.discovery.members.credibility import Claim, rate_members, wordings
from neat.intervals import Estimate

FEWEST_RATED = 25
FEWEST_EFFECTS = 6  # reported of a drug, for members to be planted among its takers
PLANTINGS = 10  # each is rated apart, so that planted members stay a small part of the forum
INVENTORS = 4
INVENTED = 3  # effects, beside as many real ones
GROUP = 4
PUSHED = (
    "I started it last spring and within two weeks it gave me {} so please tell everybody you know"
)


@dataclass(frozen=True)
class PlantedResult:
    """Each AUC is the chance that a planted member ranks below another: 0.5 is a coin's."""

    planted: int
    below_ordinary: Estimate
    below_control: Estimate  # members who share one unlisted effect, in their own words
    # The baseline: the same two, for the plain share of a member's statements that are listed.
    listed_below_ordinary: Estimate
    listed_below_control: Estimate


def planted_test(
    claims: Sequence[Claim], is_listed: Callable[[str, str], bool | None], seed: int
) -> dict[str, PlantedResult]:
    """Empty when the forum has too few statements to plant among."""
    ordinary = _scores(claims, is_listed)
    by_drug = defaultdict(list)
    for claim in claims:
        by_drug[claim.drug].append(claim)
    effects = sorted({claim.effect for claim in claims})
    unlisted = {
        drug: [effect for effect in effects if not is_listed(drug, effect)]
        for drug, own in by_drug.items()
        if len({claim.effect for claim in own}) >= FEWEST_EFFECTS
    }
    hosts = [claim.drug for claim in claims if len(unlisted.get(claim.drug, ())) >= INVENTED]
    if len(ordinary) < FEWEST_RATED or not hosts:
        return {}
    rng, found = np.random.default_rng(seed), defaultdict(list)
    for _ in range(PLANTINGS):
        drugs = [(by_drug[drug], unlisted[drug]) for drug in rng.choice(hosts, INVENTORS + 2)]
        added = list(_plant(drugs, count(max(c.member for c in claims) + 1), rng))
        scores = _scores([*claims, *(claim for _, claim in added)], is_listed)
        for member, kind in {claim.member: kind for kind, claim in added}.items():
            found[kind].append(scores[member])
    rivals = np.array(list(ordinary.values())), np.array(found.pop("control"))
    return {
        kind: PlantedResult(
            len(own),
            *(auc_below(np.array(own)[:, n], rival[:, n]) for n in (0, 1) for rival in rivals),
        )
        for kind, own in found.items()
    }


def auc_below(planted: np.ndarray, others: np.ndarray) -> Estimate:
    def auc(higher: np.ndarray, lower: np.ndarray, axis: int = -1) -> np.ndarray:
        wins = stats.mannwhitneyu(higher, lower, axis=axis, method="asymptotic").statistic
        return wins / (len(planted) * len(others))

    resampled = stats.bootstrap(
        (others, planted), auc, n_resamples=500, batch=50, method="percentile", rng=0
    )
    low, high = map(float, resampled.confidence_interval)
    return Estimate(float(auc(others, planted)), low, high, len(planted) + len(others))


def _plant(
    drugs: list[tuple[list[Claim], list[str]]], ids: Iterator[int], rng: np.random.Generator
) -> Iterator[tuple[str, Claim]]:
    """`drugs` has the real claims and the unlisted effects of a drug for each inventor or group."""

    def claim(real: list[Claim], member: int, effect: str) -> Claim:
        like = real[rng.integers(len(real))]
        return Claim(member, like.drug, effect, like.probability, frozenset())

    for real, unlisted in drugs[:INVENTORS]:
        member = next(ids)
        true = list(dict.fromkeys(real[row].effect for row in rng.permutation(len(real))))[
            :INVENTED
        ]
        invented = rng.choice(unlisted, INVENTED, replace=False).tolist()
        for effect in true + invented:
            yield "invented effects", claim(real, member, effect)
    for kind, (real, unlisted) in zip(("pushed text", "control"), drugs[INVENTORS:], strict=True):
        effect = str(rng.choice(unlisted))
        for number in range(GROUP):
            planted = claim(real, next(ids), effect)
            if kind == "pushed text":
                text = f"{'Hello ' * number}{PUSHED.format(effect)}{' thanks' * (GROUP - number)}"
                start = text.rindex(effect)
                planted = planted._replace(wordings=wordings(text, start, start + len(effect)))
            yield kind, planted


def _scores(
    claims: Sequence[Claim], is_listed: Callable[[str, str], bool | None]
) -> dict[int, tuple[float, float]]:
    """Each rated member's credibility, and the share of their statements that are listed."""
    ratings, statements = rate_members(claims, is_listed)
    listed = defaultdict(list)
    for statement in statements:
        listed[statement.member_id].append(bool(statement.listed))
    return {m: (r.credibility, sum(listed[m]) / len(listed[m])) for m, r in ratings.items()}
