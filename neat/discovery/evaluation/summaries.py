"""From each fold's figures to a model's means, intervals and tests."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import stats

from neat.discovery.variants import DEFAULT, DEFAULTS, NETWORKS, PRIOR
from neat.intervals import Estimate

# The variant that each one adds a single part to.
PREDECESSORS = {"wpe": "vanilla", "wpeu": "wpe", "neat": "wpeu", "ue": "vanilla", "ca": "vanilla"}

ByFold = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class ModelResult:
    f1: float
    precision: float
    recall: float
    coverage: float  # the share of threads with any prediction
    correct: int
    f1_interval: Estimate | None  # over the folds, as is the gain
    gain_over_prior: Estimate | None
    compared_with: str | None
    p_value: float | None  # of a one-tailed paired t-test that F1 is higher
    folds: ByFold


def summarise(results: Mapping[str, ByFold]) -> dict[str, ModelResult]:
    f1 = {name: column(folds, "f1") for name, folds in results.items()}
    summaries = {}
    for name, folds in results.items():
        rival = _rival(name, results)
        summaries[name] = ModelResult(
            f1=float(f1[name].mean()),
            precision=float(column(folds, "precision").mean()),
            recall=float(column(folds, "recall").mean()),
            coverage=float(column(folds, "coverage").mean()),
            correct=int(column(folds, "correct").sum()),
            f1_interval=mean_interval(f1[name]),
            gain_over_prior=mean_interval(f1[name] - f1[PRIOR], lowest=-1) if rival else None,
            compared_with=rival,
            p_value=one_tailed_p(f1[name], f1[rival]) if rival else None,
            folds=folds,
        )
    return summaries


def column(folds: ByFold, measure: str) -> np.ndarray:
    return np.array([figures[measure] for figures in folds.values()])


def mean_interval(values: np.ndarray, lowest: float = 0) -> Estimate | None:
    """A t interval, since a bootstrap over a handful of folds is far too narrow."""
    if len(values) < 2:
        return None
    mean, margin = values.mean(), stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    low, high = np.clip([mean - margin, mean + margin], lowest, 1).tolist()
    return Estimate(float(mean), low, high, len(values))


def one_tailed_p(values: np.ndarray, rival: np.ndarray) -> float | None:
    if len(values) < 2 or math.isclose(np.ptp(values - rival), 0, abs_tol=1e-12):
        return None
    return float(stats.ttest_rel(values, rival, alternative="greater").pvalue)


def _rival(name: str, results: Mapping[str, ByFold]) -> str | None:
    encoder, _, variant = name.partition("-")
    if name in NETWORKS and (predecessor := f"{encoder}-{PREDECESSORS.get(variant)}") in results:
        return predecessor
    if name in DEFAULTS and name != DEFAULT:
        return DEFAULT
    return None if name == PRIOR else PRIOR
