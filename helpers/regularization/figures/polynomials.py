"""Draws polynomials that are fitted to the noisy sine: too stiff, about right and too flexible."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial
from sklearn.metrics import mean_squared_error

from course.explorers.explorer import Control, Explorer
from helpers.datasets import noisy_sine, true_sine
from helpers.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    TEST_POINTS,
    TRAINING_POINTS,
    TRUE_CURVE,
    VERMILION,
    drawing,
    legend_below,
    new_figure,
)

# A seed with typical errors, and no near miss that would pass for hitting every point.
SINE_SEED = 1823
SINE_TEST_SEED = 1000
POLYNOMIAL_DEGREES = range(11)


def sine_panel(ax: Axes, title: str) -> np.ndarray:
    """Labels the axes and draws the true curve. Returns the x values at which to draw a fit."""
    grid = np.linspace(-1, 1, 201)
    ax.plot(grid, true_sine(grid), label="true curve", **TRUE_CURVE)
    ax.set(title=title, xlabel="x", ylabel="y", xlim=(-1.06, 1.06), ylim=(-2.3, 2.3))
    ax.set(xticks=[-1, 0, 1], yticks=[-2, -1, 0, 1, 2])
    return grid


def closest_polynomial(x: np.ndarray, y: np.ndarray, degree: int) -> Polynomial:
    """Returns the least-squares polynomial. Of several, it is the one with the smallest weights."""
    # Unlike polyfit, this stays quiet when there are more weights than points.
    powers = np.vander(x, degree + 1, increasing=True)
    return Polynomial(np.linalg.pinv(powers) @ y)


def fits_side_by_side(
    x: np.ndarray, y: np.ndarray, titles: dict[int, str], dot_size: int
) -> Figure:
    """Returns a figure with a panel for each degree in `titles`, and its fit to the points."""
    figure, panels = new_figure(len(titles), height=3.6)
    for ax, (degree, title) in zip(panels, titles.items(), strict=True):
        grid = sine_panel(ax, title)
        dots = {**TRAINING_POINTS, "s": dot_size, "linewidths": 0.4}
        ax.scatter(x, y, label="training points", **dots)
        curve = closest_polynomial(x, y, degree)
        ax.plot(grid, curve(grid), color=INK, label="fitted curve")
    legend_below(figure)
    return figure


@drawing
def draw_three_fits() -> tuple[Figure, str]:
    """Draws fits to ten points that are too stiff, about right and too flexible."""
    x, y = noisy_sine(10, SINE_SEED)
    titles = {degree: f"{degree + 1} weights" for degree in (1, 3, 9)}
    return fits_side_by_side(x, y, titles, dot_size=50), (
        "Three fits to the same ten points, which lie near a wave. A straight line misses the "
        "bends. A gentle curve follows the wave. A very flexible curve hits every point but "
        "swings far from the wave between them."
    )


@drawing
def draw_stiff_fits(x: np.ndarray, y: np.ndarray) -> tuple[Figure, str]:
    """Draws fits of degree 0, 1 and 3 to these points."""
    titles = {degree: f"Degree {degree}" for degree in (0, 1, 3)}
    return fits_side_by_side(x, y, titles, dot_size=16), (
        f"Three fits to {len(x)} points near a wave. Degree 0 is a flat line, degree 1 a sloping "
        "line; both miss the wave's bends. Degree 3 follows the wave."
    )


class FitsByDegree(NamedTuple):
    """Holds the fits to one sample. Each list has an entry for each degree, from 0."""

    curves: list[Polynomial]
    training_errors: list[float]
    test_errors: list[float]


@functools.cache
def fits_by_degree(n_points: int) -> FitsByDegree:
    """Returns the fit of each degree to the explorer's sample of this size, with its errors."""
    x, y = noisy_sine(n_points, SINE_SEED)
    new_x, new_y = noisy_sine(200, SINE_TEST_SEED)
    curves = [closest_polynomial(x, y, degree) for degree in POLYNOMIAL_DEGREES]
    return FitsByDegree(
        curves=curves,
        training_errors=[mean_squared_error(y, curve(x)) for curve in curves],
        test_errors=[mean_squared_error(new_y, curve(new_x)) for curve in curves],
    )


@drawing
def draw_degree(n_points: int, degree: int, show_test: bool) -> tuple[Figure, str]:
    """Draws a fit to `n_points` points, beside the errors at every degree."""
    x, y = noisy_sine(n_points, SINE_SEED)
    new_x, new_y = noisy_sine(200, SINE_TEST_SEED)
    fits = fits_by_degree(n_points)
    curve = fits.curves[degree]
    hits = int(np.isclose(curve(x), y, rtol=0, atol=1e-8).sum())
    title = f"Degree {degree} hits {hits} of the {n_points} training points"

    figure, (left, right) = new_figure(2, reuse="degree")
    grid = sine_panel(left, title)
    left.scatter(x, y, label="training points", **TRAINING_POINTS)
    left.plot(grid, curve(grid), color=INK, zorder=3, label="fitted curve")
    left.vlines(x, y, curve(x), color=VERMILION, linewidth=2, label="misses")
    right.plot(fits.training_errors, "o-", color=BLUE, clip_on=False)
    readout = f"training {fits.training_errors[degree]:.2f}"
    if show_test:
        left.scatter(new_x, new_y, label="test points", **TEST_POINTS)
        right.plot(fits.test_errors, "^--", color=ORANGE, markersize=8)
        readout += f", test {fits.test_errors[degree]:.2f}"
    right.axvspan(degree - 0.4, degree + 0.4, color=GREY, alpha=0.18, linewidth=0)
    right.set(title=f"MSE: {readout}", xlabel="degree", ylabel="mean squared error (MSE)")
    right.set(xlim=(-0.5, 10.5), ylim=(0, 0.8), xticks=POLYNOMIAL_DEGREES)
    legend_below(figure)
    return figure, f"A polynomial fit, and its error at each degree. {title}. MSE: {readout}."


explore_degree = Explorer(
    draw_degree,
    {
        "n_points": Control("Training points", range(5, 11), 5),
        "degree": Control("Degree", POLYNOMIAL_DEGREES, 1),
        "show_test": Control("Show test points", (False, True), False),
    },
    stills=[
        {"degree": 3},
        {"degree": 4},
        {"n_points": 10, "degree": 3, "show_test": True},
        {"n_points": 10, "degree": 9, "show_test": True},
    ],
)


@drawing
def draw_errors_by_degree(errors: Sequence[Sequence[float]]) -> tuple[Figure, str]:
    """Draws bars for the (training, test) errors at degree 0, 1, 2 and so on."""
    training, test = np.asarray(errors, dtype=float).T
    degrees = np.arange(len(test))
    figure, (ax,) = new_figure(width=5.4)
    training_bars = ax.bar(degrees - 0.225, training, 0.45, color=BLUE, label="training points")
    test_bars = ax.bar(degrees + 0.225, test, 0.45, color=ORANGE, hatch="//", label="test points")
    for bars in (training_bars, test_bars):
        ax.bar_label(bars, fmt="%.2f", padding=2, size=9)
    ax.set(title="The errors that your function measured", xticks=degrees)
    ax.set(xlabel="degree", ylabel="mean squared error (MSE)")
    ax.margins(x=0.02, y=0.1)
    legend_below(figure)
    sentences = ["Bars of mean squared error."]
    for degree in degrees:
        errors_in_words = f"training {training[degree]:.2f}, test {test[degree]:.2f}"
        sentences.append(f"Degree {degree}: {errors_in_words}.")
    return figure, " ".join(sentences)
