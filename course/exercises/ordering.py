"""Pairs up the members of two collections, and puts a result's rows in the right order.

`comparing` needs this for dicts, sets, tables and results whose order is free. A *reading* is a
result in standard form, and a *frozen* one can be hashed: see `reading.freeze`. A *label* is any
frozen reading, such as a key or a whole row. `theirs` is always the student's.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from course.exercises.nearness import wrong_entries
from course.exercises.reading import Table, freeze, number_reading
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
    """Maps the position of each of the `right` labels to that of its match among `theirs`.

    A label without a match is left out. If many are, then so may be some that differ by rounding.
    """
    # Equal labels are found by their hashes, and equal ones are used up from the first on.
    unused = defaultdict(list)
    for position in reversed(range(len(theirs))):
        unused[theirs[position]].append(position)
    pairs = {}
    for position, label in enumerate(right):
        if unused.get(label):
            pairs[position] = unused[label].pop()

    # The rest may differ by rounding. With both sides sorted, a match is soon found.
    candidates = list(itertools.chain.from_iterable(unused.values()))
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
            continue
        failures += 1
        if failures > MOST_UNPAIRED:
            break
    return pairs


class Unpaired(NamedTuple):
    """Holds the members of two collections that have no match in the other one."""

    missing: list[Any]  # only the right collection has these
    surplus: list[Any]  # only the student's has these


def left_unpaired(theirs: Sequence[Any], right: Sequence[Any], pairs: dict[int, int]) -> Unpaired:
    """Returns the members that are in none of the `pairs` from `pair_up`."""
    their_paired = set(pairs.values())
    missing = [label for position, label in enumerate(right) if position not in pairs]
    surplus = [label for position, label in enumerate(theirs) if position not in their_paired]
    return Unpaired(missing, surplus)


def frozen_rows(reading: Any, with_labels: bool = True) -> list[Any] | None:
    """Returns the frozen entries of a sequence or rows of a table, and None for anything else."""
    if isinstance(reading, Table):
        columns = [freeze(column) for column in reading.values]
        if with_labels:
            columns.insert(0, reading.rows)
        return list(zip(*columns, strict=True))
    if isinstance(reading, list) or (isinstance(reading, np.ndarray) and reading.ndim):
        return list(freeze(reading))
    return None


def has_row_labels(reading: Any) -> bool:
    """Says whether this is a table whose labels belong to its rows, wherever those are moved."""
    return isinstance(reading, Table) and not reading.is_numbered


def is_numbered_table(reading: Any) -> bool:
    """Says whether this is a table whose row labels only say where each row once stood."""
    return isinstance(reading, Table) and reading.is_numbered


def reordered(reading: Any, positions: list[int]) -> Any:
    """Returns a sequence or a table with its rows taken from these positions."""
    if isinstance(reading, Table):
        values = [reordered(column, positions) for column in reading.values]
        return replace(reading, rows=reordered(reading.rows, positions), values=values)
    if isinstance(reading, np.ndarray):
        return reading[positions]
    return [reading[position] for position in positions]


def cells_of_row(row: Any) -> list[Any]:
    """Returns the cells of a frozen row. A single value is one cell."""
    return list(row) if isinstance(row, tuple) else [row]


def sorting_cells(row: Any, tolerance: Tolerance) -> tuple:
    """Returns the cells of a row by which the right results are sorted."""
    cells = cells_of_row(row)
    return tuple(cells[position] for position in tolerance.sorted_by if position < len(cells))


def rearranged(theirs: Any, right: Any, tolerance: Tolerance) -> Any:
    """Returns their sequence or table in the right one's order, or None if its rows are others.

    Unless the order is free, only rows that tie may have changed places.
    """
    is_labelled = has_row_labels(right)
    their_rows = frozen_rows(theirs, is_labelled)
    right_rows = frozen_rows(right, is_labelled)
    if their_rows is None or right_rows is None or len(their_rows) != len(right_rows):
        return None
    if tolerance.order != "any":
        for their_row, right_row in zip(their_rows, right_rows, strict=True):
            their_key = sorting_cells(their_row, tolerance)
            right_key = sorting_cells(right_row, tolerance)
            if not labels_agree(their_key, right_key, tolerance):
                return None
    pairs = pair_up(their_rows, right_rows, tolerance)
    if len(pairs) < len(right_rows) and is_labelled and isinstance(theirs, Table):
        pairs = pair_up(theirs.rows, right.rows, tolerance)  # so that the wrong value is named
    if len(pairs) < len(right_rows):
        return None
    arranged = reordered(theirs, [pairs[position] for position in range(len(right_rows))])
    if is_numbered_table(right) and is_numbered_table(arranged):
        return replace(arranged, rows=right.rows)  # the old row numbers mean nothing
    return arranged
