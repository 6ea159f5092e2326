"""Watch the calls that an answer makes, without changing anything that it does.

An author's `seen` and `picture` functions get a `Watched`, and may use the rest of this module.
"""

import contextlib
import inspect
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

MOST_CALLS = 500


@dataclass
class Call:
    """One call of a watched function or method, with its arrays as they were at that moment."""

    name: str
    arguments: dict[str, Any]  # by the callee's own parameter names, defaults included
    more: tuple = ()  # what went into its `*args`
    owner: Any = None  # for a method, its object
    settings: dict[str, Any] = field(default_factory=dict)  # the owner's `get_params()`
    result: Any = None

    def __getitem__(self, position: int) -> Any:
        """An argument by its position, not counting `self`. None if there is no such one."""
        values = list(self.arguments.values())
        return values[position] if position < len(values) else None


@dataclass
class Watched:
    """One run of an answer. A watched call inside another is not listed."""

    all_calls: list[Call] = field(default_factory=list)
    result: Any = None
    error: BaseException | None = None

    def calls(self, *names: str) -> list[Call]:
        """The calls with these names, in the order in which they were made."""
        return [call for call in self.all_calls if call.name in names]


@dataclass
class Grid:
    """A picture of symbols: a line of them for each label, and what each symbol means."""

    lines: list[tuple[str, str]]
    columns: str  # what the columns stand for; they are numbered from 0
    meanings: dict[str, str]
    description: str  # for a reader who cannot see it


def rows_of(part: Any, whole: np.ndarray) -> list[int] | None:
    """The positions in `whole` of the rows or entries of `part`. None if one is not from there,
    or is there twice."""
    try:
        rows = [row.tobytes() for row in np.asarray(whole, float)]
        places = {row: place for place, row in enumerate(rows) if rows.count(row) == 1}
        return [places[row.tobytes()] for row in np.asarray(part, float)]
    except (KeyError, TypeError, ValueError):
        return None


def call_in(frame: FrameType) -> Call:
    """The call that has just entered this frame."""
    names, starred, _ = inspect.getargs(frame.f_code)
    arguments = {name: frame.f_locals.get(name) for name in names}
    owner = arguments.pop("self", None)
    for name, value in arguments.items():
        if isinstance(value, np.ndarray | list):
            arguments[name] = value.copy()
    settings: dict[str, Any] = {}
    with contextlib.suppress(Exception):  # most owners have no settings
        settings = owner.get_params() if owner is not None else {}
    return Call(
        frame.f_code.co_name, arguments, frame.f_locals.get(starred or "", ()), owner, settings
    )


@contextlib.contextmanager
def watching(names: Collection[str], watched: Watched) -> Iterator[None]:
    """Adds to `watched` each call of a Python function or method that has one of these names."""
    inside = False

    def on_call(frame: FrameType, *_: Any) -> Any:
        nonlocal inside
        if inside or frame.f_code.co_name not in names or len(watched.all_calls) >= MOST_CALLS:
            return None
        inside, frame.f_trace_lines = True, False
        watched.all_calls.append(call_in(frame))
        return on_return

    def on_return(frame: FrameType, event: str, value: Any) -> Any:
        nonlocal inside
        if event == "return":
            inside = False
            watched.all_calls[-1].result = value.copy() if isinstance(value, np.ndarray) else value
        return on_return

    debugger = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(debugger)
