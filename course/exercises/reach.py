"""Finds what an answer can reach by any route: libraries, other answers and notebook data.

It follows the live objects and their bytecode, so it needs no source code, and sees through an
alias such as `from numpy import polyfit as fit`. Nothing here calls the answer.
"""

import contextlib
import copy
import dis
import functools
import sys
from collections.abc import Collection, Iterator, Sequence
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

MOST_OBJECTS = 2000
MOST_ENTRIES = 20  # that are followed in each list, tuple or dict
LARGEST_RESTORED = 1_000_000  # entries


def is_library(module: Any) -> bool:
    """Says whether the module of this name was installed, and not written for the course."""
    package = str(module).partition(".")[0]
    if package == "course" or package in sys.stdlib_module_names:
        return True
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return package != "__main__" and "-packages" in file  # as in site-packages


def values_loaded_by(
    code: CodeType, local_values: dict[str, Any], notebook: dict[str, Any]
) -> Iterator[Any]:
    """Yields the values that the code loads by name, by import, or as an attribute of a module.

    It goes through the bytecode in order, and keeps track of the value that was loaded last, where
    that can be known. `local_values` has the known values of local variables, and is added to.
    """
    value = None  # None where it is not known
    module = None  # the one that was imported last
    for instruction in dis.get_instructions(code):
        operation = instruction.opname
        name = instruction.argval
        # From Python 3.13, one instruction may store one variable and then load another.
        names = name if isinstance(name, tuple) and name else (name,)
        if operation.startswith("STORE_FAST") or operation == "STORE_DEREF":
            local_values[names[0]] = value

        if operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            value = notebook.get(name)
        elif "LOAD_FAST" in operation or operation == "LOAD_DEREF":
            value = local_values.get(names[-1])
        elif operation == "IMPORT_NAME":
            module = sys.modules.get(name)
            value = sys.modules.get(name.partition(".")[0])
        elif operation == "IMPORT_FROM":
            value = getattr(module, name, None) or getattr(value, name, None)
        elif operation in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = getattr(value, name, None)
        elif operation != "EXTENDED_ARG":
            value = None

        if value is not None and not operation.startswith("IMPORT"):  # importing is not yet using
            yield value
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from values_loaded_by(inner, dict(local_values), notebook)


def known_locals(function: FunctionType) -> dict[str, Any]:
    """Returns the values that a function has before it runs: its defaults and its closure."""
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount]
    defaults = function.__defaults__ or ()
    values = dict(zip(reversed(parameters), reversed(defaults), strict=False))
    values |= function.__kwdefaults__ or {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # the cell is empty
            values[name] = cell.cell_contents
    return values


def reachable_in_one_step(thing: Any) -> list[Any]:
    """Returns what a function, class or object uses directly. Libraries are not looked into."""
    if isinstance(thing, functools.partial):
        return [thing.func, *thing.args, *thing.keywords.values()]
    if isinstance(thing, MethodType):
        return [thing.__self__, thing.__func__]
    if isinstance(thing, staticmethod | classmethod):
        return [thing.__func__]
    if isinstance(thing, dict):
        return list(thing.values())[:MOST_ENTRIES]
    if isinstance(thing, list | tuple):
        return list(thing)[:MOST_ENTRIES]
    if isinstance(thing, FunctionType):
        if is_library(thing.__globals__.get("__name__")):  # it may decorate one of the student's
            return [thing.__wrapped__] if hasattr(thing, "__wrapped__") else []
        return list(values_loaded_by(thing.__code__, known_locals(thing), thing.__globals__))
    if isinstance(thing, ModuleType):
        return []
    if isinstance(thing, type):
        if is_library(thing.__module__):
            return []
        return [*thing.__bases__, *vars(thing).values()]
    attributes = getattr(thing, "__dict__", {})
    if is_library(type(thing).__module__):  # such as a cached or a vectorized function
        return [type(thing), *filter(callable, attributes.values())]
    return [type(thing), *attributes.values()]


def is_banned_as(thing: Any, banned: str) -> bool:
    """Says whether a function or class is what a banned name means.

    That name is a module ("scipy"), a dotted name ("numpy.linalg.lstsq"), or a bare name ("Ridge")
    that stands for any library's function or class of that name.
    """
    if isinstance(thing, ModuleType) or not callable(thing):
        return False
    module = str(getattr(thing, "__module__", ""))
    if module == banned or module.startswith(f"{banned}."):
        return True
    parent, _, name = banned.rpartition(".")
    if parent:
        return thing is getattr(sys.modules.get(parent), name, None)
    return getattr(thing, "__name__", "") == name and module != "builtins" and is_library(module)


def reached_by(answer: Any) -> list[Any]:
    """Returns the answer, its helpers and all that they use.

    A module that the answer imports counts only once the answer has been called.
    """
    waiting = [answer]
    seen: dict[int, Any] = {}  # keeping each thing alive keeps its id its own
    while waiting and len(seen) < MOST_OBJECTS:
        thing = waiting.pop()
        if id(thing) not in seen:
            seen[id(thing)] = thing
            with contextlib.suppress(Exception):  # a student's object can raise on any attribute
                waiting += reachable_in_one_step(thing)
    return list(seen.values())


def banned_name_used(answer: Any, banned: Sequence[str]) -> str | None:
    """Returns the first of the banned library names that the answer or its helpers use."""
    if not banned:
        return None
    for thing in reached_by(answer):
        with contextlib.suppress(Exception):  # a student's object can raise on any attribute
            for name in banned:
                if is_banned_as(thing, name):
                    return name
    return None


def global_names_loaded(code: CodeType) -> Iterator[str]:
    """Yields the global names that this bytecode, and that of any inner function, looks up."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from global_names_loaded(inner)


def global_names_in_lines(code: CodeType, lines: Collection[int]) -> set[str]:
    """Returns the global names that these lines of a function look up."""
    names = set()
    for instruction in dis.get_instructions(code):
        line = instruction.positions.lineno if instruction.positions else None
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME") and line in lines:
            names.add(instruction.argval)
    return names


def may_remember(answer: Any) -> bool:
    """Says whether the answer can reach a dict or list, in which it could keep earlier results."""
    return any(isinstance(thing, dict | list) for thing in reached_by(answer))


def names_used(answer: Any, names: Sequence[str]) -> list[str]:
    """Returns those of these names of the notebook that the answer or its helpers use."""
    if not names:
        return []
    loaded: set[str] = set()
    for thing in reached_by(answer):
        if isinstance(thing, FunctionType) and thing.__globals__.get("__name__") == "__main__":
            loaded.update(global_names_loaded(thing.__code__))
    return [name for name in names if name in loaded]


@contextlib.contextmanager
def restoring_notebook_data(answer: Any) -> Iterator[None]:
    """Undoes what calls of the answer do to the notebook's arrays, lists, dicts and sets.

    Otherwise checking one exercise could spoil another that shares them.
    """
    kept = []
    for thing in reached_by(answer):
        if type(thing) is np.ndarray and thing.flags.writeable and thing.size <= LARGEST_RESTORED:
            kept.append((thing, thing.copy()))
        elif type(thing) in (list, dict, set) and len(thing) <= LARGEST_RESTORED:
            kept.append((thing, copy.copy(thing)))
    try:
        yield
    finally:
        for thing, before in kept:
            if isinstance(thing, dict | set):
                thing.clear()
                thing.update(before)
            elif isinstance(thing, list):
                thing[:] = before
            elif thing.shape == before.shape:
                thing[...] = before
