"""Exercise 2.11.

The candidates lie far apart, and each case is drawn until it has one clear winner. So the choice
does not depend on where the folds fall, and any sound cross-validation earns full marks.
"""

import math

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise, Solver
from helpers import reference
from helpers.practice.exercises import procedures
from helpers.practice.exercises.model_selection_mistakes import MODEL_SELECTION_MISTAKES

CLEAR_WIN = 0.7  # the winner's error over the next one's, at most
SHUFFLES = 4


def study(rng: RandomState, n: int, d: int, noise: float, test_signal: float = 1) -> tuple:
    """Features in mixed units. With no `test_signal` the test set favours the strongest penalty."""
    X = rng.normal(0, 1, (n + 6, d))
    signal = X @ rng.normal(0, 1, d) * np.r_[np.ones(n), np.full(6, test_signal)]
    y = (20 + signal + rng.normal(0, noise, n + 6)).round(1)
    X = ((X + 2) * np.resize([10, 300, 50], d)).round(0)
    return X[:n], y[:n], X[n:], y[n:]


def with_outlier(data: tuple, where: int) -> tuple:
    """One huge entry in X_train (`where` is 0) or X_test (2) makes any leak change the winner."""
    X = data[where].copy()
    X[3, 0] = 50_000
    return *data[:where], X, *data[where + 1 :]


def with_level_start(X: np.ndarray, y: np.ndarray, *test_set: np.ndarray) -> tuple:
    """A first fold with nearly equal targets dominates R², which then picks another winner."""
    size = math.ceil(len(y) / 5)
    level = (y[size:].mean() + np.arange(size) % 2 / 10).round(1)
    return X, np.r_[level, y[size:]], *test_set


def has_clear_winner(rng: RandomState, case: tuple, winner: int) -> bool:
    """Whether the λ at this position wins by far, on the usual folds and on shuffled ones."""
    X, y, _, _, lams = case
    for rows in [np.arange(len(y)), *(rng.permutation(len(y)) for _ in range(SHUFFLES))]:
        errors = reference.five_fold_errors(X[rows], y[rows], lams)
        if errors[winner] > CLEAR_WIN * min(np.delete(errors, winner)):
            return False
    return True


def drawn_until(rng: RandomState, draw: Solver, winner: int, *misled: Solver) -> tuple:
    """A case with a clear winner, in which each of the `misled` ways to judge picks another λ."""
    while True:
        case = draw()
        misleads = (np.argmin(judge(*case)) != winner for judge in misled)
        if all(misleads) and has_clear_winner(rng, case, winner):
            return case


def plain_features(rng: RandomState) -> tuple:
    """The weakest penalty wins, and it comes last, after the error has risen."""

    def draw() -> tuple:
        return *with_level_start(*study(rng, 33, 4, 0.2)), [150, 9000, 0.2]

    return drawn_until(rng, draw, 2, procedures.by_r_squared)


def choices(rng: RandomState) -> list[tuple]:
    """In the second the middle penalty wins, and it comes first."""

    def draw() -> tuple:
        return *study(rng, 26, 18, 2, test_signal=0), [6, 0.0001, 50_000]

    misled = procedures.by_each(procedures.on_test), procedures.by_unscaled_cv
    return [plain_features(rng), drawn_until(rng, draw, 0, *misled)]


def new_test_set(rng: RandomState) -> list[tuple]:
    """One training set with two test sets."""
    case = plain_features(rng)
    return [case, with_outlier(case, 2)]


def outlier(rng: RandomState) -> list[tuple]:
    """The strongest penalty wins, and it comes in the middle."""

    def draw() -> tuple:
        return *with_outlier(study(rng, 22, 3, 0.3), 0), [0.5, 400_000, 60]

    return [drawn_until(rng, draw, 1, procedures.by_prescaled_cv)]


def one_bad_row(rng: RandomState) -> list[tuple]:
    """The weakest penalty wins, though it misses one row by more than any other penalty does.

    The errors are tiny, so that rounding them loses the winner.
    """

    def draw() -> tuple:
        X, y, X_test, y_test = study(rng, 25, 2, 0.05)
        X[7] = (X.mean(axis=0) + 2.3 * X.std(axis=0)).round(0)
        y[7] = y.mean().round(1)
        return X, y / 100, X_test, y_test / 100, [5000, 0.1, 90_000]

    return [drawn_until(rng, draw, 1, procedures.by_folds(max))]


def no_choice(rng: RandomState) -> list[tuple]:
    """A single λ, so that only the test MSE can be wrong."""
    return [(*study(rng, 19, 5, 1), [7.5])]


CHOOSE_AND_TEST = Exercise(
    key="2.11",
    reference=reference.choose_and_test,
    forbid_changing_inputs=True,
    returns="two numbers: the chosen λ, then the test MSE",
    parts=["chosen λ", "test MSE"],
    reread="Exercise 2.11: Choose λ and test once",
    hints=[
        "Write the three steps as three blocks of code. `X_test` and `y_test` should appear only "
        "in the last one.",
        "For step 1, loop over `lams` and adapt the `cross_val_score` call above, using the "
        "function's own arguments. Turn its five scores into one positive error, and keep that "
        "in a list.",
        "`np.argmin` gives the position of the lowest error, and `lams` holds the λ at that "
        "position. `cross_val_score` leaves no fitted model behind, so make a new `scaled_ridge` "
        "and `fit` it before you `predict`.",
    ],
    examples=[(*study(RandomState(3), 20, 2, 0.5), [20, 0.1, 3000])],
    checks=[
        Check(
            "The chosen λ, in three small studies",
            1,
            lambda rng: [*choices(rng), *one_bad_row(rng)],
            parts=["chosen λ"],
        ),
        Check(
            "The chosen λ, when only the test set changes",
            1,
            new_test_set,
            parts=["chosen λ"],
            follows=True,
        ),
        Check(
            "The chosen λ, when one training row is an outlier",
            1,
            outlier,
            parts=["chosen λ"],
            follows=True,
        ),
        Check(
            "The test MSE, when there is just one λ",
            1,
            no_choice,
            parts=["test MSE"],
        ),
        Check("Both numbers together", 1, choices),
    ],
    mistakes=MODEL_SELECTION_MISTAKES,
    watch=["cross_val_score", "cross_validate", "fit", "fit_transform", "predict", "score"],
)
