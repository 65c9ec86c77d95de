import pytest
from distributed import LocalCluster

from neat.errors import NeatError
from neat.relevance import kinds
from neat.workflows import evaluate_relevance
from neat.workflows.batches import on_cluster
from neat.workflows.jobs.control import CancelledError
from neat.workflows.relevance_report import (
    evaluation_table,
    latest_evaluation,
)
from tests.relevance_support import label_pets, stop_after


def test_an_evaluation_counts_only_the_folds_behind_its_means(pets):
    label_pets(pets, [*range(1, 12, 2), *range(2, 61, 2)])
    found = evaluate_relevance.evaluate_relevance(pets, "pets")
    assert found.folds == found.positives == 6
    saved = latest_evaluation(pets, "pets")
    assert saved["current"]
    model, baseline = evaluation_table(saved)
    assert (model["F1"], baseline["Precision"]) == (f"{found.models['fast'].f1:.3f}", "0.167")


def test_an_evaluation_is_not_current_if_a_label_came_while_it_ran(pets):
    label_pets(pets, range(1, 21))
    evaluate_relevance.evaluate_relevance(pets, "pets", progress=lambda *_: label_pets(pets, [21]))
    assert not latest_evaluation(pets, "pets")["current"]


def test_an_evaluation_resumes_without_repeating_folds(pets, monkeypatch):
    label_pets(pets, range(1, 61))
    fitted, fit = [], kinds.fit_fast
    monkeypatch.setattr(kinds, "fit_fast", lambda *a, **k: fitted.append(1) or fit(*a, **k))
    with pytest.raises(CancelledError):
        evaluate_relevance.evaluate_relevance(
            pets, "pets", progress=stop_after(4, "Training and testing")
        )
    found = evaluate_relevance.evaluate_relevance(pets, "pets")
    assert len(fitted) == 10
    assert found.models["fast"].f1 > 0.9 > found.baseline_f1


def test_folds_on_a_cluster_equal_local_ones(pets):
    label_pets(pets, range(1, 41))
    label_pets(pets, range(41, 51), wrongly=True)
    local = evaluate_relevance.evaluate_relevance(pets, "pets", ["fast", "svm-emb"])
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "dashboard_address": None}
    with (
        LocalCluster(host="127.0.0.1", **options) as cluster,
        on_cluster(cluster.scheduler_address),
    ):
        remote = evaluate_relevance.evaluate_relevance(pets, "pets", ["fast", "svm-emb"])
    assert [m.by_fold for m in remote.models.values()] == [m.by_fold for m in local.models.values()]


def test_too_little_to_evaluate_is_explained(pets):
    label_pets(pets, [1, 2, 3])
    with pytest.raises(NeatError, match="2 yes and 1 no"):
        evaluate_relevance.evaluate_relevance(pets, "pets")
    with pytest.raises(NeatError, match="no model 'bert'"):
        evaluate_relevance.evaluate_relevance(pets, "pets", ["bert"])
