"""Runs a test in the grader, because it uses the course's own modules, which may hold answers."""

import ast
import builtins
import faulthandler
import io
import os
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from course.exercises.clock import Clock, OutOfTime
from course.exercises.grading import Report
from course.judge.outcome import Failure, Outcome, built_in_kind, line_of
from course.judge.stand_in import FromStudent, NotPlainData, StudentConnection
from course.model.files import valid_text
from course.model.notebook import SELF_CHECK, Cell
from course.rebuild.notebook import Step
from course.release.regions import secrets
from course.run.messages import LastValue
from course.run.session import Session
from course.text.names import IMPORTS, name_use
from course.text.syntax import bound_names, final_expression, statements

TEST_FILE = "<test>"
# A test's own code may take this many times the limit that is set for student code.
TEST_TIME_FACTOR = 30
GRACE_SECONDS = 5  # on a busy machine, little of the time that passes is this process's


class BuiltIns(dict[str, Any]):
    """Serves as the tests' built-in names, and falls back on `TestNames`.

    A class body does not ask the `__missing__` of its globals, but does ask that of its built-ins.
    """

    def __init__(self, names: "TestNames") -> None:
        super().__init__(vars(builtins))
        self.names = names

    def __missing__(self, name: str) -> Any:
        return self.names[name]


class TestNames(dict[str, Any]):
    """Serves as the globals of those of a notebook's tests that run in the grader.

    It looks for a name among the tests' own, then among the source's imports and given functions,
    and then among the student's. Imports and given functions are run again here, since the student
    can replace their own.
    """

    def __init__(self) -> None:
        super().__init__(__name__="__main__", __builtins__=BuiltIns(self))
        self.given: dict[str, ast.stmt] = {}  # the statement that binds each name
        self.bound_in_notebook: set[str] = set()
        self.fetched: set[str] = set()  # from the student's process, during the current test
        self.connection: StudentConnection | None = None

    def note_cell(self, cell: Cell) -> None:
        """Takes note of what a cell of the source notebook has bound in the student's process."""
        for statement in statements(cell.source):
            is_given_function = not cell.is_answer and isinstance(statement, ast.FunctionDef)
            for name in name_use(statement).bound:
                self.pop(name, None)
                self.given.pop(name, None)
                if is_given_function or isinstance(statement, IMPORTS):
                    self.given[name] = statement
        self.bound_in_notebook |= bound_names(cell.source)
        if star_import := self.given.pop("*", None):
            with suppress(ImportError):
                self._run(star_import)

    def connect(self, connection: StudentConnection) -> None:
        """Starts a test, which looks the student's names up afresh."""
        for name in self.fetched:
            self.pop(name, None)
        self.fetched = set()
        self.connection = connection

    def _run(self, statement: ast.stmt) -> None:
        exec(compile(ast.Module([statement], []), "<given>", "exec"), self)

    def __missing__(self, name: str) -> Any:
        if name in self.given:
            self._run(self.given[name])
            return self[name]
        is_built_in = hasattr(builtins, name) and name not in self.bound_in_notebook
        if self.connection is None or is_built_in:
            raise KeyError(name)
        self[name] = self.connection.look_up(name)
        self.fetched.add(name)
        return self[name]


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises OutOfTime in a test that loops for ever on a student's value.

    Nothing can interrupt a loop inside a library, so in the end this worker is stopped.
    """
    with Path(os.devnull).open("w") as nowhere, Clock() as clock:
        faulthandler.dump_traceback_later(2 * seconds + GRACE_SECONDS, exit=True, file=nowhere)
        try:
            with clock.limited_to(seconds):
                yield
        finally:
            faulthandler.cancel_dump_traceback_later()


@cache
def graded_code(cell: Cell) -> str:
    """Returns the code that the grader runs. Of a self-check's cell, that is the hidden part."""
    if SELF_CHECK not in cell.tags:
        return cell.source
    lines = [line for region in secrets(cell) for line in region.lines]
    return "\n".join(lines)


@dataclass(frozen=True)
class CompiledTest:
    """Holds a test's statements, and the expression at its end that gives the cell's value."""

    body: CodeType
    last_value: CodeType


@cache
def compiled(source: str) -> CompiledTest:
    """Compiles a test. Raises SyntaxError."""
    body = ast.parse(source, TEST_FILE).body
    last = final_expression(body, source)
    before = ast.Module(body[:-1] if last else body, [])
    value = ast.fix_missing_locations(ast.Expression(last or ast.Constant(None)))
    return CompiledTest(
        body=compile(before, TEST_FILE, "exec", optimize=0),
        last_value=compile(value, TEST_FILE, "eval"),
    )


def failure_of(cell: Cell, error: BaseException) -> Failure:
    """Describes the exception that ended the test."""
    steps = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in steps if frame.f_code.co_filename == TEST_FILE]
    return Failure(
        kind=built_in_kind([kind.__name__ for kind in type(error).__mro__]),
        text=valid_text(repr(error)),
        line=line_of(graded_code(cell), lines[0] if lines else 0),
        is_from_answer=isinstance(error, FromStudent),
    )


def evaluate(cell: Cell, names: TestNames, seconds: float, with_last_line: bool) -> Outcome:
    """Runs the test's code in this process, and its final expression only if `with_last_line`."""
    complaints = io.StringIO()
    try:
        with (
            redirect_stdout(io.StringIO()),
            redirect_stderr(complaints),
            warnings.catch_warnings(action="ignore"),
            time_limit(seconds),
        ):
            test = compiled(graded_code(cell))
            exec(test.body, names)
            value = eval(test.last_value, names) if with_last_line else None
    except NotPlainData as error:
        reason = valid_text(str(error))
        return Outcome(failure=replace(failure_of(cell, error), text=reason), doubt=reason)
    except OutOfTime as error:
        reason = f"the test itself ran for more than {seconds:g} seconds"
        return Outcome(failure=replace(failure_of(cell, error), text=reason), doubt=reason)
    except (Exception, SystemExit) as error:
        return Outcome(failure=failure_of(cell, error))
    if isinstance(value, Report):  # its words may rest on anything that this process holds
        return Outcome(report=Report(value.checks, doubt=value.doubt))
    return Outcome(LastValue.of(value), complained=bool(complaints.getvalue().strip()))


def run_in_grader(
    step: Step, cell: Cell, names: TestNames, session: Session, with_last_line: bool = True
) -> Outcome:
    """Runs a test cell here, on the objects of the session's process."""
    connection = StudentConnection(session)
    names.connect(connection)
    outcome = evaluate(
        cell, names, TEST_TIME_FACTOR * session.launcher.limits.seconds, with_last_line
    )
    if connection.stopped:  # a hang is not the error that a test hoped to catch
        session.note_stop(step, connection.stopped)
        return Outcome(stopped=connection.stopped)
    session.seconds[step] = connection.process.seconds_used
    return outcome
