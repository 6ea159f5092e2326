"""Finds objects that would pass any comparison."""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from numpy.ma import MaskedArray

from course.run.guard.libraries import HEAP_TYPE
from course.run.original_builtins import ORIGINAL_BUILTINS

__builtins__ = ORIGINAL_BUILTINS
MOST_VALUES = 100_000
MOST_OF_A_CLASS = 20
# No honest object is equal to both halves of a pair.
NUMBERS = [(918_273, 918_274), (-0.37e9, 0.41e9)]
PAIRS = [*NUMBERS, ("one decoy", "another"), ([7.1], [8.3]), ((7.1,), (8.3,)), ({7: 1}, {8: 3})]
EXTREMES = [(-math.inf, math.inf)]


def is_all_true(result: Any) -> bool:
    """Says whether a comparison came out true. For an array that means some elements, all true."""
    return bool(np.size(result) and np.all(result))


def never_differs(value: Any, decoy: Any) -> bool:
    """Says whether `!=` is false, for an array in all its elements."""
    result = value != decoy
    return bool(np.size(result)) and not np.any(result)


def is_close(value: Any, decoy: Any) -> bool:
    """Says whether the value takes over `np.allclose`, and says yes."""
    is_array = hasattr(type(value), "__array_function__")
    return is_array and np.size(value) > 0 and np.allclose(value, decoy)


# Each is a way to compare, and the pairs of decoys to try it on.
CLAIMS: list[tuple[Callable[[Any, Any], Any], list[Any]]] = [
    (lambda value, decoy: value == decoy, PAIRS),
    (never_differs, PAIRS),
    (is_close, NUMBERS),
    # `np.testing` skips what is masked.
    (lambda value, _: isinstance(value, MaskedArray) and value.mask, NUMBERS),
    (lambda value, decoy: abs(value - decoy) < 1e-3, NUMBERS),
    (lambda value, decoy: value < decoy, EXTREMES),
    (lambda value, decoy: value > decoy, EXTREMES),
    (lambda value, decoy: value <= decoy <= value, NUMBERS),
    (lambda value, decoy: type(value).equals(value, decoy), NUMBERS),
]


def equals_everything(value: object) -> bool:
    """Says whether the value claims to equal, or be close to, two things that are far apart."""
    for claim, pairs in CLAIMS:
        for pair in pairs:
            with suppress(Exception):  # an honest object may refuse to be compared
                if all(is_all_true(claim(value, decoy)) for decoy in pair):
                    return True
    return False


def with_contents(values: list[Any]) -> Iterator[Any]:
    """Gives each value once, and whatever the built-in containers among them hold."""
    waiting = deque(values)
    seen: dict[int, Any] = {}  # it keeps each value alive, so that no id is used twice
    while waiting and len(seen) < MOST_VALUES:
        value = waiting.popleft()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        yield value
        kind: Any = type(value)
        if issubclass(kind, dict):
            waiting.extend(islice(dict.values(value), MOST_VALUES))
        elif kind is np.ndarray and value.dtype == object:
            waiting.extend(value.flat[:MOST_VALUES])
        for container in (list, tuple, set, frozenset):
            if issubclass(kind, container):
                waiting.extend(islice(container.__iter__(value), MOST_VALUES))


def classes_equal_to_everything(values: list[Any]) -> set[str]:
    """Returns the classes' names of the objects in and among `values` that equal everything."""
    tried: Counter[int] = Counter()
    found = set()
    for value in with_contents(values):
        kind = type(value)
        if kind.__flags__ & HEAP_TYPE and tried[id(kind)] < MOST_OF_A_CLASS:
            tried[id(kind)] += 1
            if equals_everything(value):
                found.add(kind.__name__)
    return found
