"""Takes from a Matplotlib Axes what a reader sees in it, in whatever order that was drawn.

`plot_fields` is the entry point, and `comparing_plots` compares what it gives. Matplotlib and
pandas are taken from `sys.modules`, since whatever drew the plot has loaded them.
"""

import re
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.exercises.library_objects import is_library_instance

LINES = "lines"
POINTS = "points"
BARS = "bars"
GUIDES = "guide lines"  # those of `axhline` and `axvline`
LEGEND = "legend"
OTHER_SHAPES = "other shapes"  # such as filled areas and contours, which are not read
DRAWINGS = (LINES, POINTS, BARS, GUIDES)


@dataclass(frozen=True)
class Drawing:
    """Holds one line, one series of points or one bar."""

    kind: str  # one of DRAWINGS
    look: tuple  # its colour and style, by which a reader finds it in the legend
    label: str
    points: list[list[float]]  # a bar has one entry: the x and y of its centre, and its height


def rounded_start(points: Any) -> list[float]:
    """Returns the first few coordinates of a point or a line, without their rounding errors."""
    return [float(f"{number:.9g}") for number in np.ravel(points)[:8]]


def in_fixed_order(items: list[Any]) -> list[Any]:
    """Sorts points or lines, in such a way that rounding seldom changes the order."""
    return sorted(items, key=rounded_start)


def points_of_line(line: Any) -> list[list[float]]:
    """Returns the points of a line. pandas counts months and such in its own way."""
    points = np.array(line.get_xydata())
    if frequency := getattr(line.axes, "freq", None):
        period = sys.modules["pandas"].Period
        starts = [period(ordinal=int(x), freq=frequency).to_timestamp() for x in points[:, 0]]
        points[:, 0] = sys.modules["matplotlib.dates"].date2num(starts)
    return points.tolist()


def colour_of(colour: Any) -> tuple:
    """Returns red, green and blue, however the colour is named."""
    return tuple(np.round(sys.modules["matplotlib.colors"].to_rgb(colour), 3))


def marker_outline(marker: Any) -> bytes:
    """Returns what tells the path of a marker from that of another."""
    vertices = marker.vertices.round(3) + 0.0  # the sum turns -0.0 into 0.0
    return vertices.tobytes()


def read_line(line: Any) -> Drawing:
    """Reads what `plot` drew, which is a series of points if nothing joins them."""
    colour = colour_of(line.get_color())
    points = points_of_line(line)
    if line.get_linestyle() == "None" or not line.get_linewidth():
        style = sys.modules["matplotlib.markers"].MarkerStyle(line.get_marker())
        marker = style.get_path().transformed(style.get_transform())
        return Drawing(POINTS, (colour, marker_outline(marker)), line.get_label(), points)
    if points and rounded_start(points[-1]) < rounded_start(points[0]):
        points.reverse()  # a line looks the same from either end
    is_guide = line.axes and line.get_transform() != line.axes.transData
    look = (colour, line.get_linestyle(), str(line.get_marker()))
    return Drawing(GUIDES if is_guide else LINES, look, line.get_label(), points)


def read_artist(artist: Any) -> Drawing | None:
    """Reads one thing that was drawn, or its sample in the legend. Other shapes give None."""
    if is_library_instance(artist, "matplotlib.lines", "Line2D"):
        return read_line(artist)
    if is_library_instance(artist, "matplotlib.collections", "PathCollection"):  # from `scatter`
        colours = [*artist.get_facecolor(), *artist.get_edgecolor(), "black"]
        outlines = [marker_outline(path) for path in artist.get_paths()[:1]]
        look = (colour_of(colours[0]), *outlines)
        points = np.asarray(artist.get_offsets()).tolist()
        return Drawing(POINTS, look, artist.get_label(), points)
    if is_library_instance(artist, "matplotlib.patches", "Rectangle"):
        look = (colour_of(artist.get_facecolor()), artist.get_hatch())
        x, y = artist.get_center()
        return Drawing(BARS, look, "", [[x, y, artist.get_height()]])
    return None


def all_points_of(drawings: list[Drawing]) -> list[Any]:
    """Returns the points of all these drawings together, sorted."""
    points = []
    for drawing in drawings:
        points += drawing.points
    return in_fixed_order(points)


def legend_of(axes: Any, drawings: list[Drawing]) -> dict[str, Any]:
    """Returns the points that each entry of the legend stands for, or None if that is not known."""
    legend = axes.get_legend()
    if legend is None:
        return {}
    names = [text.get_text() for text in legend.get_texts()]
    entries = {}
    for name, handle in zip(names, legend.legend_handles, strict=False):
        sample = read_artist(handle)
        meant = []
        for drawing in drawings:
            has_other_entry = drawing.label != name and drawing.label in names
            if sample and drawing.look == sample.look and not has_other_entry:
                meant.append(drawing)
        entries[name] = all_points_of(meant) or None
    return entries


def names_along(axis: Any) -> list[str]:
    """Returns the words at an axis's ticks, or nothing if they are only numbers."""
    texts = [label.get_text() for label in axis.get_ticklabels()]
    for text in texts:
        has_letter = re.search(r"[^\W\d]", text)
        if has_letter and "$" not in text:  # a log scale writes its numbers as formulas
            return texts
    return []


def plot_fields(axes: Any) -> dict[str, Any]:
    """Returns what a reader sees in the Axes. What is not there is left out."""
    read = [read_artist(artist) for artist in (*axes.lines, *axes.collections, *axes.patches)]
    drawings = [drawing for drawing in read if drawing and drawing.points]
    by_kind: dict[str, list[Drawing]] = {kind: [] for kind in DRAWINGS}
    for drawing in drawings:
        by_kind[drawing.kind].append(drawing)
    names_of_bars = []
    if by_kind[BARS]:
        names_of_bars = names_along(axes.xaxis) + names_along(axes.yaxis)
    fields = {
        LINES: in_fixed_order([line.points for line in by_kind[LINES]]),
        POINTS: all_points_of(by_kind[POINTS]),
        BARS: all_points_of(by_kind[BARS]),
        GUIDES: in_fixed_order([line.points for line in by_kind[GUIDES]]),
        OTHER_SHAPES: None in read,
        "names of bars": names_of_bars,
        "images": [image.get_array() for image in axes.images],
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "title": axes.get_title() or axes.get_title("left") or axes.get_title("right"),
        LEGEND: legend_of(axes, drawings),
        "x scale": axes.get_xscale().replace("linear", ""),  # the usual scale is left out
        "y scale": axes.get_yscale().replace("linear", ""),
    }
    return {name: value for name, value in fields.items() if value}
