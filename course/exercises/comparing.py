"""Compare plain values, and say where they first differ in the terms of their own type."""

import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from course.exercises.reading import KIND, PLOT, SERIES, TABLE
from course.exercises.spec import Outcomes, Parts, Tolerance
from course.exercises.wording import counted, listed, written

DUST = 1e-12  # of the largest number in an array: what rounding can leave in its other entries
PRINT_STEPS = 10_000  # a fingerprint tells numbers apart that differ by one part in this many


class Difference(NamedTuple):
    """The first place where a result is not the right one. `what` completes a sentence about it."""

    name: str
    place: str
    what: str


def is_table(value: Any) -> bool:
    """Whether this plain value was a pandas DataFrame or Series."""
    return isinstance(value, dict) and value.get(KIND) in (TABLE, SERIES)


def described(value: Any) -> str:
    """What kind of thing a plain value stands for."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return "True or False" if value.dtype == bool else "a single number"
    if isinstance(value, np.ndarray):
        return "a sequence of numbers" if value.ndim == 1 else f"of shape {value.shape}"
    if isinstance(value, dict) and KIND in value:
        return f"of the type {str(value[KIND])[:40]}"
    names = {type(None): "`None`", str: "text", list: "a sequence", set: "a set", dict: "a dict"}
    return names[type(value)]


def wrong_entries(theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    """For two arrays of one shape, whether each entry is further off than its own size allows."""
    theirs, right = theirs.astype(float, copy=False), right.astype(float, copy=False)
    size = np.where(np.isfinite(right), abs(right), 0)
    margin = tolerance.relative * size + tolerance.absolute + DUST * size.max(initial=0)
    with np.errstate(all="ignore"):
        close = (abs(theirs - right) <= margin) | (theirs == right)
    return ~(close | (np.isnan(theirs) & np.isnan(right)))


def unequal(place: str, theirs: Any, right: Any) -> Difference:
    """For two single values, written with enough digits to look different."""
    digits = next((n for n in range(4, 12) if written(theirs, n) != written(right, n)), 12) + 1
    what = f"is `{written(theirs, digits)}`, and should be `{written(right, digits)}`"
    is_text = isinstance(theirs, str) and isinstance(right, str)
    is_spelling = is_text and theirs.strip().lower() == right.strip().lower()
    return Difference("Capitals or spaces differ" if is_spelling else "", place, what)


def between_arrays(
    theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance, place: str
) -> Difference | None:
    """The first difference between two arrays."""
    if theirs.ndim == right.ndim == 1 and len(theirs) != len(right):
        what = f"has {counted(len(theirs), 'entry')}, and should have {len(right)}"
        return Difference("Wrong length", place, what)
    if theirs.shape != right.shape:
        got, wanted = (f"of shape {a.shape}" if a.ndim else described(a) for a in (theirs, right))
        return Difference("Wrong shape", place, f"is {got}, and should be {wanted}")
    wrong = wrong_entries(theirs, right, tolerance)
    if not wrong.any():
        return None
    first = tuple(np.argwhere(wrong)[0].tolist())
    return unequal(f"{place}{list(first) or ''}", theirs[first], right[first])


def between_members(theirs: Any, right: Any, place: str, word: str) -> Difference | None:
    """For the keys, labels or members of two collections: one that only one of them has."""
    missing = sorted(set(right) - set(theirs), key=repr)
    surplus = sorted(set(theirs) - set(right), key=repr)
    said = []
    if missing:
        said.append(f"lacks the {word} `{written(missing[0])}`")
    if surplus:
        said.append(f"has the {word} `{written(surplus[0])}`, which it should not have")
    if not said:
        return None
    kind = "Wrong" if missing and surplus else "Missing" if missing else "Extra"
    return Difference(f"{kind} {word}", place, listed(said))


def between_tables(
    theirs: dict, right: dict, tolerance: Tolerance, place: str
) -> Difference | None:
    """Labels count, and so does their order."""
    for side, word in (("columns", "column"), ("rows", "row label")):
        if found := between_members(theirs[side], right[side], place, word):
            return found
        if theirs[side] != right[side]:
            what = f"has the {word}s `{written(theirs[side])}`, not `{written(right[side])}`"
            return Difference(f"{word.capitalize()}s out of order", place, what)
    for name, ours, wanted in zip(right["columns"], theirs["values"], right["values"], strict=True):
        if difference(ours, wanted, tolerance):
            for row, *cells in zip(right["rows"], ours, wanted, strict=True):
                cell = f"{row!r}" if right[KIND] == SERIES else f"{row!r}, {name!r}"
                pair = [np.asarray(c) if isinstance(c, np.generic) else c for c in cells]
                if found := difference(pair[0], pair[1], tolerance, f"{place}.loc[{cell}]"):
                    return found
    return None


def between_dicts(theirs: dict, right: dict, tolerance: Tolerance, place: str) -> Difference | None:
    """An object may have more attributes than the right one. A dict may not have more keys."""
    if is_table(right):
        return between_tables(theirs, right, tolerance, place)
    if KIND not in right and (found := between_members(theirs, right, place, "key")):
        return found
    for key, wanted in right.items():
        if key not in theirs and right[KIND] == PLOT:
            return Difference(f"No {key}", place, f"has no {key}")
        if key not in theirs:
            return Difference("Missing attribute", place, f"has no `{key}`")
        inner = f"{place}.{key}" if KIND in right else f"{place}[{key!r}]"
        if found := difference(theirs[key], wanted, tolerance, inner):
            return found
    return None


def difference(theirs: Any, right: Any, tolerance: Tolerance, place: str = "") -> Difference | None:
    """None if two plain values agree. `place` is how the student would refer to theirs."""
    if is_table(theirs) and not isinstance(right, dict):  # labels that nobody asked for do no harm
        columns = theirs["values"]
        theirs = columns[0] if theirs[KIND] == SERIES else np.transpose(columns)
    if isinstance(theirs, np.ndarray) and isinstance(right, np.ndarray):
        if theirs.dtype.kind in "bf":
            return between_arrays(theirs, right, tolerance, place)
        theirs = theirs.tolist()
    if isinstance(theirs, np.ndarray) and theirs.ndim and isinstance(right, list):
        theirs = [np.asarray(item) for item in theirs]
    if isinstance(right, np.ndarray) and right.ndim and isinstance(theirs, list):
        right = [np.asarray(item) for item in right]
    same_type = type(theirs) is type(right)
    if not same_type or (isinstance(right, dict) and theirs.get(KIND) != right.get(KIND)):
        what = f"is {described(theirs)}, and should be {described(right)}"
        return Difference("Wrong kind of result", place, what)
    if isinstance(right, dict):
        return between_dicts(theirs, right, tolerance, place)
    if isinstance(right, set):
        return between_members(theirs, right, place, "member")
    if not isinstance(right, list):
        return None if theirs == right else unequal(place, theirs, right)
    if len(theirs) != len(right):
        what = f"has {counted(len(theirs), 'entry')}, and should have {len(right)}"
        return Difference("Wrong length", place, what)
    for index, pair in enumerate(zip(theirs, right, strict=True)):
        if found := difference(*pair, tolerance, f"{place}[{index}]"):
            return found
    return None


def agree(theirs: Any, right: Any, tolerance: Tolerance) -> bool:
    """Whether two plain values are the same. A malformed one, as a forged reply has, is not."""
    if isinstance(theirs, np.ndarray) and isinstance(right, np.ndarray):  # no words are needed
        is_numeric = theirs.dtype.kind in "bf" and theirs.shape == right.shape
        return is_numeric and not wrong_entries(theirs, right, tolerance).any()
    try:
        return difference(theirs, right, tolerance) is None
    except (TypeError, ValueError, LookupError):
        return False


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


def text_number(value: Any) -> float:
    """A number that stands for this text or label, the same in every process."""
    return 1 + zlib.crc32(repr(value).encode(errors="replace")) % 100_000 / 1000


def flattened(value: Any, right: Any, unit: float) -> list[float]:
    """The value as numbers. Those above `unit` are on a log scale, so that none hides another."""
    if isinstance(value, np.ndarray):
        numbers = np.nan_to_num(np.arcsinh(value.ravel() / unit), nan=97, posinf=97, neginf=97)
        return [*numbers.tolist(), *value.shape]
    if isinstance(value, set):
        return sorted(map(text_number, value))
    if isinstance(value, dict):
        # As in a comparison, an object's own further attributes do not count.
        known = right if isinstance(right, dict) else {}
        keys = [key for key in sorted(value, key=repr) if key in known or KIND not in known]
        inner = [flattened(value[key], known.get(key), unit) for key in keys]
        return [*map(text_number, keys), *(number for numbers in inner for number in numbers)]
    if isinstance(value, list):
        return [len(value), *(number for item in value for number in flattened(item, None, unit))]
    return [text_number(value)]


def case_prints(outcomes: Outcomes, right: list[Parts], tolerance: Tolerance) -> np.ndarray:
    """Two numbers for each case and part, which stand for its value. NaN where there is none.

    Summed over some cases they make a fingerprint, which is all that travels of a mistake.
    """
    unit = min(tolerance.absolute * PRINT_STEPS, 0.01) or 1e-12
    prints = np.full((len(outcomes), len(right[0]), 2), np.nan)
    for case, parts in enumerate(outcomes):
        for part, value in enumerate(parts or ()):
            numbers = np.array(flattened(value, right[case][part], unit), float)
            angles = (np.arange(len(numbers)) + 1.0) * 0.7548 + case * 2.39
            prints[case, part] = numbers @ np.cos(angles**2), numbers @ np.sin(angles**2)
    return prints * PRINT_STEPS
