"""A Matplotlib figure as one SVG for each panel, so that panels can stack on a narrow screen."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.text import Text

POINTS_PER_INCH = 72
# Words stay text, and the same drawing always gives the same bytes.
SVG_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "", "svg.image_inline": True}
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# A page with a dark theme sets these variables.
THEMED = {
    ": #000000": ": var(--ink, #000)",
    ": #222222": ": var(--ink, #222)",
    ": #ffffff": ": var(--paper, #fff)",
    ": #0072b2": ": var(--blue, #0072b2)",
}
LINE_BREAK = re.compile(r"\n *")


@dataclass(frozen=True)
class Tile:
    """A rectangle of a figure. `x` and `y` are its top left corner; all four are in points."""

    x: float
    y: float
    width: float
    height: float
    shapes: str

    def svg(self, attributes: str) -> str:
        """The <svg> element, with these extra attributes."""
        box = f"{self.x:g} {self.y:g} {self.width:g} {self.height:g}"
        return f'<svg {attributes} viewBox="{box}" stroke-linejoin="round">\n{self.shapes}\n</svg>'


class PanelFigure(Figure):
    """A row of `columns` equal panels, above a strip of `foot` inches for the legend.

    It can be wiped and drawn on again. That is several times quicker than a new figure, because
    most of Matplotlib's time goes into making and drawing the axes, ticks and legend.
    """

    def __init__(self, width: float, height: float, columns: int, foot: float) -> None:
        super().__init__(figsize=(width, height), dpi=POINTS_PER_INCH)
        self.columns, self.foot = columns, foot
        self.drawn: dict[object, Any] = {}  # the axes' frames and the legends, by what they show

    def wipe(self) -> None:
        """Takes away what was plotted. Limits, ticks, labels and titles stay."""
        for ax in self.axes:
            for mark in plotted(ax):
                mark.remove()
            ax.containers.clear()
        self.legends.clear()


class FlatRenderer(RendererSVG):
    """Leaves out Matplotlib's numbered groups, which would make equal shapes read differently."""

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass


def plotted(ax: Axes) -> list[Artist]:
    """Everything on the axes but their frame and titles, in the order it was added."""
    marks = {*ax.lines, *ax.collections, *ax.patches, *ax.texts, *ax.images}
    return [child for child in ax.get_children() if child in marks]


def shapes_of(figure: Figure, artists: Iterable[Artist]) -> str:
    """SVG with a line for each artist."""
    written = io.StringIO()
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    renderer = FlatRenderer(width, height, written, metadata=NO_METADATA)
    start = written.tell()
    for artist in artists:
        renderer.writer.start("g")
        if hasattr(artist, "do_3d_projection"):
            artist.do_3d_projection()
        artist.draw(renderer)
        renderer.writer.end("g")
        written.write("\0")
    renderer.finalize()
    shapes = LINE_BREAK.sub("", written.getvalue()[start:]).removesuffix("</svg>")
    for colour, variable in THEMED.items():
        shapes = shapes.replace(colour, variable)
    return shapes.replace("<g/>\0", "").replace("\0", "\n").strip()


def axes_shapes(figure: PanelFigure, ax: Axes) -> str:
    """The frame, drawn only if its limits, ticks or labels are new, and then all the rest."""
    ax.apply_aspect()
    marks = sorted(plotted(ax), key=lambda mark: mark.get_zorder())
    marks += [text for text in ax.get_children() if isinstance(text, Text) and text not in marks]
    marks = [mark for mark in marks if mark.get_visible()]
    frame = (ax, *ax.viewLim.bounds, ax.get_xlabel(), ax.get_ylabel())
    frame += (tuple(ax.get_xticks()), tuple(ax.get_yticks()))
    if frame not in figure.drawn:
        for mark in marks:
            mark.set_visible(False)
        figure.drawn[frame] = shapes_of(figure, [ax])
        for mark in marks:
            mark.set_visible(True)
    return f"{figure.drawn[frame]}\n{shapes_of(figure, marks)}"


def panel_tiles(figure: Figure) -> list[Tile]:
    """A tile for each panel, from left to right. Any other kind of figure is a single tile."""
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    if not isinstance(figure, PanelFigure):
        figure.set_dpi(POINTS_PER_INCH)
        return [Tile(0, 0, width, height, shapes_of(figure, [figure]))]
    columns: list[list[str]] = [[] for _ in range(figure.columns)]
    for ax in figure.axes:
        centre = ax.get_position(original=True).intervalx.mean()
        columns[int(centre * figure.columns)].append(axes_shapes(figure, ax))
    width, height = width / figure.columns, height - figure.foot * POINTS_PER_INCH
    return [Tile(n * width, 0, width, height, "\n".join(c)) for n, c in enumerate(columns)]


def legend_tiles(figure: Figure) -> dict[str, Tile]:
    """The sample of each entry in the legend under the panels, by its label."""
    if not (isinstance(figure, PanelFigure) and figure.legends):
        return {}
    legend = figure.legends[0]
    if legend not in figure.drawn:
        # Until a legend is laid out, each sample lies in the figure's bottom left corner.
        top = figure.get_figheight() * POINTS_PER_INCH - 11.5
        figure.drawn[legend] = {
            text.get_text(): Tile(-2, top, 24, 16, shapes_of(figure, [sample]))
            for text, sample in zip(legend.get_texts(), legend.legend_handles, strict=True)
            if sample
        }
    return figure.drawn[legend]
