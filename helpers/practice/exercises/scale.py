"""Declares Exercise 2.8."""

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise
from helpers import reference
from helpers.practice.exercises.scale_mistakes import SCALE_MISTAKES
from helpers.practice.observers import STATISTICS


def two_sets(rng: RandomState, n_train: int, n_test: int, column_scales: list[float]) -> tuple:
    """Draws a training and a test set, whose columns are multiplied by these scales."""
    train = rng.normal(3, 1, (n_train, len(column_scales))).round(2)
    test = rng.normal(3, 1, (n_test, len(column_scales))).round(2)
    return train * column_scales, test * column_scales


def with_constant(value: float, train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, ...]:
    """Returns both sets with one more column, which has this value in every training row."""
    return np.insert(train, 1, value, axis=1), np.insert(test, 1, value + 0.75, axis=1)


def ordinary(rng: RandomState) -> list[tuple]:
    """Draws columns of very different sizes, once with a single test row."""
    return [two_sets(rng, 6, 3, [40, -3, 0.01]), two_sets(rng, 4, 1, [1, 7, 0.5, 90, -5])]


def constant_column(rng: RandomState) -> list[tuple]:
    """Draws a column whose computed spread is exactly 0, once in tables of integers."""
    # With 4.5, the two sets still differ in this column as integers, where they have 4 and 5.
    train, test = with_constant(4.5, *two_sets(rng, 5, 2, [30]))
    integer_case = (train.astype(int), test.astype(int))
    float_case = with_constant(4.0, *two_sets(rng, 4, 2, [30]))
    return [float_case, integer_case]


def rounding_error(rng: RandomState) -> list[tuple]:
    """Draws a case with two tiny spreads, of which one is real and one is a rounding error.

    The first column's is about 3e-7. The second has 0.1 in all seven training rows, and its
    computed spread is not quite 0.
    """
    return [with_constant(0.1, *two_sets(rng, 7, 2, [3e-7]))]


STANDARDIZE = Exercise(
    key="2.8",
    reference=reference.standardize,
    forbid_changing_inputs=True,
    returns="two arrays: the scaled training set, then the scaled test set",
    parts=["scaled training set", "scaled test set"],
    reread="Exercise 2.8: Standardize",
    hints=[
        "First work out one mean and one standard deviation for each column of `X_train`, and "
        "keep them in variables. You will use both twice.",
        "To get one number for each column, average over the rows with the `axis` argument. NumPy "
        "will then subtract that row of means from every row of a matrix for you.",
        "Dividing by 1 changes nothing. So before you divide, replace each standard deviation "
        "that is too small by 1. `np.where`, or indexing with a condition, can do that.",
    ],
    examples=[
        (np.array([[0.1, 10], [0.3, 50], [0.8, 30], [0.4, 70]]), np.array([[0.2, 90], [0.7, 20]])),
        # Three times 0.1 does not add up to 0.3, so only the last column's spread is exactly 0.
        # Both sets are square, so that the wrong axis gives numbers and not an exception.
        (
            np.array([[1, 0.1, 5], [2, 0.1, 5], [6, 0.1, 5]]),
            np.array([[4, 0.6, 7], [0, 0.1, 4], [3, 0.3, 5]]),
        ),
    ],
    checks=[
        Check("The training set is standardized", 1, ordinary, parts=["scaled training set"]),
        Check("The test set is scaled in the same way", 1, ordinary, parts=["scaled test set"]),
        Check(
            "It is right with a constant column, in a table of integers too", 0.5, constant_column
        ),
        Check(
            "It is right where one spread is rounding error, and one is small but real",
            0.5,
            rounding_error,
        ),
    ],
    mistakes=SCALE_MISTAKES,
    watch=STATISTICS,
)
