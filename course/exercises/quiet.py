"""Runs a student's code without its text, warnings and figures reaching the notebook."""

import builtins
import contextlib
import functools
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from course.exercises.running_notebook import running_shell

PRINTED_CHARACTERS = 400


class ShortTranscript(io.StringIO):
    """Keeps only the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: PRINTED_CHARACTERS - self.tell()])
        return len(text)


def ignore(*_: object, **__: object) -> None:
    """Does nothing, whatever it is given."""


def refuse_input(*_: object) -> str:
    """Stands in for `input`, and raises EOFError as that does in the grader."""
    raise EOFError("nobody can type an answer to input() while a function is being checked")


def replaced(owner: Any, name: str, value: Any) -> contextlib.AbstractContextManager:
    """Gives `owner.name` this value for the length of a `with` block."""
    from unittest import mock  # it loads asyncio, which most commands do not need

    return mock.patch.object(owner, name, value)


@contextlib.contextmanager
def closing_new_figures() -> Iterator[None]:
    """Closes the Matplotlib figures that a `with` block opened."""

    def open_figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = open_figures()
    try:
        yield
    finally:
        for number in open_figures() - before:
            sys.modules["matplotlib.pyplot"].close(number)


@contextlib.contextmanager
def silence() -> Iterator[None]:
    """Keeps a `with` block from printing or displaying anything, and closes its figures."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(ShortTranscript()))
        stack.enter_context(contextlib.redirect_stderr(ShortTranscript()))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(closing_new_figures())
        stack.enter_context(replaced(builtins, "input", refuse_input))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            stack.enter_context(replaced(pyplot, "show", ignore))
        if shell := running_shell():
            stack.enter_context(replaced(shell.display_pub, "publish", ignore))
        yield


def quiet(function: Callable[..., Any]) -> Callable[..., Any]:
    """Returns a function that calls this one in `silence`."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        with silence():
            return function(*arguments, **keywords)

    return call
