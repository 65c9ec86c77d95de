from collections import defaultdict

import numpy as np
import pytest
from scipy.stats import betabinom

from neat.evidence.checks.answers import Answer
from neat.evidence.checks.estimates import Population, Sample
from neat.evidence.checks.sampling import RATES, Level, Stratum, checking_order, stratum_of

SHARES = {"nausea": 0.2, "headache": 0.06, "rash": 0.015, "hiccups": 0.005}
NAUSEA = frozenset({"nausea"})


def made_up_forum(rng, members=1500):
    """Strata, levels and true answers. The reader counts about 70% of reports, 70% rightly."""
    takes = rng.random(members) < 0.6
    read_as_taker = rng.random(members) < np.where(takes, 0.85, 0.1)
    levels, effects = [{} for _ in takes], [set() for _ in takes]
    for effect, share in SHARES.items():
        has = takes & (rng.random(members) < share)
        for member in np.flatnonzero(has):
            effects[member].add(effect)
            if level := rng.choice(len(Level), p=[0.12, 0.08, 0.1, 0.25, 0.45]):
                levels[member][effect] = level
        for member in np.flatnonzero(~has & (rng.random(members) < 0.7 * share)):
            levels[member][effect] = rng.choice(len(Level), p=[0, 0.5, 0.22, 0.2, 0.08])
    strata = [
        stratum_of(found, takes=taker, discusses=True)
        for found, taker in zip(levels, read_as_taker, strict=True)
    ]
    truth = [Answer(bool(t), frozenset(e)) for t, e in zip(takes, effects, strict=True)]
    return np.array(strata), levels, truth


def drawn(forum, size, rng, draws=200):
    strata, levels, truth = forum
    order = checking_order(strata, rng.random(len(strata)))
    population = Population(strata[order], [levels[at] for at in order])
    return Sample(population, [truth[at] for at in order[:size]], draws)


def test_any_start_of_the_order_has_each_stratum_at_its_rate():
    strata = np.repeat([Stratum.MANY_REPORTS, Stratum.REPORTS, Stratum.DISCUSSES], [2, 300, 900])
    lots = np.random.default_rng(0).random(len(strata))
    first = checking_order(strata, lots)[:100]
    expected = np.bincount(strata, RATES[strata])
    assert np.abs(np.bincount(strata[first]) - 100 * expected / expected.sum()).max() <= 1
    assert Stratum.MANY_REPORTS in strata[first[:3]]
    in_stratum = first[strata[first] == Stratum.REPORTS]
    assert lots[in_stratum].tolist() == sorted(lots[strata == Stratum.REPORTS])[: len(in_stratum)]


def test_one_stratum_gives_the_beta_binomial_interval():
    """Of 1,000 members with a clear report, 200 are read and 150 of them confirmed."""
    population = Population([Stratum.REPORTS] * 1000, [{"nausea": Level.CLEAR}] * 1000)
    sample = Sample(population, [Answer(True, NAUSEA)] * 150 + [Answer(True)] * 50, draws=20_000)
    expected = (150 + betabinom(800, 150.5, 50.5).ppf([0.5, 0.025, 0.975])) / 1000
    overall = sample.overall()
    for estimate in (sample.share("nausea"), overall.precision, overall.reporting):
        assert [estimate.value, estimate.low, estimate.high] == pytest.approx(expected, abs=0.003)
    assert sample.verdicts("nausea") == (1000, 150, 50, 0)


def test_missed_reports_and_takers_count_by_the_size_of_their_stratum():
    """By hand: 0.8 * 1000 + 0.1 * 9000 = 1700 reporters among 1000 + 0.5 * 9000 = 5500 takers."""
    strata = [Stratum.REPORTS, Stratum.DISCUSSES] * 1000 + [Stratum.DISCUSSES] * 8000
    levels = [{"nausea": Level.CLEAR} if each == Stratum.REPORTS else {} for each in strata]
    answers = [
        answer
        for at in range(500)
        for answer in (
            Answer(True, NAUSEA if at % 5 else frozenset()),
            Answer(at % 2 == 0, frozenset() if at % 10 else NAUSEA),
        )
    ]
    sample = Sample(Population(strata, levels), answers)
    assert sample.share("nausea").value == pytest.approx(1700 / 5500, abs=0.005)
    expected = [5500, 1700 / 5500, 0.8, 800 / 1700, 1, 1000 / 5500]
    assert [each.value for each in sample.overall()] == pytest.approx(expected, rel=0.015)


def test_intervals_cover_the_truth_also_for_rare_effects():
    rng, covered = np.random.default_rng(0), defaultdict(list)
    for _ in range(20):
        forum = made_up_forum(rng)
        takers = sum(answer.takes for answer in forum[2])
        shares = {e: sum(e in answer.effects for answer in forum[2]) / takers for e in SHARES}
        for _ in range(6):
            sample = drawn(forum, 120, rng)
            for effect in sample.effects:
                found = sample.share(effect)
                covered[SHARES[effect] < 0.02].append(found.low <= shares[effect] <= found.high)
    assert min(np.mean(covered[True]), np.mean(covered[False])) >= 0.93


def test_the_planned_size_gives_about_the_wanted_width():
    forum, widths = made_up_forum(np.random.default_rng(0)), []
    for seed in range(5):
        size = drawn(forum, 100, np.random.default_rng(seed)).checks_for("nausea", 0.07)
        found = drawn(forum, size, np.random.default_rng(seed)).share("nausea")
        widths.append(found.high - found.low)
    assert np.mean(widths) == pytest.approx(0.07, rel=0.15)
