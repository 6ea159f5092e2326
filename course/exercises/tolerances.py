"""Works out how an exercise's results are compared, from the right results. Staff only.

`comparison_rules_for` is the entry point. It sets the margins for numbers and the rule on order.
Where the author has left something open, it also writes a *notice*, which the release shows to
them. A *residue* is what rounding leaves of a number that should be zero: see `rounding`.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from course.exercises.declaration import Declaration, DeclarationError
from course.exercises.nearness import ROUNDING_ERROR, magnitudes_of
from course.exercises.ordering import cells_of_row, frozen_rows, has_row_labels, sort_key
from course.exercises.plots import DRAWINGS, OTHER_SHAPES
from course.exercises.reading import (
    PLOT,
    Model,
    Record,
    Table,
    Unknown,
    arrays_in,
    freeze,
    pieces_of,
)
from course.exercises.rounding import Residues, inexact_arrays
from course.exercises.spec import Parts, Tolerance
from course.exercises.wording import written

USUAL_TOLERANCE = 1e-5
USUAL_FLOOR = 1e-8  # what an iterative method may leave where the right number is zero
ROUNDING_OF_FLOATS = 1e-9  # the most that a long calculation loses, as a share of its result
NEGLIGIBLE = 0.1  # a margin that is this share of another adds nothing worth a word
SMALLEST_RESIDUE = 1e-19  # of numbers near 1
ROOM_FOR_NOISE = 100  # another method's rounding may be this many times the reference's
WIDEST_ROWS = 4  # a wider array is a matrix, and not a list of rows that were sorted
Rows = list[list[Any]]
"""One result, as a list of cells for each of its rows."""


def is_blank(plot: Record) -> bool:
    """Says whether a plot shows nothing that can be compared."""
    return plot.fields.keys().isdisjoint([*DRAWINGS, "images"])


def why_not_comparable(reading: Any) -> str:
    """Says what in a right result cannot be compared, to follow "its result". It may be nothing."""
    for piece in pieces_of(reading):
        if isinstance(piece, Unknown):
            return f"holds a {piece.kind}, which cannot be compared"
        if isinstance(piece, Record) and piece.kind == PLOT and is_blank(piece):
            return "is a plot with no lines, points, bars or images, so it cannot be compared"
        if isinstance(piece, Record) and not piece.fields:
            return f"holds a {piece.kind}, which has nothing public to compare"
        is_fitted_model = isinstance(piece, Model) and piece.is_fitted
        if is_fitted_model and not piece.outputs and not piece.has_weights:
            return f"is a {piece.kind} that accepts no argument, so it cannot be compared"
    return ""


@dataclass(frozen=True)
class Scale:
    """Holds the range of the right numbers' sizes, other than zero. With none, both are 1."""

    smallest: float
    largest: float

    @classmethod
    def of(cls, results: list[Parts]) -> "Scale":
        """Measures these results, their keys and labels included."""
        sizes: list[float] = []
        for piece in pieces_of(results):
            if isinstance(piece, np.ndarray | float | complex):
                numbers = np.asarray(piece)
                magnitudes = magnitudes_of(numbers)
                if magnitudes.any() and numbers.dtype != bool:
                    sizes.append(float(magnitudes[magnitudes > 0].min()))
                    sizes.append(float(magnitudes.max()))
        return cls(min(sizes, default=1), max(sizes, default=1))


def power_of_ten_near(number: float) -> float:
    """Returns the nearest power of ten, which is the same on every machine."""
    return float(f"1e{round(math.log10(number))}") if number > 0 else 0


def doubtful_margin(scale: Scale, residues: Residues) -> float:
    """Returns the error that a right method may have, although the right number is smaller."""
    if scale.largest >= USUAL_FLOOR:
        return power_of_ten_near(USUAL_FLOOR * min(1, scale.largest))
    are_as_small_as_residues = SMALLEST_RESIDUE <= scale.largest <= ROUNDING_ERROR
    if are_as_small_as_residues and not residues.any_is_steady:
        return ROUNDING_ERROR
    return 0


def coarsest_precision(results: list[Parts]) -> float:
    """Returns the relative spacing of the least precise kind of float in the results."""
    return max((float(np.finfo(array.dtype).eps) for array in inexact_arrays(results)), default=0)


