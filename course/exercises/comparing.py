"""Compares a student's result with the right one, and says where they differ.

Both are *readings*, the standard form that `reading` gives to a result. Throughout, `theirs` is the
student's, and `place` is how a student would index their result to reach the values at hand.
`find_difference`, `readings_agree` and `parts_agree` are the entry points.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from course.exercises.comparing_plots import compare_drawings, compare_legends
from course.exercises.differences import Differences, ResultDifference, ResultDoubt
from course.exercises.nearness import may_be_precise_enough, may_be_rounding, wrong_entries
from course.exercises.ordering import (
    frozen_rows,
    has_row_labels,
    labels_agree,
    left_unpaired,
    pair_up,
    rearranged,
)
from course.exercises.plots import DRAWINGS, LEGEND, OTHER_SHAPES
from course.exercises.reading import PLOT, Model, Record, Table, Unknown, as_one_array
from course.exercises.spec import Outcomes, Parts, Tolerance
from course.exercises.wording import counted, digits_to_tell_apart, listed, written

WRONG_KIND = "Wrong kind of result"
WRONG_LENGTH = "Wrong length"
WRONG_SHAPE = "Wrong shape"
NAMES_OF_TYPES = {
    type(None): "`None`",
    str: "text",
    list: "a sequence",
    set: "a set",
    dict: "a dict",
}


def describe_reading(reading: Any) -> str:
    """Says what kind of thing a reading stands for, in words that follow "is"."""
    if isinstance(reading, np.ndarray):
        if reading.ndim == 0:
            return "True or False" if reading.dtype == bool else "a single number"
        if reading.shape == (0,):
            return "an empty sequence"
        if reading.ndim == 1:
            return "a sequence of numbers"
        return f"of shape {reading.shape}"
    if isinstance(reading, Table | Record | Model | Unknown):
        return f"of the type {reading.kind[:120]}"
    return NAMES_OF_TYPES.get(type(reading), f"of the type {type(reading).__name__}")


def describe_shape(array: np.ndarray) -> str:
    """Says what shape an array has, in words that follow "is"."""
    return f"of shape {array.shape}" if array.ndim else describe_reading(array)


def value_difference(place: str, theirs: Any, right: Any) -> ResultDifference:
    """Describes two single values, written with enough digits to look different."""
    if isinstance(right, np.integer | int) and isinstance(theirs, float) and theirs.is_integer():
        theirs = int(theirs)  # or its rounding would hide the difference
    digits = digits_to_tell_apart(theirs, right)
    what = f"is `{written(theirs, digits)}`, and should be `{written(right, digits)}`"
    is_text = isinstance(theirs, str) and isinstance(right, str)
    is_spelling = is_text and theirs.strip().lower() == right.strip().lower()
    return ResultDifference("Capitals or spaces differ" if is_spelling else "", place, what)


def length_difference(place: str, theirs: Any, right: Any) -> ResultDifference:
    """Describes two sequences of different lengths."""
    what = f"has {counted(len(theirs), 'entry')}, and should have {len(right)}"
    return ResultDifference(WRONG_LENGTH, place, what)


def converted_like(right: Any, theirs: Any) -> Any:
    """Returns their reading in the type of the right one, if the two types are accepted alike."""
    if isinstance(theirs, Table) and isinstance(right, np.ndarray | list):
        # Labels that nobody asked for do no harm.
        columns = [entries_of(column) for column in theirs.values]
        rows = [as_one_array(list(row)) for row in zip(*columns, strict=True)]
        theirs = theirs.values[0] if theirs.is_series else as_one_array(rows)
    if isinstance(right, list) and isinstance(theirs, np.ndarray) and theirs.ndim:
        return entries_of(theirs)
    if has_no_rows(theirs) and has_no_rows(right):
        return right  # it does not matter how long the rows would have been
    return theirs


def has_no_rows(reading: Any) -> bool:
    """Says whether a reading is an array of length 0."""
    return isinstance(reading, np.ndarray) and reading.shape[:1] == (0,)


def entries_of(sequence: Any) -> list[Any]:
    """Returns the reading of each entry of an array or a list."""
    if isinstance(sequence, list):
        return sequence
    return [sequence[position, ...] for position in range(len(sequence))]


def compare_arrays(
    theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance, place: str
) -> Differences:
    """Yields the first difference between two arrays."""
    if theirs.ndim == right.ndim == 1 and len(theirs) != len(right):
        yield length_difference(place, theirs, right)
        return
    if theirs.shape != right.shape:
        what = f"is {describe_shape(theirs)}, and should be {describe_shape(right)}"
        yield ResultDifference(WRONG_SHAPE, place, what)
        return
    is_wrong = wrong_entries(theirs, right, tolerance)
    if not is_wrong.any():
        return
    index = tuple(np.argwhere(is_wrong)[0].tolist())
    if index:  # a single number has none
        place += str(list(index))
    found = value_difference(place, theirs[index], right[index])
    if may_be_precise_enough(theirs, right, tolerance):
        found = replace(found, doubt=ResultDoubt.PRECISION)
    elif may_be_rounding(theirs, right, tolerance):
        found = replace(found, doubt=ResultDoubt.ROUNDING)
    yield found


def compare_members(
    theirs: Sequence[Any], right: Sequence[Any], pairs: dict[int, int], place: str, noun: str
) -> Differences:
    """Yields a difference if either side has a member that is not in the `pairs` from `pair_up`.

    `noun` is what the message calls a member, such as "key" or "row".
    """
    missing, surplus = left_unpaired(theirs, right, pairs)
    if not missing and not surplus:
        return
    clauses = []
    if missing:
        clauses.append(f"lacks the {noun} `{written(min(missing, key=repr))}`")
    if surplus:
        label = min(surplus, key=repr)
        ending = " too often" if label in right else ", which it should not have"
        clauses.append(f"has the {noun} `{written(label)}`{ending}")

    if missing and surplus:
        name = f"Wrong {noun}"
    elif missing:
        name = f"Missing {noun}"
    else:
        name = f"Extra {noun}"
    doubt = ResultDoubt.TYPE if any(map(is_unknown_result, surplus)) else None
    yield ResultDifference(name, place, listed(clauses), doubt)


def is_unknown_result(reading: Any) -> bool:
    """Says whether a reading stands for something that cannot be compared, but may be right."""
    return isinstance(reading, Unknown) and reading.may_be_right


def compare_labels(
    theirs: list[Any], right: list[Any], tolerance: Tolerance, place: str, noun: str
) -> ResultDifference | None:
    """Returns the difference between two tables' row labels or columns, whose order counts."""
    if labels_agree(tuple(theirs), tuple(right), tolerance):
        return None
    pairs = pair_up(theirs, right, tolerance)
    if found := next(compare_members(theirs, right, pairs, place, noun), None):
        return found
    what = f"has the {noun}s `{written(theirs)}`, not `{written(right)}`"
    return ResultDifference(f"{noun.capitalize()}s out of order", place, what)


