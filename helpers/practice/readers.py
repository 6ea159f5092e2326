"""Reduces folds and errors to what all right answers share.

The self-checks use these in the notebook, so they are public and hold no answer.
"""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np


def are_bounds(folds: list[np.ndarray], n: int) -> bool:
    """Says whether these are pairs that run from 0 to n, each starting where the last stopped."""
    if not folds or any(len(fold) != 2 for fold in folds):
        return False
    starts, stops = np.transpose(folds).tolist()
    return [*starts, n] == [0, *stops]


def as_row_numbers(folds: Any, n: int, k: int) -> list[np.ndarray]:
    """Returns each fold as an array of integers. Raises ValueError or TypeError if it is none.

    The mistakes of Exercise 2.9a are recognized by the words of these errors.
    """
    if isinstance(folds, Mapping | str):
        raise TypeError("not a list")
    folds = list(itertools.islice(folds, n + k))  # a generator may never end
    if folds and all(np.isscalar(fold) for fold in folds):
        raise ValueError("Each fold is a single number.")

    folds = [list(fold) for fold in folds]
    if not all(np.isscalar(row) for row in itertools.chain(*folds)):
        if len(folds) == k and all(len(fold) == 2 for fold in folds):
            raise ValueError("Each fold is a pair.")
        raise ValueError("The folds are nested too deeply.")

    folds = [np.asarray(fold) for fold in folds]
    kinds = {fold.dtype.kind for fold in folds if fold.size}
    if kinds == {"b"}:
        raise ValueError("The folds hold True and False.")
    if "f" in kinds:
        raise ValueError("The folds hold floats.")
    if kinds - {"i", "u"}:
        raise ValueError("The folds hold no row numbers.")
    if are_bounds(folds, n):
        raise ValueError("Each fold is a start and a stop.")
    return folds


def read_folds(folds: Any, n: int, k: int) -> dict[str, Any]:
    """Returns what every valid way of dealing n rows into k folds has in common.

    Raises ValueError or TypeError if these are not folds of row numbers.
    """
    folds = as_row_numbers(folds, n, k)
    rows = []
    for fold in folds:
        rows += fold.tolist()
    all_rows = list(range(n))
    # With two folds, the training sets are valid folds too.
    if k > 2 and len(folds) == k and sorted(rows) == sorted(all_rows * (k - 1)):
        raise ValueError("Each row is in all the folds but one.")
    sizes = [len(fold) for fold in folds] or [0]
    return {
        "number of folds": len(folds),
        "rows left out": len(set(all_rows) - set(rows)),
        "rows used twice": len(set(rows)) < len(rows),
        "rows that do not exist": not set(rows) <= set(all_rows),
        "first and last row": [min(rows, default=0), max(rows, default=0)],
        "uneven sizes": max(sizes) - min(sizes) > 1,
    }


def ratio(first: np.ndarray, second: np.ndarray) -> float:
    """Returns one error divided by another, in which a common factor cancels."""
    return float(first / second)
