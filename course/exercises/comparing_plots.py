"""Compares what two plots draw, and what their legends call it. `plots` has read them."""

from typing import Any

import numpy as np

from course.exercises.differences import Difference, Differences, Doubt
from course.exercises.nearness import wrong_entries
from course.exercises.ordering import pair_up, rows_of
from course.exercises.plots import BARS, DRAWINGS, GUIDES, LEGEND, LINES, OTHER_SHAPES, POINTS
from course.exercises.spec import Tolerance
from course.exercises.wording import written

Fields = dict[str, Any]


def unmatched(theirs: Any, right: Any, tolerance: Tolerance) -> tuple[list[Any], list[Any]]:
    """Returns the points, lines or bars that their plot lacks, and those that it has too many."""
    is_alike = isinstance(theirs, np.ndarray) and theirs.shape == getattr(right, "shape", None)
    if is_alike and not wrong_entries(theirs, right, tolerance).any():  # which is far quicker
        return [], []
    their_rows = rows_of(theirs) or []
    right_rows = rows_of(right) or []
    pairs = pair_up(their_rows, right_rows, tolerance)
    paired = set(pairs.values())
    lacking = [row for position, row in enumerate(right_rows) if position not in pairs]
    surplus = [row for position, row in enumerate(their_rows) if position not in paired]
    return lacking, surplus


def what_is_lacking(kind: str, lacking: list[Any], surplus: list[Any], tolerance: Tolerance) -> str:
    """Completes a sentence about a plot that lacks some of what it should show."""
    if kind == POINTS:
        return f"is a plot that lacks the point {written(lacking[0])}"
    if kind == BARS:
        x, _, height = lacking[0]
        return f"is a plot that lacks the bar of height {written(height)} at {written(x)}"
    if kind == GUIDES:
        return "is a plot that lacks a horizontal or vertical line, or has it in another place"
    line = lacking[0]
    if len(surplus) == len(lacking) == 1 and len(surplus[0]) != len(line):
        return f"is a plot with a line of {len(surplus[0])} points, which should have {len(line)}"
    points = [point for other in surplus for point in other]
    missed, _ = unmatched(np.array(points, float), np.array(line, float), tolerance)
    if missed and len(surplus) == 1:
        return f"is a plot whose line lacks the point {written(missed[0])}"
    return f"is a plot that lacks the line from {written(line[0])} to {written(line[-1])}"


def between_drawings(
    theirs: Fields, right: Fields, tolerance: Tolerance, place: str
) -> Differences:
    """Yields the differences in the lines, points and bars."""
    found = {kind: unmatched(theirs.get(kind), right.get(kind), tolerance) for kind in DRAWINGS}
    extra = {kind for kind, (_, surplus) in found.items() if surplus}
    if OTHER_SHAPES in theirs and OTHER_SHAPES not in right:
        extra.add(OTHER_SHAPES)
    for kind, (lacking, surplus) in found.items():
        if not lacking:
            continue
        if kind not in theirs and {kind, *extra} == {LINES, POINTS}:
            how = "joined by a line" if kind == POINTS else "not joined by a line"
            yield Difference(f"Points {how}", place, f"is a plot whose points are {how}")
            continue
        # It may be there as another kind of thing, as bars are in the outline of a histogram.
        may_be_there = not surplus and extra - {GUIDES} or {kind, *extra} >= {LINES, GUIDES}
        if may_be_there:
            what = f"is a plot that does not draw its {kind} in the way that was expected"
            yield Difference("", place, what, Doubt.DRAWING)
        else:
            yield Difference("", place, what_is_lacking(kind, lacking, surplus, tolerance))
    for kind in sorted(extra - {GUIDES, OTHER_SHAPES}):
        what = f"is a plot with {kind} that were not asked for"
        yield Difference("", place, what, Doubt.DRAWING)


def between_legends(theirs: Fields, right: Fields, tolerance: Tolerance, place: str) -> Differences:
    """Yields a difference for each name that their legend lacks, or gives to something else."""
    their_entries = theirs.get(LEGEND, {})
    for name, wanted in right.get(LEGEND, {}).items():
        if name not in their_entries:
            yield Difference("Wrong legend", place, f"is a plot whose legend lacks {name!r}")
        elif wanted is not None and any(unmatched(their_entries[name], wanted, tolerance)):
            # If they have drawn it in another way, it has other points however it is named.
            is_unknown = their_entries[name] is None or any(
                between_drawings(theirs, right, tolerance, place)
            )
            what = f"is a plot whose legend gives the name {name!r} to something else"
            yield Difference("Wrong legend", place, what, Doubt.DRAWING if is_unknown else None)
