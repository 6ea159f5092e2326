"""Sketches of a small network, with and without dropout."""

from collections.abc import Collection

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.style import BLUE, GREEN, GREY, VERMILION, drawing, legend_below, new_figure

INPUTS = np.linspace(-1.5, 1.5, 4)  # the height of each circle
UNITS = np.linspace(-2.5, 2.5, 6)
OUTPUTS = np.linspace(-1, 1, 3)


def paint_network(ax: Axes, dropped: Collection[int] = ()) -> None:
    """Draws three columns of circles. The `dropped` hidden units have a cross and no lines."""
    for unit, height in enumerate(UNITS):
        if unit in dropped:
            ax.plot(1, height, "x", color=VERMILION, markersize=11, markeredgewidth=2.5, zorder=4)
            continue
        for start in INPUTS:
            ax.plot([0, 1], [start, height], color=GREY, linewidth=0.7)
        for end in OUTPUTS:
            ax.plot([1, 2], [height, end], color=GREEN, linewidth=1.6)
    columns = {"pixels": INPUTS, "hidden units": UNITS, "outputs": OUTPUTS}
    for column, (name, heights) in enumerate(columns.items()):
        places = np.full(len(heights), column)
        ax.scatter(places, heights, s=300, color="white", edgecolors=BLUE, linewidths=2, zorder=3)
        ax.text(column, -3.6, name, ha="center")
    ax.set(xlim=(-0.25, 2.25), ylim=(-3, 3))
    ax.set_axis_off()


@drawing
def draw_network() -> tuple[Figure, str]:
    """Draws a network with one hidden layer, beside the graph of the ReLU."""
    figure, (left, right) = new_figure(2, height=3.4)
    paint_network(left)
    left.plot([], [], color=GREY, linewidth=0.7, label="V: random, and never changed")
    left.plot([], [], color=GREEN, linewidth=1.6, label="W: learned")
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
