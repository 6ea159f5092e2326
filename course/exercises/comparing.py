"""Compares readings, and says where they first differ in the terms of their own type."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from course.exercises.comparing_plots import between_drawings, between_legends
from course.exercises.differences import Difference, Differences, Doubt
from course.exercises.nearness import may_be_precise_enough, may_be_rounding, wrong_entries
from course.exercises.ordering import has_row_labels, labels_agree, pair_up, rearranged, rows_of
from course.exercises.plots import DRAWINGS, LEGEND, OTHER_SHAPES
from course.exercises.reading import PLOT, Model, Record, Table, Unknown, joined
from course.exercises.spec import Parts, Tolerance
from course.exercises.wording import counted, digits_to_tell_apart, listed, written

WRONG_KIND = "Wrong kind of result"
WRONG_LENGTH = "Wrong length"
NAMES_OF_TYPES = {
    type(None): "`None`",
    str: "text",
    list: "a sequence",
    set: "a set",
    dict: "a dict",
}


def described(reading: Any) -> str:
    """Says what kind of thing a reading stands for."""
    if isinstance(reading, np.ndarray) and reading.ndim == 0:
        return "True or False" if reading.dtype == bool else "a single number"
    if isinstance(reading, np.ndarray) and reading.shape == (0,):
        return "an empty sequence"
    if isinstance(reading, np.ndarray):
        return "a sequence of numbers" if reading.ndim == 1 else f"of shape {reading.shape}"
    if isinstance(reading, Table | Record | Model | Unknown):
        return f"of the type {reading.kind[:120]}"
    return NAMES_OF_TYPES.get(type(reading), f"of the type {type(reading).__name__}")


def unequal(place: str, theirs: Any, right: Any) -> Difference:
    """Describes two single values, written with enough digits to look different."""
    if isinstance(right, np.integer | int) and isinstance(theirs, float) and theirs.is_integer():
        theirs = int(theirs)  # or its rounding would hide the difference
    digits = digits_to_tell_apart(theirs, right)
    what = f"is `{written(theirs, digits)}`, and should be `{written(right, digits)}`"
    is_text = isinstance(theirs, str) and isinstance(right, str)
    is_spelling = is_text and theirs.strip().lower() == right.strip().lower()
    return Difference("Capitals or spaces differ" if is_spelling else "", place, what)


def wrong_length(place: str, theirs: Any, right: Any) -> Difference:
    """Describes two sequences of different lengths."""
    what = f"has {counted(len(theirs), 'entry')}, and should have {len(right)}"
    return Difference(WRONG_LENGTH, place, what)


def as_kind_of(right: Any, theirs: Any) -> Any:
    """Returns their reading in the form of the right one, where the two are taken alike."""
    if isinstance(theirs, Table) and isinstance(right, np.ndarray | list):
        # Labels that nobody asked for do no harm.
        columns = [entries_of(column) for column in theirs.values]
        rows = [joined(list(row)) for row in zip(*columns, strict=True)]
        theirs = theirs.values[0] if theirs.is_series else joined(rows)
    if isinstance(right, list) and isinstance(theirs, np.ndarray) and theirs.ndim:
        return entries_of(theirs)
    is_empty = isinstance(theirs, np.ndarray) and theirs.shape[:1] == (0,)
    if is_empty and isinstance(right, np.ndarray) and right.shape[:1] == (0,):
        return right  # no rows, however long they would have been
    return theirs


def entries_of(sequence: Any) -> list[Any]:
    """Returns the reading of each entry of an array or a list."""
    if isinstance(sequence, list):
        return sequence
    return [sequence[position, ...] for position in range(len(sequence))]


def between_arrays(
    theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance, place: str
) -> Differences:
    """Yields the first difference between two arrays."""
    if theirs.ndim == right.ndim == 1 and len(theirs) != len(right):
        yield wrong_length(place, theirs, right)
    elif theirs.shape != right.shape:
        got, wanted = (f"of shape {a.shape}" if a.ndim else described(a) for a in (theirs, right))
        yield Difference("Wrong shape", place, f"is {got}, and should be {wanted}")
    elif (wrong := wrong_entries(theirs, right, tolerance)).any():
        first = tuple(np.argwhere(wrong)[0].tolist())
        found = unequal(f"{place}{list(first) or ''}", theirs[first], right[first])
        if may_be_precise_enough(theirs, right, tolerance):
            found = replace(found, doubt=Doubt.PRECISION)
        elif may_be_rounding(theirs, right, tolerance):
            found = replace(found, doubt=Doubt.ROUNDING)
        yield found


def between_members(
    theirs: Sequence[Any], right: Sequence[Any], pairs: dict[int, int], place: str, word: str
) -> Differences:
    """Yields a difference if a key, label or member is not among the `pairs` from `pair_up`."""
    paired = set(pairs.values())
    missing = [label for position, label in enumerate(right) if position not in pairs]
    surplus = [label for position, label in enumerate(theirs) if position not in paired]
    said = []
    if missing:
        said.append(f"lacks the {word} `{written(min(missing, key=repr))}`")
    if surplus:
        label = min(surplus, key=repr)
        how = " too often" if label in right else ", which it should not have"
        said.append(f"has the {word} `{written(label)}`{how}")
    if said:
        kind = "Wrong" if missing and surplus else "Missing" if missing else "Extra"
        is_unknown = any(isinstance(label, Unknown) and label.may_be_right for label in surplus)
        yield Difference(f"{kind} {word}", place, listed(said), Doubt.TYPE if is_unknown else None)


def between_labels(
    theirs: list[Any], right: list[Any], tolerance: Tolerance, place: str, word: str
) -> Difference | None:
    """Returns the difference between two tables' row labels or columns, whose order counts."""
    if labels_agree(tuple(theirs), tuple(right), tolerance):
        return None
    what = f"has the {word}s `{written(theirs)}`, not `{written(right)}`"
    out_of_order = Difference(f"{word.capitalize()}s out of order", place, what)
    pairs = pair_up(theirs, right, tolerance)
    return next(between_members(theirs, right, pairs, place, word), out_of_order)


