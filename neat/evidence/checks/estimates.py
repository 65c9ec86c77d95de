"""What a checked sample says about all of a drug's members.

The checked members count as people answered. The others are predicted, many times over, from the
checked members of whom the reader said the same, and an interval spans the middle 95% of those
predictions. With every member checked, nothing is left to predict and the figures are exact.
"""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from neat.evidence.checks.answers import Answer
from neat.evidence.checks.sampling import Level, Stratum
from neat.intervals import Estimate

DRAWS = 1500

# What is assumed before any answer. Each is worth a member or two, so answers soon outweigh it.
_RIGHT_AT_LEVEL = np.array([0, 0.05, 0.25, 0.5, 0.8])
_TAKES_IN_STRATUM = np.array([0.9, 0.9, 0.8, 0.75, 0.4, 0.2, 0.2])
_SPREAD_OF_EFFECTS = 1.5  # in log-odds
_EVEN_PART = 0.25  # of the misses, relative to those that lie where other effects' do
# Added to the checked members and to their expected misses, for when there are hardly any.
_MISSES_AT_LEVEL = {Level.NOTHING: (1, 0.01), Level.NAMED: (10, 0.05)}


class Overall(NamedTuple):
    """None where there is nothing to divide by."""

    takers: Estimate
    reporting: Estimate | None  # the share of takers with any effect
    precision: Estimate | None  # of pairs of a member and an effect
    recall: Estimate | None
    taker_precision: Estimate | None
    taker_recall: Estimate | None


class Population:
    """The members in the order of checking: each one's stratum, and the level of each effect."""

    def __init__(self, strata: Sequence[int], levels: Sequence[Mapping[str, int]]) -> None:
        self.strata, self.levels = np.array(strata, dtype=np.int64), levels
        self.effects = sorted({effect for member in levels for effect in member})
        number = {effect: at for at, effect in enumerate(self.effects)}
        findings = [
            (member, number[effect], level)
            for member, found in enumerate(levels)
            for effect, level in found.items()
        ]
        self._findings = np.array(findings, dtype=np.int64).reshape(-1, 3)

    def __len__(self) -> int:
        return len(self.strata)

    def cells(self, first: int, effects: int) -> np.ndarray:
        """How many of the first members there are, by effect, stratum and level."""
        member, effect, level = self._findings[self._findings[:, 0] < first].T
        counts = np.zeros((effects, len(Stratum), len(Level)), dtype=np.int64)
        np.add.at(counts, (effect, self.strata[member], level), 1)
        in_stratum = np.bincount(self.strata[:first], minlength=len(Stratum))
        counts[:, :, Level.NOTHING] = in_stratum - counts.sum(axis=2)
        return counts


class _Counts(NamedTuple):
    everybody: np.ndarray  # by effect, stratum and level
    checked: np.ndarray
    reporting: np.ndarray  # those of them who report the effect
    takers: np.ndarray  # by stratum


