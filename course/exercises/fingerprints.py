"""Reduces a result to two numbers, its *fingerprint*.

A released notebook holds only the fingerprints of what most declared mistakes give, which keeps it
small. The self-check names a mistake if the student's results have nearly the same ones. So results
that differ by rounding have to get fingerprints that are close, which no hash would give.

A *reading* is a result in the standard form of `reading`, and a *frozen* one can be hashed.
"""

import zlib
from typing import Any

import numpy as np

from course.exercises.nearness import as_floats
from course.exercises.ordering import (
    frozen_rows,
    has_row_labels,
    is_numbered_table,
    reordered,
    sort_key,
)
from course.exercises.reading import Model, Record, Table
from course.exercises.spec import Outcomes, Parts, Tolerance

STEPS = 10_000  # a fingerprint tells numbers apart that differ by one part in this many
NOT_FINITE = 97  # stands for NaN and infinity
LAST_DIGITS_MODULUS = 97
LARGEST_TOLD_APART = 1000  # of two whole numbers in a row, by their size alone


def text_number(value: Any) -> float:
    """Returns a number that stands for this text or label, the same in every process."""
    if isinstance(value, float):
        is_whole = value.is_integer() and abs(value) < 1e6
        value = int(value) if is_whole else float(f"{value:.6g}")
    checksum = zlib.crc32(repr(value).encode(errors="replace"))
    return 1 + checksum % 100_000 / 1000


def label_numbers(label: Any) -> list[float]:
    """Returns numbers that stand for a frozen reading."""
    if isinstance(label, frozenset):
        label = tuple(sorted(label, key=sort_key))
    if isinstance(label, tuple):
        numbers = []
        for item in label:
            numbers += label_numbers(item)
        return numbers
    return [text_number(label)]


def array_numbers(array: np.ndarray, right: Any, unit: float) -> list[float]:
    """Returns numbers that stand for an array: its entries, and then its shape.

    Entries above `unit` are put on a log scale, so that a large one does not hide the others.
    """
    right_kind = right.dtype.kind if isinstance(right, np.ndarray) else ""
    entries = as_floats(array).ravel()
    with np.errstate(all="ignore"):
        numbers = np.arcsinh(entries.real / unit)
        if right_kind == "c" or entries.imag.any():
            numbers = np.concatenate([numbers, np.arcsinh(entries.imag / unit)])
        elif right_kind == "i":
            # On a log scale, large whole numbers that differ by 1 would look alike.
            last_digits = np.round(entries.real) % LAST_DIGITS_MODULUS
            numbers += np.where(abs(entries) > LARGEST_TOLD_APART, last_digits, 0)
    numbers[~np.isfinite(numbers)] = NOT_FINITE
    return [*numbers.tolist(), *array.shape]


def numbers_for(reading: Any, right: Any, unit: float) -> list[float]:
    """Returns a reading as numbers. `right` is the reading in its place in the right result."""
    if isinstance(reading, np.ndarray):
        return array_numbers(reading, right, unit)
    if isinstance(reading, set):
        return label_numbers(frozenset(reading))
    if isinstance(reading, Table):
        labels = label_numbers((reading.kind, *reading.rows, *reading.columns))
        return labels + numbers_for(reading.values, getattr(right, "values", None), unit)
    if isinstance(reading, Model):
        settings = {} if reading.is_fitted else reading.settings
        return numbers_for([reading.kind, settings, *reading.behaviour], None, unit)
    if isinstance(reading, Record):
        # As in a comparison, an object's own further attributes do not count.
        known = right.fields if isinstance(right, Record) else reading.fields
        fields = {name: item for name, item in reading.fields.items() if name in known}
        return [text_number(reading.kind), *numbers_for(fields, known, unit)]
    if isinstance(reading, dict):
        numbers = []
        for key in sorted(reading, key=sort_key):
            wanted = right.get(key) if isinstance(right, dict) else None
            numbers += label_numbers(key) + numbers_for(reading[key], wanted, unit)
        return numbers
    if isinstance(reading, list):
        has_same_length = isinstance(right, list) and len(right) == len(reading)
        numbers = [len(reading)]
        for position, item in enumerate(reading):
            wanted = right[position] if has_same_length else None
            numbers += numbers_for(item, wanted, unit)
        return numbers
    return [text_number(reading)]


def sorted_rows(reading: Any) -> Any:
    """Returns a sequence or a table in one fixed order, and anything else as it is."""
    rows = frozen_rows(reading, has_row_labels(reading))
    if rows is None:
        return reading
    positions = sorted(range(len(rows)), key=lambda position: sort_key(rows[position]))
    arranged = reordered(reading, positions)
    if is_numbered_table(reading):
        arranged.rows = reading.rows
    return arranged


def fingerprints_of(outcomes: Outcomes, right: list[Parts], tolerance: Tolerance) -> np.ndarray:
    """Returns the fingerprint of each part of the result for each case.

    The array has the shape (cases, parts, 2), and holds NaN where a case has no result.
    """
    # Below this size, numbers are told apart by their difference and not by their ratio.
    unit = min((tolerance.absolute + tolerance.at_zero) * STEPS, 0.01) or 1e-300
    fingerprints = np.full((len(outcomes), len(right[0]), 2), np.nan)
    for case, parts in enumerate(outcomes):
        for part, reading in enumerate(parts or ()):
            if tolerance.order == "any":
                reading = sorted_rows(reading)
            numbers = np.array(numbers_for(reading, right[case][part], unit), float)
            # Two weighted sums. The weights are arbitrary, and differ by position and by case.
            angles = ((np.arange(len(numbers)) + 1.0) * 0.7548 + case * 2.39) ** 2
            fingerprints[case, part, 0] = numbers @ np.cos(angles)
            fingerprints[case, part, 1] = numbers @ np.sin(angles)
    return fingerprints * STEPS
