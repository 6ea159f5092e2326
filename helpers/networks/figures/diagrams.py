"""Draws sketches of a small network, with and without dropout."""

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.style import BLUE, GREEN, GREY, VERMILION, drawing, legend_below, new_figure

# These give the height of each circle in the three columns.
INPUT_HEIGHTS = np.linspace(-1.5, 1.5, 4)
UNIT_HEIGHTS = np.linspace(-2.5, 2.5, 6)
OUTPUT_HEIGHTS = np.linspace(-1, 1, 3)
FIXED_WEIGHT_LINE: dict[str, Any] = {"color": GREY, "linewidth": 0.7}
LEARNED_WEIGHT_LINE: dict[str, Any] = {"color": GREEN, "linewidth": 1.6}


def paint_network(ax: Axes, dropped: Collection[int] = ()) -> None:
    """Draws three columns of circles. The `dropped` hidden units have a cross and no lines."""
    for unit, height in enumerate(UNIT_HEIGHTS):
        if unit in dropped:
            ax.plot(1, height, "x", color=VERMILION, markersize=11, markeredgewidth=2.5, zorder=4)
            continue
        for input_height in INPUT_HEIGHTS:
            ax.plot([0, 1], [input_height, height], **FIXED_WEIGHT_LINE)
        for output_height in OUTPUT_HEIGHTS:
            ax.plot([1, 2], [height, output_height], **LEARNED_WEIGHT_LINE)
    columns = {"pixels": INPUT_HEIGHTS, "hidden units": UNIT_HEIGHTS, "outputs": OUTPUT_HEIGHTS}
    for column, (name, heights) in enumerate(columns.items()):
        xs = np.full(len(heights), column)
        ax.scatter(xs, heights, s=300, color="white", edgecolors=BLUE, linewidths=2, zorder=3)
        ax.text(column, -3.6, name, ha="center")
    ax.set(xlim=(-0.25, 2.25), ylim=(-3, 3))
    ax.set_axis_off()


@drawing
def draw_network() -> tuple[Figure, str]:
    """Draws a network with one hidden layer, beside the graph of the ReLU."""
    figure, (left, right) = new_figure(2, height=3.4)
    paint_network(left)
    # These two lines have no points, and only make the entries of the legend.
    left.plot([], [], **FIXED_WEIGHT_LINE, label="V: random, and never changed")
    left.plot([], [], **LEARNED_WEIGHT_LINE, label="W: learned")
    left.set_title("A network of width 6")
    right.plot([-2, 0, 2], [0, 0, 2], color=BLUE)
    right.set(xlabel="a unit's weighted sum", ylabel="its output", title="The ReLU")
    right.set(xticks=[-2, -1, 0, 1, 2], yticks=[0, 1, 2])
    legend_below(figure)
    return figure, (
        "Thin lines, the fixed weights V, join every pixel to six hidden units. Thick lines, the "
        "learned weights W, join those to the outputs. Beside it is the graph of the ReLU, which "
        "is zero for a negative sum and equal to the sum otherwise."
    )


@drawing
def draw_dropped_units() -> tuple[Figure, str]:
    """Draws the same network twice, with different units switched off each time."""
    figure, (left, right) = new_figure(2, height=3.0, legend=False)
    paint_network(left, dropped={1, 4})
    left.set_title("For one training image")
    paint_network(right, dropped={0, 3, 5})
    right.set_title("For the next one")
    return figure, (
        "The same network twice. For one training image two of its six hidden units are crossed "
        "out and have no connections. For the next image, three other units are."
    )
