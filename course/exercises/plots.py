"""Takes from a Matplotlib Axes what a reader sees in it, in whatever order that was drawn."""

import re
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.exercises.library_objects import is_a

LINES = "lines"
POINTS = "points"
BARS = "bars"
GUIDES = "guide lines"  # those of `axhline` and `axvline`
LEGEND = "legend"
OTHER_SHAPES = "other shapes"  # such as filled areas and contours, which are not read
DRAWINGS = (LINES, POINTS, BARS, GUIDES)


@dataclass(frozen=True)
class Mark:
    """A line, a series of points or a bar. By its `look`, a reader finds it in the legend."""

    kind: str
    look: tuple
    label: str
    places: list[list[float]]


def in_fixed_order(places: list[Any]) -> list[Any]:
    """Sorts points or lines, in such a way that rounding seldom changes the order."""
    return sorted(places, key=lambda place: [float(f"{n:.9g}") for n in np.ravel(place)[:8]])


def points_of(line: Any) -> list[list[float]]:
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


def outline_of(marker: Any) -> bytes:
    """Returns what tells the path of a marker from that of another."""
    return (marker.vertices.round(3) + 0.0).tobytes()


def line_mark(line: Any) -> Mark:
    """Reads what `plot` drew, which is a series of points if nothing joins them."""
    colour = colour_of(line.get_color())
    points = points_of(line)
    if line.get_linestyle() == "None" or not line.get_linewidth():
        style = sys.modules["matplotlib.markers"].MarkerStyle(line.get_marker())
        marker = style.get_path().transformed(style.get_transform())
        return Mark(POINTS, (colour, outline_of(marker)), line.get_label(), points)
    if points and in_fixed_order([points[0], points[-1]])[0] is not points[0]:
        points.reverse()
    is_guide = line.axes and line.get_transform() != line.axes.transData
    look = colour, line.get_linestyle(), str(line.get_marker())
    return Mark(GUIDES if is_guide else LINES, look, line.get_label(), points)


def mark_of(artist: Any) -> Mark | None:
    """Reads one thing that was drawn, or its sample in the legend. Other shapes give None."""
    if is_a(artist, "matplotlib.lines", "Line2D"):
        return line_mark(artist)
    if is_a(artist, "matplotlib.collections", "PathCollection"):
        colours = [*artist.get_facecolor(), *artist.get_edgecolor(), "black"]
        look = colour_of(colours[0]), *map(outline_of, artist.get_paths()[:1])
        return Mark(POINTS, look, artist.get_label(), np.asarray(artist.get_offsets()).tolist())
    if is_a(artist, "matplotlib.patches", "Rectangle"):
        look = colour_of(artist.get_facecolor()), artist.get_hatch()
        return Mark(BARS, look, "", [[*artist.get_center(), artist.get_height()]])
    return None


def places_of(marks: list[Mark]) -> list[Any]:
    """Returns all the points of these marks together."""
    return in_fixed_order([place for mark in marks for place in mark.places])


def legend_of(axes: Any, marks: list[Mark]) -> dict[str, Any]:
    """Returns the points that each entry of the legend stands for, or None if that is not known."""
    legend = axes.get_legend()
    if legend is None:
        return {}
    names = [text.get_text() for text in legend.get_texts()]
    entries = {}
    for name, handle in zip(names, legend.legend_handles, strict=False):
        sample = mark_of(handle)
        alike = [mark for mark in marks if sample and mark.look == sample.look]
        alike = [mark for mark in alike if mark.label == name or mark.label not in names]
        entries[name] = places_of(alike) or None
    return entries


def names_along(axis: Any) -> list[str]:
    """Returns the words at an axis's ticks, or nothing if they are only numbers."""
    texts = [label.get_text() for label in axis.get_ticklabels()]
    return texts if any(re.search(r"[^\W\d]", text) and "$" not in text for text in texts) else []


def plot_fields(axes: Any) -> dict[str, Any]:
    """Returns what a reader sees in the Axes. What is not there is left out."""
    read = [mark_of(artist) for artist in (*axes.lines, *axes.collections, *axes.patches)]
    marks = [mark for mark in read if mark and mark.places]
    by_kind = {kind: [mark for mark in marks if mark.kind == kind] for kind in DRAWINGS}
    fields = {
        LINES: in_fixed_order([mark.places for mark in by_kind[LINES]]),
        POINTS: places_of(by_kind[POINTS]),
        BARS: places_of(by_kind[BARS]),
        GUIDES: in_fixed_order([mark.places for mark in by_kind[GUIDES]]),
        OTHER_SHAPES: None in read,
        "names of bars": by_kind[BARS] and names_along(axes.xaxis) + names_along(axes.yaxis),
        "images": [image.get_array() for image in axes.images],
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "title": axes.get_title() or axes.get_title("left") or axes.get_title("right"),
        LEGEND: legend_of(axes, marks),
        "x scale": axes.get_xscale().replace("linear", ""),
        "y scale": axes.get_yscale().replace("linear", ""),
    }
    return {name: value for name, value in fields.items() if value}
