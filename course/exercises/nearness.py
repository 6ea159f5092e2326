"""Decides whether a student's numbers are near enough to the right ones.

`theirs` is always the student's. `spec.Tolerance` explains the margins. An array of objects holds
exact numbers: fractions, and whole numbers that are too large for NumPy.
"""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from course.exercises.spec import Tolerance

ROUNDING_ERROR = 1e-12  # what rounding can leave of a number, as a share of it
DECIMAL_ROUNDING_ERROR = Fraction(1, 10**24)  # the same for a `Decimal`, which has 28 digits
NEARLY_WHOLE = 0.01  # a float this near to a whole number is taken to be that number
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


def magnitudes_of(numbers: np.ndarray) -> np.ndarray:
    """Returns the absolute values, with 0 for any that is not finite."""
    sizes = abs(as_floats(numbers))
    return np.where(np.isfinite(sizes), sizes, 0)


def are_whole(numbers: np.ndarray) -> np.ndarray:
    """Says of each number whether it is whole. A float too huge to have decimals is not."""
    if numbers.dtype.kind != "f":
        return np.full(numbers.shape, numbers.dtype.kind != "c")
    largest_with_decimals = NEARLY_WHOLE / float(np.finfo(numbers.dtype).eps)
    can_have_decimals = magnitudes_of(numbers) < largest_with_decimals
    return can_have_decimals & (numbers == np.round(numbers))


def is_near_exact_number(theirs: Any, right: Any, tolerance: Tolerance) -> bool:
    """Says whether a number is near enough to a whole number or a fraction, without rounding."""
    is_float = isinstance(theirs, float | complex)
    if is_float and not np.isfinite(theirs):
        return False
    gap = abs(Fraction(theirs.real) - right) + abs(Fraction(theirs.imag))
    margin = Fraction(tolerance.relative) * abs(right) + Fraction(tolerance.absolute)
    if right == 0:
        margin += Fraction(tolerance.at_zero)
    if gap > margin:
        return False

    # It is within the usual margin. What is left is the narrower one for exact numbers.
    is_whole = right.denominator == 1
    if tolerance.exact == math.inf:
        return True
    if tolerance.accepts_rounded_fractions and not is_whole:
        return True
    if is_float:
        if not theirs.imag and Fraction(repr(theirs.real)) == right:  # as 0.1 stands for 1/10
            return True
        return gap <= tolerance.exact + (NEARLY_WHOLE if is_whole else 0)
    if is_whole and theirs.denominator == 1:
        return gap <= Fraction(tolerance.exact)
    return gap <= Fraction(tolerance.exact) + DECIMAL_ROUNDING_ERROR * abs(right)


def wrong_entries(
    theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance, allowance: float = 0
) -> np.ndarray:
    """Says of each entry of two arrays of one shape whether it is too far from the right one.

    `allowance` is added to every margin, but leaves whole numbers exact.
    """
    sizes = magnitudes_of(right)
    is_huge = right.dtype.kind == "i" and sizes.max(initial=0) >= LARGEST_SAFE_INTEGER
    if is_huge or right.dtype.kind == "O":
        pairs = zip(theirs.ravel().tolist(), right.ravel().tolist(), strict=True)
        is_near = [is_near_exact_number(*pair, tolerance) for pair in pairs]
        return ~np.array(is_near, bool).reshape(right.shape)
    margins = tolerance.relative * sizes + (tolerance.absolute + allowance)
    if tolerance.at_zero:
        margins = margins + np.where(sizes == 0, tolerance.at_zero, 0)
    margin_if_whole = tolerance.exact + NEARLY_WHOLE
    if margins.max(initial=0) > margin_if_whole:
        is_whole = True if right.dtype.kind in "bi" else are_whole(right) & are_whole(theirs)
        margins = np.where(is_whole, np.minimum(margins, margin_if_whole), margins)

    theirs = as_floats(theirs)
    right = as_floats(right)
    with np.errstate(all="ignore"):
        is_near = (abs(theirs - right) <= margins) | (theirs == right)  # two infinities have no gap
    are_both_nan = np.isnan(theirs) & np.isnan(right)
    return ~(is_near | are_both_nan)


def fits_single_precision(numbers: np.ndarray) -> bool:
    """Says whether these are doubles that lose nothing as `float32`, and so may once have been."""
    if numbers.dtype != float:
        return False
    return np.array_equal(numbers, np.float32(np.clip(numbers, -1e38, 1e38)))


def may_be_rounding(theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance) -> bool:
    """Says whether wrong numbers are off only by what rounding leaves of far larger ones."""
    if tolerance.doubtful is None:
        return False
    if fits_single_precision(right):
        tolerance = replace(tolerance, exact=math.inf)  # they may be whole for lack of digits
    allowance = tolerance.doubtful + ROUNDING_ERROR * magnitudes_of(right).max(initial=0)
    return not wrong_entries(theirs, right, tolerance, allowance).any()


def may_be_precise_enough(theirs: np.ndarray, right: np.ndarray, tolerance: Tolerance) -> bool:
    """Says whether wrong numbers would be right, if the author meant the more lenient rule."""
    if not tolerance.doubtful_share:
        return False
    lenient = replace(tolerance, relative=tolerance.doubtful_share, accepts_rounded_fractions=True)
    return not wrong_entries(theirs, right, lenient).any()
