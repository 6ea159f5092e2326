"""Draws the bias and variance of ridge regression on the noisy sine, simulated and derived.

`simulate`, `measured_error`, `influence` and `derived_variance` are the notebook's own functions.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.datasets import SINE_NOISE, true_sine
from helpers.practice.figures.shared import PENALTY_AXIS, POSITION_LINE, draw_placeholder
from helpers.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    TRUE_CURVE,
    VERMILION,
    drawing,
    legend_below,
    new_figure,
)

SWEEP_SIZE = 10  # n is held here while λ varies
SWEEP_PENALTY = 0.1  # and λ here while n varies


class Sweep(NamedTuple):
    """Holds a panel in which either λ or n varies."""

    ax: Axes
    positions: list[float]  # along the horizontal axis
    settings: list[tuple[float, int]]  # the λ and the n at each position


def two_sweeps() -> tuple[Figure, Sweep, Sweep]:
    """Returns a figure, its panel along λ and its panel along n."""
    lams = [10.0**power for power in range(-7, 4)]
    sizes = [10, 20, 40, 80, 160, 320]
    figure, (left, right) = new_figure(2)
    left.set(xscale="log", xlabel=PENALTY_AXIS, title=f"A stronger penalty (n = {SWEEP_SIZE})")
    right.set(xscale="log", xlabel="training points n", title=f"More data (λ = {SWEEP_PENALTY})")
    right.set_xticks(sizes, [str(n) for n in sizes])
    right.set_xticks([], minor=True)
    along_lambda = Sweep(left, lams, [(lam, SWEEP_SIZE) for lam in lams])
    along_n = Sweep(right, [float(n) for n in sizes], [(SWEEP_PENALTY, n) for n in sizes])
    return figure, along_lambda, along_n


@drawing
def draw_ridge_refits(simulate: Callable[..., np.ndarray], x: np.ndarray) -> tuple[Figure, str]:
    """Draws thirty simulated fits, at the points `x`, for each of three penalties."""
    figure, axes = new_figure(3, height=3.5)
    for ax, lam in zip(axes, ["0.0000001", "0.01", "10"], strict=True):
        fits = simulate(float(lam), SWEEP_SIZE)
        lines = ax.plot(x, fits[:30].T, color=SKY, linewidth=0.8, alpha=0.6)
        lines[0].set_label("30 of the fits")
        ax.plot(x, np.average(fits, axis=0), color=INK, label="average of all the fits")
        ax.plot(x, true_sine(x), **TRUE_CURVE, label="true curve")
        ax.set(xlabel="x", ylabel="prediction", ylim=(-2.5, 2.5), title=f"λ = {lam}")
    legend_below(figure)
    return figure, (
        "Thirty fits for each of three penalties. With almost no penalty they scatter widely "
        "around the true sine. With λ = 0.01 they form a narrow band around it. With λ = 10 they "
        "agree with each other but are nearly flat."
    )


@drawing
def draw_error_parts(
    simulate: Callable[..., np.ndarray],
    measured_error: Callable[..., float],
    bias_variance: Callable[..., tuple[float, float]],
    truth: np.ndarray,
    ready: bool,
) -> tuple[Figure, str]:
    """Draws the measured error against λ and n, and its parts if `bias_variance` is `ready`."""
    figure, along_lambda, along_n = two_sweeps()
    description = "The line for your bias² + variance + noise passes through every dot."
    for ax, positions, settings in (along_lambda, along_n):
        runs = [simulate(lam, n) for lam, n in settings]
        errors = [measured_error(run) for run in runs]
        ax.plot(positions, errors, "o", color=ORANGE, mec=INK, zorder=5, label="measured error")
        ax.axhline(SINE_NOISE**2, color=GREY, linestyle=":", label="noise σ²")
        ax.set(ylabel="mean squared error", ylim=(0, 1.1 * max(errors)))
        if ready:
            bias_squared, variance = np.transpose([bias_variance(run, truth) for run in runs])
            ax.plot(positions, bias_squared, "--", color=PURPLE, label="your bias²")
            ax.plot(positions, variance, "-.", color=GREEN, label="your variance")
            total = bias_squared + variance + SINE_NOISE**2
            ax.plot(positions, total, color=INK, linewidth=1.5, label="the sum of the three")
    if not ready:
        description = draw_placeholder(along_lambda.ax, "Your bias² and variance", "2.7")
    legend_below(figure)
    return figure, (
        "The measured error, as dots, makes a U against λ, lowest near 0.01, and falls towards "
        f"the noise level as n grows. {description}"
    )


@drawing
def draw_influence(influence: Callable[..., np.ndarray], x: np.ndarray) -> tuple[Figure, str]:
    """Draws each training point's influence on one prediction, for three penalties."""
    figure, axes = new_figure(3, height=3.3)
    predicted_at = int(np.abs(x - 0.9).argmin())  # a position in `x`
    x_train = np.linspace(-1, 1, SWEEP_SIZE)
    for ax, lam in zip(axes, ["0.0000001", "0.01", "1000"], strict=True):
        influences = influence(float(lam), SWEEP_SIZE)[predicted_at]
        ax.bar(x_train, influences, width=0.13, color=BLUE)
        ax.axhline(0, color=GREY, linewidth=0.8)
        label = f"where we predict: x = {x[predicted_at]:.1f}"
        ax.axvline(x[predicted_at], **POSITION_LINE, label=label)
        ax.set(xlabel="x of the training point", ylabel="its influence h", title=f"λ = {lam}")
        ax.set_ylim(-3.5, 3.5)
    legend_below(figure)
    return figure, (
        "Bars for the influence of ten training points on one prediction. With almost no penalty "
        "they are large and alternate in sign. With λ = 0.01 the nearest points count most. "
        "With λ = 1000 every bar is one tenth."
    )


