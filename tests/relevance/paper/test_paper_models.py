import json
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load, save

from neat.errors import NeatError
from neat.progress import silent
from neat.relevance import fine_tuning
from neat.relevance.classifier import Posts, Training
from neat.relevance.evaluation.metrics import confusion
from neat.relevance.paper.development import development_splits, select_forward
from neat.relevance.paper.distilbert import BertSetup, held_out_rows
from neat.relevance.paper.models import PAPER_MODELS, paper_models
from neat.text.encoders.sentence import DEFAULT_ENCODER

TRAINING = Training("adr", seed=0, progress=silent)
ON_EMBEDDINGS = [name for name in PAPER_MODELS if "-emb" in name]


def forum(seed, *, threads=30, signal=3.0, sticky=False):
    """Interleaved threads of eight posts. Sticky threads are all yes or all no."""
    rng = np.random.default_rng(seed)
    thread = np.tile(np.arange(threads), 8)
    labels = (thread % 3 == 0 if sticky else rng.random(len(thread)) < 0.3).astype(np.int8)
    vectors = rng.normal(size=(len(thread), 6)).astype(np.float32)
    vectors[:, 0] += signal * labels
    return Posts([f"Post {seed} {row}." for row in range(len(thread))], thread, vectors), labels


def f1(model, posts, labels):
    return confusion(labels, model.scores(posts) >= model.threshold).f1


def reloaded(kind, model):
    return kind.restore(load(save(model.arrays())), json.loads(json.dumps(model.settings())))


@pytest.mark.parametrize("name", ON_EMBEDDINGS)
def test_learns_from_partly_labelled_threads_and_survives_saving(name):
    posts, labels = forum(0)
    labels[np.random.default_rng(2).random(len(labels)) < 0.5] = -1
    model = PAPER_MODELS[name].fit(posts, labels, TRAINING)
    unseen, truth = forum(1)
    assert f1(model, unseen, truth) > 0.75
    restored = reloaded(PAPER_MODELS[name], model)
    assert restored.threshold == model.threshold
    assert restored.scores(unseen) == pytest.approx(model.scores(unseen))
    # Rescoring a project goes batch by batch, which must not change a score.
    one_thread = np.flatnonzero(unseen.threads == 4)
    assert model.scores(unseen.take(one_thread)) == pytest.approx(
        model.scores(unseen)[one_thread], abs=1e-6
    )
    assert len(model.scores(unseen.take(one_thread[:0]))) == 0


def test_the_crf_gains_where_yes_posts_cluster():
    train, test = forum(0, signal=1.2, sticky=True), forum(1, signal=1.2, sticky=True)
    svm, crf = (PAPER_MODELS[name].fit(*train, TRAINING) for name in ("svm-emb", "crf-emb"))
    assert f1(crf, *test) > f1(svm, *test) + 0.1


def test_selection_finds_the_feature_that_carries_the_label():
    def replies_to_questions(seed):
        posts, asks = forum(seed, signal=0)
        texts = [
            text.replace(".", "?") if ask else text
            for text, ask in zip(posts.texts, asks, strict=True)
        ]
        return replace(posts, texts=texts), np.append(np.zeros(30, dtype=np.int8), asks[:-30])

    model = PAPER_MODELS["svm-emb+features"].fit(*replies_to_questions(0), TRAINING)
    assert model.settings()["features"][0] == "PrevDA"
    assert f1(model, *replies_to_questions(1)) > 0.95


def test_development_scores_never_see_the_true_labels_of_earlier_posts():
    # With them, the previous label would give away all but the first post of each thread.
    posts, labels = forum(0, threads=60, signal=0, sticky=True)
    model = PAPER_MODELS["svm-emb+features"].fit(posts, labels, TRAINING)
    assert model.settings()["development_f1"] < 0.75


def test_forward_selection_stops_when_nothing_improves():
    gains = {"a": 0.1, "b": 0.3, "c": 0.0, "d": -0.1}
    assert select_forward(gains, lambda names: sum(gains[name] for name in names)) == ["b", "a"]


def test_development_data_is_whole_threads_and_grows_for_small_sets():
    for threads, expected in ((30, 5), (700, 1)):
        posts, labels = forum(0, threads=threads)
        splits = development_splits(posts, labels, seed=0)
        assert len(splits) == expected
        assert not any({*posts.threads[held]} & {*posts.threads[~held]} for held in splits)


@pytest.mark.parametrize("name", ["distilbert", "svm-emb", "crf-bert"])
def test_labels_in_one_thread_are_refused(name):
    with pytest.raises(NeatError, match="too few threads"):
        PAPER_MODELS[name].fit(*forum(0, threads=1), TRAINING)


def test_a_layer_that_could_not_be_tuned_is_refused_before_any_fine_tuning():
    def memo(_key, _compute):
        pytest.fail("The fine-tuning started.")

    with pytest.raises(NeatError, match="too few threads"):
        PAPER_MODELS["svm-bert"].fit(*forum(0, threads=5), replace(TRAINING, memo=memo))


def test_one_fine_tuning_serves_every_bert_model_and_never_sees_the_layers_posts(monkeypatch):
    posts, labels = forum(0, threads=10)
    texts = [
        f"{'It gave me a rash' if yes else 'Nice weather'} {n}" for n, yes in enumerate(labels)
    ]
    posts = replace(posts, texts=texts)
    fine_tune, seen, saved = fine_tuning.fine_tune, [], {}

    def watched(encoder, texts, *arguments, **options):
        seen.append(texts)
        return fine_tune(encoder, texts, *arguments, **options)

    def memo(key, compute):
        return saved[key] if key in saved else saved.setdefault(key, compute())

    monkeypatch.setattr(fine_tuning, "fine_tune", watched)
    kinds = paper_models(BertSetup(DEFAULT_ENCODER, (1, 2), learning_rate=1e-3, frozen_layers=11))
    for name in ("distilbert", "svm-bert", "crf-bert+features"):
        model = kinds[name].fit(posts, labels, replace(TRAINING, memo=memo))
        assert f1(reloaded(PAPER_MODELS[name], model), posts, labels) > 0.9
    assert len(seen) == 2  # one run for each number of epochs
    assert not {texts[row] for row in held_out_rows(posts, labels, 0)} & set(seen[0])