def compare_tables(theirs: Table, right: Table, tolerance: Tolerance, place: str) -> Differences:
    """Yields the difference in two tables' labels, or else those in their cells."""
    in_labels = compare_labels(theirs.columns, right.columns, tolerance, place, "column")
    if in_labels is None:
        in_labels = compare_labels(theirs.rows, right.rows, tolerance, place, "row label")
    if in_labels:
        yield in_labels
        return
    columns = zip(right.columns, theirs.values, right.values, strict=True)
    for name, their_column, right_column in columns:
        in_column = next(compare_readings(their_column, right_column, tolerance, place), None)
        if in_column is None:
            continue
        cells = zip(right.rows, entries_of(their_column), entries_of(right_column), strict=True)
        for row, their_cell, right_cell in cells:
            labels = written(row) if right.is_series else f"{written(row)}, {written(name)}"
            cell_place = f"{place}.loc[{labels}]"
            for found in compare_readings(their_cell, right_cell, tolerance, cell_place):
                # Only the whole column shows how large its other numbers are.
                if in_column.doubt is ResultDoubt.ROUNDING:
                    found = replace(found, doubt=ResultDoubt.ROUNDING)
                yield found


def compare_dicts(theirs: dict, right: dict, tolerance: Tolerance, place: str) -> Differences:
    """Yields the difference in two dicts' keys, and then those in their values."""
    their_keys = list(theirs)
    right_keys = list(right)
    pairs = pair_up(their_keys, right_keys, tolerance)
    yield from compare_members(their_keys, right_keys, pairs, place, "key")
    # If the whole result is a dict, the exercise's rule on order holds for each of its values.
    compare = compare_readings if place else compare_in_stated_order
    for right_position, their_position in sorted(pairs.items()):
        key = right_keys[right_position]
        their_value = theirs[their_keys[their_position]]
        yield from compare(their_value, right[key], tolerance, f"{place}[{key!r}]")


