"""Record what our own right and wrong solvers give, as plain data that a notebook can carry."""

import contextlib
import copy
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from course.exercises.probing import PROBES, moved_parts, with_nudge
from course.exercises.reading import Parts, Spec, as_numbers, read_result


def shorten(value: Any) -> Any:
    """Eight digits and no rounding dust: compact, and the same on every machine."""
    if isinstance(value, list):
        return [shorten(item) for item in value]
    if math.isnan(value):
        return None
    short = float(f"{round(value, 10):.8g}")
    return int(short) if short.is_integer() and abs(short) < 1e8 else short


def solve(solver: Callable[..., Any], arguments: tuple, spec: Spec) -> Parts:
    """The parts of our own solver's result, which may be the dict that a reader would give."""
    with warnings.catch_warnings(action="ignore"):
        result = solver(*copy.deepcopy(arguments))
        if not (isinstance(result, dict) or spec["reader"]):
            return read_result(result, arguments, spec)
        found = result if isinstance(result, dict) else spec["reader"](result, *arguments)
        if not found.keys() >= set(spec["parts"]):
            raise ValueError(f"`parts` is {spec['parts']}, but the result has {list(found)}")
        return [as_numbers(found[part]) for part in spec["parts"]]


def as_lists(parts: Parts) -> list[Any]:
    """The parts as plain data, with None for NaN."""
    return [shorten(part.tolist()) for part in parts]


def record(solver: Callable[..., Any], cases: Sequence[tuple], spec: Spec) -> list[Any]:
    """For each case, the numbers of each part of a wrong solver's result, or None if it raises."""
    outcomes: list[Any] = []
    for arguments in cases:
        try:
            outcomes.append(as_lists(solve(solver, arguments, spec)))
        except Exception:
            outcomes.append(None)
    return outcomes


def influence(solver: Callable[..., Any], cases: Sequence[tuple], spec: Spec) -> list[Any]:
    """For each argument, the parts of the right result that move with it; None if unknown."""
    table: list[Any] = []
    for place in range(len(spec["parameters"])):
        moves = []
        for arguments, right in zip(cases[:PROBES], spec["right"], strict=False):
            if nudged := with_nudge(arguments, place):
                with contextlib.suppress(Exception):  # the nudge may break an assumption
                    moves.append(moved_parts(right, solve(solver, nudged, spec)))
        table.append(sorted(set().union(*moves)) if moves else None)
    return table
