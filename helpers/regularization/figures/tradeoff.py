"""Draws bias and variance: as darts, as many refits, and as a curve against complexity."""

import functools
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from sklearn.metrics import mean_squared_error

from course.explorers.explorer import Control, Explorer
from helpers.datasets import SINE_NOISE, true_sine
from helpers.regularization.figures.polynomials import sine_panel
from helpers.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    drawing,
    legend_below,
    new_figure,
)


class ErrorParts(NamedTuple):
    """Holds the three parts of the expected squared error."""

    bias_squared: float
    variance: float
    noise: float


def fit_matrix(x: np.ndarray, degree: int, at: np.ndarray) -> np.ndarray:
    """Returns the matrix that turns the training y into the fitted polynomial's values at `at`."""
    return np.vander(at, degree + 1) @ np.linalg.pinv(np.vander(x, degree + 1))


def exact_error_parts(x: np.ndarray, degree: int, at: np.ndarray) -> ErrorParts:
    """Returns the three parts, averaged over `at`. A fit is linear in y, so they have formulas."""
    matrix = fit_matrix(x, degree, at)
    return ErrorParts(
        bias_squared=mean_squared_error(true_sine(at), matrix @ true_sine(x)),
        variance=float(SINE_NOISE * np.linalg.norm(matrix)) ** 2 / len(at),
        noise=SINE_NOISE**2,
    )


def sine_with_fresh_noise(x: np.ndarray, samples: int, seed: int) -> np.ndarray:
    """Returns noisy heights of the sine at x, with a column for each sample."""
    noise = np.random.default_rng(seed).normal(0, SINE_NOISE, (len(x), samples))
    return true_sine(x)[:, None] + noise


def refits_panel(ax: Axes, title: str, n_points: int, degree: int) -> None:
    """Draws 30 fits of this degree, each with new noise, and the average of very many."""
    x = np.linspace(-1, 1, n_points)
    sine_panel(ax, title)
    grid = np.sin(np.linspace(-1, 1, 61) * np.pi / 2)  # closest at the ends, where fits swing
    matrix = fit_matrix(x, degree, grid)
    fits = matrix @ sine_with_fresh_noise(x, 30, seed=0)
    curves = [np.column_stack([grid, fit]) for fit in fits.T]
    style: dict[str, Any] = {"color": SKY, "linewidth": 0.9, "alpha": 0.55, "zorder": 1}
    ax.add_collection(LineCollection(curves, label="30 fits: same x, new noise", **style))
    ax.plot(grid, matrix @ true_sine(x), color=INK, zorder=1.5, label="average of many fits")


@drawing
def draw_dartboards() -> tuple[Figure, str]:
    """Draws four dartboards, for low and high bias with low and high variance."""
    rng = np.random.default_rng(3)
    # A spiral spreads the twelve darts evenly, where random ones would form clusters.
    angle = 2.4 * np.arange(12) + rng.uniform(0, 0.7, 12)
    distance = np.linspace(0.1, 1, 12) ** 0.6
    throws = distance * np.array([np.cos(angle), np.sin(angle)])
    figure, boards = new_figure(4, height=3.0)
    cases = [("Low", "low"), ("Low", "high"), ("High", "low"), ("High", "high")]
    for position, (ax, (bias, variance)) in enumerate(zip(boards, cases, strict=True)):
        ax.set_position((position / 4 + 0.01, 0.14, 0.23, 0.68))
        pale = (GREY, 0.12)
        for radius, shade in [(1, pale), (0.72, "white"), (0.44, pale), (0.16, ORANGE)]:
            ax.add_patch(Circle((0, 0), radius, facecolor=shade, edgecolor=GREY, linewidth=0.8))
        offset = 0.36 if bias == "High" else 0
        spread = 0.56 if variance == "high" else 0.17
        darts_x, darts_y = offset + throws * spread
        ax.scatter(
            darts_x, darts_y, color=BLUE, edgecolors="white", s=36, label="one trained model"
        )
        ax.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), aspect="equal")
        ax.set_title(f"{bias} bias,\n{variance} variance", loc="center")
        ax.axis("off")
    ax.scatter([], [], color=ORANGE, edgecolors=GREY, s=160, label="the truth")
    legend_below(figure)
    return figure, (
        "Four dartboards. Low bias, low variance: a tight group at the centre. Low bias, high "
        "variance: darts scattered around the centre. High bias, low variance: a tight group "
        "off to one side. High bias, high variance: darts scattered around a spot off to one side."
    )


