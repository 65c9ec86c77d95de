"""Turns held-out scores into probabilities, by logistic regression that starts from a prior.

The prior is what the weights usually turn out to be. It gives sound probabilities with no labels
or a handful, and fades as labels come in.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

NEWTON_STEPS = 25


@dataclass(frozen=True)
class WeightPrior:
    """A normal distribution for each weight."""

    means: tuple[float, ...]
    spreads: tuple[float, ...]


def fit_logistic(inputs: np.ndarray, labels: np.ndarray, prior: WeightPrior) -> np.ndarray:
    """The most probable weights."""
    means, precision = np.array(prior.means), np.array(prior.spreads) ** -2.0
    weights = np.zeros(len(means))  # from here, Newton's steps do not overshoot
    for _ in range(NEWTON_STEPS):
        chance = expit(inputs @ weights)
        gradient = inputs.T @ (chance - labels) + precision * (weights - means)
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + np.diag(precision)
        step = np.linalg.solve(curvature, gradient)
        weights -= step
        if np.abs(step).max() < 1e-3:
            break
    return weights.astype(np.float32)


def held_out_logits(
    inputs: np.ndarray, labels: np.ndarray, folds: np.ndarray, prior: WeightPrior
) -> np.ndarray:
    """Each row's log-odds under weights fitted on the other folds."""
    logits = np.zeros(len(labels), dtype=np.float32)
    for fold in np.unique(folds):
        inside = folds == fold
        logits[inside] = inputs[inside] @ fit_logistic(inputs[~inside], labels[~inside], prior)
    return logits


def fit_blend(
    own: np.ndarray, other: np.ndarray, labels: np.ndarray, folds: np.ndarray, prior: WeightPrior
) -> tuple[np.ndarray, np.ndarray]:
    """Weigh a constant and two models' held-out log-odds. Gives the blend's held-out ones too.

    Labels with NaN in `other` are left out, and get NaN.
    """
    known = ~np.isnan(other)
    inputs = np.column_stack([np.ones(len(own)), own, other])[known]
    held_out = np.full(len(own), np.nan, dtype=np.float32)
    held_out[known] = held_out_logits(inputs, labels[known], folds[known], prior)
    return fit_logistic(inputs, labels[known], prior), held_out


def fit_correction(
    logits: np.ndarray,
    labels: np.ndarray,
    folds: np.ndarray,
    sample: np.ndarray,
    prior: WeightPrior,
) -> tuple[np.ndarray, np.ndarray]:
    """A shift and a slope from the `sample`, and every log-odds as the other folds correct it.

    Nothing changes unless that is clearly better for the sample.
    """
    inputs, known = np.column_stack([np.ones(len(logits)), logits]), sample & ~np.isnan(logits)
    held_out = logits.copy()
    for fold in np.unique(folds):
        inside, others = folds == fold, known & (folds != fold)
        held_out[inside] = inputs[inside] @ fit_logistic(inputs[others], labels[others], prior)
    if not clearly_better(labels[known], held_out[known], logits[known]):
        return np.array(prior.means, dtype=np.float32), logits
    return fit_logistic(inputs[known], labels[known], prior), held_out


def blended(weights: np.ndarray, own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Posts that the other model has not read yet keep their own log-odds."""
    return np.where(np.isnan(other), own, weights[0] + weights[1] * own + weights[2] * other)


def log_losses(labels: np.ndarray, logits: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, np.where(labels == 1, -logits, logits))


def clearly_better(labels: np.ndarray, logits: np.ndarray, rival: np.ndarray) -> bool:
    """Whether the log loss is lower than the rival's by more than one standard error."""
    gains = log_losses(labels, rival) - log_losses(labels, logits)
    return len(gains) > 1 and bool(gains.mean() > gains.std(ddof=1) / np.sqrt(len(gains)))
