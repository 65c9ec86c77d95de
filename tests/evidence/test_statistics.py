"""The published examples are in the vignette of the R package pvda 0.0.4 (Gauffin),
"Disproportionality analysis", and are compared to the digits given there."""

import calendar
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats.contingency import relative_risk

from neat.evidence.comparison import difference
from neat.evidence.coping import group_wordings
from neat.evidence.disproportionality import (
    Counts,
    disproportion,
    information_component,
    proportional_reporting_ratio,
    reporting_odds_ratio,
)
from neat.evidence.figures import axis
from neat.evidence.timeline import timeline
from neat.intervals import wilson

CELL = st.integers(0, 500)


def printed(estimate):
    return [float(f"{part:.3g}") for part in (estimate.low, estimate.value, estimate.high)]


def test_published_proportional_reporting_ratio():
    assert printed(proportional_reporting_ratio(Counts(10, 990, 200, 9800))) == [0.266, 0.5, 0.94]


def test_published_reporting_odds_ratio():
    assert printed(reporting_odds_ratio(Counts(10, 20, 200, 10_000))) == [11.6, 25, 54.1]


def test_published_information_components():
    assert printed(information_component(10, 5)) == [-0.0973, 0.933, 1.69]
    found = information_component(88, 55.6)
    assert [found.low, found.value, found.high] == pytest.approx([0.34, 0.66, 0.94], abs=0.01)


@given(st.integers(1, 500), st.integers(1, 500), st.integers(1, 500), CELL)
def test_the_reporting_ratio_is_scipys_relative_risk(a, b, c, d):
    ours, theirs = (
        proportional_reporting_ratio(Counts(a, b, c, d)),
        relative_risk(a, a + b, c, c + d),
    )
    expected = [theirs.relative_risk, *theirs.confidence_interval()]
    assert [ours.value, ours.low, ours.high] == pytest.approx(expected)


@given(CELL, CELL, CELL, CELL)
def test_any_table_gives_finite_figures_or_none(a, b, c, d):
    found = disproportion(Counts(a, b, c, d))
    assert (found is None) == (a < 3 or c + d == 0)
    for estimate in filter(None, [found.prr, found.ror, found.ic] if found else []):
        assert -np.inf < estimate.low <= estimate.value <= estimate.high < np.inf


def test_an_effect_unique_to_a_drug_has_no_ratio_but_can_stand_out():
    found = disproportion(Counts(6, 14, 0, 400))
    assert (found.prr, found.ror, found.stands_out) == (None, None, True)
    assert found.expected == pytest.approx(20 * 6 / 420)


def test_the_difference_of_shares_holds_both_intervals_uncertainty():
    first, second = wilson(56, 70), wilson(48, 80)
    gap, reverse = difference(first, second), difference(second, first)
    assert [gap.low, gap.value, gap.high] == pytest.approx([0.0524, 0.2, 0.3339], abs=1e-4)
    assert (reverse.low, reverse.high) == (-gap.high, -gap.low)


def dated(*days):
    return np.array([calendar.timegm((*day, 0, 0, 0)) for day in days])


def test_a_member_counts_once_in_each_period_and_gaps_stay():
    seconds = dated((2020, 1, 1), (2020, 1, 31), (2020, 1, 5), (2020, 3, 1))
    posts = np.c_[seconds, [1, 1, 2, 1]]
    periods = timeline(posts, posts[:3], posts[:2])
    counts = [(period.name, period.discussing, period.reporting) for period in periods]
    assert counts == [("2020-01", 2, 1), ("2020-02", 0, 0), ("2020-03", 1, 0)]
    assert (periods[0].start, periods[1].end) == (seconds[0], seconds[3])


@pytest.mark.parametrize(
    ("first_year", "name"), [(2016, "2016 Q2"), (2000, "2000"), (1965, "1960s")]
)
def test_long_spans_get_longer_periods(first_year, name):
    posts = np.c_[dated((first_year, 5, 1), (2021, 1, 1)), [1, 1]]
    periods = timeline(posts, posts, posts[:0])
    assert periods[0].name == name
    assert len(periods) <= 40


def test_similar_wordings_join_the_commonest_but_opposites_do_not():
    same = ["ginger tea", "ginger tea", "drinking ginger tea", "some ginger teas"]
    apart = ["eat fatty food", "avoid eating fatty food", "with food", "without food", "ginger"]
    names = group_wordings(Counter(same + apart))
    assert {names[wording] for wording in same} == {"ginger tea"}
    assert [names[wording] for wording in apart] == apart


@given(st.floats(0, 1e7))
def test_an_axis_covers_its_data_in_a_few_steps(highest):
    top, ticks = axis(highest)
    assert top == ticks[-1] >= highest * (1 - 1e-12)
    assert 2 <= len(ticks) <= 6