def between_tables(theirs: Table, right: Table, tolerance: Tolerance, place: str) -> Differences:
    """Yields the difference in the labels, or else those in the cells."""
    found = between_labels(theirs.columns, right.columns, tolerance, place, "column")
    found = found or between_labels(theirs.rows, right.rows, tolerance, place, "row label")
    if found:
        yield found
        return
    for name, column, wanted in zip(right.columns, theirs.values, right.values, strict=True):
        whole = next(between(column, wanted, tolerance, place), None)
        if whole is None:
            continue
        for row, *cells in zip(right.rows, entries_of(column), entries_of(wanted), strict=True):
            labels = written(row) if right.is_series else f"{written(row)}, {written(name)}"
            for found in between(cells[0], cells[1], tolerance, f"{place}.loc[{labels}]"):
                # Only the whole column shows how large its other numbers are.
                yield replace(found, doubt=whole.doubt) if whole.doubt is Doubt.ROUNDING else found


def between_dicts(theirs: dict, right: dict, tolerance: Tolerance, place: str) -> Differences:
    """Yields the difference in the keys, and then those in the values."""
    their_keys, right_keys = list(theirs), list(right)
    pairs = pair_up(their_keys, right_keys, tolerance)
    yield from between_members(their_keys, right_keys, pairs, place, "key")
    for position, partner in sorted(pairs.items()):
        key = right_keys[position]
        compare = in_stated_order if not place else between
        yield from compare(theirs[their_keys[partner]], right[key], tolerance, f"{place}[{key!r}]")


