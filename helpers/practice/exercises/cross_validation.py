"""Declares Exercise 2.9b."""

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise
from helpers import reference
from helpers.practice.exercises.cross_validation_mistakes import CROSS_VALIDATION_MISTAKES
from helpers.practice.exercises.folds import CROSS_VALIDATION, blocks
from helpers.practice.observers import draw_rounds
from helpers.practice.readers import ratio


def regression_rows(rng: RandomState, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Draws uncentred, unscaled data with a large intercept, so that no mistake cancels out."""
    X = (rng.normal(1, 1, (n, d)) * np.arange(1, d + 1)).round(1)
    return X, (12 + X @ rng.normal(0, 2, d) + rng.normal(0, 1.5, n)).round(1)


def scattered_folds(rng: RandomState, n: int, k: int) -> list[np.ndarray]:
    """Draws k folds of scattered rows."""
    return np.array_split(rng.permutation(n), k)


def three_rotations(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns three copies of two-feature data, each turned 120° from the last."""
    turn = np.array([[-1, 3**0.5], [-(3**0.5), -1]]) / 2
    return np.r_[X, X @ turn, X @ turn @ turn].round(8), np.tile(y, 3)


def rotated(rng: RandomState) -> list[tuple]:
    """Draws folds that have the same MSE by symmetry, with two values of λ.

    So the ratio of the two errors is right whenever one round is, however the rounds are combined.
    """
    X, y = three_rotations(*regression_rows(rng, 4, 2))
    return [(X, y, lam, blocks(12, 4, 3)) for lam in (0.4, 25.0)]


def equal_blocks(rng: RandomState) -> list[tuple]:
    """Draws a case with five folds of four neighbouring rows."""
    return [(*regression_rows(rng, 20, 3), 6.5, blocks(20, 4, 5))]


def awkward_folds(rng: RandomState) -> list[tuple]:
    """Draws unequal blocks, equal scattered folds, and unequal scattered ones."""
    return [
        (*regression_rows(rng, 11, 2), 0.3, np.array_split(np.arange(11), 4)),
        (*regression_rows(rng, 12, 4), 2.5, scattered_folds(rng, 12, 6)),
        (*regression_rows(rng, 8, 9), 12.0, scattered_folds(rng, 8, 3)),
    ]


CV_ERROR = Exercise(
    key="2.9b",
    reference=reference.cv_error,
    forbid_changing_inputs=True,
    returns="one number, the mean of the folds' MSEs",
    parts=["cross-validation error"],
    reread=CROSS_VALIDATION,
    hints=[
        "Loop over the folds and collect one MSE from each in a list. After the loop, return the "
        "mean of the list.",
        "`X[fold]` and `y[fold]` are the validation rows. For the rows to fit on, you need all "
        "the row numbers that are not in `fold`: look up `np.setdiff1d` or `np.delete`.",
        "In each round, make a `Ridge` with the given λ and `fit` it to the other rows. Then "
        "`predict` the validation rows, and average the squared differences from their targets.",
    ],
    examples=[(*regression_rows(RandomState(1), 7, 1), 2.0, scattered_folds(RandomState(0), 7, 3))],
    checks=[
        Check(
            "On three folds that are alike, the error changes with λ as it should",
            1,
            rotated,
            holds=ratio,
        ),
        Check("It is right for five blocks of equal size", 1, equal_blocks),
        Check("It works for scattered folds, and for folds of unequal size", 1, awkward_folds),
    ],
    mistakes=CROSS_VALIDATION_MISTAKES,
    watch=["fit", "predict", "score", "delete"],
    picture=draw_rounds,
)
