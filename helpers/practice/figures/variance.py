"""Bias and variance of ridge regression on the noisy sine: simulated, and derived.

`simulate`, `measured_error`, `influence` and `derived_variance` are the notebook's own functions.
"""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.datasets import SINE_NOISE, true_sine
from helpers.practice.figures.shared import CHOSEN_PENALTY, PENALTY_AXIS, keep_a_place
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


def two_sweeps() -> tuple[Figure, list[tuple[Axes, list[float], list[tuple[float, int]]]]]:
    """A panel along λ and one along n, each with its positions and the (λ, n) at each."""
    lams = [10.0**power for power in range(-7, 4)]
    sizes = [10, 20, 40, 80, 160, 320]
    figure, (left, right) = new_figure(2)
    left.set(xscale="log", xlabel=PENALTY_AXIS, title=f"A stronger penalty (n = {SWEEP_SIZE})")
    right.set(xscale="log", xlabel="training points n", title=f"More data (λ = {SWEEP_PENALTY})")
    right.set_xticks(sizes, [str(n) for n in sizes])
    right.set_xticks([], minor=True)
    return figure, [
        (left, lams, [(lam, SWEEP_SIZE) for lam in lams]),
        (right, [float(n) for n in sizes], [(SWEEP_PENALTY, n) for n in sizes]),
    ]


@drawing
def draw_ridge_refits(simulate: Callable[..., np.ndarray], x: np.ndarray) -> tuple[Figure, str]:
    """Thirty simulated fits, at the points `x`, for each of three penalties."""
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
    """The measured error against λ and n, and its parts once `bias_variance` is `ready`."""
    figure, sweeps = two_sweeps()
    story = "The line for your bias² + variance + noise passes through every dot."
    for ax, positions, settings in sweeps:
        runs = [simulate(lam, n) for lam, n in settings]
        errors = [measured_error(run) for run in runs]
        ax.plot(positions, errors, "o", color=ORANGE, mec=INK, zorder=5, label="measured error")
        ax.axhline(SINE_NOISE**2, color=GREY, linestyle=":", label="noise σ²")
        ax.set(ylabel="mean squared error", ylim=(0, 1.1 * max(errors)))
        if ready:
            bias2, variance = np.transpose([bias_variance(run, truth) for run in runs])
            ax.plot(positions, bias2, "--", color=PURPLE, label="your bias²")
            ax.plot(positions, variance, "-.", color=GREEN, label="your variance")
            total = bias2 + variance + SINE_NOISE**2
            ax.plot(positions, total, color=INK, linewidth=1.5, label="the sum of the three")
    if not ready:
        story = keep_a_place(sweeps[0][0], "Your bias² and variance", "2.7")
    legend_below(figure)
    return figure, (
        "The measured error, as dots, makes a U against λ, lowest near 0.01, and falls towards "
        f"the noise level as n grows. {story}"
    )


@drawing
def draw_influence(influence: Callable[..., np.ndarray], x: np.ndarray) -> tuple[Figure, str]:
    """Each training point's influence on one prediction, for three penalties."""
    figure, axes = new_figure(3, height=3.3)
    row = int(np.abs(x - 0.9).argmin())
    x_train = np.linspace(-1, 1, SWEEP_SIZE)
    for ax, lam in zip(axes, ["0.0000001", "0.01", "1000"], strict=True):
        ax.bar(x_train, influence(float(lam), SWEEP_SIZE)[row], width=0.13, color=BLUE)
        ax.axhline(0, color=GREY, linewidth=0.8)
        ax.axvline(x[row], **CHOSEN_PENALTY, label=f"where we predict: x = {x[row]:.1f}")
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
    """The derived variance against λ and n, and the simulated one once that is `ready`."""
    figure, sweeps = two_sweeps()
    story = "Your simulated variances, as dots, lie on the derived curve in both panels."
    for ax, positions, settings in sweeps:
        derived = [derived_variance(lam, n) for lam, n in settings]
        ax.plot(positions, derived, color=INK, linewidth=1.5, label="derived variance")
        floor = [SINE_NOISE**2 / n for _, n in settings]
        ax.plot(positions, floor, "--", color=GREY, linewidth=1.5, label="σ² / n")
        ax.set(ylabel="variance", yscale="log", ylim=(2e-4, 1))
        if ready:
            simulated = [bias_variance(simulate(lam, n), truth)[1] for lam, n in settings]
            ax.plot(positions, simulated, "o", color=GREEN, label="your simulated variance")
    lams = np.array([1e-4, 1e2])
    rule = derived_variance(SWEEP_PENALTY, SWEEP_SIZE) * SWEEP_PENALTY / lams
    sweeps[0][0].plot(lams, rule, ":", color=VERMILION, label="proportional to 1 / λ")
    if not ready:
        story = keep_a_place(sweeps[1][0], "Your simulated variance", "2.7")
    legend_below(figure)
    return figure, (
        "Left: the derived variance falls with λ, far more slowly than 1 / λ, and stops falling at "
        f"σ² / n. Right: it falls roughly as 1 / n. {story}"
    )