def between_fields(theirs: dict, right: dict, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two objects' attributes. Theirs may have more of them."""
    for name, wanted in right.items():
        if name in theirs:
            yield from between(theirs[name], wanted, tolerance, f"{place}.{name}")
        else:
            yield Difference("Missing attribute", place, f"has no `{name}`")


def between_plots(theirs: dict, right: dict, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between the fields of two plots."""
    yield from between_drawings(theirs, right, tolerance, place)
    yield from between_legends(theirs, right, tolerance, place)
    for name, wanted in right.items():
        if name in (*DRAWINGS, LEGEND, OTHER_SHAPES):
            continue
        if name not in theirs:
            doubt = Doubt.DRAWING if name == "images" and OTHER_SHAPES in theirs else None
            yield Difference(f"No {name}", place, f"has no {name}", doubt)
            continue
        # A student cannot look up a position in our reading of a plot, so none is given.
        for found in between(theirs[name], wanted, tolerance, ""):
            subject = f"its {name}" if isinstance(wanted, str) else f"the list of its {name}"
            if found.place:
                subject = f"one entry of its {name}"
            yield replace(found, place=place, what=f"is a plot in which {subject} {found.what}")


def between_models(theirs: Model, right: Model, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two models of one kind.

    What they give decides, since other settings or another solver can lead to the same model.
    """

    def differences(field: str) -> list[Difference]:
        return list(between_fields(getattr(theirs, field), getattr(right, field), tolerance, place))

    learned = differences("learned")
    if theirs.is_fitted != right.is_fitted:
        what = "has been fitted, and should not be" if theirs.is_fitted else "has not been fitted"
        yield from learned or [Difference("", place, what)]
        return
    further = []
    for name, value in theirs.settings.items():
        if name not in right.settings:
            what = f"has `{name}={written(value)}`, which was not asked for"
            further.append(Difference("", place, what, Doubt.MODEL))
    if not (right.is_fitted or right.outputs):
        yield from differences("settings") + further
        return
    settings = differences("settings") + further
    settings = [one for one in settings if "random_state" not in one.place + one.what]
    if not (right.outputs and theirs.outputs):
        yield from learned
        if settings or not right.has_weights:
            yield Difference("", place, "cannot be tried on this input", Doubt.MODEL)
    elif outputs := differences("outputs"):
        yield from learned + outputs
    elif differences("new_outputs") and (learned or settings):  # or else chance has broken a tie
        yield from learned
        yield Difference("", place, "does not give what the right model gives for new rows")


def between(theirs: Any, right: Any, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two readings. `place` is how a student would name theirs."""
    theirs = as_kind_of(right, theirs)
    if isinstance(right, np.ndarray) and right.ndim and isinstance(theirs, list):
        right = entries_of(right)
    is_same_kind = getattr(theirs, "kind", "") == getattr(right, "kind", "")
    if type(theirs) is not type(right) or not is_same_kind or isinstance(theirs, Unknown):
        doubt = Doubt.TYPE if isinstance(theirs, Unknown) and theirs.may_be_right else None
        what = f"is {described(theirs)}, and should be {described(right)}"
        yield Difference(WRONG_KIND, place, what, doubt)
    elif isinstance(right, np.ndarray):
        yield from between_arrays(theirs, right, tolerance, place)
    elif isinstance(right, list) and len(theirs) != len(right):
        yield wrong_length(place, theirs, right)
    elif isinstance(right, list):
        for position, pair in enumerate(zip(theirs, right, strict=True)):
            yield from between(*pair, tolerance, f"{place}[{position}]")
    elif isinstance(right, dict):
        yield from between_dicts(theirs, right, tolerance, place)
    elif isinstance(right, set):
        members = list(theirs), list(right)
        yield from between_members(*members, pair_up(*members, tolerance), place, "member")
    elif isinstance(right, Table):
        yield from between_tables(theirs, right, tolerance, place)
    elif isinstance(right, Record):
        compare = between_plots if right.kind == PLOT else between_fields
        yield from compare(theirs.fields, right.fields, tolerance, place)
    elif isinstance(right, Model):
        yield from between_models(theirs, right, tolerance, place)
    elif isinstance(right, timedelta):
        if abs(theirs - right) > timedelta.resolution:  # it may have been rounded the other way
            yield unequal(place, theirs, right)
    elif theirs != right:
        yield unequal(place, theirs, right)
    elif isinstance(right, datetime) and theirs.utcoffset() != right.utcoffset():
        yield replace(unequal(place, theirs, right), doubt=Doubt.ZONE)


def in_any_order(theirs: Any, right: Any, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two readings whose entries or rows may come in any order."""
    if isinstance(theirs, set) and isinstance(right, np.ndarray | list):
        their_rows: list[Any] | None = list(theirs)
    elif isinstance(right, set) and isinstance(theirs, np.ndarray | list):
        their_rows = rows_of(theirs)
    else:
        theirs = as_kind_of(right, theirs)
        arranged = rearranged(theirs, right, tolerance)
        is_like = getattr(theirs, "columns", None) == getattr(right, "columns", None)
        if arranged is not None or has_row_labels(right) or not is_like:
            yield from between(theirs if arranged is None else arranged, right, tolerance, place)
            return
        their_rows = rows_of(theirs, with_labels=False)
    right_rows = list(right) if isinstance(right, set) else rows_of(right, with_labels=False)
    if their_rows is None or right_rows is None:
        yield from between(theirs, right, tolerance, place)
        return
    word = "row" if isinstance(right, Table) else "entry"
    pairs = pair_up(their_rows, right_rows, tolerance)
    yield from between_members(their_rows, right_rows, pairs, place, word)


def in_stated_order(theirs: Any, right: Any, tolerance: Tolerance, place: str) -> Differences:
    """Yields the differences between two readings, with as much freedom of order as is stated."""
    if tolerance.order == "any":
        yield from in_any_order(theirs, right, tolerance, place)
        return
    found = gravest(between(theirs, right, tolerance, place))
    if found and tolerance.sorted_by:
        arranged = rearranged(as_kind_of(right, theirs), right, tolerance)
        if arranged is not None and not any(between(arranged, right, tolerance, place)):
            found = None if tolerance.ties_are_free else replace(found, doubt=Doubt.TIES)
    if found:
        yield found


def gravest(differences: Differences) -> Difference | None:
    """Returns the first difference that is certainly a mistake, or else the first of all."""
    first = None
    for found in differences:
        if not found.doubt:
            return found
        first = first or found
    return first


def difference(theirs: Any, right: Any, tolerance: Tolerance) -> Difference | None:
    """Returns the `gravest` difference between two readings, or None if they agree."""
    try:
        return gravest(in_stated_order(theirs, right, tolerance, ""))
    except (TypeError, ValueError, LookupError, AttributeError):  # as with a forged reply
        return Difference(WRONG_KIND, "", "cannot be read")


def agree(theirs: Any, right: Any, tolerance: Tolerance) -> bool:
    """Says whether two readings are the same."""
    is_numbers = isinstance(theirs, np.ndarray) and isinstance(right, np.ndarray)
    is_plain = is_numbers and theirs.dtype.kind in "bifc" and theirs.size
    if is_plain and not (tolerance.sorted_by or tolerance.order == "any"):  # no words are needed
        return theirs.shape == right.shape and not wrong_entries(theirs, right, tolerance).any()
    return difference(theirs, right, tolerance) is None


def parts_agree(
    theirs: Parts | None,
    right: Parts | None,
    tolerance: Tolerance,
    which: Iterable[int] | None = None,
) -> bool:
    """Compares two results, or only their parts at the positions `which`."""
    if theirs is None or right is None:
        return False
    which = range(len(right)) if which is None else which
    return all(agree(theirs[part], right[part], tolerance) for part in which)
