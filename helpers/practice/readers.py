"""Reduce folds and errors to what all right answers share. Public: it holds no answer."""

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


def read_folds(folds: Any, n: int, k: int) -> dict[str, Any]:
    """Returns what every valid way of dealing n rows into k folds has in common.

    Raises ValueError or TypeError if these are not folds of row numbers.
    """
    if isinstance(folds, Mapping | str):
        raise TypeError("not a list")
    folds = list(itertools.islice(folds, n + k))
    if folds and all(np.isscalar(fold) for fold in folds):
        raise ValueError("Each fold is a single number.")
    folds = [list(fold) for fold in folds]
    if not all(np.isscalar(row) for fold in folds for row in fold):
        is_paired = len(folds) == k and all(len(fold) == 2 for fold in folds)
        raise ValueError(
            "Each fold is a pair." if is_paired else "The folds are nested too deeply."
        )
    folds = [np.asarray(fold) for fold in folds]
    kinds = {fold.dtype.kind for fold in folds if fold.size}
    if kinds == {"b"}:
        raise ValueError("The folds hold True and False.")
    if kinds - set("iu"):
        raise ValueError(f"The folds hold {'floats' if 'f' in kinds else 'no row numbers'}.")
    if are_bounds(folds, n):
        raise ValueError("Each fold is a start and a stop.")
    rows = [row for fold in folds for row in fold.tolist()]
    if k > 2 and len(folds) == k and sorted(rows) == sorted([*range(n)] * (k - 1)):
        raise ValueError("Each row is in all the folds but one.")
    sizes = [len(fold) for fold in folds] or [0]
    return {
        "number of folds": len(folds),
        "rows left out": len(set(range(n)) - set(rows)),
        "rows used twice": len(set(rows)) < len(rows),
        "rows that do not exist": not set(rows) <= set(range(n)),
        "first and last row": [min(rows, default=0), max(rows, default=0)],
        "uneven sizes": max(sizes) - min(sizes) > 1,
    }


def ratio(first: np.ndarray, second: np.ndarray) -> float:
    """Returns one error divided by another, in which a common factor cancels."""
    return float(first / second)
