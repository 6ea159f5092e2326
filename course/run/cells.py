"""Runs whole cells in the student's process, and catches what they print.

A *guard* is the `guard.Guard` under which a notebook runs again if its code could tamper with
tests.
"""

import io
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from course.model.origins import in_package, in_standard_library
from course.run.guard.guard import Guard, ObserveValues
from course.run.messages import LastValue, Reply, TestEnding
from course.run.original_builtins import ORIGINAL_BUILTINS
from course.run.shell import CellCode, Shell

__builtins__ = ORIGINAL_BUILTINS
Directions = dict[str, Any]  # the arguments of `Guard.answer_follows` or `Guard.testing`


class Printed(io.TextIOBase):
    """Keeps the first `room` characters of what is written, and drops the rest."""

    encoding = "UTF-8"

    def __init__(self, room: int) -> None:
        self.room = room
        self.text = ""
        self.is_cut = False

    def write(self, text: str) -> int:
        """Keeps as much of the text as there is room for."""
        if not self.is_cut:
            self.text += text[: self.room + 1]
            if len(self.text) > self.room:
                self.text = self.text[: self.room] + "\n[output cut short]"
                self.is_cut = True
        return len(text)

    def close(self) -> None:
        """Stays open, for the cells that follow."""

    def take(self) -> str:
        """Returns what was written since the last call."""
        text = self.text
        self.text = ""
        self.is_cut = False
        return text


class ErrorStream(Printed):
    """Drops all that is written, and keeps in `writers` the file names of the code that wrote.

    Writing through `traceback` or `logging` counts. Warnings, and packages' messages, do not.
    """

    def __init__(self) -> None:
        super().__init__(0)
        self.writers: set[str] = set()

    def write(self, text: str) -> int:
        """Notes which file's code wrote the text, unless that is a package or a warning."""
        if not text.strip():
            return len(text)
        for frame, _ in traceback.walk_stack(sys._getframe(1)):
            filename = frame.f_code.co_filename
            if in_package(filename) or filename.endswith("warnings.py"):
                break
            if not in_standard_library(filename):
                self.writers.add(filename)
                break
        return len(text)


class CellRunner:
    """Runs cells in `shell`.

    It calls `announce` with each statement's number before that runs, and `fail` with each error.
    """

    def __init__(
        self,
        shell: Shell,
        output_characters: int,
        announce: Callable[[int], None],
        fail: Callable[[BaseException], None],
    ) -> None:
        self.shell = shell
        self.announce = announce
        self.fail = fail
        self.stdout = Printed(output_characters)
        self.stderr = ErrorStream()
        self.students_files: set[str] = set()
        self.course_files: set[str] = set()
        self.guard: Guard | None = None

    def start_guard(self, packages: list[str], usual: list[list[str]] | None) -> Reply:
        """Puts the rest of this process's life under a `Guard`."""
        self.guard = Guard(self.shell.namespace, self.course_files, packages, usual)
        return Reply()

    def course_names(self, cell: CellCode) -> dict[str, Any]:
        """Returns the globals for a given cell or a test."""
        self.course_files.add(cell.filename)
        if not self.guard:
            return self.shell.namespace
        self.guard.names.refresh()
        return self.guard.names

    def run_cell(
        self,
        source: str,
        skipped: list[int],
        is_students: bool,
        with_pictures: bool,
        directions: Directions,
    ) -> Reply:
        """Runs all statements but the `skipped`.

        A statement that fails is passed over, as `input()` must be.
        """
        if self.guard and directions:
            self.guard.answer_follows(**directions)
        shell = self.shell
        cell = shell.parse(source)
        shell.begin(cell, is_test=False, is_secret=False)
        if is_students:
            self.students_files.add(cell.filename)
        names = shell.namespace if is_students else self.course_names(cell)
        pictures: list[str] = []
        shell.pictures = pictures if with_pictures else None
        for number in range(len(cell.trees)):
            if number not in skipped:
                self._run_and_note_error(number, partial(self._run_statement, cell, number, names))
        # Drawing the figures can hang too, so it counts as one more statement.
        if shell.has_figures and len(cell.trees) not in skipped:
            self._run_and_note_error(len(cell.trees), shell.show)
        for swallowed in shell.swallowed:
            self.fail(swallowed)
        shell.pictures = None
        return Reply(pictures=pictures, drew=bool(shell.figures_shown))

    def _run_and_note_error(self, number: int, statement: Callable[[], None]) -> None:
        """Runs the statement with this number, and notes any error but a lack of memory."""
        self.announce(number)
        try:
            statement()
        except MemoryError:
            raise
        except BaseException as error:
            self.fail(error)

    def _run_statement(self, cell: CellCode, number: int, names: dict[str, Any]) -> None:
        value = self.shell.execute(cell, number, names)
        if value is not None:
            self.shell.remember(value)
            self.stdout.write(f"{value!r}\n")

    def run_test(self, source: str, skipped: list[int], directions: Directions) -> Reply:
        """Runs a test up to its first error or `skipped` statement."""
        shell = self.shell
        guard = self.guard
        if guard:
            guard.libraries.restore_all()
            cell = CellCode(source, shell.ipython.transform_cell, ObserveValues().visit)
        else:
            cell = shell.parse(source)
        shell.begin(cell, is_test=True, is_secret=bool(guard))
        names = self.course_names(cell)
        self.stderr.writers.clear()
        with guard.testing(**directions) if guard else nullcontext():
            try:
                ending = self._run_to_end(cell, skipped, names)
            except BaseException as error:
                self.fail(error)
                ending = self._ending_in(error, cell)
        with suppress(Exception):  # the verdict does not rest on closing figures
            shell.show()
        if guard:
            ending.signs = guard.take_signs()
        return Reply(ending=ending)

    def _run_to_end(self, test: CellCode, skipped: list[int], names: dict[str, Any]) -> TestEnding:
        """Runs the test's statements up to the first `skipped` one. Raises what they raise."""
        value = None
        for number in range(min(skipped, default=len(test.trees))):
            self.announce(number)
            value = self.shell.execute(test, number, names)
        if self.shell.swallowed:
            raise self.shell.swallowed[0]
        complained = bool(self.stderr.writers - self.students_files)
        return TestEnding(None if skipped else LastValue.of(value), complained)

    def _ending_in(self, error: BaseException, test: CellCode) -> TestEnding:
        """Finds the test's line at which the error came up, and whether an answer raised it."""
        ending = TestEnding()
        for frame, line in traceback.walk_tb(error.__traceback__):
            filename = frame.f_code.co_filename
            if filename == test.filename and not ending.failing_line:
                ending.failing_line = line
            if filename in self.students_files:
                ending.failed_in_answer = True
        return ending
