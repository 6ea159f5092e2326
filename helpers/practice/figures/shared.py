"""What the pictures of "Ridge in practice" have in common."""

from typing import Any

from matplotlib.axes import Axes

from helpers.style import GREY

PENALTY_AXIS = "penalty strength λ"
CHOSEN_PENALTY: dict[str, Any] = {"color": GREY, "linewidth": 1.2, "linestyle": ":"}


def keep_a_place(ax: Axes, what: str, exercise: str) -> str:
    """Say what will appear on `ax` once an exercise is right, and return that for the alt text."""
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
