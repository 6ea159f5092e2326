"""What an answer can reach by any route: libraries, other answers, and the notebook's data."""

import contextlib
import copy
import dis
import functools
import sys
from collections.abc import Iterator, Sequence
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

MOST_THINGS = 2000
LARGEST_KEPT = 1_000_000  # entries


def is_library(module: Any) -> bool:
    """Whether this is the name of a module that was installed, not written for the course."""
    top = str(module).partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None) or ""
    is_installed = top == "course" or (top != "__main__" and "-packages" in file)
    return is_installed or top in sys.stdlib_module_names


def loaded_by(code: CodeType, names: dict[str, Any], notebook: dict[str, Any]) -> Iterator[Any]:
    """The values that the code loads by name, by import, or as an attribute of a module."""
    value = module = None
    for step in dis.get_instructions(code):
        action, name = step.opname, step.argval
        first, last = (name[0], name[-1]) if isinstance(name, tuple) and name else (name, name)
        if action.startswith("STORE_FAST") or action == "STORE_DEREF":
            names[first] = value
        if action in ("LOAD_GLOBAL", "LOAD_NAME"):
            value = notebook.get(name)
        elif "LOAD_FAST" in action or action == "LOAD_DEREF":
            value = names.get(last)
        elif action == "IMPORT_NAME":
            module = sys.modules.get(name)
            value = sys.modules.get(name.partition(".")[0])
        elif action == "IMPORT_FROM":
            value = getattr(module, name, None) or getattr(value, name, None)
        elif action in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = getattr(value, name, None)
        elif action != "EXTENDED_ARG":
            value = None
        if value is not None and not action.startswith("IMPORT"):  # importing is not yet using
            yield value
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from loaded_by(inner, dict(names), notebook)


def leads_to(thing: Any) -> list[Any]:
    """What a student's function, class or object can reach in one step."""
    if isinstance(thing, functools.partial):
        return [thing.func, *thing.args, *thing.keywords.values()]
    if isinstance(thing, MethodType):
        return [thing.__self__, thing.__func__]
    if isinstance(thing, staticmethod | classmethod):
        return [thing.__func__]
    if isinstance(thing, list | tuple | dict):
        return list(thing.values() if isinstance(thing, dict) else thing)[:20]
    if isinstance(thing, FunctionType) and not is_library(thing.__globals__.get("__name__")):
        code, defaults = thing.__code__, thing.__defaults__ or ()
        names = dict(zip(code.co_varnames[: code.co_argcount][::-1], defaults[::-1], strict=False))
        names |= thing.__kwdefaults__ or {}
        for name, cell in zip(code.co_freevars, thing.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # the cell is empty
                names[name] = cell.cell_contents
        return list(loaded_by(code, names, thing.__globals__))
    if isinstance(thing, ModuleType):
        return []
    if isinstance(thing, type):
        return [] if is_library(thing.__module__) else [*thing.__bases__, *vars(thing).values()]
    if isinstance(thing, FunctionType):  # a library's
        return [thing.__wrapped__] if hasattr(thing, "__wrapped__") else []
    held = getattr(thing, "__dict__", {})
    if is_library(type(thing).__module__):  # such as a cached or a vectorized function
        return [type(thing), *filter(callable, held.values())]
    return [type(thing), *held.values()]


def matches(thing: Any, banned: str) -> bool:
    """Whether this is the library's function or class, or comes from the module, of that name."""
    if isinstance(thing, ModuleType) or not callable(thing):
        return False
    module, (parent, _, name) = str(getattr(thing, "__module__", "")), banned.rpartition(".")
    if f"{module}.".startswith(f"{banned}."):
        return True
    if parent:
        return thing is getattr(sys.modules.get(parent), name, None)
    return getattr(thing, "__name__", "") == name and module != "builtins" and is_library(module)


def reached_by(answer: Any) -> list[Any]:
    """The answer, its helpers and all that they use. A module that it imports counts only once
    the answer has been called."""
    waiting = [answer]
    seen: dict[int, Any] = {}  # keeping each thing alive keeps its id its own
    while waiting and len(seen) < MOST_THINGS:
        thing = waiting.pop()
        if id(thing) not in seen:
            seen[id(thing)] = thing
            with contextlib.suppress(Exception):  # a student's object can raise on any attribute
                waiting += leads_to(thing)
    return list(seen.values())


def banned_name_used(answer: Any, banned: Sequence[str]) -> str | None:
    """The first of the banned names that the answer or its helpers use."""
    for thing in reached_by(answer) if banned else ():
        with contextlib.suppress(Exception):
            for name in banned:
                if matches(thing, name):
                    return name
    return None


def globals_read(code: CodeType) -> Iterator[str]:
    """The names that the code, and the code inside it, looks up in the notebook."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from globals_read(inner)


def names_used(answer: Any, names: Sequence[str]) -> list[str]:
    """Those of these names of the notebook that the answer or its helpers use."""
    read: set[str] = set()
    for thing in reached_by(answer) if names else ():
        if isinstance(thing, FunctionType) and thing.__globals__.get("__name__") == "__main__":
            read.update(globals_read(thing.__code__))
    return [name for name in names if name in read]


@contextlib.contextmanager
def data_put_back(answer: Any) -> Iterator[None]:
    """Undoes what calls of the answer do to the notebook's arrays, lists, dicts and sets.

    Otherwise checking one exercise could spoil another that shares them.
    """
    kept = []
    for thing in reached_by(answer):
        if type(thing) is np.ndarray and thing.flags.writeable and thing.size <= LARGEST_KEPT:
            kept.append((thing, thing.copy()))
        elif type(thing) in (list, dict, set) and len(thing) <= LARGEST_KEPT:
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
