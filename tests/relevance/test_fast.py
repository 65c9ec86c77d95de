from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from neat.relevance.blend import blended, fit_blend, held_back
from neat.relevance.classifier import TooFewLabelsError
from neat.relevance.fast import Examples, FastModel, fit_fast
from neat.relevance.features.context import thread_neighbours
from neat.relevance.features.word_features import word_features
from neat.relevance.linear import Features

POSTS = 4000
THREADS = np.arange(POSTS) // 4
NEIGHBOURS = thread_neighbours(THREADS)
LEARN, TEST = np.arange(800), np.arange(800, POSTS)


def noisy_features(labels, rng):
    """Words and vectors that each tell something about the label."""
    words = np.array([a + b for a in "bcdfghjk" for b in "aeiou"])
    texts = [" ".join(words[rng.integers(34, size=5) + 6 * label]) for label in labels]
    vectors = rng.normal(size=(len(labels), 8)) + 0.5 * labels[:, None]
    return Features(word_features(texts), vectors.astype(np.float32))


def fitted(features, labels):
    return fit_fast(Examples(features, LEARN, labels[LEARN], THREADS[LEARN], NEIGHBOURS[LEARN]))


def scores(model, features):
    return expit(model.logits(model.linear.scores(features), NEIGHBOURS))


def test_posts_with_and_without_a_vector_are_both_calibrated():
    rng = np.random.default_rng(0)
    labels = (rng.random(POSTS) < 0.3).astype(np.int8)
    features = noisy_features(labels, rng)
    model = fitted(features, labels).model
    errors = []
    for seen in (features, replace(features, vectors=np.zeros_like(features.vectors))):
        found = scores(model, seen)[TEST]
        for part in (found < 0.3, found >= 0.3):
            assert found[part].mean() == pytest.approx(labels[TEST][part].mean(), abs=0.07)
        errors.append(np.mean((found - labels[TEST]) ** 2))
    assert errors[0] < errors[1]


@pytest.mark.parametrize("clustered", [True, False])
def test_context_is_used_only_where_it_helps(clustered):
    rng = np.random.default_rng(1)
    labels = (rng.random(POSTS) < 0.4).astype(np.int8)[THREADS if clustered else slice(None)]
    assert fitted(noisy_features(labels, rng), labels).model.uses_context == clustered


def test_held_out_scores_cannot_predict_noise():
    rng = np.random.default_rng(2)
    labels = rng.integers(2, size=POSTS).astype(np.int8)
    fit = fitted(noisy_features(rng.permutation(labels), rng), labels)
    assert ((fit.held_out > 0) == labels[LEARN]).mean() < 0.56


def test_a_model_survives_its_arrays():
    labels = (np.arange(POSTS) % 3 == 0).astype(np.int8)
    features = noisy_features(labels, np.random.default_rng(3))
    model = fitted(features, labels).model
    assert np.array_equal(
        scores(FastModel.restore(model.arrays()), features), scores(model, features)
    )


def test_a_useless_encoder_gets_no_weight_and_unread_posts_keep_their_score():
    rng = np.random.default_rng(4)
    fast = rng.normal(0, 2, POSTS)
    weights, _ = fit_blend(
        fast, rng.normal(0, 3, POSTS), rng.random(POSTS) < expit(fast), THREADS % 5
    )
    assert weights[1:] == pytest.approx([0.95, 0], abs=0.12)
    assert blended(weights, np.array([1.5]), np.array([np.nan])).tolist() == [1.5]


def test_the_same_threads_are_held_back_as_labels_grow():
    labels = np.arange(POSTS) % 2
    assert np.array_equal(held_back(THREADS, labels)[:400], held_back(THREADS[:400], labels[:400]))
    with pytest.raises(TooFewLabelsError, match="20 labels of each"):
        held_back(THREADS[:30], labels[:30])
