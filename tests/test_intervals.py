import math

import numpy as np
import pytest
from scipy import stats

from neat.intervals import Estimate, bootstrap, gamma_quantile, p_value, wilson


@pytest.mark.parametrize(("successes", "n"), [(0, 20), (1, 29), (81, 263), (15, 15)])
def test_wilson_matches_scipy(successes, n):
    reference = stats.binomtest(successes, n).proportion_ci(method="wilson")
    found = wilson(successes, n)
    assert (found.low, found.high) == pytest.approx((reference.low, reference.high), abs=1e-12)


def test_the_bootstrap_of_a_mean_is_close_to_the_t_interval():
    values = np.random.default_rng(0).normal(size=400)
    reference = stats.ttest_1samp(values, 0).confidence_interval()
    found = bootstrap(lambda rows: values[rows].mean(), len(values))
    assert (found.low, found.high) == pytest.approx(tuple(reference), abs=0.015)


def test_no_data_gives_no_estimate():
    assert wilson(0, 0) is None
    assert bootstrap(lambda rows: math.nan, 5) is None


def test_a_p_value_is_never_printed_as_zero():
    assert [p_value(p) for p in (0.0004, 0.0421)] == ["< 0.001", "0.042"]


def test_a_rounded_zero_has_no_sign():
    assert f"{Estimate(0.04, -0.001, 0.08, 9)}" == "0.04 (0.00 to 0.08)"


@pytest.mark.parametrize("share", [0.025, 0.975])
def test_gamma_quantiles_match_scipys(share):
    shapes = [*(np.arange(40) + 0.5), 150.5, 3000.5, 1_000_000.5]
    found = [gamma_quantile(shape, share) for shape in shapes]
    assert found == pytest.approx(stats.gamma.ppf(share, shapes), rel=1e-9)