class Sample:
    """The answers for the first members of a population."""

    def __init__(self, population: Population, answers: Sequence[Answer], draws: int = DRAWS):
        self._population, self._answers, self._draws = population, answers, draws
        added = {effect for answer in answers for effect in answer.effects}
        self.effects = [*population.effects, *sorted(added.difference(population.effects))]
        self._number = {effect: at for at, effect in enumerate(self.effects)}
        everybody = population.cells(len(population), len(self.effects))
        reporting, takers = np.zeros(everybody.shape), np.zeros(len(Stratum))
        for stratum, levels, answer in zip(
            population.strata, population.levels, answers, strict=False
        ):
            takers[stratum] += answer.takes
            for effect in answer.effects:
                reporting[self._number[effect], stratum, levels.get(effect, Level.NOTHING)] += 1
        checked = population.cells(len(answers), len(self.effects))
        self._counts = _Counts(everybody, checked, reporting, takers)
        self._shares: dict[bytes, Estimate | None] = {}

    def verdicts(self, effect: str) -> tuple[int, int, int, int]:
        """The members whom the reader counts, and the confirmed, rejected and added among the
        checked."""
        at, counted = self._number[effect], slice(Level.LIKELY, None)
        checked, reporting = self._counts.checked[at], self._counts.reporting[at]
        confirmed = int(reporting[:, counted].sum())
        return (
            int(self._counts.everybody[at, :, counted].sum()),
            confirmed,
            int(checked[:, counted].sum()) - confirmed,
            int(reporting.sum()) - confirmed,
        )

    def share(self, effect: str) -> Estimate | None:
        """Of the takers, those who report the effect."""
        at = self._number[effect]
        # Rare effects often have the same counts, and then the same draws.
        own = b"".join(counts[at].tobytes() for counts in self._counts[:3])
        if own not in self._shares:
            self._shares[own] = self._share(at, self._counts)
        return self._shares[own]

    def checks_for(self, effect: str, width: float) -> int:
        """About how many members must be checked, in all, for the share's interval to be this
        narrow, if further answers are like those so far."""
        at, counts = self._number[effect], self._counts
        rates = counts.reporting / np.maximum(counts.checked, 1)
        rates[at] = _mean_rates(at, counts)

        def is_enough(size: int) -> bool:
            checked = self._population.cells(size, len(self.effects))
            share = self._share(at, _expected(at, counts, checked, rates))
            return share is None or share.high - share.low <= width

        sizes = range(len(self._answers), len(self._population))
        return sizes.start + bisect_left(sizes, True, key=is_enough)

    def _share(self, at: int, counts: _Counts) -> Estimate | None:
        """Like an exact interval for a count, it spans the misses seen and one miss more."""
        final = _expected(at, counts, counts.everybody, _mean_rates(at, counts))
        reporting = final.reporting[at].sum()
        draws = (_predictions(at, counts, self._draws, unseen) for unseen in (0, 1))
        return self._ratio((reporting, max(final.takers.sum(), reporting)), *draws)

    def overall(self) -> Overall:
        """Stratified estimates. Their intervals span two Bayesian bootstraps of whole members, one
        with and one without the kinds of member that the sample may have failed to catch."""
        strata, levels = self._population.strata, self._population.levels
        tallied = [_tallied(*each) for each in zip(levels, self._answers, strict=False)]
        checked = np.array(tallied, dtype=np.int64).reshape(-1, len(_Tallied._fields))
        totals = [
            _stratum_totals(stratum, size, checked[strata[: len(checked)] == stratum], self._draws)
            for stratum, size in enumerate(np.bincount(strata))
        ]
        model_takers = int((strata <= Stratum.TAKES).sum())
        fractions = (_fractions(np.array(each), model_takers) for each in zip(*totals, strict=True))
        takers, *shares = map(self._ratio, *fractions)
        assert takers
        return Overall(takers, *shares)

    def _ratio(self, value: Sequence[float], *draws: Sequence[np.ndarray]) -> Estimate | None:
        """Each argument is a numerator and a denominator."""
        if not value[1]:
            return None
        bounds = [ratio := float(value[0] / value[1])]
        for part, whole in draws:
            if whole.any():
                bounds += np.quantile(part[whole > 0] / whole[whole > 0], [0.025, 0.975]).tolist()
        return Estimate(ratio, min(bounds), max(bounds), len(self._answers))


def _taking(at: int, counts: _Counts) -> np.ndarray:
    """By stratum, the share who take the drug."""
    members = counts.checked[at].sum(axis=1)
    return np.where(members, counts.takers / np.maximum(members, 1), _TAKES_IN_STRATUM)


def _expected(at: int, counts: _Counts, checked: np.ndarray, rates: np.ndarray) -> _Counts:
    """The counts to expect once these members are checked."""
    more = checked - counts.checked
    takers = counts.takers + more[at].sum(axis=1) * _taking(at, counts)
    return _Counts(counts.everybody, checked, counts.reporting + more * rates, takers)


def _prior_rates(
    at: int, counts: _Counts, count: Callable[[Any], np.ndarray], luck: Any, unseen: float
) -> tuple[np.ndarray, np.ndarray]:
    """How often an effect may be truly reported, by draw, stratum and level, and how many members
    that guess is worth. An effect has few answers in each, so all effects inform the guess.

    `count` gives draws of a count's expectation. `luck` has draws of how this effect differs from
    the others: a factor on the odds of a finding, and one on how evenly its misses are spread.
    """
    checked, reporting = counts.checked[at], counts.reporting[at]
    all_checked, all_reporting = counts.checked.sum(axis=0), counts.reporting.sum(axis=0)
    usual = (all_reporting + 2 * _RIGHT_AT_LEVEL) / (all_checked + 2)
    found = np.s_[:, Level.POSSIBLE :]
    lead = (reporting - checked * usual)[found].sum() / (checked[found].sum() + 2)
    own = np.clip(usual + lead, 0.05, 0.95)
    odds = own / (1 - own) * luck[:, :1, None]
    rates = odds / (1 + odds)
    weights = np.ones(rates.shape)
    for level, (prior_checked, prior_misses) in _MISSES_AT_LEVEL.items():
        # All effects' misses hint at the strata in which misses lie, but only this effect's own
        # say how many it has. The reader may be blind to just this one, in any taker's posts.
        where = count(all_reporting[:, level] + 0.5) / (all_checked[:, level] + prior_checked)
        anywhere = all_reporting[:, level].sum() / max(all_checked[:, level].sum(), 1)
        where += _EVEN_PART * anywhere * _TAKES_IN_STRATUM * luck[:, 1:]
        factor = count(reporting[:, level].sum() + unseen) / (
            where @ checked[:, level] + prior_misses
        )
        rates[:, :, level] = np.clip(where * factor[:, None], 1e-9, 0.8)
        weights[:, :, level] = 1 / rates[:, :, level]  # as many as hold one miss
    return rates, weights


