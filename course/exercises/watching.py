"""Watches the calls that an answer makes, without changing anything that it does.

An author's `seen` and `picture` functions get a `Watched`, and may use the rest of this module.
"""

import contextlib
import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

import numpy as np

MOST_CALLS = 500
LinesRun = dict[CodeType, set[int]]
"""The numbers of the lines that have run, for each function."""


@dataclass
class Call:
    """Records one call of a watched function or method, with its arrays as they were then."""

    name: str
    arguments: dict[str, Any]  # by the callee's own parameter names, defaults included
    more: tuple = ()  # what went into its `*args`
    owner: Any = None  # for a method, its object
    settings: dict[str, Any] = field(default_factory=dict)  # its `get_params()`, or attributes
    result: Any = None

    def __getitem__(self, position: int) -> Any:
        """Returns an argument by its position, not counting `self`, or None if there is none."""
        values = list(self.arguments.values())
        return values[position] if position < len(values) else None


@dataclass
class Watched:
    """Records one run of an answer. A watched call inside another is not listed."""

    all_calls: list[Call] = field(default_factory=list)
    result: Any = None
    error: BaseException | None = None

    def calls(self, *names: str) -> list[Call]:
        """Returns the calls with these names, in the order in which they were made."""
        return [call for call in self.all_calls if call.name in names]


@dataclass
class Grid:
    """Describes a picture that is made of symbols, such as which rows each fold holds."""

    lines: list[tuple[str, str]]  # each has a title, and a symbol for each column
    columns: str  # what the columns stand for; they are numbered from 0
    meanings: dict[str, str]  # by symbol
    description: str  # for a reader who cannot see it


def rows_of(part: Any, whole: np.ndarray) -> list[int] | None:
    """Returns the positions in `whole` of the rows or entries of `part`.

    It returns None if one of them is not in `whole`, or is there twice.
    """
    try:
        rows = [row.tobytes() for row in np.asarray(whole, float)]
        positions = {row: position for position, row in enumerate(rows) if rows.count(row) == 1}
        return [positions[row.tobytes()] for row in np.asarray(part, float)]
    except (KeyError, TypeError, ValueError):
        return None


def call_in(frame: FrameType) -> Call:
    """Returns the record of the call that has just entered this frame."""
    parameters = inspect.getargs(frame.f_code)
    arguments = {name: frame.f_locals.get(name) for name in parameters.args}
    owner = arguments.pop("self", None)
    for name, value in arguments.items():
        if isinstance(value, np.ndarray | list):
            arguments[name] = value.copy()  # the answer may change it later
    call = Call(frame.f_code.co_name, arguments, owner=owner)
    if parameters.varargs:
        call.more = frame.f_locals.get(parameters.varargs, ())
    if owner is not None:
        with contextlib.suppress(Exception):  # a student's object can raise on any attribute
            is_estimator = hasattr(owner, "get_params")
            call.settings = owner.get_params() if is_estimator else dict(vars(owner))
    return call


@contextlib.contextmanager
def tracing(on_call: Callable[..., Any]) -> Iterator[None]:
    """Sets a trace function, as `sys.settrace` describes it, for the length of a `with` block."""
    debugger = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(debugger)


@contextlib.contextmanager
def watching(names: Collection[str], watched: Watched) -> Iterator[None]:
    """Adds to `watched` each call of a Python function or method that has one of these names."""
    inside = False  # whether a watched call is under way

    def on_call(frame: FrameType, *_: Any) -> Any:
        nonlocal inside
        if inside or frame.f_code.co_name not in names or len(watched.all_calls) >= MOST_CALLS:
            return None
        inside = True
        frame.f_trace_lines = False  # only its return is of interest
        watched.all_calls.append(call_in(frame))
        return on_return

    def on_return(frame: FrameType, event: str, value: Any) -> Any:
        nonlocal inside
        if event == "return":
            inside = False
            watched.all_calls[-1].result = value.copy() if isinstance(value, np.ndarray) else value
        return on_return

    with tracing(on_call):
        yield


@contextlib.contextmanager
def noting_lines(notebook: dict[str, Any], lines_run: LinesRun) -> Iterator[None]:
    """Adds to `lines_run` each line that runs of the functions that have these global variables."""

    def on_call(frame: FrameType, *_: Any) -> Any:
        return on_line if frame.f_globals is notebook else None

    def on_line(frame: FrameType, *_: Any) -> Any:
        lines_run.setdefault(frame.f_code, set()).add(frame.f_lineno)
        return on_line

    with tracing(on_call):
        yield
