"""Draws Beta priors for a coin, and how the tosses overrule them."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from helpers.practice.figures.shared import draw_placeholder
from helpers.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    TRUE_CURVE,
    drawing,
    legend_below,
    new_figure,
)

BENT_COIN = 0.8  # its true chance of heads


def beta_curve(a: float, b: float) -> tuple[np.ndarray, np.ndarray]:
    """Returns values of θ from 0 to 1, and the Beta(a, b) density at each."""
    theta = np.linspace(0, 1, 401)
    height = theta ** (a - 1) * (1 - theta) ** (b - 1)
    return theta, height / np.trapezoid(height, theta)


@drawing
def draw_beta_priors() -> tuple[Figure, str]:
    """Draws four Beta priors, each with the belief that it stands for."""
    beliefs = {
        (1, 1): "no opinion",
        (2, 2): "probably fair",
        (20, 20): "surely fair",
        (3, 7): "favours tails",
    }
    figure, axes = new_figure(4, height=2.7, legend=False)
    for ax, ((a, b), belief) in zip(axes, beliefs.items(), strict=True):
        theta, density = beta_curve(a, b)
        ax.plot(theta, density, color=BLUE)
        ax.fill_between(theta, density, color=BLUE, alpha=0.12)
        ax.set(xlabel="chance of heads θ", ylabel="density", xlim=(0, 1), ylim=(0, 6.5))
        ax.set_title(f"Beta({a}, {b})")
        ax.text(0.5, 5.7, f"“{belief}”", ha="center")
    return figure, (
        "Four priors for a coin's chance of heads. Beta(1, 1) is flat, Beta(2, 2) is a low hill "
        "at one half, Beta(20, 20) is a narrow peak at one half, and Beta(3, 7) peaks on the left."
    )


@drawing
def draw_coin_estimates(coin_map: Callable[..., float], ready: bool) -> tuple[Figure, str]:
    """Draws a posterior. If `coin_map` is `ready`, it adds its estimates as tosses come in."""
    figure, (left, right) = new_figure(2)
    theta, posterior = beta_curve(3 + 4, 7 + 1)
    left.plot(*beta_curve(3, 7), color=GREY, linestyle=":")
    left.plot(theta, posterior, color=INK)
    left.text(0.03, 2.95, "prior Beta(3, 7)", color=GREY)
    left.text(0.62, 2.2, "posterior")
    left.set(xlabel="chance of heads θ", ylabel="density", xlim=(0, 1), ylim=(0, 4))
    left.set_title("After 4 heads and 1 tail")
    right.axhline(BENT_COIN, **TRUE_CURVE, label="true chance of heads")
    right.set(xlabel="number of tosses", ylabel="estimate of θ", xscale="log")
    right.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])
    right.set(xlim=(1, 1000), ylim=(0, 1.05), title="With more and more tosses")

    if ready:
        peak = float(coin_map(4, 1, 3, 7))
        height = np.interp(peak, theta, posterior)
        left.plot([peak, peak], [0, height], "o-", color=BLUE, markevery=[1], linewidth=1.2)
        left.text(peak, height + 0.25, f"your estimate: {peak:.3f}", color=BLUE)
        is_head = np.random.default_rng(1).random(1000) < BENT_COIN
        heads_so_far = np.cumsum(is_head).tolist()
        tosses = range(1, len(is_head) + 1)
        for a, b, colour, dashes in [
            (1, 1, ORANGE, "-"),
            (3, 7, BLUE, "-."),
            (20, 20, PURPLE, ":"),
        ]:
            estimates = []
            for n, heads in enumerate(heads_so_far, start=1):
                estimates.append(coin_map(heads, n - heads, a, b))
            right.plot(tosses, estimates, dashes, color=colour, label=f"prior Beta({a}, {b})")
        description = (
            f"Your estimate, {peak:.3f}, marks the posterior's peak. Right: estimates under three "
            f"priors start far apart, and all approach the true {BENT_COIN} by 1,000 tosses."
        )
    else:
        description = draw_placeholder(right, "Your estimates", "2.6")
    legend_below(figure)
    return figure, f"Left: a prior, and the posterior after 4 heads and 1 tail. {description}"
