"""The right answers that hidden tests compare with. NumPy only, so that it loads fast."""

from typing import Any

import numpy as np

STAFF_ONLY = True


def fit_logistic(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Unpenalised weights, intercept first, by Newton's method. The classes must overlap."""
    design = np.column_stack([np.ones(len(X)), X])
    w = np.zeros(design.shape[1])
    for _ in range(12):
        p = 1 / (1 + np.exp(-design @ w))
        w += np.linalg.solve(design.T * (p * (1 - p)) @ design, design.T @ (y - p))
    return w


def accuracy(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean((w[0] + X @ w[1:] > 0) == y))


def train_and_test(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> tuple[float, float]:
    w = fit_logistic(X_train, y_train)
    return accuracy(w, X_train, y_train), accuracy(w, X_test, y_test)


def regularized_model() -> dict[str, int]:
    """An L2 penalty with 0.001 <= C <= 1, as `read_model` describes it."""
    return {"penalty": 2, "strength": 1}


def interpolating_degree(n_points: int) -> int:
    return n_points - 1


def polynomial_errors(
    x_train: np.ndarray, y_train: np.ndarray, x_test: np.ndarray, y_test: np.ndarray, degree: int
) -> tuple[float, float]:
    w = np.linalg.lstsq(np.vander(x_train, degree + 1), y_train)[0]
    return (
        float(np.mean((np.polyval(w, x_train) - y_train) ** 2)),
        float(np.mean((np.polyval(w, x_test) - y_test) ** 2)),
    )


def ridge(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def ridge_free_intercept(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The first column of X is the column of ones."""
    penalised = np.arange(X.shape[1]) > 0
    return np.linalg.solve(X.T @ X + np.diag(lam * penalised), X.T @ y)


def plot_lines(
    x: np.ndarray, y: np.ndarray, w_mle: np.ndarray, w_map: np.ndarray
) -> dict[str, Any]:
    """The finished plot, as `read_lines` describes it."""
    return {"MLE line": w_mle, "MAP line": w_map, "labels": True, "legend": True}
