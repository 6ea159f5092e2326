"""Declares Exercise 2.11.

The candidates lie far apart, and each case is drawn until it has one clear winner. So the choice
does not depend on where the folds fall, and any cross-validation that the text allows is right.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState

from course.exercises import Check, Exercise
from helpers import reference
from helpers.practice.exercises.model_selection_mistakes import MODEL_SELECTION_MISTAKES
from helpers.practice.observers import AVERAGES

CLEAR_WIN = 0.7  # the winner's error over the next one's, at most
SAFE_WIN = 0.5  # the same where two folds miss the winner, or an unlucky shuffle would miss it too
SHUFFLES = 4
# In standard deviations of y. One such miss outweighs all other rows, but not once roots are taken.
OUTLIERS_MISS = 8


class Study(NamedTuple):
    """Holds the arguments of one call."""

    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    lams: list[float]


def draw_study(
    rng: RandomState, n: int, d: int, noise: float, lams: list[float], test_signal: float = 1
) -> Study:
    """Draws features in mixed units. With no `test_signal`, the test set favours the largest λ."""
    X = rng.normal(0, 1, (n + 6, d))
    signal = X @ rng.normal(0, 1, d)
    signal[n:] *= test_signal
    y = (20 + signal + rng.normal(0, noise, n + 6)).round(1)
    X = ((X + 2) * np.resize([10, 300, 50], d)).round(0)
    return Study(X[:n], y[:n], X[n:], y[n:], lams)


def with_outlier(X: np.ndarray) -> np.ndarray:
    """Returns the features with one huge entry, which makes any leak change the winner."""
    changed = X.copy()
    changed[3, 0] = 50_000
    return changed


def errors_by_fold(study: Study) -> np.ndarray:
    """Returns the MSEs of cross-validation, with a row for each λ and a column for each fold."""
    folds = reference.five_folds(len(study.y))
    return np.array([reference.fold_errors(study.X, study.y, lam, folds) for lam in study.lams])


def has_clear_winner(rng: RandomState, study: Study, winner: int, *wrong_errors: Any) -> bool:
    """Says whether the λ at this position wins by far, on the usual folds and on shuffled ones.

    Each of `wrong_errors` has a mistaken score for each λ, and has to pick another winner.
    """
    if any(np.argmin(errors) == winner for errors in wrong_errors):
        return False
    n = len(study.y)
    shuffles = [rng.permutation(n) for _ in range(SHUFFLES)]
    for rows in [np.arange(n), *shuffles]:
        errors = reference.cv_curve(study.X[rows], study.y[rows], study.lams)
        if errors[winner] > CLEAR_WIN * min(np.delete(errors, winner)):
            return False
    return True


def errors_on(study: Study, k: int) -> list[float]:
    """Returns the cross-validation error of each λ, on k folds of neighbouring rows."""
    folds = np.array_split(np.arange(len(study.y)), k)
    by_fold = [reference.fold_errors(study.X, study.y, lam, folds) for lam in study.lams]
    return np.mean(by_fold, axis=1).tolist()


def only_two_folds_miss(study: Study, winner: int) -> bool:
    """Says whether two folds pick another λ, although this one wins by far with a fold per row."""
    if np.argmin(errors_on(study, 2)) == winner:
        return False
    errors = errors_on(study, len(study.y))
    return errors[winner] <= SAFE_WIN * min(np.delete(errors, winner))


def plain_features(rng: RandomState) -> Study:
    """Draws a case in which the weakest penalty wins, and comes last, after the error has risen."""
    while True:
        study = draw_study(rng, 33, 4, 0.2, [150, 9000, 0.2])
        folds = reference.five_folds(len(study.y))
        # A first fold with nearly equal targets dominates R², which then picks another winner.
        first = folds[0]
        study.y[first] = (np.delete(study.y, first).mean() + first % 2 / 10).round(1)
        variances = [study.y[fold].var() for fold in folds]
        by_r_squared = np.mean(errors_by_fold(study) / variances, axis=1)
        if has_clear_winner(rng, study, 2, by_r_squared):
            return study


def choices(rng: RandomState) -> list[tuple]:
    """Draws a case by `plain_features`, and one in which the middle λ wins and comes first.

    Two folds leave too few rows to find that winner, in the self-check as in the grader.
    """
    plain = plain_features(rng)
    while True:
        study = draw_study(rng, 26, 18, 2, [6, 0.0001, 50_000], test_signal=0)
        X, y, X_test, y_test, lams = study
        predictions = [reference.scaled_ridge_predictions(X, y, lam, X_test) for lam in lams]
        by_test_set = np.mean((predictions - y_test) ** 2, axis=1)
        unscaled = reference.cv_curve(X, y, lams, reference.ridge_predictions)
        is_clear = has_clear_winner(rng, study, 0, by_test_set, unscaled)
        if is_clear and only_two_folds_miss(study, 0):
            return [plain, study]


def new_test_set(rng: RandomState) -> list[tuple]:
    """Draws one training set with two test sets."""
    study = plain_features(rng)
    return [study, study._replace(X_test=with_outlier(study.X_test))]


def outlier(rng: RandomState) -> list[tuple]:
    """Draws a case in which the strongest penalty wins, and comes in the middle.

    The others miss one row by far. Scaling beforehand hides that, and so does a median of the
    folds' MSEs, or a mean of their roots.
    """
    while True:
        X = rng.normal(0, 1, (28, 3))
        y = (20 + X @ [0.15, 1, -1] + rng.normal(0, 0.02, len(X))).round(2)
        X[3, 0] = OUTLIERS_MISS * y[:22].std() / 0.15
        X = ((X + 2) * [10, 300, 50]).round(0)
        study = Study(X[:22], y[:22], X[22:], y[22:], [0.3, 400_000, 0.02])
        errors = errors_by_fold(study)
        scaled, _ = reference.standardize(study.X, study.X)
        prescaled = reference.cv_curve(scaled, study.y, study.lams, reference.ridge_predictions)
        by_median = np.median(errors, axis=1)
        by_roots = np.sqrt(errors).mean(axis=1)
        if has_clear_winner(rng, study, 1, prescaled, by_median, by_roots):
            return [study]


def one_bad_row(rng: RandomState) -> list[tuple]:
    """Draws a case in which the weakest penalty wins, but not on its worst fold.

    The errors are tiny, so that rounding them loses the winner.
    """
    while True:
        X, y, X_test, y_test, lams = draw_study(rng, 25, 2, 0.05, [5000, 0.1, 90_000])
        X[7] = (X.mean(axis=0) + 2.3 * X.std(axis=0)).round(0)
        y[7] = y.mean().round(1)
        study = Study(X, y / 100, X_test, y_test / 100, lams)
        by_worst_fold = errors_by_fold(study).max(axis=1)
        if has_clear_winner(rng, study, 1, by_worst_fold):
            return [study]


def no_choice(rng: RandomState) -> list[tuple]:
    """Draws a case with a single λ, so that only the test MSE can be wrong.

    The first fold is neither the best nor the worst, or a fold's position would pass for the λ's.
    """
    while True:
        study = draw_study(rng, 19, 5, 1, [7.5])
        errors = errors_by_fold(study)
        if 0 not in (errors.argmin(), errors.argmax()):
            return [study]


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
    examples=[draw_study(RandomState(3), 20, 2, 0.5, [20, 0.1, 3000])],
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
        Check("The test MSE, when there is just one λ", 1, no_choice, parts=["test MSE"]),
        Check("Both numbers together", 1, choices),
    ],
    mistakes=MODEL_SELECTION_MISTAKES,
    watch=[
        *("cross_val_score", "cross_validate", "fit", "fit_transform", "predict", "score"),
        *("argmin", "argmax", *AVERAGES),
    ],
)
