"""Pairs up the members of two collections, and puts a result's rows in the right result's order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from course.exercises.nearness import wrong_entries
from course.exercises.reading import Table, frozen, number_reading
from course.exercises.spec import Tolerance

NUMBERS = (int, float, complex, Fraction)
MOST_UNPAIRED = 20  # each costs a search through all the others


def sort_key(label: Any) -> tuple:
    """Returns a key by which frozen readings of any types can be sorted together."""
    if isinstance(label, NUMBERS):
        return 0, label.real, label.imag
    if isinstance(label, tuple):
        return 1, [sort_key(item) for item in label]
    if isinstance(label, frozenset):
        return 2, sorted(map(sort_key, label))
    return 3, type(label).__name__, str(label)


def labels_agree(theirs: Any, right: Any, tolerance: Tolerance) -> bool:
    """Says whether two frozen readings are the same, but for the rounding of their numbers."""
    if theirs == right:
        return True
    if isinstance(theirs, tuple) and isinstance(right, tuple) and len(theirs) == len(right):
        return all(labels_agree(*pair, tolerance) for pair in zip(theirs, right, strict=True))
    if isinstance(theirs, NUMBERS) and isinstance(right, NUMBERS):
        return not wrong_entries(number_reading(theirs), number_reading(right), tolerance)
    return False


def pair_up(theirs: Sequence[Any], right: Sequence[Any], tolerance: Tolerance) -> dict[int, int]:
    """Returns the position among `theirs` of each of the `right` labels that is there, by its own.

    If many are missing, those that differ by rounding may be taken for missing too.
    """
    unused = defaultdict(list)
    for position in reversed(range(len(theirs))):
        unused[theirs[position]].append(position)
    pairs = {}
    for position, label in enumerate(right):
        if unused.get(label):
            pairs[position] = unused[label].pop()
    candidates = [position for positions in unused.values() for position in positions]
    candidates.sort(key=lambda position: sort_key(theirs[position]))
    unpaired = [position for position in range(len(right)) if position not in pairs]
    unpaired.sort(key=lambda position: sort_key(right[position]))
    failures = 0
    for position in unpaired:
        fitting = (c for c in candidates if labels_agree(theirs[c], right[position], tolerance))
        partner = next(fitting, None)
        if partner is not None:
            pairs[position] = partner
            candidates.remove(partner)
        elif (failures := failures + 1) > MOST_UNPAIRED:
            break
    return pairs


def rows_of(reading: Any, with_labels: bool = True) -> list[Any] | None:
    """Returns the frozen entries of a sequence or rows of a table, and None for anything else."""
    if isinstance(reading, Table):
        columns = [frozen(column) for column in reading.values]
        if with_labels:
            columns.insert(0, reading.rows)
        return list(zip(*columns, strict=True))
    if isinstance(reading, list) or (isinstance(reading, np.ndarray) and reading.ndim):
        return list(frozen(reading))
    return None


def has_row_labels(reading: Any) -> bool:
    """Says whether this is a table whose labels belong to its rows, wherever those are moved."""
    return isinstance(reading, Table) and not reading.is_numbered


def in_order(reading: Any, positions: list[int]) -> Any:
    """Returns a sequence or a table with its rows taken from these positions."""
    if isinstance(reading, Table):
        values = [in_order(column, positions) for column in reading.values]
        return replace(reading, rows=in_order(reading.rows, positions), values=values)
    if isinstance(reading, np.ndarray):
        return reading[positions]
    return [reading[position] for position in positions]


def cells_of(row: Any) -> list[Any]:
    """Returns the cells of a frozen row. A single value is one cell."""
    return list(row) if isinstance(row, tuple) else [row]


def sorting_cells(row: Any, tolerance: Tolerance) -> tuple:
    """Returns the cells of a row by which the right results are sorted."""
    cells = cells_of(row)
    return tuple(cells[position] for position in tolerance.sorted_by if position < len(cells))


def rearranged(theirs: Any, right: Any, tolerance: Tolerance) -> Any:
    """Returns their sequence or table in the right one's order, or None if its rows are others.

    Unless the order is free, only rows that tie may have changed places.
    """
    is_labelled = has_row_labels(right)
    their_rows = rows_of(theirs, is_labelled)
    right_rows = rows_of(right, is_labelled)
    if their_rows is None or right_rows is None or len(their_rows) != len(right_rows):
        return None
    if tolerance.order != "any":
        for their_row, right_row in zip(their_rows, right_rows, strict=True):
            keys = sorting_cells(their_row, tolerance), sorting_cells(right_row, tolerance)
            if not labels_agree(*keys, tolerance):
                return None
    pairs = pair_up(their_rows, right_rows, tolerance)
    if len(pairs) < len(right_rows) and is_labelled and isinstance(theirs, Table):
        pairs = pair_up(theirs.rows, right.rows, tolerance)  # so that the wrong value is named
    if len(pairs) < len(right_rows):
        return None
    arranged = in_order(theirs, [pairs[position] for position in range(len(right_rows))])
    if isinstance(right, Table) and right.is_numbered and isinstance(arranged, Table):
        return replace(arranged, rows=right.rows) if arranged.is_numbered else arranged
    return arranged
