"""Makes up small data sets. We know the truth behind them, so we can see how close a fit gets."""

import numpy as np

SINE_NOISE = 0.3  # the standard deviation of the noise on y


def true_sine(x: np.ndarray) -> np.ndarray:
    """Returns the heights of the curve behind `noisy_sine`."""
    return np.sin(np.pi * x)


def noisy_sine(n_points: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Returns points (x, y) near sin(πx), from x = -1 to 1. Each seed gives another sample."""
    rng = np.random.default_rng(seed)
    # A jittered grid: purely random x leaves gaps in which a fit swings right off the plot.
    x, spacing = np.linspace(-1, 1, n_points, retstep=True)
    x[1:-1] += rng.uniform(-0.25, 0.25, n_points - 2) * spacing
    noise = rng.normal(0, SINE_NOISE, n_points)
    return x, true_sine(x) + noise


def true_line(x: np.ndarray) -> np.ndarray:
    """Returns the heights of the line behind `noisy_line`."""
    return 2 * x + 1


def noisy_line(n_points: int = 8, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Returns evenly spaced points (x, y) near y = 2x + 1, with noise of standard deviation 1."""
    x = np.linspace(-1, 1, n_points)
    noise = np.random.default_rng(seed).normal(0, 1, n_points)
    return x, true_line(x) + noise
