"""The measures against reference values."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.metrics import precision_recall_fscore_support

from neat.discovery.evaluation.extraction import extraction_figures, keep_best
from neat.discovery.evaluation.metrics import best_cutoff, likeliest_set, thread_scores
from neat.discovery.evaluation.summaries import summarise
from neat.discovery.members.expertise import Expertise, MemberExperience
from neat.discovery.members.thanks import spearman, standing_in_thread
from neat.discovery.threads import Thread
from neat.text.encoders.sentence import unit_rows
from neat.workflows.discovery.evaluate_credibility import against_thanks
from tests.discovery_support import EFFECTS, make_threads

PAIRS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 9)), min_size=4, max_size=12)


@given(PAIRS)
def test_spearman_with_ties(pairs):
    scores, truth = np.array(pairs).T
    assume(np.ptp(scores) and np.ptp(truth))
    found = spearman(scores, truth)
    assert found.value == pytest.approx(stats.spearmanr(scores, truth)[0])
    assert found.low - 1e-9 <= found.value <= found.high + 1e-9


@given(PAIRS)
def test_a_reply_stands_against_the_others_of_its_thread(pairs):
    threads, thanks = np.array(pairs).T
    for row, found in enumerate(standing_in_thread(threads, thanks - 3)):
        rivals = np.delete(thanks, row)[np.delete(threads, row) == threads[row]]
        beaten = (np.sign(thanks[row] - rivals) + 1) / 2
        assert found == pytest.approx(beaten.mean() if len(rivals) else np.nan, nan_ok=True)


def test_scores_are_means_over_threads_and_an_empty_prediction_is_not_precise():
    predicted, labels = np.random.default_rng(0).random((2, 40, 5)) < 0.3
    expected = precision_recall_fscore_support(
        labels, predicted, average="samples", zero_division=0
    )
    found = thread_scores(predicted, labels)
    assert not found.covered.all()
    assert [values.mean() for values in found[:3]] == pytest.approx(expected[:3])


def test_cut_offs():
    assert 0.3 < best_cutoff(np.array([[0.5, 0.3]]), np.array([[1, 0]])) <= 0.5
    chosen = likeliest_set(np.array([[0.9, 0.3, 0.9], [0.3, 0.3, 0.01]]))
    assert chosen.tolist() == [[True, False, True], [True, True, False]]


def test_expertise_is_pca_and_clusters_find_the_communities():
    experience = MemberExperience.of(make_threads(), EFFECTS)
    expertise = Expertise.fit(experience, seed=0)
    expected = PCA(2).fit(unit_rows(experience.counts))
    assert expertise.explained == pytest.approx(expected.explained_variance_ratio_, abs=1e-4)
    clusters = expertise.clusters(experience.counts)
    assert (
        len(set(clusters))
        == len(set(zip((experience.members - 1) // 10, clusters, strict=True)))
        == 3
    )
    stranger = experience.counts_of(np.array([999]))
    assert expertise.clusters(stranger) == [0]
    assert not expertise.vectors(stranger).any()


def test_the_ablation_compares_each_variant_with_the_one_before():
    f1 = {"prior": [0.4, 0.5, 0.4], "cnn-vanilla": [0.5, 0.6, 0.55], "cnn-wpe": [0.52, 0.65, 0.56]}
    rest = dict.fromkeys(("precision", "recall", "coverage", "correct"), 1)
    found = summarise(
        {name: {str(n): {"f1": v} | rest for n, v in enumerate(row)} for name, row in f1.items()}
    )
    assert [model.compared_with for model in found.values()] == [None, "prior", "cnn-vanilla"]
    assert found["cnn-wpe"].p_value == pytest.approx(0.07838, abs=1e-4)  # t = 2.219, 2 df


def test_only_threads_whose_members_differ_in_thanks_are_ranked():
    thanks = np.array([0, 1, 5, 9, 9, -3])
    threads = [np.array(ids) for ids in ([1, 2, 3], [3, 4], [2], [2, 5])]
    found = against_thanks({"same": thanks}, thanks, np.arange(1, 6), threads)["same"]
    assert (found.thread_ndcg_at_2.n, found.thread_ndcg_at_2.value) == (2, 1)
    assert found.forum_spearman.value == pytest.approx(1)


def test_extraction_keeps_each_threads_best_and_two_on_average():
    scores = [np.array([0.9, 0.8, 0.7]), np.array([0.1, 0.2]), np.array([])]
    kept = keep_best([["a", "b", "c"], ["d", "e"], []], scores)
    assert kept == [["a", "b", "c"], ["e"], []]
    figures = extraction_figures(kept, [Thread(0, [], effects=frozenset("ae"))] * 3)
    assert figures == pytest.approx(
        {"precision": 2 / 3, "coverage": 2 / 3, "correct": 2, "extracted": 4}
    )