@drawing
def draw_derived_variance(
    simulate: Callable[..., np.ndarray],
    derived_variance: Callable[..., float],
    bias_variance: Callable[..., tuple[float, float]],
    truth: np.ndarray,
    ready: bool,
) -> tuple[Figure, str]:
    """Draws the derived variance against λ and n, and the simulated one if that is `ready`."""
    figure, along_lambda, along_n = two_sweeps()
    description = "Your simulated variances, as dots, lie on the derived curve in both panels."
    for ax, positions, settings in (along_lambda, along_n):
        derived = [derived_variance(lam, n) for lam, n in settings]
        ax.plot(positions, derived, color=INK, linewidth=1.5, label="derived variance")
        variance_of_mean = [SINE_NOISE**2 / n for _, n in settings]  # no λ gives less
        ax.plot(positions, variance_of_mean, "--", color=GREY, linewidth=1.5, label="σ² / n")
        ax.set(ylabel="variance", yscale="log", ylim=(2e-4, 1))
        if ready:
            runs = [simulate(lam, n) for lam, n in settings]
            _, simulated = np.transpose([bias_variance(run, truth) for run in runs])
            ax.plot(positions, simulated, "o", color=GREEN, label="your simulated variance")
    # For comparison, this line falls as 1 / λ, and meets the derived curve at SWEEP_PENALTY.
    lams = np.array([1e-4, 1e2])
    one_over_lambda = derived_variance(SWEEP_PENALTY, SWEEP_SIZE) * SWEEP_PENALTY / lams
    along_lambda.ax.plot(lams, one_over_lambda, ":", color=VERMILION, label="proportional to 1 / λ")
    if not ready:
        description = draw_placeholder(along_n.ax, "Your simulated variance", "2.7")
    legend_below(figure)
    return figure, (
        "Left: the derived variance falls with λ, far more slowly than 1 / λ, and stops falling at "
        f"σ² / n. Right: it falls roughly as 1 / n. {description}"
    )