def _mean_rates(at: int, counts: _Counts) -> np.ndarray:
    (rates,), (weights,) = _prior_rates(at, counts, lambda n: np.array([n]), np.ones((1, 2)), 0)
    return (counts.reporting[at] + weights * rates) / (counts.checked[at] + weights)


def _drawn_rates(
    at: int, counts: _Counts, rng: np.random.Generator, draws: int, unseen: int
) -> np.ndarray:
    def count(seen: Any) -> np.ndarray:
        return rng.gamma(seen, size=(draws, *np.shape(seen)))

    luck = rng.lognormal(0, _SPREAD_OF_EFFECTS, (draws, 2))
    rates, weights = _prior_rates(at, counts, count, luck, unseen)
    left = counts.everybody[at] > counts.checked[at]
    checked, reporting = counts.checked[at, left], counts.reporting[at, left]
    prior, weight = rates[:, left], weights[:, left]
    rates[:, left] = rng.beta(
        reporting + weight * prior, checked - reporting + weight * (1 - prior)
    )
    return rates


def _predictions(at: int, counts: _Counts, draws: int, unseen: int) -> list[np.ndarray]:
    """Draws of how many report the effect, and of how many take the drug."""
    rng, unchecked = np.random.default_rng(0), counts.everybody[at] - counts.checked[at]
    predicted = rng.binomial(unchecked, _drawn_rates(at, counts, rng, draws, unseen)).sum(axis=2)
    members, reporting = counts.checked[at].sum(axis=1), counts.reporting[at].sum(axis=1)
    # Those who report it are takers. Of the others, only some are.
    silent = np.maximum(counts.takers - reporting, 0)
    taking = rng.beta(
        silent + _TAKES_IN_STRATUM, members - counts.takers + 1 - _TAKES_IN_STRATUM, predicted.shape
    )
    others = (silent + rng.binomial(unchecked.sum(axis=1) - predicted, taking)).sum(axis=1)
    with_effect = (reporting + predicted).sum(axis=1)
    return [with_effect, with_effect + others]


def _stratum_totals(stratum: int, size: int, checked: np.ndarray, draws: int) -> list[np.ndarray]:
    """The estimated totals of `_Tallied`, then draws of them with and without unseen members."""
    rng, unseen = np.random.default_rng(stratum), _unseen_members(stratum)
    kinds, seen = np.unique(checked, axis=0, return_counts=True)

    def bootstrap(kinds: np.ndarray, weights: np.ndarray) -> np.ndarray:
        # At a total weight of n - 2, a mean varies as much as sampling theory says that it does.
        shares = rng.dirichlet(weights * max(len(checked) - 2, 1) / weights.sum(), draws)
        return checked.sum(axis=0) + rng.multinomial(size - len(checked), shares) @ kinds

    wary = bootstrap(np.vstack([kinds, list(unseen)]), np.array([*seen, *unseen.values()]))
    if not len(checked):
        return [wary.mean(axis=0), wary, wary]
    return [size * checked.sum(axis=0) / len(checked), wary, bootstrap(kinds, seen)]


def _fractions(totals: np.ndarray, model_takers: int) -> list[tuple[Any, Any]]:
    """The numerator and denominator of each of `Overall`, from totals of `_Tallied` by stratum."""
    takers, reporting, right, false, missed = totals.sum(axis=0).T
    right_takers, one = totals[: Stratum.TAKES + 1].sum(axis=0).T[0], np.ones_like(takers)
    return [
        (takers, one),
        (reporting, takers),
        (right, right + false),
        (right, right + missed),
        (right_takers, model_takers * one),
        (right_takers, takers),
    ]


class _Tallied(NamedTuple):
    """What one member adds to the overall figures."""

    takes: int = 0
    reports: int = 0
    right: int = 0
    false: int = 0
    missed: int = 0


def _tallied(levels: Mapping[str, int], answer: Answer) -> _Tallied:
    counted = {effect for effect, level in levels.items() if level >= Level.LIKELY}
    true = answer.effects
    return _Tallied(
        answer.takes, bool(true), len(counted & true), len(counted - true), len(true - counted)
    )


def _unseen_members(stratum: int) -> dict[_Tallied, float]:
    """Kinds of member that a stratum can hold although its sample shows none, with weights."""
    if stratum <= Stratum.REPORTS:
        return {
            _Tallied(false=1): 0.25,
            _Tallied(1, false=2): 0.25,
            _Tallied(1, 1, right=1): 0.5,
            _Tallied(1, 1, right=1, missed=3): 0.25,
        }
    takes = _TAKES_IN_STRATUM[stratum]
    return {_Tallied(): 1 - takes, _Tallied(1): takes, _Tallied(1, 1, missed=2): 0.25}
