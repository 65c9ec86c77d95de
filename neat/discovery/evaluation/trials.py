"""Trains and tests one model on one fold. A trial is plain data, so a cluster can run it."""

from typing import NamedTuple

from neat.discovery.baselines import PriorModel, RandomForest
from neat.discovery.evaluation.folds import ThreadFold, shuffle_users
from neat.discovery.evaluation.metrics import thread_scores
from neat.discovery.models import Predictor, fit_model
from neat.discovery.settings import Settings
from neat.discovery.threads import labels_of
from neat.discovery.variants import PRIOR, RANDOM_FOREST, SHUFFLED


class Trial(NamedTuple):
    model: str
    fold: ThreadFold
    effects: list[str]
    settings: Settings


def run_trial(trial: Trial) -> dict[str, float]:
    """Means over the test threads, and the number of correct effects in all."""
    name, (_, training, test), effects, settings = trial
    unseen = [thread.unlabelled() for thread in test]
    model: Predictor
    if name == PRIOR:
        model = PriorModel.fit(training, effects)
    elif name == RANDOM_FOREST:
        model = RandomForest(training, effects, settings)
    elif name == SHUFFLED:
        shuffled = shuffle_users([*training, *unseen], settings.seed)
        unseen = shuffled[len(training) :]
        model = fit_model("cnn-neat", shuffled[: len(training)], effects, settings)
    else:
        model = fit_model(name, training, effects, settings)
    scores = thread_scores(model.choose(model.predict(unseen)), labels_of(test, effects))
    return {
        "f1": float(scores.f1.mean()),
        "precision": float(scores.precision.mean()),
        "recall": float(scores.recall.mean()),
        "coverage": float(scores.covered.mean()),
        "correct": int(scores.correct.sum()),
    }