def results_as_rows(results: list[Parts]) -> list[Rows]:
    """Returns each part of each result that is a list of rows with several cells.

    It returns none unless all those rows have one width, as they have in a list that was sorted.
    """
    tables = []
    for reading in itertools.chain.from_iterable(results):
        frozen = frozen_rows(reading, has_row_labels(reading)) or []
        rows = [cells_of_row(row) for row in frozen]
        widths = {len(row) for row in rows}
        if isinstance(reading, np.ndarray) and max(widths, default=0) > WIDEST_ROWS:
            return []
        if len(widths) == 1 and min(widths) > 1:
            tables.append(rows)
    widths_of_all = {len(rows[0]) for rows in tables}
    return tables if len(widths_of_all) == 1 else []


def rounded_key(cell: Any) -> tuple:
    """Returns a key to sort by, in which numbers that differ only by rounding are equal."""
    return sort_key(float(f"{cell:.12g}") if isinstance(cell, float) else cell)


def observed_sorting_cells(tables: list[Rows]) -> tuple[int, ...]:
    """Returns the positions of the cells that rise in every table, or fall in every table."""
    if not tables:
        return ()
    width = len(tables[0][0])
    positions = []
    for position in range(width):
        ever_rises = False
        ever_falls = False
        for rows in tables:
            keys = [rounded_key(row[position]) for row in rows]
            for key, next_key in itertools.pairwise(keys):
                ever_rises |= key < next_key
                ever_falls |= key > next_key
        if ever_rises != ever_falls:
            positions.append(position)
    return tuple(positions)


def describe_first_tie(tables: list[Rows], positions: tuple[int, ...]) -> str:
    """Describes two rows that differ, but not in the cells at these positions. It may be empty."""
    if not positions:
        return ""
    for rows in tables:
        for row, next_row in itertools.pairwise(rows):
            key = [rounded_key(row[position]) for position in positions]
            next_key = [rounded_key(next_row[position]) for position in positions]
            if key == next_key and row != next_row:
                return f"{written(tuple(row))} and {written(tuple(next_row))}"
    return ""


def names_of_cells(reading: Any) -> list[Any]:
    """Returns what an author calls each cell of a result's rows, if it has rows."""
    if isinstance(reading, Table):
        names = ["values"] if reading.is_series else reading.columns
        return ["index", *names] if has_row_labels(reading) else names
    if isinstance(reading, list) and reading and isinstance(reading[0], dict):
        return [key for key, _ in freeze(reading[0])]
    rows = frozen_rows(reading)
    if rows and isinstance(rows[0], tuple):
        return list(range(len(rows[0])))
    return []


def stated_sorting_cells(exercise: Declaration, results: list[Parts]) -> tuple[int, ...]:
    """Returns the positions of the cells that `sorted_by` names. Raises DeclarationError."""
    stated = exercise.sorted_by
    wanted = [stated] if isinstance(stated, str | int) else list(stated)
    if not wanted:
        return ()
    readings = itertools.chain.from_iterable(results)
    names = max(map(names_of_cells, readings), key=len)  # an empty result has fewer
    if not set(wanted) <= set(names):
        has = f"have {written(names)}" if names else "have no cells to sort by"
        raise DeclarationError(f"`sorted_by` is {stated!r}, but the rows of the result {has}.")
    return tuple(names.index(name) for name in wanted)


@dataclass(frozen=True)
class ComparisonRules:
    """Holds an exercise's tolerance, and what its author should know about it."""

    tolerance: Tolerance
    notices: list[str]


def scale_notices(results: list[Parts], scale: Scale, doubtful: float) -> Iterator[str]:
    """Yields a sentence if a right method's rounding could be larger than a right number."""
    array_scales = [Scale.of([[array]]) for array in arrays_in(results)]
    is_tiny_in_its_array = any(one.smallest < ROUNDING_ERROR * one.largest for one in array_scales)
    is_tiny_overall = scale.smallest < doubtful * ROUNDING_ERROR / USUAL_FLOOR
    are_all_tiny = scale.largest < doubtful
    if is_tiny_in_its_array or is_tiny_overall or are_all_tiny:
        yield (
            f"some of its numbers are as small as {scale.smallest:.1g}, and each is compared at "
            "its own scale. An answer that differs only in those is flagged. If they matter, say "
            "`absolute_tolerance=0`. If not, give it the error that you accept in those, and "
            "`tolerance` the share that you accept in the others."
        )


