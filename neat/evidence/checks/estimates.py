"""What a checked sample says about all of a drug's members.

The checked members count as people answered. The others are predicted, many times over, from the
checked members of whom the reader said the same, and an interval holds the middle 95% of those
predictions. With every member checked, nothing is left to predict and the figures are exact.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from neat.evidence.checks.answers import Answer
from neat.evidence.checks.sampling import Level, Stratum
from neat.intervals import Estimate

DRAWS = 2000

# What is assumed before any answer. Each is worth a member or two, so answers soon outweigh it.
_RIGHT_AT_LEVEL = np.array([0, 0.05, 0.25, 0.5, 0.8])
_TAKES_IN_STRATUM = np.array([0.9, 0.9, 0.8, 0.75, 0.4, 0.2, 0.2])
_PRIOR_MEMBERS = 1.5
_SPREAD_OF_EFFECTS = 1.5  # in log-odds
_PRIOR_MISSES = 1.0
_PRIOR_CHECKED = {Level.NOTHING: 1, Level.NAMED: 10}
_PRIOR_EXPECTED_MISSES = {Level.NOTHING: 0.01, Level.NAMED: 0.1}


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
    checked: np.ndarray  # by effect, stratum and level
    reporting: np.ndarray  # those of them who report the effect
    takers: np.ndarray  # by stratum


class Sample:
    """The answers for the first members of a population."""

    def __init__(self, population: Population, answers: Sequence[Answer], draws: int = DRAWS):
        self._population, self._answers, self._draws = population, answers, draws
        added = {effect for answer in answers for effect in answer.effects}
        self.effects = [*population.effects, *sorted(added.difference(population.effects))]
        self._number = {effect: at for at, effect in enumerate(self.effects)}
        self._everybody = population.cells(len(population), len(self.effects))
        reporting, takers = np.zeros(self._everybody.shape), np.zeros(len(Stratum))
        for stratum, levels, answer in zip(
            population.strata, population.levels, answers, strict=False
        ):
            takers[stratum] += answer.takes
            for effect in answer.effects:
                reporting[self._number[effect], stratum, levels.get(effect, Level.NOTHING)] += 1
        checked = population.cells(len(answers), len(self.effects))
        self._counts = _Counts(checked, reporting, takers)

    def verdicts(self, effect: str) -> tuple[int, int, int, int]:
        """The members whom the reader counts, and the confirmed, rejected and added among the
        checked."""
        at, counted = self._number[effect], slice(Level.LIKELY, None)
        checked, reporting = self._counts.checked[at], self._counts.reporting[at]
        confirmed = int(reporting[:, counted].sum())
        return (
            int(self._everybody[at, :, counted].sum()),
            confirmed,
            int(checked[:, counted].sum()) - confirmed,
            int(reporting.sum()) - confirmed,
        )

    def share(self, effect: str) -> Estimate | None:
        """Of the takers, those who report the effect."""
        return self._share(self._number[effect], self._counts)

    def checks_for(self, effect: str, width: float) -> int:
        """About how many members must be checked, in all, for the share's interval to be this
        narrow, if further answers are like those so far."""
        at, (checked, reporting, takers) = self._number[effect], self._counts
        rates = (reporting + 0.5 * _RIGHT_AT_LEVEL) / (checked + 0.5)
        rates[at] = self._rates(at, self._counts, np.random.default_rng(0)).mean(axis=0)
        members = checked[at].sum(axis=1)
        taking = (takers + _PRIOR_MEMBERS * _TAKES_IN_STRATUM) / (members + _PRIOR_MEMBERS)

        def is_enough(size: int) -> bool:
            more = self._population.cells(size, len(self.effects)) - checked
            expected = reporting + more * rates, takers + more[at].sum(axis=1) * taking
            share = self._share(at, _Counts(checked + more, *expected))
            return share is None or share.high - share.low <= width

        sizes = range(len(self._answers), len(self._population))
        return sizes.start + bisect_left(sizes, True, key=is_enough)

    def _share(self, at: int, counts: _Counts) -> Estimate | None:
        rng = np.random.default_rng(0)
        unchecked = self._everybody[at] - counts.checked[at]
        predicted = rng.binomial(unchecked, self._rates(at, counts, rng)).sum(axis=2)
        members, reporting = counts.checked[at].sum(axis=1), counts.reporting[at].sum(axis=1)
        # Those who report it are takers. Of the others, only some are.
        silent = np.maximum(counts.takers - reporting, 0)
        taking = rng.beta(
            silent + _PRIOR_MEMBERS * _TAKES_IN_STRATUM,
            members - counts.takers + _PRIOR_MEMBERS * (1 - _TAKES_IN_STRATUM),
            predicted.shape,
        )
        others = (silent + rng.binomial(unchecked.sum(axis=1) - predicted, taking)).sum(axis=1)
        with_effect = (reporting + predicted).sum(axis=1)
        return self._ratio(with_effect, with_effect + others)

    def _rates(self, at: int, counts: _Counts, rng: np.random.Generator) -> np.ndarray:
        """Draws of how often the effect is truly reported, by stratum and level.

        An effect has few answers of its own in each, so it starts from what holds for all effects.
        """
        checked, reporting = counts.checked[at], counts.reporting[at]
        all_checked, all_reporting = counts.checked.sum(axis=0), counts.reporting.sum(axis=0)
        usual = (all_reporting + 2 * _RIGHT_AT_LEVEL) / (all_checked + 2)
        # The reader does better or worse than usual on this effect, in all its strata at once.
        odds = usual / (1 - usual) * rng.lognormal(0, _SPREAD_OF_EFFECTS, (self._draws, 1, 1))
        expected = odds / (1 + odds)
        weight = np.full(expected.shape, _PRIOR_MEMBERS)
        for level in (Level.NOTHING, Level.NAMED):
            # All effects' misses say in which strata misses lie, but only this effect's own say
            # how many it has. The reader may be blind to just this one.
            where = rng.gamma(all_reporting[:, level] + 0.5, size=expected.shape[:2])
            where /= all_checked[:, level] + _PRIOR_CHECKED[level]
            factor = rng.gamma(reporting[:, level].sum() + 0.5, size=self._draws)
            factor /= where @ checked[:, level] + _PRIOR_EXPECTED_MISSES[level]
            expected[:, :, level] = np.clip(where * factor[:, None], 1e-9, 0.8)
            weight[:, :, level] = _PRIOR_MISSES / expected[:, :, level]
        rates, left = np.zeros(expected.shape), self._everybody[at] > checked
        rates[:, left] = rng.beta(
            (reporting + weight * expected)[:, left],
            (checked - reporting + weight * (1 - expected))[:, left],
        )
        return rates

    def overall(self) -> Overall:
        """By a Bayesian bootstrap of whole members, since one member's errors go together."""
        rng, population = np.random.default_rng(0), self._population
        totals = np.zeros((len(Stratum), self._draws, len(_Tallied._fields)))
        tallied = [_tallied(*each) for each in zip(population.levels, self._answers, strict=False)]
        checked = np.array(tallied, dtype=np.int64).reshape(-1, len(_Tallied._fields))
        for stratum, size in enumerate(np.bincount(population.strata)):
            own = checked[population.strata[: len(checked)] == stratum]
            kinds, seen = np.unique(own, axis=0, return_counts=True)
            unseen = _unseen_members(stratum)
            weights = np.array([*seen, *unseen.values()])
            # At a total of n - 2, a mean varies as much as sampling theory says that it does.
            weights *= max(len(own) - 2, 1) / weights.sum()
            shares = rng.dirichlet(weights, self._draws)
            predicted = rng.multinomial(size - len(own), shares)
            totals[stratum] = own.sum(axis=0) + predicted @ np.vstack([kinds, list(unseen)])
        takers, reporting, right, false, missed = totals.sum(axis=0).T
        counted = population.strata <= Stratum.TAKES
        right_takers = totals[: Stratum.TAKES + 1, :, 0].sum(axis=0)
        return Overall(
            self._estimate(takers),
            self._ratio(reporting, takers),
            self._ratio(right, right + false),
            self._ratio(right, right + missed),
            self._ratio(right_takers, np.full(self._draws, counted.sum())),
            self._ratio(right_takers, takers),
        )

    def _ratio(self, part: np.ndarray, whole: np.ndarray) -> Estimate | None:
        defined = whole > 0
        return self._estimate(part[defined] / whole[defined]) if defined.mean() > 0.5 else None

    def _estimate(self, draws: np.ndarray) -> Estimate:
        low, value, high = np.quantile(draws, [0.025, 0.5, 0.975]).tolist()
        return Estimate(value, low, high, len(self._answers))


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
            _Tallied(1, 1, right=1, missed=2): 0.25,
        }
    takes = _TAKES_IN_STRATUM[stratum]
    return {_Tallied(): 1 - takes, _Tallied(1): takes, _Tallied(1, 1, missed=1): 0.3}
