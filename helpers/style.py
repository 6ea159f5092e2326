"""Gives every picture one look, and shows it together with its alt text."""

import functools
from collections.abc import Callable
from typing import Any

import matplotlib.style
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course.exercises.quiet import silence
from course.explorers.picture import Picture
from course.explorers.svg import PanelFigure

# Okabe and Ito's colours stay distinct under the common kinds of colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#767676"
INK = "#222222"

# The same thing looks the same in every picture, and never differs by colour alone.
TRAINING_POINTS: dict[str, Any] = {"color": BLUE, "edgecolors": "white", "s": 55, "zorder": 4}
TEST_POINTS: dict[str, Any] = {"color": ORANGE, "marker": "^", "s": 20, "lw": 0, "zorder": 2}
TRUE_CURVE: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1.5}

LESSON_STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titley": 1.02,  # a fixed place spares matplotlib a slow search for one
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 10,
    "legend.frameon": False,
    "lines.linewidth": 2.2,
    "text.color": INK,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}

# The space around each panel's axes, in inches.
LEFT_MARGIN = 0.72
RIGHT_MARGIN = 0.2
TOP_MARGIN = 0.4
BOTTOM_MARGIN = 0.6
LEGEND_HEIGHT = 0.35

REUSED_FIGURES: dict[str, PanelFigure] = {}  # by the name that an explorer gives as `reuse`


def drawing(draw: Callable[..., tuple[Figure, str]]) -> Callable[..., Picture]:
    """Turns a function that returns (figure, alt text) into one that returns a styled Picture.

    The style holds only while the function runs, so the reader's own plots are left alone.
    Whatever a reader's function prints or plots when the picture calls it is not shown.
    """

    @functools.wraps(draw)
    def draw_in_style(*args: Any, **kwargs: Any) -> Picture:
        with matplotlib.style.context(["default", LESSON_STYLE]), silence():
            figure, alt = draw(*args, **kwargs)
            return Picture(figure, alt)

    return draw_in_style


def new_figure(
    panels: int = 1,
    *,
    width: float | None = None,
    height: float = 3.9,
    legend: bool = True,
    reuse: str = "",
) -> tuple[Figure, list[Axes]]:
    """Returns a figure and its row of panels, with room for `legend_below` if `legend` is true.

    Sizes are in inches. By default a panel is narrow enough to read on a phone. An explorer gives
    a name as `reuse`, and gets the same figure each time, wiped: it must set its own limits.
    The margins are fixed: automatic layout is slow, and makes the axes jump as a slider moves.
    """
    if figure := REUSED_FIGURES.get(reuse):
        figure.wipe()
        return figure, figure.axes
    if not width:
        width = 5.0 if panels == 1 else 9.0
    legend_height = LEGEND_HEIGHT if legend else 0
    gap = LEFT_MARGIN + RIGHT_MARGIN
    axes_width = width / panels - LEFT_MARGIN - RIGHT_MARGIN
    figure = PanelFigure(width, height, panels, legend_height)
    grid = figure.add_gridspec(
        ncols=panels,
        left=LEFT_MARGIN / width,
        right=1 - RIGHT_MARGIN / width,
        top=1 - TOP_MARGIN / height,
        bottom=(BOTTOM_MARGIN + legend_height) / height,
        wspace=gap / axes_width,
    )
    if reuse:
        REUSED_FIGURES[reuse] = figure
    return figure, [figure.add_subplot(grid[panel]) for panel in range(panels)]


def legend_below(figure: Figure) -> None:
    """Draws one legend for all panels, in a row underneath, where it cannot hide any data."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    names = tuple(entries)
    # A reused figure keeps its legends, because they are slow to lay out.
    earlier_legends = figure.drawn if isinstance(figure, PanelFigure) else {}
    if names in earlier_legends:
        figure.legends.append(earlier_legends[names])
    else:
        earlier_legends[names] = figure.legend(
            entries.values(), names, loc="lower center", ncols=len(names), scatteryoffsets=[0.5]
        )
