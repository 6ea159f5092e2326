"""Running whole cells in the student's process, and catching what they print."""

import io
import numbers
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

import numpy as np

from course.run.guard.guard import Guard, ObserveValues
from course.run.origins import ORIGINAL_BUILTINS, in_package, in_standard_library
from course.run.shell import CellCode, Shell

__builtins__ = ORIGINAL_BUILTINS
Fields = dict[str, Any]


class Printed(io.TextIOBase):
    """Keeps the first `room` characters of what is written, and drops the rest."""

    encoding = "UTF-8"

    def __init__(self, room: int) -> None:
        self.room, self.text, self.cut = room, "", False

    def write(self, text: str) -> int:
        if not self.cut:
            self.text += text[: self.room + 1]
            if len(self.text) > self.room:
                self.text, self.cut = self.text[: self.room] + "\n[output cut short]", True
        return len(text)

    def close(self) -> None:
        """Stays open, for the cells that follow."""

    def take(self) -> str:
        """What was written since the last call."""
        text, self.text, self.cut = self.text, "", False
        return text


class ErrorStream(Printed):
    """Drops all that is written, and keeps in `writers` the file names of the code that wrote.

    Writing through `traceback` or `logging` counts. Warnings, and packages' messages, do not.
    """

    def __init__(self) -> None:
        super().__init__(0)
        self.writers: set[str] = set()

    def write(self, text: str) -> int:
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


def last_value(value: Any) -> Fields:
    """What counts of the value of a test's last line, as fields of an `Ending`."""
    if isinstance(value, bool | np.bool_):
        return {"truth": bool(value)}
    if isinstance(value, numbers.Real):
        with suppress(OverflowError):
            return {"number": float(value), "is_python_number": type(value) in (int, float)}
    return {}


class CellRunner:
    """Runs cells in `shell`. `announce` hears of each statement first, and `fail` of each error."""

    def __init__(
        self,
        shell: Shell,
        output_characters: int,
        announce: Callable[[int], None],
        fail: Callable[[BaseException], None],
    ) -> None:
        self.shell, self.announce, self.fail = shell, announce, fail
        self.stdout, self.stderr = Printed(output_characters), ErrorStream()
        self.students_files: set[str] = set()
        self.course_files: set[str] = set()
        self.guard: Guard | None = None

    def start_guard(self, packages: list[str], usual: list[list[str]] | None) -> Fields:
        """See `Guard`."""
        self.guard = Guard(self.shell.namespace, self.course_files, packages, usual)
        return {}

    def course_names(self, cell: CellCode) -> dict[str, Any]:
        """The globals for a given cell or a test."""
        self.course_files.add(cell.filename)
        if not self.guard:
            return self.shell.namespace
        self.guard.names.refresh()
        return self.guard.names

    def run_cell(
        self, source: str, skipped: list[int], is_students: bool, watched: bool, directions: Fields
    ) -> Fields:
        """Runs all statements but the `skipped`, and gives the pictures if it is `watched`.

        A statement that fails is passed over, as `input()` and Colab's own imports must be.
        """
        if self.guard and directions:
            self.guard.answer_follows(**directions)
        shell = self.shell
        cell = shell.parse(source)
        pictures: list[str] = []
        shell.begin(cell, is_test=False, is_secret=False)
        if is_students:
            self.students_files.add(cell.filename)
        names = shell.namespace if is_students else self.course_names(cell)
        shell.pictures = pictures if watched else None
        showing = len(cell.trees)  # drawing the figures can hang too, so it counts as a statement
        for number in range(showing + 1):
            if number in skipped or (number == showing and not shell.has_figures):
                continue
            self.announce(number)
            try:
                if number == showing:
                    shell.show()
                elif (value := shell.execute(cell, number, names)) is not None:
                    shell.remember(value)
                    self.stdout.write(f"{value!r}\n")
            except MemoryError:
                raise
            except BaseException as error:
                self.fail(error)
        for swallowed in shell.swallowed:
            self.fail(swallowed)
        shell.pictures = None
        return {"pictures": pictures, "drew": bool(shell.figures_shown)}

    def run_test(self, source: str, skipped: list[int], directions: Fields) -> Fields:
        """Runs a test up to its first error or `skipped` statement. The value is an `Ending`."""
        shell, guard = self.shell, self.guard
        if guard:
            guard.libraries.restore_all()
            cell = CellCode(source, shell.ipython.transform_cell, ObserveValues().visit)
        else:
            cell = shell.parse(source)
        shell.begin(cell, is_test=True, is_secret=bool(guard))
        names, value = self.course_names(cell), None
        self.stderr.writers.clear()
        with guard.testing(**directions) if guard else nullcontext():
            try:
                for number in range(min(skipped, default=len(cell.trees))):
                    self.announce(number)
                    value = shell.execute(cell, number, names)
                if shell.swallowed:
                    raise shell.swallowed[0]
                complained = bool(self.stderr.writers - self.students_files)
                ending = {"finished": not skipped, "complained": complained, **last_value(value)}
            except BaseException as error:
                self.fail(error)
                ending = self.place_of(error, cell)
        with suppress(Exception):  # the verdict does not rest on closing figures
            shell.show()
        return {"value": ending | {"signs": guard.take_signs() if guard else []}}

    def place_of(self, error: BaseException, test: CellCode) -> Fields:
        """The line of the test at which `error` came up, and whether it came out of an answer."""
        frames = traceback.walk_tb(error.__traceback__)
        places = [(frame.f_code.co_filename, line) for frame, line in frames]
        lines = [line for filename, line in places if filename == test.filename]
        in_answer = any(filename in self.students_files for filename, _ in places)
        return {"line": lines[0] if lines else 0, "in_answer": in_answer}
