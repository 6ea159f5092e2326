"""Defines each method in the lesson, for the hidden tests to compare answers with.

It uses NumPy alone, so that it loads fast. The declared mistakes are edits of this code, so a
change to a line here may need one in a folder `exercises` too.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.regularization.readers import Drawing, Legend, Penalty, Strength, Styles

STAFF_ONLY = True
NEWTON_STEPS = 9  # enough on the small data sets of Exercise 2.1


def fit_logistic(X: np.ndarray, y: np.ndarray, lam: float = 0) -> np.ndarray:
    """Returns the weights of logistic regression, intercept first, found by Newton's method.

    With no penalty, the classes have to overlap.
    """
    design = np.column_stack([np.ones(len(X)), X])
    penalty = lam * np.eye(design.shape[1])
    penalty[0, 0] = 0
    w = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        p = 1 / (1 + np.exp(-design @ w))
        gradient = design.T @ (p - y) + penalty @ w
        hessian = design.T * (p * (1 - p)) @ design + penalty
        w -= np.linalg.solve(hessian, gradient)
    return w


def accuracy(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """Returns the share of rows that the logistic model with weights w labels correctly."""
    predicted = w[0] + X @ w[1:] > 0
    return float(np.mean(predicted == y))


def train_and_test(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> tuple[float, float]:
    """Returns the training and the test accuracy of logistic regression (Exercise 2.1)."""
    w = fit_logistic(X_train, y_train)
    train_accuracy = accuracy(w, X_train, y_train)
    test_accuracy = accuracy(w, X_test, y_test)
    return train_accuracy, test_accuracy


def regularized_model() -> dict[str, int]:
    """Describes an L2 penalty with 0.001 <= C <= 1, as `read_model` would (Exercise 2.2)."""
    return {"penalty": Penalty.L2, "strength": Strength.USEFUL, "trained": False}


def interpolating_degree(n_points: int) -> int:
    """Returns the lowest degree of a polynomial that is sure to hit every point (Exercise 2.3)."""
    return n_points - 1


def fit_polynomial(x: np.ndarray, y: np.ndarray, degree: int) -> np.ndarray:
    """Returns the weights of the least-squares polynomial, highest power first."""
    powers = np.vander(x, degree + 1)
    w, *_ = np.linalg.lstsq(powers, y)
    return w


def polynomial_errors(
    x_train: np.ndarray, y_train: np.ndarray, x_test: np.ndarray, y_test: np.ndarray, degree: int
) -> tuple[float, float]:
    """Returns the training and the test MSE of the least-squares polynomial (Exercise 2.4)."""
    w = fit_polynomial(x_train, y_train, degree)

    def mean_squared_error(x: np.ndarray, y: np.ndarray) -> float:
        predicted = np.polyval(w, x)
        residuals = predicted - y
        return np.mean(residuals**2)

    train_error = mean_squared_error(x_train, y_train)
    test_error = mean_squared_error(x_test, y_test)
    return train_error, test_error


def solve(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Solves Aw = b. Refuses an A so near to singular that w would depend on the machine."""
    if np.linalg.cond(A) > 1e10:
        raise np.linalg.LinAlgError("Singular matrix")
    return np.linalg.solve(A, b)


