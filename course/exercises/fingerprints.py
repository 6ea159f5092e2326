"""Reduces results to a few numbers, which is all that reaches a notebook of a known mistake."""

import zlib
from typing import Any

import numpy as np

from course.exercises.nearness import as_floats
from course.exercises.ordering import has_row_labels, in_order, rows_of, sort_key
from course.exercises.reading import Model, Record, Table
from course.exercises.spec import Outcomes, Parts, Tolerance

STEPS = 10_000  # a fingerprint tells numbers apart that differ by one part in this many
NOT_FINITE = 97
LARGEST_TOLD_APART = 1000  # of two whole numbers in a row, by their size alone


def text_number(value: Any) -> float:
    """Returns a number that stands for this text or label, the same in every process."""
    if isinstance(value, float):
        value = int(value) if value.is_integer() and abs(value) < 1e6 else float(f"{value:.6g}")
    return 1 + zlib.crc32(repr(value).encode(errors="replace")) % 100_000 / 1000


def label_numbers(label: Any) -> list[float]:
    """Returns numbers that stand for a frozen reading."""
    if isinstance(label, frozenset):
        label = tuple(sorted(label, key=sort_key))
    if isinstance(label, tuple):
        return [number for item in label for number in label_numbers(item)]
    return [text_number(label)]


def array_numbers(array: np.ndarray, right: Any, unit: float) -> list[float]:
    """Returns the entries, of which those above `unit` are on a log scale so that none hides
    another, and then the shape."""
    right_kind = right.dtype.kind if isinstance(right, np.ndarray) else ""
    entries = as_floats(array).ravel()
    with np.errstate(all="ignore"):
        numbers = np.arcsinh(entries.real / unit)
        if right_kind == "c" or entries.imag.any():
            numbers = np.concatenate([numbers, np.arcsinh(entries.imag / unit)])
        elif right_kind == "i":
            last_digits = np.round(entries.real) % NOT_FINITE
            numbers += np.where(abs(entries) > LARGEST_TOLD_APART, last_digits, 0)
    numbers = np.nan_to_num(numbers, nan=NOT_FINITE, posinf=NOT_FINITE, neginf=NOT_FINITE)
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
        telling = [reading.outputs, reading.new_outputs] if reading.outputs else [reading.learned]
        settings = {} if reading.is_fitted else reading.settings
        return numbers_for([reading.kind, settings, *telling], None, unit)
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
        is_like = isinstance(right, list) and len(right) == len(reading)
        numbers = [len(reading)]
        for position, item in enumerate(reading):
            numbers += numbers_for(item, right[position] if is_like else None, unit)
        return numbers
    return [text_number(reading)]


def sorted_rows(reading: Any) -> Any:
    """Returns a sequence or a table in one fixed order, and anything else as it is."""
    rows = rows_of(reading, has_row_labels(reading))
    if rows is None:
        return reading
    positions = sorted(range(len(rows)), key=lambda position: sort_key(rows[position]))
    arranged = in_order(reading, positions)
    if isinstance(reading, Table) and reading.is_numbered:
        arranged.rows = reading.rows
    return arranged


def fingerprints_of(outcomes: Outcomes, right: list[Parts], tolerance: Tolerance) -> np.ndarray:
    """Returns two numbers for each case and part, which stand for its value. They are NaN where
    there is none."""
    unit = min((tolerance.absolute + tolerance.at_zero) * STEPS, 0.01) or 1e-300
    fingerprints = np.full((len(outcomes), len(right[0]), 2), np.nan)
    for case, parts in enumerate(outcomes):
        for part, reading in enumerate(parts or ()):
            if tolerance.order == "any":
                reading = sorted_rows(reading)
            numbers = np.array(numbers_for(reading, right[case][part], unit), float)
            angles = (np.arange(len(numbers)) + 1.0) * 0.7548 + case * 2.39
            fingerprints[case, part] = numbers @ np.cos(angles**2), numbers @ np.sin(angles**2)
    return fingerprints * STEPS
