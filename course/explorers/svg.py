"""Draws a Matplotlib figure as an SVG for each panel, so that panels can stack on a phone."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

POINTS_PER_INCH = 72
# Words stay text, and the same drawing always gives the same bytes.
SVG_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "", "svg.image_inline": True}
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# These colours become CSS variables, which a page with a dark theme sets.
THEMED_COLOURS = {
    ": #000000": ": var(--ink, #000)",
    ": #222222": ": var(--ink, #222)",
    ": #ffffff": ": var(--paper, #fff)",
    ": #0072b2": ": var(--blue, #0072b2)",
}
LINE_BREAK_AND_INDENT = re.compile(r"\n *")
# Until a legend is laid out, the line or marker of each entry lies in the figure's bottom left
# corner. These give a box around it there, in points.
SAMPLE_LEFT = -2
SAMPLE_TOP = 11.5  # above the figure's bottom edge
SAMPLE_WIDTH = 24
SAMPLE_HEIGHT = 16
END_OF_ARTIST = "\0"  # it marks the line breaks to keep, while Matplotlib's own are taken out


@dataclass(frozen=True)
class Tile:
    """Holds a rectangle of a figure. `x` and `y` are its top left corner, and all are in points."""

    x: float
    y: float
    width: float
    height: float
    shapes: str  # SVG elements, in the coordinates of the whole figure

    def svg(self, attributes: str) -> str:
        """Returns the <svg> element, with these extra attributes."""
        box = f"{self.x:g} {self.y:g} {self.width:g} {self.height:g}"
        return f'<svg {attributes} viewBox="{box}" stroke-linejoin="round">\n{self.shapes}\n</svg>'


class EmptyAxes(NamedTuple):
    """Says what a panel looks like with nothing plotted on it, and with no title."""

    axes: Axes
    limits: tuple[float, ...]
    x_label: str
    y_label: str
    x_ticks: tuple[float, ...]
    y_ticks: tuple[float, ...]


class PanelFigure(Figure):
    """Holds a row of `columns` equal panels, above a strip of `foot` inches for the legend.

    It can be wiped and drawn on again. That is several times quicker than a new figure, because
    most of Matplotlib's time goes into making and drawing the axes, ticks and legend.
    """

    def __init__(self, width: float, height: float, columns: int, foot: float) -> None:
        super().__init__(figsize=(width, height), dpi=POINTS_PER_INCH)
        self.columns = columns
        self.foot = foot
        # This cache outlasts `wipe`. It maps an `EmptyAxes` to its SVG, and a legend to its tiles.
        # `legend_below` in helpers/style.py also uses it, to map a tuple of labels to their legend.
        self.drawn: dict[object, Any] = {}

    def wipe(self) -> None:
        """Takes away what was plotted. Limits, ticks, labels and titles stay."""
        for ax in self.axes:
            for artist in _plotted_on(ax):
                artist.remove()
            ax.containers.clear()
        self.legends.clear()


@lru_cache(maxsize=4096)
def _measure_text(text: str, font: FontProperties, font_file: str) -> tuple[float, float, float]:
    """Returns the width, height and descent of plain text.

    `font_file` only keeps the cache right, since a style decides which file a `font` stands for.
    """
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)


class FlatRenderer(RendererSVG):
    """Leaves out Matplotlib's numbered groups, which would make equal shapes read differently."""

    def open_group(self, s: str, gid: str | None = None) -> None:
        """Writes nothing."""

    def close_group(self, s: str) -> None:
        """Writes nothing."""

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        """Measures text. Matplotlib's own cache lasts only for one renderer, and so one drawing."""
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        return _measure_text(s, prop.copy(), findfont(prop))


def _plotted_on(ax: Axes) -> list[Artist]:
    """Returns what has been plotted on the axes, in the order in which it was added."""
    plotted = {*ax.lines, *ax.collections, *ax.patches, *ax.texts, *ax.images}
    return [child for child in ax.get_children() if child in plotted]


