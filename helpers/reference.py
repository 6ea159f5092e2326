"""The right answers that hidden tests compare with. NumPy only, so that it loads fast.

They are written in small steps, because the exercises declare mistakes as edits to this text.
"""

# ruff: noqa: RET504
from typing import Any

import numpy as np

from helpers.regularization.readers import Drawing, Legend, Penalty, Strength, Styles

STAFF_ONLY = True


def fit_logistic(X: np.ndarray, y: np.ndarray, lam: float = 0) -> np.ndarray:
    """Weights, intercept first, by Newton's method. With no penalty the classes must overlap."""
    design = np.column_stack([np.ones(len(X)), X])
    w = np.zeros(design.shape[1])
    penalty = np.diag(lam * (np.arange(len(w)) > 0))
    for _ in range(9):
        p = 1 / (1 + np.exp(-design @ w))
        curvature = design.T * (p * (1 - p)) @ design + penalty
        w += np.linalg.solve(curvature, design.T @ (y - p) - penalty @ w)
    return w


def accuracy(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The share of rows that the logistic model with weights w labels correctly."""
    return float(np.mean((w[0] + X @ w[1:] > 0) == y))


def train_and_test(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> tuple[float, float]:
    """Exercise 2.1: the training accuracy and the test accuracy."""

    def fit(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return fit_logistic(X, y, lam=0)

    def score(X: np.ndarray, y: np.ndarray) -> float:
        return accuracy(w, X, y)

    training, test = (X_train, y_train), (X_test, y_test)
    fitted_on = training
    w = fit(*fitted_on)
    first = score(*training)
    # then the test set
    second = score(*test)
    return first, second


def regularized_model() -> dict[str, int]:
    """An L2 penalty with 0.001 <= C <= 1, as `read_model` describes it."""
    return {"penalty": Penalty.L2, "strength": Strength.USEFUL, "trained": False}


def interpolating_degree(n_points: int) -> int:
    """Exercise 2.3: the lowest degree that hits every point."""
    return n_points - 1


def polynomial_errors(
    x_train: np.ndarray, y_train: np.ndarray, x_test: np.ndarray, y_test: np.ndarray, degree: int
) -> tuple[float, float]:
    """Exercise 2.4: the training MSE and the test MSE."""

    def fit(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.linalg.lstsq(np.vander(x, degree + 1), y)[0]

    def score(x: np.ndarray, y: np.ndarray) -> float:
        predicted = np.polyval(w, x)
        misses = predicted - y
        squares = misses**2
        return np.mean(squares)

    training, test = (x_train, y_train), (x_test, y_test)
    fitted_on = training
    w = fit(*fitted_on)
    first = score(*training)
    # then the test set
    second = score(*test)
    return first, second


def solve(matrix: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Refuses a singular matrix, with which a mistake would give other numbers on each machine."""
    if np.linalg.cond(matrix) > 1e10:
        raise np.linalg.LinAlgError("Singular matrix")
    return np.linalg.solve(matrix, moments)


def inverse(matrix: np.ndarray) -> np.ndarray:
    """For the mistakes that invert a matrix."""
    return solve(matrix, np.eye(len(matrix)))


def ridge(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Exercise 2.5a: the weights, all of them penalised."""
    # X as it is
    strength = lam
    identity = np.eye(X.shape[1])
    # nothing is spared
    gram = X.T @ X
    matrix = gram + strength * identity
    moments = X.T @ y
    weights = solve(matrix, moments)
    return weights


def ridge_free_intercept(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Exercise 2.5b. The first column of X is the column of ones."""
    # X as it is
    strength = lam
    identity = np.eye(X.shape[1])
    identity[0, 0] = 0
    gram = X.T @ X
    matrix = gram + strength * identity
    moments = X.T @ y
    weights = solve(matrix, moments)
    return weights


def plot_lines(
    x: np.ndarray, y: np.ndarray, w_mle: np.ndarray, w_map: np.ndarray
) -> dict[str, Any]:
    """The finished plot, as `read_lines` describes it."""
    look = {"drawing": Drawing.LINES, "legend": Legend.RIGHT, "styles": Styles.DIFFERENT}
    return {"MLE line": w_mle, "MAP line": w_map, **look}


def coin_map(heads: int, tails: int, a: float, b: float) -> float:
    """Exercise 2.6: the peak of the posterior under a Beta(a, b) prior."""
    numerator = heads + a - 1
    denominator = heads + tails + a + b - 2
    return numerator / denominator


def bias_variance(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """Exercise 2.7: bias² and variance, from a row of predictions for each model."""
    average = predictions.mean(axis=0)
    gaps = average - truth
    bias_squared = np.mean(gaps**2)
    spreads = predictions.var(axis=0)
    variance = np.mean(spreads)
    return bias_squared, variance


def standardize(X_train: np.ndarray, X_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Exercise 2.8: both sets, scaled by the training set's statistics."""

    def scaled(X: np.ndarray) -> np.ndarray:
        mean_from = spread_from = X_train
        centre = mean_from.mean(axis=0)
        spread = spread_from.std(axis=0)
        divisor = np.where(spread < 1e-12, 1, spread)
        return (X - centre) / divisor

    train, test = scaled(X_train), scaled(X_test)
    return train, test


def k_folds(n: int, k: int) -> list[np.ndarray]:
    """Exercise 2.9a: one valid way to share out n rows."""
    return [np.arange(first, n, k) for first in range(k)]


def ridge_predictions(X: np.ndarray, y: np.ndarray, lam: float, X_new: np.ndarray) -> np.ndarray:
    """What scikit-learn's Ridge predicts. X has no column of ones."""
    centre = X.mean(axis=0)
    centred = X - centre
    matrix = centred.T @ centred + lam * np.eye(len(centre))
    return y.mean() + (X_new - centre) @ np.linalg.solve(matrix, centred.T @ (y - y.mean()))


def scaled_ridge_predictions(
    X: np.ndarray, y: np.ndarray, lam: float, X_new: np.ndarray
) -> np.ndarray:
    """What the notebook's `scaled_ridge` pipeline predicts."""
    scaled, scaled_new = standardize(X, X_new)
    return ridge_predictions(scaled, y, lam, scaled_new)


def fold_errors(
    X: np.ndarray, y: np.ndarray, lam: float, folds: list, predict: Any = ridge_predictions
) -> list[float]:
    """The MSE on each fold of a model that was fitted to the other rows."""
    misses = [predict(np.delete(X, f, 0), np.delete(y, f), lam, X[f]) - y[f] for f in folds]
    return [float(np.mean(miss**2)) for miss in misses]


def cv_error(X: np.ndarray, y: np.ndarray, lam: float, folds: list) -> float:
    """Exercise 2.9b: the mean of the folds' MSEs."""
    rows, errors = np.arange(len(y)), []
    strength = lam
    # X and the folds as they are
    for fold in folds:
        others = np.delete(rows, fold)
        trained, scored = others, fold
        misses = ridge_predictions(X[trained], y[trained], strength, X[scored]) - y[scored]
        errors.append(np.mean(misses**2))
    return float(np.mean(errors))


def soft_threshold(z: Any, t: float) -> Any:
    """Exercise 2.10: z moved towards zero by t."""
    # t as it is
    above = z - t
    below = z + t
    between = 0
    result = np.where(z > t, above, np.where(z < -t, below, between))
    return result


def five_fold_errors(
    X: np.ndarray, y: np.ndarray, lams: list[float], predict: Any = scaled_ridge_predictions
) -> list[float]:
    """For each λ, on the folds that scikit-learn makes by default."""
    folds = np.array_split(np.arange(len(y)), 5)
    return [float(np.mean(fold_errors(X, y, lam, folds, predict))) for lam in lams]


def choose_and_test(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray, lams: list
) -> tuple[float, float]:
    """Exercise 2.11: the λ that five-fold cross-validation chooses, and its test MSE."""
    lam = lams[np.argmin(five_fold_errors(X_train, y_train, lams))]
    misses = scaled_ridge_predictions(X_train, y_train, lam, X_test) - y_test
    return lam, float(np.mean(misses**2))
