"""Holds what the pictures of "Ridge in practice" have in common."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from helpers.style import GREY

PENALTY_AXIS = "penalty strength λ"
# A vertical line in this style marks one place on an axis, such as the chosen λ.
POSITION_LINE: dict[str, Any] = {"color": GREY, "linewidth": 1.2, "linestyle": ":"}


def penalty_steps(powers_of_ten: range, factors: Sequence[float]) -> list[float]:
    """Returns values of λ for a slider: each of these factors times each power of ten."""
    steps = []
    for power in powers_of_ten:
        steps += [factor * 10.0**power for factor in factors]
    return steps


def draw_placeholder(ax: Axes, what: str, exercise: str) -> str:
    """Writes on `ax` what will appear once an exercise is right. Returns that as alt text."""
    lines = [
        what,
        "will appear here once the",
        f"self-check of {exercise} passes.",
        "Then run this cell again.",
    ]
    box = {"boxstyle": "round,pad=0.6", "facecolor": "white", "edgecolor": GREY}
    ax.text(
        0.5,
        0.72,
        "\n".join(lines),
        transform=ax.transAxes,
        ha="center",
        va="center",
        size=9,
        bbox=box,
        zorder=10,
    )
    return " ".join(lines)
