"""Works out where to draw a student's curve and the right one in a report's chart.

The macro `comparison` in `templates/parts.html` turns a `Chart` into SVG.
"""

from dataclasses import dataclass
from typing import NamedTuple

from course.records import Comparison, Point

# These are the edges of the plotting area, in SVG coordinates, in which y grows downwards.
LEFT = 52
RIGHT = 410
TOP = 10
BOTTOM = 220
LARGEST_COORDINATE = 1e4  # browsers drop a line whose coordinates are much larger
MARGIN_SHARE = 0.06
MOST_TICK_INTERVALS = 7


class Tick(NamedTuple):
    """Gives the SVG coordinate and the text of one round value on an axis."""

    coordinate: float
    label: str


@dataclass(frozen=True)
class Axis:
    """Maps the values from `low` to `high` onto the SVG coordinates from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def covering(cls, values: list[float], start: float, end: float) -> "Axis":
        """Returns an axis that covers the values, with a margin at each end."""
        low = min(values, default=0)
        high = max(values, default=1)
        margin = MARGIN_SHARE * (high - low)
        if margin == 0:  # the values are all the same, and an axis needs some length
            margin = abs(high) or 1
        return cls(low - margin, high + margin, start, end)

    def coordinate(self, value: float) -> float:
        """Returns the SVG coordinate at which a value is drawn."""
        share = (value - self.low) / (self.high - self.low)
        coordinate = self.start + share * (self.end - self.start)
        coordinate = max(coordinate, -LARGEST_COORDINATE)
        coordinate = min(coordinate, LARGEST_COORDINATE)
        return round(coordinate, 1)

    @property
    def ticks(self) -> list[Tick]:
        """Returns a tick for each round value on the axis."""
        from matplotlib.ticker import MaxNLocator  # slow to import, and few pages have a chart

        locator = MaxNLocator(MOST_TICK_INTERVALS, steps=[1, 2, 5, 10])
        ticks = []
        for value in map(float, locator.tick_values(self.low, self.high)):
            if self.low <= value <= self.high:  # the locator adds a value beyond each end
                label = f"{value:g}".replace("-", "−")
                ticks.append(Tick(self.coordinate(value), label))
        return ticks


@dataclass(frozen=True)
class Chart:
    """Holds the two axes of a chart, and whether the student's curve runs off the y axis."""

    x: Axis
    y: Axis
    off_scale: bool

    @classmethod
    def for_comparison(cls, comparison: Comparison) -> "Chart":
        """Returns a chart that covers the data, the right curve and what is near to them.

        A student's curve that is far off leaves the frame, so that the rest stays readable.
        """
        reference_points = comparison.points + comparison.right
        reference_xs = [x for x, _ in reference_points]
        reference_ys = [y for _, y in reference_points]
        student_ys = [y for _, y in comparison.theirs]

        # The axis grows by at most its own length at each end, to take in the student's curve.
        reference_axis = Axis.covering(reference_ys, BOTTOM, TOP)
        length = reference_axis.high - reference_axis.low
        lowest = reference_axis.low - length
        highest = reference_axis.high + length
        nearby_ys = [y for y in student_ys if lowest < y < highest]

        x_axis = Axis.covering(reference_xs, LEFT, RIGHT)
        y_axis = Axis.covering(reference_ys + nearby_ys, BOTTOM, TOP)
        shows_whole_curve = all(y_axis.low <= y <= y_axis.high for y in student_ys)
        return cls(x_axis, y_axis, off_scale=not shows_whole_curve)

    def polyline_points(self, points: list[Point]) -> str:
        """Returns the `points` attribute of an SVG polyline through these points."""
        return " ".join(f"{self.x.coordinate(x)},{self.y.coordinate(y)}" for x, y in points)
