"""Draws the inputs that Exercises 2.5a and 2.5b are checked on."""

from typing import Any

import numpy as np
from numpy.random import RandomState


def with_ones(*columns: Any) -> np.ndarray:
    """Returns a matrix of these columns, after a column of ones."""
    return np.column_stack([np.ones_like(columns[0]), *columns])


def regression(rng: RandomState, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Draws uncentred data with a large intercept, so that no mistake cancels out."""
    X = with_ones(*rng.normal(0.7, 1, (d - 1, n))).round(2)
    return X, (12 + X @ rng.normal(0, 3, d) + rng.normal(0, 1, n)).round(2)


def some_lambda(rng: RandomState) -> float:
    """Draws a λ that is not a whole number, and far enough from 1 that λ² differs from it."""
    return float(rng.randint(1, 5) + rng.choice([0.3, 0.4, 0.6, 0.7]))


def no_penalty(rng: RandomState) -> list[tuple]:
    """Draws one case in which ridge is all but least squares."""
    return [(*regression(rng, 23, 5), 1e-5)]  # not 0, where the dual form has no solution


def growing_penalty(rng: RandomState) -> list[tuple]:
    """Draws one data set, with a tiny, a large and a huge λ."""
    X, y, tiny_lambda = no_penalty(rng)[0]
    return [(X, y, tiny_lambda), (X, y, 200.0), (X, y, 5000.0)]


def shifted_targets(rng: RandomState) -> list[tuple]:
    """Draws one data set, with a tiny λ, a large one, and that again with 100 added to y."""
    X, y, tiny_lambda = no_penalty(rng)[0]
    return [(X, y, tiny_lambda), (X, y, 200.0), (X, y + 100, 200.0)]


def line(rng: RandomState) -> list[tuple]:
    """Draws a case with an intercept and one slope."""
    return [(*regression(rng, 11, 2), some_lambda(rng))]


def many_features(rng: RandomState) -> list[tuple]:
    """Draws five columns with a small λ, and three with a larger one."""
    return [(*regression(rng, 23, 5), 0.3), (*regression(rng, 9, 3), some_lambda(rng))]


def wide(rng: RandomState) -> list[tuple]:
    """Draws a case with more columns than rows."""
    return [(*regression(rng, 4, 7), some_lambda(rng))]


def whole_numbers(rng: RandomState) -> list[tuple]:
    """Draws an X of integers, with a λ that is not one."""
    X, y = regression(rng, 9, 4)
    return [(np.rint(X).astype(int), y, some_lambda(rng))]


EXAMPLES = [
    (with_ones([-0.5, 0, 0.5, 1, 1.5, 2]), np.array([3.2, 3.7, 5.4, 5.6, 7.3, 7.9]), 3.0),
    (with_ones([0, 1, 2, 3, 1], [2, 0, 1, 1, 3]), np.array([9.0, 4, 8, 9, 13]), 2.5),
    # On a square X, mistakes with shapes give numbers that tell them apart, not an exception.
    (with_ones([0.5, -1, 2], [1.5, 0.5, -1]), np.array([7.0, 2.0, 5.0]), 0.6),
]
