"""One look for every picture, and a way to show a picture together with its alt text."""

import base64
import functools
import html
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from cycler import cycler
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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
    "figure.dpi": 120,
    "font.size": 10,
    "legend.frameon": False,
    "lines.linewidth": 2.2,
    "text.color": INK,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}


@dataclass(frozen=True)
class Picture:
    """A finished figure. Jupyter shows it when it is the last line of a cell."""

    figure: Figure
    png: bytes
    alt: str

    def show(self) -> None:
        display(self)

    def _repr_html_(self) -> str:
        # An <img> of our own, because that carries alt text in every notebook viewer.
        width, height = (round(90 * inches) for inches in self.figure.get_size_inches())
        return (
            f'<img alt="{html.escape(self.alt)}" width="{width}" height="{height}" '
            'style="max-width: 100%; height: auto" '
            f'src="data:image/png;base64,{base64.b64encode(self.png).decode()}">'
        )

    def __repr__(self) -> str:
        return self.alt


def drawing(draw: Callable[..., tuple[Figure, str]]) -> Callable[..., Picture]:
    """Turn a function that returns (figure, alt text) into one that returns a styled Picture.

    The style holds only while the function runs, so the reader's own plots are left alone.
    """

    @functools.wraps(draw)
    def draw_in_style(*args: Any, **kwargs: Any) -> Picture:
        png = io.BytesIO()
        with matplotlib.style.context(["default", LESSON_STYLE]):
            figure, alt = draw(*args, **kwargs)
            figure.savefig(png, format="png")
        return Picture(figure, png.getvalue(), alt)

    return draw_in_style


def new_figure(
    panels: int = 1, *, width: float = 9.0, height: float = 3.9, legend: bool = True
) -> tuple[Figure, list[Axes]]:
    """A row of panels, with room for titles, axis labels and, if asked, `legend_below`.

    The margins are fixed: automatic layout is slow, and makes the axes jump as a slider moves.
    """
    left, right, top, gap = 0.75, 0.2, 0.45, 0.85  # inches
    bottom = 0.95 if legend else 0.6
    panel_width = (width - left - right - gap * (panels - 1)) / panels
    figure = Figure(figsize=(width, height))
    grid = figure.add_gridspec(
        ncols=panels,
        left=left / width,
        right=1 - right / width,
        top=1 - top / height,
        bottom=bottom / height,
        wspace=gap / panel_width,
    )
    return figure, [figure.add_subplot(grid[panel]) for panel in range(panels)]


def legend_below(figure: Figure) -> None:
    """One legend for all panels, in a row underneath, where it cannot hide any data."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(
        entries.values(),
        entries.keys(),
        loc="lower center",
        ncols=len(entries),
        columnspacing=1.4,
        handletextpad=0.5,
    )
