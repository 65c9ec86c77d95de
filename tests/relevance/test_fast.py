from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.special import expit

from neat.relevance.calibration import blended, fit_blend, fit_correction, log_losses
from neat.relevance.classifier import Posts, TooFewLabelsError
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.fast import CORRECTION_PRIOR, TUNED_PRIOR, FastModel, PostsInMemory, fit_fast
from neat.relevance.kinds import held_back

POSTS = 4000
THREADS = np.arange(POSTS) // 4
LEARN, TEST = np.arange(800), np.arange(800, POSTS)


def noisy_posts(labels, rng):
    """Words and vectors that each tell something about the label."""
    words = np.array([a + b for a in "bcdfghjk" for b in "aeiou"])
    texts = [" ".join(words[rng.integers(34, size=5) + 6 * label]) for label in labels]
    vectors = rng.normal(size=(len(labels), 8)) + 0.5 * labels[:, None]
    return Posts.from_features(texts, THREADS, vectors.astype(np.float32))


def fitted(posts, labels, built_in=None, rows=LEARN):
    return fit_fast(PostsInMemory(posts), rows, labels[rows], built_in)


def scores(model, posts):
    return expit(model.logits(PostsInMemory(posts)))


def test_without_labels_the_reader_decides_and_words_order_the_rest():
    report, chat = "Metformin gave me awful diarrhea", "Lovely weather today"
    chances = np.array([0.15, 0.9, 0, 0, np.nan, np.nan])
    posts = Posts([report, chat] * 3, np.arange(6), np.zeros((6, 0)), chances=chances)
    fit = fitted(posts, np.zeros(6), "adr", LEARN[:0])
    found = scores(fit.model, posts)
    assert found[:2] == pytest.approx([0.15, 0.9], abs=1e-3)
    assert found[0] > found[2] > found[3] > 0
    assert found[4] > fit.threshold(found) == 0.3 > found[5]


@pytest.mark.parametrize("reader_is_right", [True, False])
def test_labels_overrule_the_reader_only_as_far_as_they_show_it_wrong(reader_is_right):
    rng = np.random.default_rng(5)
    labels = (rng.random(POSTS) < 0.3).astype(np.int8)
    chances = np.where(labels ^ (rng.random(POSTS) < 0.05), 0.9, 0)
    posts = noisy_posts(labels, rng)
    alone = confusion(labels[TEST], scores(fitted(posts, labels).model, posts)[TEST] >= 0.4).f1
    posts = replace(posts, chances=chances if reader_is_right else rng.permutation(chances))
    few, many = (scores(fitted(posts, labels, "adr", r).model, posts) for r in (LEARN[:4], LEARN))
    assert np.mean((few >= 0.4) == (posts.chances > 0)) > 0.99
    at_least = confusion(labels[TEST], chances[TEST]).f1 if reader_is_right else alone
    assert confusion(labels[TEST], many[TEST] >= 0.4).f1 > at_least - 0.03


def test_the_random_sample_corrects_the_scores_that_hard_labels_flatten():
    rng = np.random.default_rng(0)
    labels = (rng.random(POSTS) < 0.5).astype(np.int8)
    # The queue picks hard posts, whose words often point the wrong way.
    hard = (np.arange(POSTS) >= 200) & (np.arange(POSTS) < 800)
    source = PostsInMemory(noisy_posts(labels ^ (hard & (rng.random(POSTS) < 0.3)), rng))
    flat, corrected = (
        fit_fast(source, LEARN, labels[LEARN], None, at_random=flags).model.logits(source)[TEST]
        for flags in (None, ~hard[LEARN])
    )
    loss = partial(log_losses, labels[TEST])
    assert loss(corrected).mean() < loss(flat).mean() - 0.03
    assert np.corrcoef(flat, corrected)[0, 1] == pytest.approx(1)


def test_a_random_label_does_not_correct_its_own_held_out_score():
    logits, folds, sample = np.linspace(-2, 2, 60), np.arange(60) % 5, np.ones(60, dtype=bool)
    labels = (logits > 0).astype(np.int8)
    _, before = fit_correction(logits, labels, folds, sample, CORRECTION_PRIOR)
    labels[0] = 1
    _, after = fit_correction(logits, labels, folds, sample, CORRECTION_PRIOR)
    assert ((before == after) == (folds == 0)).all()


def test_scores_that_are_right_already_are_not_corrected():
    rng = np.random.default_rng(0)
    logits, folds = rng.normal(0, 2, 200), np.arange(200) % 5
    labels = (rng.random(200) < expit(logits)).astype(np.int8)
    weights, held_out = fit_correction(logits, labels, folds, folds >= 0, CORRECTION_PRIOR)
    assert weights.tolist() == [0, 1]
    assert (held_out == logits).all()


def test_posts_with_and_without_a_vector_are_both_calibrated():
    rng = np.random.default_rng(0)
    labels = (rng.random(POSTS) < 0.3).astype(np.int8)
    posts = noisy_posts(labels, rng)
    model = fitted(posts, labels).model
    errors = []
    for seen in (posts, Posts(posts.texts, THREADS, np.zeros_like(posts.vectors))):
        found = scores(model, seen)[TEST]
        for part in (found < 0.3, found >= 0.3):
            assert found[part].mean() == pytest.approx(labels[TEST][part].mean(), abs=0.07)
        errors.append(np.mean((found - labels[TEST]) ** 2))
    assert errors[0] < errors[1]


@pytest.mark.parametrize("clustered", [True, False])
def test_context_is_used_only_where_it_helps(clustered):
    rng = np.random.default_rng(1)
    labels = (rng.random(POSTS) < 0.4).astype(np.int8)[THREADS if clustered else slice(None)]
    assert fitted(noisy_posts(labels, rng), labels).model.uses_context == clustered


def test_held_out_scores_cannot_predict_noise():
    rng = np.random.default_rng(2)
    labels = rng.integers(2, size=POSTS).astype(np.int8)
    fit = fitted(noisy_posts(rng.permutation(labels), rng), labels)
    assert ((fit.held_out > 0) == labels[LEARN]).mean() < 0.56


def test_a_model_survives_its_arrays():
    labels = (np.arange(POSTS) % 3 == 0).astype(np.int8)
    posts = noisy_posts(labels, np.random.default_rng(3))
    model = fitted(posts, labels).model
    assert np.array_equal(scores(FastModel.restore(model.arrays()), posts), scores(model, posts))


def test_a_useless_encoder_gets_no_weight_and_unread_posts_keep_their_score():
    rng = np.random.default_rng(4)
    fast = rng.normal(0, 2, POSTS)
    tuned, labels = rng.normal(0, 3, POSTS), rng.random(POSTS) < expit(fast)
    weights, _ = fit_blend(fast, tuned, labels, THREADS % 5, TUNED_PRIOR)
    assert weights[1:] == pytest.approx([0.95, 0], abs=0.12)
    assert blended(weights, np.array([1.5]), np.array([np.nan])).tolist() == [1.5]


def test_the_same_threads_are_held_back_as_labels_grow():
    def held(count):
        return held_back(list(map(str, range(count))), THREADS[:count], np.arange(count) % 2)

    assert np.array_equal(held(POSTS)[:400], held(400))
    with pytest.raises(TooFewLabelsError, match="20 labels of each"):
        held(30)
