from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from neat.annotation.simulation import advice_at, replay
from neat.annotation.stopping import stopping_advice
from neat.annotation.strategies import Ranking, Strategy


def test_the_p_value_is_the_chance_of_so_barren_a_run():
    # 100 found: the goal is missed if 6 are left. None was among 900 drawn from 1,900.
    advice = stopping_advice([1] * 100 + [0] * 900, unread=1000)
    assert advice.p_value == pytest.approx(comb(1894, 900) / comb(1900, 900))


@given(st.lists(st.booleans(), max_size=80), st.integers(6, 300))
def test_the_p_value_is_the_lowest_over_all_runs(answers, unread):
    needed = sum(answers) * 100 // 95 + 1
    expected = min(
        hypergeom.cdf(
            sum(answers[n:]), unread + len(answers[n:]), needed - sum(answers[:n]), len(answers[n:])
        )
        for n in range(len(answers) + 1)
    )
    assert stopping_advice(answers, unread=unread).p_value == pytest.approx(expected, abs=1e-9)


def test_it_stops_after_a_long_barren_run_only():
    assert stopping_advice([1] * 100 + [0] * 2000, unread=1000).can_stop
    assert not stopping_advice([1] * 100 + [0] * 100, unread=1000).can_stop
    assert not stopping_advice([], unread=10).can_stop


def test_a_barely_significant_run_is_not_enough():
    advice = stopping_advice([1] * 100 + [0] * 900, unread=1000)
    assert advice.p_value < 0.05
    assert not advice.can_stop


def test_it_stops_when_too_few_posts_are_left_to_matter():
    assert stopping_advice([1] * 100, unread=5).can_stop
    assert stopping_advice([], unread=0).can_stop


def test_posts_found_in_other_ways_count_as_found():
    advice = stopping_advice([0] * 900, unread=1000, found_otherwise=100)
    assert advice.p_value == stopping_advice([1] * 100 + [0] * 900, unread=1000).p_value


def test_it_keeps_its_promise_under_the_queue():
    recalls, saved = [], []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        labels = (rng.random(1000) < 0.1).astype(int)
        ranking = Ranking([3 * labels + rng.normal(size=1000)])
        moments = replay(Strategy.FIND, np.arange(1000), lambda *_, fixed=ranking: fixed, seed=seed)
        end = next(moment for moment in moments if advice_at(moment, labels, 1000).can_stop)
        recalls.append(labels[end.labelled].sum() / labels.sum())
        saved.append(1000 - len(end.labelled))
    assert min(recalls) >= 0.95
    assert np.mean(saved) > 200
