"""Compares what two plots draw, and what their legends call it.

Each plot is given as the fields that `plots.plot_fields` took from it, and `theirs` is the
student's. `comparing` compares the remaining fields, such as the title.
"""

import itertools
from typing import Any

import numpy as np

from course.exercises.differences import Differences, ResultDifference, ResultDoubt
from course.exercises.nearness import wrong_entries
from course.exercises.ordering import Unpaired, frozen_rows, left_unpaired, pair_up
from course.exercises.plots import BARS, DRAWINGS, GUIDES, LEGEND, LINES, OTHER_SHAPES, POINTS
from course.exercises.spec import Tolerance
from course.exercises.wording import written

Fields = dict[str, Any]


def unmatched_rows(theirs: Any, right: Any, tolerance: Tolerance) -> Unpaired:
    """Returns the points, lines or bars that their plot lacks, and those that it has too many."""
    same_shape = isinstance(theirs, np.ndarray) and theirs.shape == getattr(right, "shape", None)
    if same_shape and not wrong_entries(theirs, right, tolerance).any():  # which is far quicker
        return Unpaired(missing=[], surplus=[])
    their_rows = frozen_rows(theirs) or []
    right_rows = frozen_rows(right) or []
    return left_unpaired(their_rows, right_rows, pair_up(their_rows, right_rows, tolerance))


def describe_lacking(
    kind: str, lacking: list[Any], surplus: list[Any], tolerance: Tolerance
) -> str:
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
    points = list(itertools.chain.from_iterable(surplus))
    missed = unmatched_rows(np.array(points, float), np.array(line, float), tolerance).missing
    if missed and len(surplus) == 1:
        return f"is a plot whose line lacks the point {written(missed[0])}"
    return f"is a plot that lacks the line from {written(line[0])} to {written(line[-1])}"


def compare_drawings(
    theirs: Fields, right: Fields, tolerance: Tolerance, place: str
) -> Differences:
    """Yields the differences in the lines, points and bars of two plots."""
    unmatched = {}
    for kind in DRAWINGS:
        unmatched[kind] = unmatched_rows(theirs.get(kind), right.get(kind), tolerance)
    extra_kinds = {kind for kind in DRAWINGS if unmatched[kind].surplus}
    if OTHER_SHAPES in theirs and OTHER_SHAPES not in right:
        extra_kinds.add(OTHER_SHAPES)

    for kind, (lacking, surplus) in unmatched.items():
        if not lacking:
            continue
        kinds_involved = {kind, *extra_kinds}
        if kind not in theirs and kinds_involved == {LINES, POINTS}:
            how = "joined by a line" if kind == POINTS else "not joined by a line"
            yield ResultDifference(f"Points {how}", place, f"is a plot whose points are {how}")
            continue
        # It may be there as another kind of thing, as bars are in the outline of a histogram.
        has_other_kind_instead = not surplus and bool(extra_kinds - {GUIDES})
        may_mix_lines_and_guides = kinds_involved >= {LINES, GUIDES}
        if has_other_kind_instead or may_mix_lines_and_guides:
            what = f"is a plot that does not draw its {kind} in the way that was expected"
            yield ResultDifference("", place, what, ResultDoubt.DRAWING)
        else:
            yield ResultDifference("", place, describe_lacking(kind, lacking, surplus, tolerance))

    for kind in sorted(extra_kinds - {GUIDES, OTHER_SHAPES}):
        what = f"is a plot with {kind} that were not asked for"
        yield ResultDifference("", place, what, ResultDoubt.DRAWING)


def compare_legends(theirs: Fields, right: Fields, tolerance: Tolerance, place: str) -> Differences:
    """Yields a difference for each name that their legend lacks, or gives to something else."""
    their_legend = theirs.get(LEGEND, {})
    for name, right_points in right.get(LEGEND, {}).items():
        if name not in their_legend:
            yield ResultDifference("Wrong legend", place, f"is a plot whose legend lacks {name!r}")
            continue
        if right_points is None:  # it is not known what the name stands for
            continue
        their_points = their_legend[name]
        unmatched = unmatched_rows(their_points, right_points, tolerance)
        if not unmatched.missing and not unmatched.surplus:
            continue
        doubt = None
        # If they have drawn it in another way, it has other points however it is named.
        if their_points is None or any(compare_drawings(theirs, right, tolerance, place)):
            doubt = ResultDoubt.DRAWING
        what = f"is a plot whose legend gives the name {name!r} to something else"
        yield ResultDifference("Wrong legend", place, what, doubt)
