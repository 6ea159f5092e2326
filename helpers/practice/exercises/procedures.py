"""Right and wrong ways to choose λ and to report an error, for Exercise 2.11."""

from typing import Any

import numpy as np

from course.exercises import Solver
from helpers import reference
from helpers.reference import (
    five_fold_errors,
    ridge_predictions,
    scaled_ridge_predictions,
    standardize,
)


def mse(predictions: np.ndarray, y: np.ndarray) -> float:
    """The mean squared error."""
    return float(np.mean((predictions - y) ** 2))


def by_cv(X: np.ndarray, y: np.ndarray, *rest: Any) -> list:
    """For each λ, the right cross-validation error."""
    return five_fold_errors(X, y, rest[-1])


def by_unscaled_cv(X: np.ndarray, y: np.ndarray, *rest: Any) -> list:
    """For each λ, the cross-validation error of a plain Ridge."""
    return five_fold_errors(X, y, rest[-1], ridge_predictions)


def by_prescaled_cv(X: np.ndarray, y: np.ndarray, *rest: Any) -> list:
    """For each λ, the cross-validation error after scaling all the training rows at once."""
    return by_unscaled_cv(standardize(X, X)[0], y, *rest)


def by_r_squared(X: np.ndarray, y: np.ndarray, *rest: Any) -> list:
    """For each λ, one minus the mean R² of the folds."""
    folds = np.array_split(np.arange(len(y)), 5)
    spreads = np.array([y[fold].var() for fold in folds])
    errors = [reference.fold_errors(X, y, lam, folds, scaled_ridge_predictions) for lam in rest[-1]]
    return list(np.mean(errors / spreads, axis=1))


def by_folds(combine: Solver) -> Solver:
    """Judges each λ by `combine` of its five folds' errors."""

    def judge(X: np.ndarray, y: np.ndarray, *rest: Any) -> list:
        folds = np.array_split(np.arange(len(y)), 5)
        predict = scaled_ridge_predictions
        return [combine(reference.fold_errors(X, y, lam, folds, predict)) for lam in rest[-1]]

    return judge


def until_the_first_rise(*data: Any) -> list:
    """The cross-validation errors, as far as they keep falling."""
    errors = by_cv(*data)
    return errors[: 1 + int(np.argmax(np.diff([*errors, np.inf]) > 0))]


def on_test(X: Any, y: Any, X_test: Any, y_test: Any, lam: float) -> float:
    """The test MSE of the pipeline, fitted to the training set."""
    return mse(scaled_ridge_predictions(X, y, lam, X_test), y_test)


def measured(measure: Solver) -> Solver:
    """The pipeline's misses on the test set, summed up by `measure`."""
    return lambda X, y, X_test, y_test, lam: measure(
        scaled_ridge_predictions(X, y, lam, X_test) - y_test
    )


def on_training(X: np.ndarray, y: np.ndarray, X_test: Any, y_test: Any, lam: float) -> float:
    """The training MSE of the pipeline."""
    return on_test(X, y, X, y, lam)


def after(scaling: Solver) -> Solver:
    """The test MSE, with `scaling(X, X_test)` in place of the pipeline's."""

    def error(X: Any, y: Any, X_test: Any, y_test: Any, lam: float) -> float:
        scaled, scaled_test = scaling(X, X_test)
        return mse(ridge_predictions(scaled, y, lam, scaled_test), y_test)

    return error


def by_each(error: Solver) -> Solver:
    """Judges each λ by `error(X, y, X_test, y_test, lam)`."""
    return lambda *data: [error(*data[:4], lam) for lam in data[4]]


def procedure(judge: Solver = by_cv, report: Solver = on_test) -> Solver:
    """Keep the λ to which `judge` gives the lowest number, and `report` on it."""

    def choose_and_test(*data: Any) -> tuple[float, float]:
        lam = data[4][np.argmin(judge(*data))]
        return lam, report(*data[:4], lam)

    return choose_and_test


def reworded(change: Solver) -> Solver:
    """`change(lam, error, y_test, lams)` turns the right result into another."""
    return lambda *data: change(*reference.choose_and_test(*data), *data[3:])


def all_rows(X: Any, y: Any, X_test: Any, y_test: Any) -> tuple[np.ndarray, np.ndarray]:
    """The training and test set as one."""
    return np.r_[X, X_test], np.r_[y, y_test]
