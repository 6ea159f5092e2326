"""Holds the *stand-ins*, which the pictures use until a student's own function is right.

Each has much the same effect as the exercise that it stands in for, by another method. None of
them would pass that exercise.
"""

from typing import NamedTuple

import numpy as np

from helpers.networks.figures.shared import Study, as_targets

WAVE_FREQUENCY = 0.4
SMALLEST_EIGENVALUE = 1e-9  # any smaller one is a zero with a rounding error


class Snapshot(NamedTuple):
    """Holds the outputs of a linear model at one moment of its training."""

    training_outputs: np.ndarray
    validation_outputs: np.ndarray
    weight_norm: float


def snapshots_by_formula(study: Study, rate: float, lam: float, steps: list[int]) -> list[Snapshot]:
    """Returns where gradient descent from zero would be after each of these numbers of steps.

    It takes no steps and makes no weights. The weights are always a combination of the training
    images. Along each eigenvector of the images' Gram matrix, the coefficients of that combination
    are the sum of a geometric series.
    """
    gram = study.X_train @ study.X_train.T
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    # An eigenvalue of zero moves no weight, and its series would divide by zero.
    is_used = eigenvalues > SMALLEST_EIGENVALUE
    eigenvalues = eigenvalues[is_used]
    eigenvectors = eigenvectors[:, is_used]

    # These two have a row for each eigenvector.
    targets = eigenvectors.T @ as_targets(study.y_train)
    common_ratios = 1 - 2 * rate * (eigenvalues + lam)
    # These two turn the coefficients into the model's outputs.
    to_training_outputs = gram @ eigenvectors
    to_validation_outputs = study.X_val @ study.X_train.T @ eigenvectors

    snapshots = []
    for step_count in steps:
        series_sums = 2 * rate * (1 - common_ratios**step_count) / (1 - common_ratios)
        coefficients = series_sums[:, None] * targets
        squared_norm = np.sum(eigenvalues[:, None] * coefficients**2)
        snapshot = Snapshot(
            training_outputs=to_training_outputs @ coefficients,
            validation_outputs=to_validation_outputs @ coefficients,
            weight_norm=float(np.sqrt(squared_norm)),
        )
        snapshots.append(snapshot)
    return snapshots


def wave_layer(X: np.ndarray, X_train: np.ndarray, V: np.ndarray) -> np.ndarray:
    """Returns the outputs of a hidden layer whose units are cosine waves.

    It takes the arguments of the notebook's `hidden_layer`, and has no use for `X_train`.
    """
    width = V.shape[1]
    phases = np.arange(width)  # each unit's wave has another shift
    return np.cos(WAVE_FREQUENCY * X @ V + phases) / width**0.5


def gaussian_noise(H: np.ndarray, p: float, rng: np.random.Generator) -> np.ndarray:
    """Returns `H` with Gaussian noise that is as strong as that of dropout."""
    standard_deviation = np.abs(H) * np.sqrt(p / (1 - p))
    return rng.normal(H, standard_deviation)