def _draw_shapes(figure: Figure, artists: Iterable[Artist]) -> str:
    """Returns SVG elements that show these artists of the figure, on one line for each."""
    written = io.StringIO()
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    renderer = FlatRenderer(width, height, written, metadata=NO_METADATA)
    header_length = written.tell()
    for artist in artists:
        renderer.writer.start("g")
        if hasattr(artist, "do_3d_projection"):  # 3D axes would call it, if they drew the artist
            artist.do_3d_projection()
        artist.draw(renderer)
        renderer.writer.end("g")
        written.write(END_OF_ARTIST)
    renderer.finalize()

    shapes = written.getvalue()[header_length:]
    shapes = LINE_BREAK_AND_INDENT.sub("", shapes).removesuffix("</svg>")
    for colour, variable in THEMED_COLOURS.items():
        shapes = shapes.replace(colour, variable)
    shapes = shapes.replace(f"<g/>{END_OF_ARTIST}", "")  # of an artist that drew nothing
    return shapes.replace(END_OF_ARTIST, "\n").strip()


def _visible_contents(ax: Axes) -> list[Artist]:
    """Returns what has been plotted on the axes, from back to front, and then their titles."""
    contents = sorted(_plotted_on(ax), key=lambda artist: artist.get_zorder())
    for child in ax.get_children():
        if isinstance(child, Text) and child not in contents:
            contents.append(child)
    return [artist for artist in contents if artist.get_visible()]


def _draw_panel(figure: PanelFigure, ax: Axes) -> str:
    """Returns the SVG elements of a panel. Its axes are drawn again only if they have changed."""
    ax.apply_aspect()
    contents = _visible_contents(ax)
    empty_axes = EmptyAxes(
        axes=ax,
        limits=ax.viewLim.bounds,
        x_label=ax.get_xlabel(),
        y_label=ax.get_ylabel(),
        x_ticks=tuple(ax.get_xticks()),
        y_ticks=tuple(ax.get_yticks()),
    )
    if empty_axes not in figure.drawn:
        for artist in contents:
            artist.set_visible(False)
        figure.drawn[empty_axes] = _draw_shapes(figure, [ax])
        for artist in contents:
            artist.set_visible(True)
    return f"{figure.drawn[empty_axes]}\n{_draw_shapes(figure, contents)}"


def panel_tiles(figure: Figure) -> list[Tile]:
    """Returns a tile for each column, from left to right. Any other kind of figure is one tile."""
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    if not isinstance(figure, PanelFigure):
        figure.set_dpi(POINTS_PER_INCH)
        return [Tile(0, 0, width, height, _draw_shapes(figure, [figure]))]

    shapes_by_column: list[list[str]] = [[] for _ in range(figure.columns)]
    for ax in figure.axes:
        centre = ax.get_position(original=True).intervalx.mean()  # from 0 to 1 across the figure
        column = int(centre * figure.columns)
        shapes_by_column[column].append(_draw_panel(figure, ax))
    tile_width = width / figure.columns
    tile_height = height - figure.foot * POINTS_PER_INCH
    tiles = []
    for column, shapes in enumerate(shapes_by_column):
        tiles.append(Tile(column * tile_width, 0, tile_width, tile_height, "\n".join(shapes)))
    return tiles


def legend_tiles(figure: Figure) -> dict[str, Tile]:
    """Returns, by label, the line or marker that each entry of the panels' legend shows."""
    if not isinstance(figure, PanelFigure) or not figure.legends:
        return {}
    legend = figure.legends[0]
    if legend not in figure.drawn:
        top = figure.get_figheight() * POINTS_PER_INCH - SAMPLE_TOP
        tiles = {}
        for label, handle in zip(legend.get_texts(), legend.legend_handles, strict=True):
            if handle:  # it is None for an artist that a legend cannot show
                shapes = _draw_shapes(figure, [handle])
                tiles[label.get_text()] = Tile(
                    SAMPLE_LEFT, top, SAMPLE_WIDTH, SAMPLE_HEIGHT, shapes
                )
        figure.drawn[legend] = tiles
    return figure.drawn[legend]
