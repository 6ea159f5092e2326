"""Running a test in the grader, because it uses the course's own modules, which may hold answers.

Such a test reaches the student's objects only through stand-ins.
"""

import ast
import builtins
import faulthandler
import io
import numbers
import os
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from course.judge.points import (
    BrokenTest,
    name_the_failure,
    partial_credit,
    plain_verdict,
    unfinished_verdict,
)
from course.judge.stand_in import CannotCross, FromStudent, StudentConnection
from course.model.assignment import SELF_CHECK
from course.model.notebook import Cell
from course.rebuild.notebook import Step
from course.records import MistakeFound, Verdict
from course.release.regions import secrets
from course.run.session import Session
from course.text.syntax import IMPORTS, bindings, bound_names, final_expression, statements

PATIENCE = 30  # time limits, by the clock on the wall, for one test cell


class BuiltIns(dict[str, Any]):
    """A class body skips the `__missing__` of its globals, but not that of its builtins."""

    def __init__(self, names: "Names") -> None:
        super().__init__(vars(builtins))
        self.names = names

    def __missing__(self, name: str) -> Any:
        return self.names[name]


class Names(dict[str, Any]):
    """In order: the tests' own names, the source's imports and given functions, the student's.

    Imports and given functions are run again here, since the student can replace their own.
    """

    def __init__(self) -> None:
        super().__init__(__name__="__main__", __builtins__=BuiltIns(self))
        self.ours: dict[str, ast.stmt] = {}
        self.notebooks: set[str] = set()
        self.fetched: set[str] = set()
        self.connection: StudentConnection | None = None

    def pass_by(self, cell: Cell) -> None:
        """Takes note of what a cell of the source notebook binds in the student's process."""
        for statement in statements(cell.source):
            given_function = not cell.is_answer and isinstance(statement, ast.FunctionDef)
            for name in bindings([statement]):
                self.pop(name, None)
                self.ours.pop(name, None)
                if given_function or isinstance(statement, IMPORTS):
                    self.ours[name] = statement
        self.notebooks |= bound_names(cell.source)
        if star_import := self.ours.pop("*", None):
            with suppress(ImportError):
                self.run(star_import)

    def connect(self, connection: StudentConnection) -> None:
        """Starts a test, which looks the student's names up afresh."""
        for name in self.fetched:
            self.pop(name, None)
        self.connection, self.fetched = connection, set()

    def run(self, statement: ast.stmt) -> None:
        """Runs a statement of the source notebook here."""
        exec(compile(ast.Module([statement], []), "<given>", "exec"), self)

    def __missing__(self, name: str) -> Any:
        if name in self.ours:
            self.run(self.ours[name])
        elif self.connection is None or (hasattr(builtins, name) and name not in self.notebooks):
            raise KeyError(name)
        else:
            self[name], _ = self.connection.exchange("look_up", name)
            self.fetched.add(name)
        return self[name]


@contextmanager
def fatal_after(seconds: float) -> Iterator[None]:
    """A test can loop for ever on a student's value. Ending this worker makes it a grader fault."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


@cache
def code_of(cell: Cell) -> str:
    """The part of the cell that the grader runs."""
    if SELF_CHECK in cell.tags:
        return "\n".join(line for region in secrets(cell) for line in region.lines)
    return cell.source


@cache
def compiled(source: str) -> tuple[CodeType, CodeType]:
    """The statements, and the expression at the end that gives the cell's value."""
    body = ast.parse(source, "<test>").body
    last = final_expression(body, source)
    statements = ast.Module(body[:-1] if last else body, [])
    value = ast.fix_missing_locations(ast.Expression(last or ast.Constant(None)))
    return compile(statements, "<test>", "exec", optimize=0), compile(value, "<test>", "eval")


def from_value(cell: Cell, value: Any) -> Verdict:
    """The verdict of a test that ended on this value."""
    if isinstance(value, bool | np.bool_):
        return plain_verdict(cell, cell.points if value else 0)
    if isinstance(value, numbers.Real):
        return plain_verdict(cell, partial_credit(cell, float(value)))
    return plain_verdict(cell, cell.points)


def from_error(cell: Cell, error: BaseException) -> MistakeFound:
    """What the student is told of the exception that ended the test."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == "<test>"]
    line = code_of(cell).split("\n")[(frames[0].lineno or 1) - 1] if frames else ""
    kinds = [kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins"]
    return name_the_failure(cell, kinds, line, isinstance(error, FromStudent))


def evaluate(cell: Cell, names: Names, to_end: bool) -> tuple[Verdict, str]:
    """The verdict, and the error that ended the cell. Raises BrokenTest."""
    silenced = io.StringIO()
    try:
        with (
            redirect_stdout(silenced),
            redirect_stderr(silenced),
            warnings.catch_warnings(action="ignore"),
        ):
            statements, value = compiled(code_of(cell))
            exec(statements, names)
            return from_value(cell, eval(value, names) if to_end else None), ""
    except CannotCross as error:
        raise BrokenTest(f"it uses the course's own modules, so {error}") from None
    except BrokenTest:
        raise
    except (Exception, SystemExit) as error:
        if SELF_CHECK in cell.tags and not isinstance(error, FromStudent | AssertionError):
            raise BrokenTest(repr(error)) from error
        return plain_verdict(cell, 0, from_error(cell, error)), repr(error)


def verdict_outside(
    step: Step, cell: Cell, names: Names, session: Session, to_end: bool = True
) -> tuple[Verdict, str]:
    """The verdict, and for staff alone the error that ended the cell. Raises BrokenTest.

    Without `to_end`, the expression on the last line is left out.
    """
    connection = StudentConnection(session)
    names.connect(connection)
    try:
        with fatal_after(PATIENCE * session.launcher.limits.seconds):
            verdict, cause = evaluate(cell, names, to_end)
    finally:
        if connection.stopped:
            session.note_stop(step, connection.stopped)
    if connection.stopped:  # a hang is not the error that a test hoped to catch
        return unfinished_verdict(cell, connection.stopped), f"the code {connection.stopped}"
    session.seconds[step] = connection.process.seconds_used
    return verdict, cause
