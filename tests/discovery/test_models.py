import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

from neat.discovery.default_model import default_credibility
from neat.discovery.evaluation.folds import Fold
from neat.discovery.evaluation.metrics import thread_scores
from neat.discovery.evaluation.trials import Trial, run_trial
from neat.discovery.linear_path import LinearPath, thread_counts
from neat.discovery.members.planted import planted_test
from neat.discovery.models import fit_model, model_arrays, model_card, network_of, restore_model
from neat.discovery.network.model import untrained_model
from neat.discovery.threads import Thread, labels_of, posts_of
from neat.discovery.variants import NETWORKS
from neat.discovery.words import WordList
from tests.discovery_support import BUILDER, EFFECTS, SETTINGS, make_post, make_threads

THREADS, NEW = make_threads(), make_threads(30, seed=1)
UNSEEN = [thread.unlabelled() for thread in NEW]


@pytest.fixture(scope="module")
def default():
    return fit_model("default", THREADS, EFFECTS, SETTINGS)


@pytest.mark.parametrize(
    "name", [*(n for n in NETWORKS if "transformer" not in n), "uneat", "random-forest"]
)
def test_every_model_beats_the_prior_on_new_threads(name):
    def f1(model):
        return run_trial(Trial(model, Fold("", THREADS, NEW), EFFECTS, SETTINGS))["f1"]

    assert f1(name) > f1("prior") + 0.2


def test_the_transformer_reads_every_word():
    model = fit_model("transformer-neat", THREADS[:30], EFFECTS, replace(SETTINGS, max_epochs=12))
    long = Thread(0, [make_post("antidisestablishmentarianism rash " * 60), make_post("")])
    probabilities, attention = model.read([*UNSEEN[:6], long])
    assert [len(strengths) for strengths in attention[-2:]] == [120, 0]
    assert (
        thread_scores(model.choose(probabilities[:6]), labels_of(NEW[:6], EFFECTS)).f1.mean() > 0.8
    )


def test_the_single_product_equals_three_convolutions():
    model = untrained_model(NETWORKS["cnn-neat"], THREADS, EFFECTS, SETTINGS)
    batch, encoder = model.batch(THREADS[:2]), model.network.encoder
    states = encoder(batch)
    for start, length in zip(batch.starts, batch.lengths, strict=True):
        words = batch.table[batch.words[start : start + length]].T
        for block, (size, kernel) in enumerate(zip((3, 4, 5), encoder.kernels, strict=True)):
            weight = kernel.weight.view(100, size, -1).transpose(1, 2)
            padded = functional.pad(words, ((size - 1) // 2, size // 2))
            expected = functional.conv1d(padded, weight, kernel.bias).relu().T
            assert torch.allclose(states[start : start + length, block], expected, atol=1e-4)


@pytest.mark.parametrize("name", ["cnn-neat", "cnn-vanilla", "lstm-neat", "lstm-vanilla"])
def test_a_thread_reads_the_same_whatever_else_is_in_its_batch(name):
    model = fit_model(name, THREADS, EFFECTS, replace(SETTINGS, max_epochs=2))
    long, empty = Thread(1, [make_post("skin night " * 150)]), Thread(2, [make_post("")])
    together = model.predict([long, empty, UNSEEN[0], empty])
    assert together[2] == pytest.approx(model.predict(UNSEEN[:1])[0], abs=0.01)
    assert together[1] == pytest.approx(model.predict([empty])[0], abs=0.01)


@pytest.mark.parametrize("name", ["cnn-vanilla", "cnn-wpe", "cnn-ue", "cnn-ca"])
def test_only_the_parts_that_are_switched_on_learn(name):
    network, variant = fit_model(name, THREADS, EFFECTS, SETTINGS).network, NETWORKS[name]
    parts = (network.credibility.weight, network.expertise_shift.weight, network.cluster_attention)
    assert [part.any() for part in parts] == [
        variant.credibility,
        variant.expertise,
        variant.attention,
    ]


def test_both_regularisers():
    model = untrained_model(NETWORKS["cnn-neat"], THREADS, EFFECTS, SETTINGS)
    model.network.credibility.weight.data[1:3, 0] = torch.tensor([0.5, -1.5])
    trainer = model.trainer(replace(SETTINGS, credibility_penalty=10, expertise_penalty=2))
    norm = np.linalg.norm(model.expertise.vectors(model.experience.counts))
    assert trainer.penalty().item() == pytest.approx(10 * 2 + 2 * norm)


def test_training_stops_early_when_validation_contradicts_it():
    model, epochs = untrained_model(NETWORKS["cnn-ca"], THREADS, EFFECTS, SETTINGS), []
    wrong = [replace(t, effects=frozenset(EFFECTS) - t.effects) for t in NEW]
    model.fit(THREADS, wrong, replace(SETTINGS, progress=lambda _, done, __: epochs.append(done)))
    assert (model.epochs, len(epochs)) == (1, 1 + SETTINGS.patience)


def test_the_default_predicts_and_attends_to_side_effects(default):
    probabilities, attention = default.read(UNSEEN)
    assert thread_scores(default.choose(probabilities), labels_of(NEW, EFFECTS)).f1.mean() > 0.95
    marked = np.concatenate([post.side_effect_words() for post in posts_of(UNSEEN)])
    assert ((np.concatenate(attention) >= 0.5) == marked).mean() > 0.98


def test_a_model_survives_as_arrays_and_json(default):
    card = json.loads(json.dumps(model_card(default)))
    restored = restore_model(card, model_arrays(default), network_of(default).experience)
    assert np.array_equal(restored.predict(UNSEEN), default.predict(UNSEEN))


def test_the_linear_path_reads_a_training_thread_with_a_fit_that_never_saw_it():
    odd = BUILDER.thread(500, [make_post("alphazine zebra zebra")])
    words = WordList(["zebra", "skin", "night"])
    path = LinearPath.fit([*THREADS, odd], words, EFFECTS, seed=0)
    _, shifts = path.read(thread_counts([odd, odd], words), np.array([500, 501]), with_length=False)
    assert not shifts[0].any()
    assert shifts[1, EFFECTS.index("rash")] > 0


def test_credibility_finds_planted_members_and_not_after_shuffling():
    def rate(threads):
        members, weights = default_credibility(threads, EFFECTS, seed=0)
        return np.bincount(members, weights)

    found = planted_test(make_threads(150), BUILDER, rate, seed=0)
    assert found.planted == found.auc.n // 5
    assert min(found.auc.value, found.auc_relabelled.value) > 0.9
    assert found.auc_shuffled_users.low < 0.5 < found.auc_shuffled_users.high
    assert planted_test(THREADS[:20], BUILDER, rate, seed=0) is None