def compare_attributes(theirs: dict, right: dict, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two objects' attributes. Theirs may have more of them."""
    for name, wanted in right.items():
        if name in theirs:
            yield from compare_readings(theirs[name], wanted, tolerance, f"{place}.{name}")
        else:
            yield ResultDifference("Missing attribute", place, f"has no `{name}`")


def compare_plots(theirs: dict, right: dict, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two plots, each given as its `plots.plot_fields`."""
    yield from compare_drawings(theirs, right, tolerance, place)
    yield from compare_legends(theirs, right, tolerance, place)
    for name, wanted in right.items():
        if name in (*DRAWINGS, LEGEND, OTHER_SHAPES):
            continue
        if name not in theirs:
            may_be_drawn_otherwise = name == "images" and OTHER_SHAPES in theirs
            doubt = ResultDoubt.DRAWING if may_be_drawn_otherwise else None
            yield ResultDifference(f"No {name}", place, f"has no {name}", doubt)
            continue
        # A student cannot look up a position in our reading of a plot, so none is given.
        for found in compare_readings(theirs[name], wanted, tolerance, ""):
            if found.place:
                subject = f"one entry of its {name}"
            elif isinstance(wanted, str):
                subject = f"its {name}"
            else:
                subject = f"the list of its {name}"
            yield replace(found, place=place, what=f"is a plot in which {subject} {found.what}")


def compare_settings(theirs: Model, right: Model, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two models' settings. A further one may be harmless."""
    yield from compare_attributes(theirs.settings, right.settings, tolerance, place)
    for name, value in theirs.settings.items():
        if name not in right.settings:
            what = f"has `{name}={written(value)}`, which was not asked for"
            yield ResultDifference("", place, what, ResultDoubt.MODEL)


def compare_models(theirs: Model, right: Model, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two scikit-learn models of one kind.

    Their outputs decide, since other settings or another solver can lead to the same model.
    """
    in_learned = list(compare_attributes(theirs.learned, right.learned, tolerance, place))
    if theirs.is_fitted != right.is_fitted:
        what = "has been fitted, and should not be" if theirs.is_fitted else "has not been fitted"
        yield from in_learned or [ResultDifference("", place, what)]
        return

    in_settings = list(compare_settings(theirs, right, tolerance, place))
    if not right.is_fitted and not right.outputs:  # the settings are all that there is
        yield from in_settings
        return
    in_settings = [one for one in in_settings if "random_state" not in one.place + one.what]

    if not right.outputs or not theirs.outputs:
        yield from in_learned
        if in_settings or not right.has_weights:
            yield ResultDifference("", place, "cannot be tried on this input", ResultDoubt.MODEL)
        return

    in_outputs = list(compare_attributes(theirs.outputs, right.outputs, tolerance, place))
    if in_outputs:
        yield from in_learned + in_outputs
        return

    on_new_rows = list(compare_attributes(theirs.new_outputs, right.new_outputs, tolerance, place))
    # If nothing else differs, then chance has broken a tie.
    if on_new_rows and (in_learned or in_settings):
        yield from in_learned
        yield ResultDifference("", place, "does not give what the right model gives for new rows")


def compare_lists(theirs: list, right: list, tolerance: Tolerance, place: str) -> Differences:
    """Yields the difference in two lists' lengths, or else those in their entries."""
    if len(theirs) != len(right):
        yield length_difference(place, theirs, right)
        return
    for position, right_entry in enumerate(right):
        entry_place = f"{place}[{position}]"
        yield from compare_readings(theirs[position], right_entry, tolerance, entry_place)


def compare_unordered(
    theirs: list, right: list, tolerance: Tolerance, place: str, noun: str
) -> Differences:
    """Yields a difference unless two lists have the same members, in whatever order."""
    pairs = pair_up(theirs, right, tolerance)
    yield from compare_members(theirs, right, pairs, place, noun)


def are_of_one_kind(theirs: Any, right: Any) -> bool:
    """Says whether two readings are of one type that can be compared."""
    if type(theirs) is not type(right) or isinstance(theirs, Unknown):
        return False
    return getattr(theirs, "kind", "") == getattr(right, "kind", "")


def compare_readings(theirs: Any, right: Any, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two readings of any types. The order of entries counts."""
    theirs = converted_like(right, theirs)
    if isinstance(right, np.ndarray) and right.ndim and isinstance(theirs, list):
        right = entries_of(right)

    if not are_of_one_kind(theirs, right):
        doubt = ResultDoubt.TYPE if is_unknown_result(theirs) else None
        what = f"is {describe_reading(theirs)}, and should be {describe_reading(right)}"
        yield ResultDifference(WRONG_KIND, place, what, doubt)
    elif isinstance(right, np.ndarray):
        yield from compare_arrays(theirs, right, tolerance, place)
    elif isinstance(right, list):
        yield from compare_lists(theirs, right, tolerance, place)
    elif isinstance(right, dict):
        yield from compare_dicts(theirs, right, tolerance, place)
    elif isinstance(right, set):
        yield from compare_unordered(list(theirs), list(right), tolerance, place, "member")
    elif isinstance(right, Table):
        yield from compare_tables(theirs, right, tolerance, place)
    elif isinstance(right, Record) and right.kind == PLOT:
        yield from compare_plots(theirs.fields, right.fields, tolerance, place)
    elif isinstance(right, Record):
        yield from compare_attributes(theirs.fields, right.fields, tolerance, place)
    elif isinstance(right, Model):
        yield from compare_models(theirs, right, tolerance, place)
    elif isinstance(right, timedelta):
        if abs(theirs - right) > timedelta.resolution:  # it may have been rounded the other way
            yield value_difference(place, theirs, right)
    elif theirs != right:
        yield value_difference(place, theirs, right)
    elif isinstance(right, datetime) and theirs.utcoffset() != right.utcoffset():
        yield replace(value_difference(place, theirs, right), doubt=ResultDoubt.ZONE)


def compare_in_any_order(theirs: Any, right: Any, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two readings whose entries or rows may come in any order."""
    their_rows: list[Any] | None
    if isinstance(theirs, set) and isinstance(right, np.ndarray | list):
        their_rows = list(theirs)
    elif isinstance(right, set) and isinstance(theirs, np.ndarray | list):
        their_rows = frozen_rows(theirs)
    else:
        theirs = converted_like(right, theirs)
        arranged = rearranged(theirs, right, tolerance)
        if arranged is not None:
            yield from compare_readings(arranged, right, tolerance, place)
            return
        has_same_columns = getattr(theirs, "columns", None) == getattr(right, "columns", None)
        if has_row_labels(right) or not has_same_columns:  # then the labels show what is wrong
            yield from compare_readings(theirs, right, tolerance, place)
            return
        their_rows = frozen_rows(theirs, with_labels=False)

    right_rows = list(right) if isinstance(right, set) else frozen_rows(right, with_labels=False)
    if their_rows is None or right_rows is None:  # one of them is no collection
        yield from compare_readings(theirs, right, tolerance, place)
        return
    noun = "row" if isinstance(right, Table) else "entry"
    yield from compare_unordered(their_rows, right_rows, tolerance, place, noun)


def differs_only_in_ties(theirs: Any, right: Any, tolerance: Tolerance, place: str) -> bool:
    """Says whether two sorted results agree once the rows that tie are put in the same order."""
    arranged = rearranged(converted_like(right, theirs), right, tolerance)
    return arranged is not None and not any(compare_readings(arranged, right, tolerance, place))


def compare_in_stated_order(
    theirs: Any, right: Any, tolerance: Tolerance, place: str
) -> Differences:
    """Yields the differences between two readings, under the exercise's rule on order."""
    if tolerance.order == "any":
        yield from compare_in_any_order(theirs, right, tolerance, place)
        return
    found = most_serious(compare_readings(theirs, right, tolerance, place))
    if found is None:
        return
    if tolerance.sorted_by and differs_only_in_ties(theirs, right, tolerance, place):
        if tolerance.ties_are_free:
            return
        found = replace(found, doubt=ResultDoubt.TIES)
    yield found


def most_serious(differences: Differences) -> ResultDifference | None:
    """Returns the first difference that is certainly a mistake, or else the first of all."""
    first = None
    for found in differences:
        if not found.doubt:
            return found
        if first is None:
            first = found
    return first


def find_difference(theirs: Any, right: Any, tolerance: Tolerance) -> ResultDifference | None:
    """Returns the most serious difference between two readings, or None if they agree."""
    try:
        return most_serious(compare_in_stated_order(theirs, right, tolerance, ""))
    except (TypeError, ValueError, LookupError, AttributeError):  # as with a forged reply
        return ResultDifference(WRONG_KIND, "", "cannot be read")


def readings_agree(theirs: Any, right: Any, tolerance: Tolerance) -> bool:
    """Says whether two readings are the same, within the tolerance."""
    are_arrays = isinstance(theirs, np.ndarray) and isinstance(right, np.ndarray)
    are_numbers = are_arrays and theirs.dtype.kind in "bifc" and theirs.size > 0
    is_order_fixed = not tolerance.sorted_by and tolerance.order != "any"
    if are_numbers and is_order_fixed:  # the usual case, which is quicker without any wording
        return theirs.shape == right.shape and not wrong_entries(theirs, right, tolerance).any()
    return find_difference(theirs, right, tolerance) is None


def parts_agree(
    theirs: Parts | None,
    right: Parts | None,
    tolerance: Tolerance,
    which: Iterable[int] | None = None,
) -> bool:
    """Says whether two results agree in all their parts, or in those at the positions `which`.

    None stands for a call that gave no result, and agrees with nothing.
    """
    if theirs is None or right is None:
        return False
    if which is None:
        which = range(len(right))
    return all(readings_agree(theirs[part], right[part], tolerance) for part in which)


def agreement_by_case(
    outcomes: Outcomes, right: list[Parts], tolerance: Tolerance, which: list[int] | None = None
) -> Iterator[bool]:
    """Yields for each case whether its result is right, in all parts or in those of `which`."""
    for their_parts, right_parts in zip(outcomes, right, strict=True):
        yield parts_agree(their_parts, right_parts, tolerance, which)