def has_fractions(results: list[Parts]) -> bool:
    """Says whether any right number is a `Fraction` or a `Decimal` that is not whole."""
    for array in arrays_in(results):
        if array.dtype != object:
            continue
        for number in array.flat:
            if isinstance(number, Fraction) and number.denominator != 1:
                return True
    return False


def rules_for_numbers(
    exercise: Declaration, results: list[Parts], residues: Residues
) -> ComparisonRules:
    """Returns the margins for numbers, from what the author has stated and the right results.

    `spec.Tolerance` explains each margin.
    """
    scale = Scale.of(results)
    notices: list[str] = []
    rounding = max(ROUNDING_ERROR, 8 * coarsest_precision(results))
    usual = max(USUAL_TOLERANCE, rounding)
    relative = usual if exercise.tolerance is None else max(exercise.tolerance, rounding)
    at_zero = power_of_ten_near(ROOM_FOR_NOISE * residues.noise)
    absolute = exercise.absolute_tolerance
    doubtful = None
    if absolute is None:
        # There is room for an error around zero, but never so much that it hides a real number.
        floor = max(USUAL_FLOOR, ROUNDING_ERROR * scale.largest)
        at_zero = max(at_zero, power_of_ten_near(min(floor, USUAL_TOLERANCE * scale.smallest)))
        smallest_margin = min(relative, USUAL_TOLERANCE) * scale.smallest
        absolute = power_of_ten_near(min(floor, NEGLIGIBLE * smallest_margin))
        doubtful = doubtful_margin(scale, residues)
        notices += scale_notices(results, scale, doubtful)
        doubtful *= min(1, relative / USUAL_TOLERANCE)  # a stricter author leaves less in doubt

    doubtful_share = 0.0
    stated_absolute = exercise.absolute_tolerance or 0
    usual_adds_to_stated = 0 < NEGLIGIBLE * stated_absolute < usual * scale.largest
    if exercise.tolerance is None and usual_adds_to_stated:
        # It may be all the error that is accepted, or only room around zero.
        relative = rounding
        doubtful_share = usual
        notices.append(
            f"its numbers are as large as {scale.largest:.2g}, so the usual tolerance would add to "
            "your `absolute_tolerance`. An answer that needs both is flagged. Say `tolerance=0` to "
            f"refuse it, or `tolerance={usual:.0e}` to accept it."
        )
    elif exercise.tolerance is None and has_fractions(results):
        doubtful_share = ROUNDING_OF_FLOATS
        notices.append(
            "its results are exact fractions, so an answer that gives floats near them is flagged. "
            f"Say `tolerance=0` to refuse it, or `tolerance={ROUNDING_OF_FLOATS}` to accept it."
        )
    tolerance = Tolerance(
        relative=relative,
        absolute=absolute,
        at_zero=at_zero if at_zero > absolute else 0,
        exact=math.inf if exercise.tolerance else stated_absolute,
        doubtful=doubtful,
        doubtful_share=doubtful_share,
    )
    return ComparisonRules(tolerance, notices)


def comparison_rules_for(
    exercise: Declaration, results: list[Parts], residues: Residues
) -> ComparisonRules:
    """Returns how to compare with these right results, which have been cleared of residues."""
    numbers = rules_for_numbers(exercise, results, residues)
    notices = list(numbers.notices)
    records = [piece for piece in pieces_of(results) if isinstance(piece, Record)]
    if any(record.kind == PLOT and OTHER_SHAPES in record.fields for record in records):
        notices.append(
            "its plot has shapes other than lines, points, bars and images, such as a filled area. "
            "Those are not compared, unless you give it a `reader`."
        )
    sorted_by = stated_sorting_cells(exercise, results)
    if not sorted_by and exercise.order is None:
        tables = results_as_rows(results)
        observed = observed_sorting_cells(tables)
        if tie := describe_first_tie(tables, observed):
            sorted_by = observed
            notices.append(
                f"its results look sorted, and some rows tie, such as {tie}. An answer that orders "
                'those otherwise is flagged. To accept that, give `sorted_by` or `order="any"`. '
                'If only your order is right, give `order="exact"`.'
            )
    tolerance = replace(
        numbers.tolerance,
        order=exercise.order,
        sorted_by=sorted_by,
        ties_are_free=exercise.sorted_by != (),
    )
    return ComparisonRules(tolerance, notices)
