"""Decides whether numbers are near enough to the right ones."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from course.exercises.spec import Tolerance

DUST = 1e-12  # what rounding can leave of a number, as a share of it
DUST_OF_DECIMALS = Fraction(1, 10**24)  # the same for a `Decimal`, which has 28 digits
NEARLY_WHOLE = 0.01
LARGEST_SAFE_INTEGER = 2**53  # every smaller one is a float too


def as_float(number: Any) -> float:
    """Returns an exact number as a float, which is infinite if no float is large enough."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def as_floats(numbers: np.ndarray) -> np.ndarray:
    """Returns the numbers in double precision. Complex ones stay complex."""
    if numbers.dtype.kind == "O":
        return np.array([as_float(number) for number in numbers.flat]).reshape(numbers.shape)
    return numbers.astype(complex if numbers.dtype.kind == "c" else float, copy=False)


def sizes_of(numbers: np.ndarray) -> np.ndarray:
    """Returns the absolute values, with 0 for any that is not finite."""
    sizes = abs(as_floats(numbers))
    return np.where(np.isfinite(sizes), sizes, 0)


def are_whole(numbers: np.ndarray) -> np.ndarray:
    """Says of each number whether it is whole. A huge float is, but only for lack of digits."""
    if numbers.dtype.kind != "f":
        return np.full(numbers.shape, numbers.dtype.kind != "c")
    has_decimals = sizes_of(numbers) < NEARLY_WHOLE / float(np.finfo(numbers.dtype).eps)
    return has_decimals & (numbers == np.round(numbers))


def is_near_exact_number(theirs: Any, right: Any, tolerance: Tolerance) -> bool:
    """Compares one number with a whole number of any size or a fraction, without rounding."""
    if isinstance(theirs, float | complex) and not np.isfinite(theirs):
        return False
    gap = abs(Fraction(theirs.real) - right) + abs(Fraction(theirs.imag))
    margin = Fraction(tolerance.relative) * abs(right) + Fraction(tolerance.absolute)
    if right == 0:
        margin += Fraction(tolerance.at_zero)
    if gap > margin:
        return False
    is_whole = right.denominator == 1
    if tolerance.exact == math.inf or (tolerance.accepts_rounded_fractions and not is_whole):
        return True
    if isinstance(theirs, float | complex):
        is_written_alike = not theirs.imag and Fraction(repr(theirs.real)) == right  # as 0.1 is
        return is_written_alike or gap <= tolerance.exact + (NEARLY_WHOLE if is_whole else 0)
    rounding = 0 if is_whole and theirs.denominator == 1 else DUST_OF_DECIMALS * abs(right)
    return gap <= Fraction(tolerance.exact) + rounding


def wrong_entries(
    theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance, allowance: float = 0
) -> np.ndarray:
    """Says of each entry of two arrays of one shape whether it is too far from the right one.

    `allowance` is added to every margin, but leaves whole numbers exact.
    """
    sizes = sizes_of(right)
    is_huge = right.dtype.kind == "i" and sizes.max(initial=0) >= LARGEST_SAFE_INTEGER
    if is_huge or right.dtype.kind == "O":
        pairs = zip(theirs.ravel().tolist(), right.ravel().tolist(), strict=True)
        is_near = [is_near_exact_number(*pair, tolerance) for pair in pairs]
        return ~np.array(is_near, bool).reshape(right.shape)
    margins = tolerance.relative * sizes + (tolerance.absolute + allowance)
    if tolerance.at_zero:
        margins = margins + np.where(sizes == 0, tolerance.at_zero, 0)
    if margins.max(initial=0) > tolerance.exact + NEARLY_WHOLE:
        is_exact = True if right.dtype.kind in "bi" else are_whole(right) & are_whole(theirs)
        margins = np.where(is_exact, np.minimum(margins, tolerance.exact + NEARLY_WHOLE), margins)
    theirs, right = as_floats(theirs), as_floats(right)
    with np.errstate(all="ignore"):
        is_near = (abs(theirs - right) <= margins) | (theirs == right)
    return ~(is_near | (np.isnan(theirs) & np.isnan(right)))


def may_be_rounding(theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance) -> bool:
    """Says whether wrong numbers are off only by what rounding leaves of far larger ones."""
    if tolerance.doubtful is None:
        return False
    if right.dtype == float and np.array_equal(right, np.float32(np.clip(right, -1e38, 1e38))):
        tolerance = replace(tolerance, exact=math.inf)  # it may be whole for lack of digits
    allowance = tolerance.doubtful + DUST * sizes_of(right).max(initial=0)
    return not wrong_entries(theirs, right, tolerance, allowance).any()


def may_be_precise_enough(theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance) -> bool:
    """Says whether wrong numbers would be right, if the author meant the more lenient rule."""
    if not tolerance.doubtful_share:
        return False
    lenient = replace(tolerance, relative=tolerance.doubtful_share, accepts_rounded_fractions=True)
    return not wrong_entries(theirs, right, lenient).any()
