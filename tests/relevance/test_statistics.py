import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression, Ridge

from neat.relevance.calibration import WeightPrior, fit_logistic
from neat.relevance.classifier import thread_neighbours
from neat.relevance.evaluation.cross_validation import wilcoxon
from neat.relevance.evaluation.folds import thread_folds
from neat.relevance.evaluation.metrics import Confusion, accuracy, confusion, precision_recall_curve
from neat.relevance.linear import fit_ridge

INPUTS = np.random.default_rng(0).normal(size=(200, 6)).astype(np.float32)
LABELS = (INPUTS[:, 0] + np.random.default_rng(1).normal(size=200) > 0.5).astype(np.int8)


def test_each_ridge_column_equals_a_separate_fit():
    included = np.column_stack([np.arange(200) % 3 > 0, np.ones(200, dtype=bool)])
    weights, blocks = np.linspace(0.2, 1, 200), [csr_array(INPUTS[:, :2] / 5), INPUTS[:, 2:] / 5]
    found = np.vstack(fit_ridge(blocks, LABELS, 3 / weights, included))
    for column, rows in enumerate(included.T):
        expected = Ridge(3, fit_intercept=False).fit(INPUTS[rows] / 5, LABELS[rows], weights[rows])
        assert found[:, column] == pytest.approx(expected.coef_, abs=0.03)


def test_calibration_equals_penalised_logistic_regression():
    expected = LogisticRegression(C=4, fit_intercept=False).fit(INPUTS, LABELS).coef_[0]
    found = fit_logistic(INPUTS, LABELS, WeightPrior((0,) * 6, (2,) * 6))
    assert found == pytest.approx(expected, abs=0.01)


def test_without_labels_calibration_is_its_prior():
    assert fit_logistic(INPUTS[:0, :2], LABELS[:0], WeightPrior((-1, 3), (1, 1))).tolist() == [
        -1,
        3,
    ]


def test_metrics_equal_scikit_learn():
    scores = INPUTS[:, 0].round(1)
    counts = confusion(LABELS, scores > 0)
    expected = reference.precision_recall_fscore_support(LABELS, scores > 0, average="binary")
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx(expected[:3])
    curve = precision_recall_curve(LABELS, scores)
    average = np.diff(curve.recall, prepend=0) @ curve.precision
    assert average == pytest.approx(reference.average_precision_score(LABELS, scores))


def test_the_f1_interval_covers_the_truth():
    shares = np.array([0.12, 0.05, 0.08, 0.75])
    samples = np.random.default_rng(0).multinomial(150, shares, size=1000).tolist()
    intervals = [accuracy(Confusion(*counts)).f1 for counts in samples]
    assert 0.93 < np.mean([each.low <= 0.24 / 0.37 <= each.high for each in intervals]) < 0.97


def test_wilcoxon_against_its_exact_values():
    assert wilcoxon(np.arange(1, 11), np.zeros(10)) == pytest.approx(2 / 2**10)
    assert wilcoxon([0.5, 0.7], [0.5, 0.7]) == 1


@given(
    st.lists(
        st.tuples(st.sampled_from("abcdefghA"), st.integers(0, 12), st.integers(-1, 1)), min_size=1
    )
)
def test_threads_and_repeated_texts_stay_in_one_fold(rows):
    texts, threads, labels = zip(*rows, strict=True)
    folds = thread_folds(texts, np.array(threads), np.array(labels), count=3)
    assert len(set(zip(threads, folds, strict=True))) == len(set(threads))
    placed = {
        (t.lower(), f) for t, f, label in zip(texts, folds, labels, strict=True) if label >= 0
    }
    assert len(placed) == len({text for text, _ in placed})


def test_folds_share_out_the_positives():
    folds = thread_folds(list(map(str, range(200))), np.arange(200) // 2, LABELS)
    assert np.ptp(np.bincount(folds, LABELS)) <= 2


def test_neighbours_follow_interleaved_threads():
    expected = [[-1, 2, -1], [-1, -1, -1], [0, 3, 0], [2, -1, 0]]
    assert thread_neighbours(np.array([7, 3, 7, 7])).tolist() == expected
