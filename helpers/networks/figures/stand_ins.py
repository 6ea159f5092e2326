"""What the pictures use until a student's own function is right.

Each has much the same effect as the exercise that it stands in for, by another method. None of
them would pass that exercise.
"""

from typing import NamedTuple

import numpy as np

from helpers.networks.figures.shared import Study, as_targets

WAVE_FREQUENCY = 0.4
SMALLEST_EIGENVALUE = 1e-9  # any smaller one is a zero with a rounding error


class Snapshot(NamedTuple):
    """A linear model at one moment of its training."""

    training_outputs: np.ndarray
    validation_outputs: np.ndarray
    size: float  # of its weights


def foreseen_snapshots(study: Study, rate: float, lam: float, steps: list[int]) -> list[Snapshot]:
    """Works out where training would be after so many steps, without any steps or weights.

    Along each eigenvector of the images' similarities, training sums a geometric series.
    """
    similarities = study.X_train @ study.X_train.T
    eigenvalues, eigenvectors = np.linalg.eigh(similarities)
    # An eigenvalue of zero moves no weight, and its series would divide by zero.
    is_used = eigenvalues > SMALLEST_EIGENVALUE
    eigenvalues = eigenvalues[is_used]
    eigenvectors = eigenvectors[:, is_used]
    targets = eigenvectors.T @ as_targets(study.y_train)
    to_training = similarities @ eigenvectors
    to_validation = study.X_val @ study.X_train.T @ eigenvectors
    ratios = 1 - 2 * rate * (eigenvalues + lam)
    snapshots = []
    for count in steps:
        series = 2 * rate * (1 - ratios**count) / (1 - ratios)
        amounts = series[:, None] * targets
        size = np.sqrt(np.sum(eigenvalues[:, None] * amounts**2))
        snapshots.append(Snapshot(to_training @ amounts, to_validation @ amounts, float(size)))
    return snapshots


def wave_layer(X: np.ndarray, X_train: np.ndarray, V: np.ndarray) -> np.ndarray:
    """Returns the outputs of a hidden layer whose units are cosine waves."""
    phases = np.arange(V.shape[1])
    return np.cos(WAVE_FREQUENCY * X @ V + phases) / len(phases) ** 0.5


def gaussian_noise(H: np.ndarray, p: float, rng: np.random.Generator) -> np.ndarray:
    """Returns `H` with Gaussian noise that is as strong as that of dropout."""
    return rng.normal(H, np.abs(H) * np.sqrt(p / (1 - p)))
