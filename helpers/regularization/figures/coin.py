"""Draws the likelihood, the prior and the posterior of a coin's chance of heads."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from course.explorers.explorer import Control, Explorer
from helpers.style import BLUE, GREEN, VERMILION, drawing, new_figure

COIN_CHANCES = np.linspace(0, 1, 3001)
TOSS_COUNTS = (0, 1, 2, 3, 5, 10, 20, 30)


def toss_likelihood(heads: int, tails: int) -> np.ndarray:
    """Returns the probability of these tosses at each of COIN_CHANCES."""
    return COIN_CHANCES**heads * (1 - COIN_CHANCES) ** tails


def coin_panel(ax: Axes, curve: np.ndarray, colour: str, peak_name: str) -> str:
    """Draws a curve over θ and marks its highest point. Returns words that say where that is."""
    # The fine grid is for finding the peak. A coarser one draws faster, and looks the same.
    theta = COIN_CHANCES[::20]
    heights = curve[::20]
    ax.plot(theta, heights, color=colour)
    # `ax.fill` would spend half of the drawing's time on finding limits, which are set below.
    corners = np.column_stack([[0, *theta, 1], [0, *heights, 0]])
    ax.add_artist(Polygon(corners, color=colour, alpha=0.15, linewidth=0))
    ax.set(xlabel="θ, the chance of heads", xlim=(0, 1), ylim=(0, 1.12 * curve.max()))
    if np.ptp(curve) == 0:
        return "flat"
    peak = COIN_CHANCES[curve.argmax()]
    ax.plot([peak, peak], [0, curve.max()], "o:", color=colour, markevery=[1], clip_on=False)
    return f"{peak_name} {peak:.2f}"


@drawing
def draw_likelihoods() -> tuple[Figure, str]:
    """Draws the likelihood of θ after HHTHT, and after a single head."""
    figure, panels = new_figure(2, height=3.2, legend=False)
    for ax, tosses in zip(panels, ["HHTHT", "H"], strict=True):
        likelihood = toss_likelihood(tosses.count("H"), tosses.count("T"))
        peak = coin_panel(ax, likelihood, BLUE, "θ =")
        ax.set(title=f"Tosses {tosses}: highest at {peak}", ylabel="probability of these tosses")
    return figure, (
        "Two likelihood curves. For the tosses HHTHT, a hill with its top at θ = 0.6. For a "
        "single head, a straight line that rises to its top at θ = 1."
    )


@drawing
def draw_coin(heads: int, tails: int, strength: int) -> tuple[Figure, str]:
    """Draws the prior Beta(strength, strength), the tosses' likelihood, and their product."""
    figure, panels = new_figure(3, width=8.1, height=2.7, legend=False, reuse="coin")
    prior = toss_likelihood(1, 1) ** (strength - 1)
    likelihood = toss_likelihood(heads, tails)
    curves = [
        ("Prior", prior, GREEN, "peak at"),
        ("× Likelihood", likelihood, BLUE, "MLE"),
        ("∝ Posterior", prior * likelihood, VERMILION, "MAP"),
    ]
    titles = []
    for ax, (name, curve, colour, peak_name) in zip(panels, curves, strict=True):
        peak = coin_panel(ax, curve / curve.max(), colour, peak_name)
        title = f"{name}: {peak}"
        titles.append(title)
        ax.set(title=title, ylabel="height (top = 1)", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    return figure, (
        f"Three curves over θ. Heads: {heads}, tails: {tails}, prior Beta({strength}, {strength}). "
        f"{'. '.join(titles)}."
    )


explore_coin = Explorer(
    draw_coin,
    {
        "heads": Control("Heads", TOSS_COUNTS, 1),
        "tails": Control("Tails", TOSS_COUNTS, 0),
        "strength": Control("Prior strength a", (1, 2, 5, 20, 50), 2),
    },
    stills=[{}, {"strength": 20}, {"strength": 1}, {"heads": 30, "tails": 10}],
)
