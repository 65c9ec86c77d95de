import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

from neat.discovery.evaluation.folds import ThreadFold
from neat.discovery.evaluation.metrics import thread_scores
from neat.discovery.evaluation.trials import Trial, run_trial
from neat.discovery.highlights import WeightedSpan, highlights
from neat.discovery.linear_path import LinearPath
from neat.discovery.models import fit_model, model_arrays, model_card, restore_model
from neat.discovery.network.model import untrained_model
from neat.discovery.threads import Thread, labels_of
from neat.discovery.variants import DEFAULTS, NETWORKS
from neat.text.mention_record import Mention, Status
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
        return run_trial(Trial(model, ThreadFold("", THREADS, NEW), EFFECTS, SETTINGS))["f1"]

    assert f1(name) > f1("prior") + 0.2


def test_the_transformer_reads_every_word():
    model = fit_model("transformer-neat", THREADS[:30], EFFECTS, replace(SETTINGS, max_epochs=12))
    long = Thread(0, [make_post("antidisestablishmentarianism rash " * 60), make_post("")])
    probabilities, attention = model.read([*UNSEEN[:6], long])
    assert [len(attended.strengths) for attended in attention[-2:]] == [120, 0]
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


def test_the_default_predicts_new_threads(default):
    predicted = default.choose(default.predict(UNSEEN))
    assert thread_scores(predicted, labels_of(NEW, EFFECTS)).f1.mean() > 0.95


def test_the_default_marks_whole_reports_by_its_own_attention(default):
    mentions = [
        Mention(0, 12, "effect", "rash", probability=0.9),
        Mention(14, 26, "effect", "rash", probability=0.4),
        Mention(28, 33, "effect", "cough", Status.CONDITION),
    ]
    thread = Thread(0, [BUILDER.post(1, 1, "a bit of red, all the same, cough", mentions)])
    (attended,) = default.read([thread]).attention
    _, weights = default.network(default.phrases([thread]), weighted=False)
    assert attended.strengths == pytest.approx([1, (weights[1] / weights[0]).item(), 0])
    assert highlights(attended) == [WeightedSpan(0, 12, 1)]


def test_each_part_of_the_default_can_be_switched(default):
    seen = [default.predict(UNSEEN)]
    # Each of these threads names one drug, so their count says nothing.
    for name in DEFAULTS.keys() - {"default", "without-drug-count"}:
        seen.append(fit_model(name, THREADS, EFFECTS, SETTINGS).predict(UNSEEN))
    assert len({each.tobytes() for each in seen}) == len(seen)


def test_the_learnt_weight_falls_for_a_member_whose_reports_mislead():
    threads = [replace(t, posts=[*t.posts, make_post("tremor", 99)]) for t in THREADS[::3][:8]]
    weights = fit_model("default", [*THREADS, *threads], EFFECTS, SETTINGS).learnt_weights()
    assert min(weights, key=weights.get) == 99


@pytest.mark.parametrize("name", ["default", "cnn-neat"])
def test_a_model_survives_as_arrays_and_json(name):
    model = fit_model(name, THREADS, EFFECTS, replace(SETTINGS, max_epochs=1))
    card = json.loads(json.dumps(model_card(model)))
    restored = restore_model(card, model_arrays(model), lambda _: model.experience)
    assert np.array_equal(restored.predict(UNSEEN), model.predict(UNSEEN))


def test_the_linear_path_reads_a_training_thread_with_a_fit_that_never_saw_it():
    targets = np.random.default_rng(0).random((len(THREADS), 1))
    before = LinearPath.fit(THREADS, targets, np.ones(len(THREADS)))
    targets[0] += 50
    after = LinearPath.fit(THREADS, targets, np.ones(len(THREADS)))
    old, new = (
        path.predict([THREADS[0], replace(THREADS[0], id=999)])[:, 0] for path in (before, after)
    )
    unchanged, raised = new - old
    assert unchanged == pytest.approx(0, abs=0.05) and raised > 1
