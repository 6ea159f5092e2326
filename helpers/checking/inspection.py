"""What a function's code refers to. Works on the grader's stand-ins too, so it duck-types."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np


def names_and_constants(code: Any) -> tuple[list[str], list[Any]]:
    """Of a code object, with those of its inner functions and comprehensions."""
    names, constants = list(code.co_names), []
    for constant in code.co_consts:
        if hasattr(constant, "co_names"):
            inner_names, inner_constants = names_and_constants(constant)
            names += inner_names
            constants += inner_constants
        else:
            constants += constant if isinstance(constant, tuple) else [constant]
    return names, constants


def things_used(function: Any) -> Iterator[tuple[str, Any]]:
    """Each name in the function and in the student's helpers, with its value in the notebook.

    The value is None for a name that the notebook does not define: an attribute or an import.
    """
    seen = {"np"}
    with contextlib.suppress(Exception):  # not every callable has code to read
        yield "", function
        look_up, home = function.__globals__.get, function.__module__
        waiting = [function]
        while waiting:
            for name in names_and_constants(waiting.pop().__code__)[0]:
                if name in seen:
                    continue
                seen.add(name)
                value = look_up(name)
                value = getattr(value, "func", value)  # see through functools.partial
                yield name, value
                if value is None or getattr(value, "__module__", None) != home:
                    continue
                if hasattr(value, "__code__"):
                    waiting.append(value)
                elif hasattr(value, "__mro__"):
                    waiting += [m for m in value.__dict__.values() if hasattr(m, "__code__")]


def mentions_any(function: Any, names: list[str]) -> bool:
    return any(name in names for name, _ in things_used(function))


def calls_library(function: Any, banned: list[str]) -> bool:
    """Whether the function uses one of these scikit-learn names, under any alias."""
    mentions_library = mentions_banned = False
    with contextlib.suppress(Exception):
        for name, value in things_used(function):
            if value is None:
                mentions_library |= name.startswith("sklearn")
                mentions_banned |= name in banned
                continue
            module = str(getattr(value, "__module__", None) or getattr(value, "__name__", ""))
            if module.startswith("sklearn"):
                mentions_library = True
                mentions_banned |= any(
                    getattr(thing, "__name__", None) in banned for thing in (value, value.__class__)
                )
    return mentions_library and mentions_banned


def notebook_variable_used(function: Any) -> str | None:
    """The name of an array or a number that the function takes from the notebook, if any."""
    for name, value in things_used(function):
        # `mean` in X.mean() is no variable, and TOLERANCE is a constant that is meant to be shared.
        if hasattr(np, name) or hasattr(np.ndarray, name) or (name.isupper() and len(name) > 1):
            continue
        if name and isinstance(value, np.ndarray | np.number | int | float | list):
            return name
    return None


def whole_numbers_in(function: Any) -> set[int]:
    with contextlib.suppress(Exception):
        return {value for value in names_and_constants(function.__code__)[1] if type(value) is int}
    return set()