def ridge(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Returns the weights w that solve (XᵀX + λI)w = Xᵀy (Exercise 2.5a)."""
    gram = X.T @ X
    identity = np.eye(X.shape[1])
    return solve(gram + lam * identity, X.T @ y)


def ridge_free_intercept(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Returns the ridge weights with no penalty on the first, the intercept (Exercise 2.5b)."""
    gram = X.T @ X
    identity = np.eye(X.shape[1])
    identity[0, 0] = 0
    return solve(gram + lam * identity, X.T @ y)


def plot_lines(
    x: np.ndarray, y: np.ndarray, w_mle: np.ndarray, w_map: np.ndarray
) -> dict[str, Any]:
    """Describes the plot of both lines, as `read_lines` would (Exercise 2.5c)."""
    return {
        "MLE line": w_mle,
        "MAP line": w_map,
        "drawing": Drawing.LINES,
        "legend": Legend.RIGHT,
        "styles": Styles.DIFFERENT,
    }


def coin_map(heads: int, tails: int, a: float, b: float) -> float:
    """Returns the MAP estimate of the chance of heads, under a Beta(a, b) prior (Exercise 2.6)."""
    return (heads + a - 1) / (heads + tails + a + b - 2)


def bias_variance(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """Returns bias² and the variance, each a mean over the points (Exercise 2.7).

    `predictions` has a row for each model, and a column for each point.
    """
    average = predictions.mean(axis=0)
    bias = average - truth
    variance = predictions.var(axis=0)
    return np.mean(bias**2), np.mean(variance)


def standardize(X_train: np.ndarray, X_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns both sets, scaled by the training set's statistics (Exercise 2.8)."""
    mean = np.mean(X_train, axis=0)
    std = np.std(X_train, axis=0)
    scale = np.where(std < 1e-12, 1, std)  # a constant column is only centred
    return (X_train - mean) / scale, (X_test - mean) / scale


def k_folds(n: int, k: int) -> list[np.ndarray]:
    """Deals n row numbers into k folds, which is one valid way of many (Exercise 2.9a)."""
    return [np.arange(first, n, k) for first in range(k)]


def ridge_predictions(X: np.ndarray, y: np.ndarray, lam: float, X_new: np.ndarray) -> np.ndarray:
    """Returns what scikit-learn's Ridge predicts for X_new. X has no column of ones."""
    mean = X.mean(axis=0)
    centred = X - mean
    identity = np.eye(X.shape[1])
    w = np.linalg.solve(centred.T @ centred + lam * identity, centred.T @ (y - y.mean()))
    return y.mean() + (X_new - mean) @ w


def cv_error(X: np.ndarray, y: np.ndarray, lam: float, folds: list) -> float:
    """Returns the mean over the folds of the MSE of ridge on each (Exercise 2.9b)."""
    rows = np.arange(len(y))
    errors = []
    for fold in folds:
        others = np.delete(rows, fold)
        predicted = ridge_predictions(X[others], y[others], lam, X[fold])
        residuals = predicted - y[fold]
        errors.append(np.mean(residuals**2))
    return float(np.mean(errors))


def soft_threshold(z: Any, t: float) -> Any:
    """Moves z towards zero by t, and stops at zero (Exercise 2.10)."""
    return np.select([z > t, z < -t], [z - t, z + t], default=0)


def scaled_ridge_predictions(
    X: np.ndarray, y: np.ndarray, lam: float, X_new: np.ndarray
) -> np.ndarray:
    """Returns what the notebook's `scaled_ridge` pipeline predicts for X_new."""
    scaled, scaled_new = standardize(X, X_new)
    return ridge_predictions(scaled, y, lam, scaled_new)


def five_folds(n: int) -> list[np.ndarray]:
    """Returns the folds that scikit-learn makes of n rows by default."""
    return np.array_split(np.arange(n), 5)


def fold_errors(
    X: np.ndarray,
    y: np.ndarray,
    lam: float,
    folds: list,
    predict: Callable[..., np.ndarray] = scaled_ridge_predictions,
) -> np.ndarray:
    """Returns the MSE on each fold of a model that was fitted to the other rows."""
    errors = []
    for fold in folds:
        others = np.delete(np.arange(len(y)), fold)
        predicted = predict(X[others], y[others], lam, X[fold])
        errors.append(np.mean((predicted - y[fold]) ** 2))
    return np.array(errors)


def cv_curve(
    X: np.ndarray,
    y: np.ndarray,
    lams: list[float],
    predict: Callable[..., np.ndarray] = scaled_ridge_predictions,
) -> list[float]:
    """Returns the five-fold cross-validation error for each λ."""
    folds = five_folds(len(y))
    return [fold_errors(X, y, lam, folds, predict).mean() for lam in lams]


def choose_and_test(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray, lams: list
) -> tuple[float, float]:
    """Returns the λ that cross-validation chooses, and the test MSE with it (Exercise 2.11)."""
    errors = cv_curve(X_train, y_train, lams)
    lam = lams[np.argmin(errors)]
    predicted = scaled_ridge_predictions(X_train, y_train, lam, X_test)
    residuals = predicted - y_test
    return lam, np.mean(residuals**2)