@drawing
def draw_stiff_and_flexible() -> tuple[Figure, str]:
    """Draws many fits of a line, beside many fits of degree 9."""
    figure, (left, right) = new_figure(2)
    refits_panel(left, "2 weights: high bias, low variance", 10, 1)
    refits_panel(right, "10 weights: low bias, high variance", 10, 9)
    legend_below(figure)
    return figure, (
        "Thirty fits of each of two models, with the same x values and new noise each time. The "
        "straight lines agree with each other, but their average misses the true wave. The "
        "flexible curves disagree, most of all near the ends, but their average lies on the wave."
    )


@drawing
def draw_tradeoff() -> tuple[Figure, str]:
    """Draws training and test error against the number of weights, and the test error's parts."""
    x = np.linspace(-1, 1, 10)
    grid = np.linspace(-1, 1, 201)
    weights = np.arange(1, 11)
    parts = [exact_error_parts(x, degree, grid) for degree in range(10)]
    bias, variance, noise = np.transpose(parts)
    # A fit also follows its own sample's noise: each weight removes that of one point.
    training = [exact_error_parts(x, degree, x).bias_squared for degree in range(10)]
    training += noise * (1 - weights / len(x))
    total = bias + variance + noise
    best = weights[total.argmin()]

    figure, (left, right) = new_figure(2, height=4.1)
    left.plot(weights, training, "o-", color=BLUE, clip_on=False, label="training error")
    right.plot(weights, bias, "s-", color=PURPLE, markersize=5, clip_on=False, label="bias²")
    right.plot(weights, variance, "D-", color=GREEN, markersize=5, label="variance")
    right.plot(weights, noise, ":", color=GREY, label="noise")
    for ax, title in [(left, "What we can measure"), (right, "What the test error is made of")]:
        ax.plot(weights, total, "^--", color=ORANGE, markersize=8, label="test error")
        ax.set(title=title, xlabel="complexity (number of weights)", ylabel="average squared error")
        ax.set(xticks=weights, ylim=(0, 0.85))
    left.text(1, 0.78, "← underfitting")
    left.text(10, 0.78, "overfitting →", ha="right")
    pointer = {"arrowstyle": "->", "color": GREY, "shrinkB": 7}
    left.annotate("best", (best, total.min()), (best + 0.8, 0.3), arrowprops=pointer)
    legend_below(figure)
    return figure, (
        "Error against the number of weights. Training error falls to zero. Test error makes a U "
        f"with its lowest point at {best} weights. It is the sum of squared bias, which falls, "
        "variance, which rises, and noise, which stays level."
    )


@functools.cache
def new_measurements() -> np.ndarray:
    """Returns 1,000 test sets, as columns, on 201 evenly spaced values of x."""
    return sine_with_fresh_noise(np.linspace(-1, 1, 201), 1000, seed=2)


@drawing
def draw_refits(degree: int, n_points: int) -> tuple[Figure, str]:
    """Draws many fits of this degree to `n_points` points, beside the parts of their error."""
    x = np.linspace(-1, 1, n_points)
    grid = np.linspace(-1, 1, 201)
    parts = exact_error_parts(x, degree, grid)
    fits = fit_matrix(x, degree, grid) @ sine_with_fresh_noise(x, 1000, seed=1)
    measured = mean_squared_error(new_measurements().ravel(), fits.ravel())
    title = f"Sum {sum(parts):.2f}; measured test MSE {measured:.2f}"

    figure, (left, right) = new_figure(2, reuse="refits")
    refits_panel(left, f"Degree {degree}, {n_points} training points", n_points, degree)
    names = ["bias²", "variance", "noise"]
    colours = [PURPLE, GREEN, GREY]
    tops = np.cumsum(parts)
    # Thick lines draw faster than bars.
    right.vlines(range(3), 0, parts, colors=colours, linewidth=50)
    right.vlines([3] * 3, tops - parts, tops, colors=colours, linewidth=50)
    for position, part in enumerate(parts):
        right.text(position, part + 0.015, f"{part:.3f}", ha="center")
    right.plot([3], [measured], "_", color=VERMILION, ms=62, mew=3)
    right.set_xticks(range(4), [*names, "sum"])
    right.plot([], [], color=VERMILION, linewidth=3, label="measured")
    right.set(title=title, xlabel="part of the error", ylabel="average squared error")
    right.set(ylim=(0, 0.75), xlim=(-0.6, 3.6))
    legend_below(figure)
    return figure, (
        f"Thirty fits of degree {degree} to samples of {n_points} points. Squared bias "
        f"{parts.bias_squared:.3f}, variance {parts.variance:.3f}, noise {parts.noise:.3f}. "
        f"{title}."
    )


explore_refits = Explorer(
    draw_refits,
    {
        "degree": Control("Degree", range(10), 1),
        "n_points": Control("Training points", (10, 12, 15, 20, 30, 50, 100), 10),
    },
    stills=[{}, {"degree": 9}, {"degree": 9, "n_points": 100}, {"n_points": 100}],
)
