import numpy as np
import pytest
from scipy import stats

from neat.discovery.members.clusters import describe_clusters, nameable_clusters
from neat.discovery.members.credibility import Claim, rate_members, wordings
from neat.discovery.members.planted import planted_test

LISTED = [f"listed {n}" for n in range(6)]
STORY = "one two three four five six seven eight nine ten eleven twelve rash and then it was over"


def is_listed(drug, effect):
    return effect in LISTED if drug == "known" else None


def claim(member, effect, drug="known", text=""):
    start = text.find(effect)
    return Claim(member, drug, effect, 1.0, wordings(text, start, start + len(effect)))


ORDINARY = [claim(member, LISTED[member % 6]) for member in range(100, 140)]


def rate(*claims):
    return rate_members([*ORDINARY, *claims], is_listed)


def test_an_unlisted_effect_counts_against_nobody_once_several_report_it():
    ratings, _ = rate(claim(1, "alone"), *(claim(member, "shared") for member in (2, 3, 4)))
    assert ratings[1].credibility < 1 < ratings[2].credibility == ratings[100].credibility


def test_repeating_a_report_supports_nothing():
    assert rate(*[claim(1, "alone")] * 5) == rate(claim(1, "alone"))


def test_a_pushed_text_counts_against_its_accounts_and_supports_nobody():
    pushed = [
        claim(m, "rash", text=f"{'Hi ' * m}{STORY.upper().replace('RASH', 'rash')}") for m in (1, 2)
    ]
    ratings, statements = rate(*pushed, claim(3, "rash", text=STORY), claim(4, "rash"))
    assert ratings[1].credibility < ratings[4].credibility < 1
    found = {s.member_id: (s.accounts, s.others) for s in statements if s.effect == "rash"}
    assert found == {1: (3, 1), 2: (3, 1), 3: (3, 1), 4: (1, 0)}


def test_two_copies_are_one_voice_and_a_short_sentence_is_no_copy():
    _, statements = rate(*(claim(m, "rash", text=STORY) for m in (1, 2)), claim(3, "rash"))
    assert [s.others for s in statements if s.effect == "rash"] == [1, 1, 1]
    ratings, _ = rate(*(claim(m, "rash", text="It gave me a rash.") for m in (1, 2, 3)))
    assert ratings[1].credibility > 1


def test_a_statement_that_nothing_could_support_rates_nobody():
    ratings, statements = rate(claim(1, "rash", drug="new"), claim(-7, LISTED[0]))
    assert 1 not in ratings and -7 not in ratings
    assert [(s.weight, s.moved) for s in statements if s.member_id < 100] == [(0, 0)]
    assert rate_members([], is_listed) == ({}, [])


def test_the_statements_add_up_to_the_score_and_its_interval_is_the_beta_posterior():
    ratings, statements = rate(claim(1, LISTED[0]), claim(1, "odd"), claim(1, "odder"))
    moved = sum(each.moved for each in statements if each.member_id == 1)
    assert ratings[1].credibility == pytest.approx(1 + moved)
    average = 41.5 / 44
    bounds = stats.beta(6 * average + 1, 6 * (1 - average) + 2).interval(0.95)
    assert ratings[1][1:] == pytest.approx((*np.divide(bounds, average), 3))


def test_planted_members_rank_below_ordinary_ones_and_the_control_group():
    rare = [claim(200 + n, f"rare {n}", drug=f"other {n}") for n in range(30)]
    found = planted_test(ORDINARY + rare, is_listed, seed=0)
    assert set(found) == {"invented effects", "pushed text"}
    assert all(min(r.below_ordinary.value, r.below_control.value) > 0.9 for r in found.values())
    assert found["pushed text"].listed_below_control.value == 0.5
    assert planted_test(ORDINARY[:10], is_listed, seed=0) == {}


def test_a_cluster_is_named_only_after_what_enough_of_its_members_have():
    clusters = np.repeat([0, 1, 2, 3], [1, 40, 40, 40])
    takers = {
        "statin": range(1, 41),
        "methadone": [1],
        "SSRI": range(41, 60),
        "zinc": range(81, 88),
    }
    found = describe_clusters(clusters, takers, {"cramps": range(1, 9), "rash": [41, 42]})
    assert [cluster.name for cluster in found] == ["Statin: cramps", "SSRI"]
    assert found[0].takes == [("statin", 40, 0)]


def test_a_cluster_that_stood_out_only_against_a_dissolved_one_is_dissolved_too():
    clusters = np.repeat([0, 1, 2, 3, 4], [1, 40, 40, 40, 200])
    takers = {"metformin": range(1, 121), "statin": range(1, 41), "SSRI": range(41, 81)}
    assert [cluster.number for cluster in describe_clusters(clusters, takers, {})] == [1, 2, 3]
    assert nameable_clusters(clusters, takers, {}) == [1, 2]
