"""Turn whatever a function returned into arrays, so that all valid answers look the same.

A reader takes the result and the arguments of the call, and gives one value for each named part
of the answer. It may raise on a result of the wrong kind.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

Spec = dict[str, Any]
"""An exercise as plain data: see `Exercise.spec`."""
Parts = list[np.ndarray]


def as_numbers(value: Any) -> np.ndarray:
    """`value` as an array of floats, with NaN for anything that is not finite."""
    array = np.asarray(value)
    if array.dtype.kind not in "biufO" or value is None:
        raise TypeError("not real numbers")
    array = array.astype(float)
    return np.where(np.isfinite(array), array, np.nan)


def read_result(result: Any, arguments: tuple, spec: Spec) -> Parts:
    """One array for each of the exercise's parts. Raises if the result is of the wrong kind."""
    if spec["reader"]:
        found = spec["reader"](result, *arguments)
        return [as_numbers(found[part]) for part in spec["parts"]]
    if len(spec["parts"]) == 1:
        return [as_numbers(result)]
    if len(result) != len(spec["parts"]):
        raise TypeError("too many values, or too few")
    return [as_numbers(result[index]) for index in range(len(result))]


def margin_for(right: np.ndarray, spec: Spec) -> float:
    """How far a number may be from the right one."""
    largest = np.fmax.reduce(abs(right), axis=None, initial=0)
    return float(spec["tolerance"] * largest + spec["absolute_tolerance"])


def numbers_agree(theirs: Any, right: Any, spec: Spec, leeway: float = 1) -> bool:
    """Whether two arrays have the same shape and, within `leeway` tolerances, the same numbers."""
    theirs, right = np.asarray(theirs, dtype=float), np.asarray(right, dtype=float)
    if theirs.shape != right.shape:
        return False
    with np.errstate(all="ignore"):
        close = abs(theirs - right) <= leeway * margin_for(right, spec)
    return bool(np.count_nonzero(close | (np.isnan(theirs) & np.isnan(right))) == right.size)


def parts_agree(
    theirs: Any, right: Any, spec: Spec, which: Iterable[int] | None = None, leeway: float = 1
) -> bool:
    """Compares two lists of parts, or only the parts at the positions `which`."""
    if theirs is None or right is None:
        return False
    which = range(len(right)) if which is None else which
    return all(numbers_agree(theirs[part], right[part], spec, leeway) for part in which)
