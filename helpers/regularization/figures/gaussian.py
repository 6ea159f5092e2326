"""Draws the bell curve, and the two places where ridge regression assumes one."""

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from helpers.datasets import noisy_line, true_line
from helpers.style import (
    BLUE,
    GREEN,
    INK,
    SKY,
    TRAINING_POINTS,
    VERMILION,
    drawing,
    legend_below,
    new_figure,
)


@drawing
def draw_two_assumptions() -> tuple[Figure, str]:
    """Draws Gaussian noise around a line, and a Gaussian prior on a weight."""
    figure, (left, right) = new_figure(2)
    ends = np.array([-1.1, 1.1])
    left.plot(ends, true_line(ends), color=INK, label="line")
    left.scatter(*noisy_line(8, seed=1), label="data", **TRAINING_POINTS)
    noise = np.linspace(-3, 3, 101)
    for x in np.array([-0.85, 0.0, 0.85]):
        bell = x + 0.6 * norm.pdf(noise)
        left.fill_betweenx(true_line(x) + noise, x, bell, color=SKY, alpha=0.45, label="likely y")
    left.set(title="Noise: points lie near the line", xlabel="x", ylabel="y", xticks=[-1, 0, 1])

    w = np.linspace(-5, 5, 301)
    right.plot(w, norm.pdf(w, scale=2), "--", color=GREEN, label="weak prior")
    right.plot(w, norm.pdf(w, scale=0.6), color=GREEN, label="strong prior")
    right.fill_between(w, norm.pdf(w, scale=0.6), color=GREEN, alpha=0.15, linewidth=0)
    right.set(title="Prior: weights lie near zero", xlabel="value of a weight", ylim=(0, 0.7))
    right.set(ylabel="how plausible (density)")
    legend_below(figure)
    return figure, (
        "Left: points scattered about a line, with sideways bell curves centred on the line to "
        "show the noise. Right: two bell curves centred on a weight of zero, a wide one for a "
        "weak prior and a narrow one for a strong prior."
    )


@drawing
def draw_gaussians() -> tuple[Figure, str]:
    """Draws three bell curves with different means and variances."""
    figure, (ax,) = new_figure(height=3.5)
    z = np.linspace(-6, 6, 401)
    for mean, variance, colour, dashes in [
        (0, 1, BLUE, "-"),
        (0, 4, GREEN, "--"),
        (3, 0.25, VERMILION, "-."),
    ]:
        density = norm.pdf(z, mean, np.sqrt(variance))
        ax.plot(z, density, dashes, color=colour, label=f"mean {mean}, variance {variance}")
    ax.set(title="The mean places the bell; the variance widens it", xlabel="z", ylabel="density")
    ax.set_ylim(bottom=0)
    legend_below(figure)
    return figure, (
        "Three bell curves: the standard one at 0, a wider and lower one at 0 with variance 4, "
        "and a narrow, tall one at 3 with variance 0.25."
    )
