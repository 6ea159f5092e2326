"""Runs a source notebook in this process, to record the exercises that it declares itself."""

import ast
import linecache
import random
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import numpy as np

from course.encoding import NOTEBOOK, ByName, CannotEncode, Encoder
from course.exercises import Exercise, check
from course.exercises.clock import Clock, OutOfTime
from course.exercises.declaration import DeclarationError, in_authors_words
from course.exercises.proving import Problem, problems_of
from course.exercises.quiet import ignore, replaced, silence
from course.exercises.setting import Setting, standing_in
from course.model.declared_cells import hidden_line_numbers
from course.model.errors import CourseError
from course.model.notebook import SHOW_ONLY, Cell, NotebookCode, Role
from course.model.recorder import RECORDER
from course.model.regions import STARTER
from course.release.regions import student_text
from course.text.names import bindings
from course.text.syntax import bound_names, statements

SECONDS_A_CELL = 600
# Not the seed of students' processes, so that an answer which rests on chance fails the proof.
SEED = 1
MOVE_IT = (
    "The self-check runs in the student's notebook, so a function or class that it needs has to be "
    "defined, with `def` or `class`, in a given cell or above the line ### BEGIN HIDDEN TESTS."
)


@dataclass(frozen=True)
class NotebookExercise:
    """An exercise as it was when its cell had run, and what is wrong with its mistakes."""

    exercise: Exercise
    problems: list[Problem]


def file_of(cell: Cell) -> str:
    """Returns the name that a cell's code has in a traceback."""
    return f"<cell '{cell.name}'>"


class NoShell:
    """Stands for IPython, whose magics and shell lines the grader passes over too."""

    def __getattr__(self, name: str) -> Any:
        return ignore


@contextmanager
def beside_side_files(code: NotebookCode) -> Iterator[None]:
    """Works in a scratch copy of the side files. No module from there stays loaded afterwards."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = str(Path(temporary).resolve())
        for name, path in code.side_files:
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(folder, name))
        RECORDER.pass_over(Path(folder))
        try:
            with chdir(folder), replaced(sys, "path", [folder, *sys.path]):
                yield
        finally:
            for name, module in list(sys.modules.items()):
                if str(vars(module).get("__file__") if module else "").startswith(folder):
                    del sys.modules[name]


class NotebookRun:
    """Runs one notebook's cells as Jupyter would, but for the ordinary tests and the figures."""

    def __init__(self, code: NotebookCode) -> None:
        self.code = code
        self.module = ModuleType(NOTEBOOK)
        self.names = vars(self.module)
        self.names.update(Exercise=Exercise, check=check, get_ipython=NoShell, display=ignore)
        self.given: set[str] = set()  # the names that stand for the same in a student's notebook
        self.earlier_error = ""  # of a given cell, which is often why a later one fails
        self.exercises: dict[str, NotebookExercise] = {}  # by the test cell's name

    def run(self) -> None:
        """Fills `exercises`. Raises CourseError, with the cell and the answer's name."""
        last = max(position for position, cell in enumerate(self.code.cells) if cell.declares)
        random.seed(SEED)
        np.random.seed(SEED)
        for cell in self.code.cells[: last + 1]:
            try:
                with Clock() as clock, clock.limited_to(SECONDS_A_CELL):
                    self._run_cell(cell)
            except (Exception, SystemExit, OutOfTime) as error:  # the author's code may raise any
                raise CourseError(self._refusal(cell, error)) from error

    def _refusal(self, cell: Cell, error: BaseException) -> str:
        place = f"{self.code.file}, cell '{cell.name}'"
        if cell.declares:
            place += f", the exercise on `{cell.declares.name}`"
        cause = in_authors_words(error)
        if isinstance(error, OutOfTime):
            cause = f"It ran for more than {SECONDS_A_CELL} seconds."
        if not isinstance(error, DeclarationError):
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename.startswith("<cell '")]
            if own:
                cause += f" It happened in line {own[-1].lineno} of {own[-1].filename[1:-1]}."
            cause += self.earlier_error
        return f"{place}: {cause}"

    def _execute(self, statement: ast.stmt, cell: Cell, names: dict[str, Any]) -> None:
        exec(compile(ast.Module([statement], []), file_of(cell), "exec"), names)

    def _run_cell(self, cell: Cell) -> None:
        if cell.declares:
            self._declare(cell)
        elif cell.is_answer:
            # An edit is made to the answer's text, which `inspect` looks for here.
            lines = cell.source.splitlines(keepends=True)
            linecache.cache[file_of(cell)] = (len(cell.source), None, lines, file_of(cell))
            for statement in statements(cell.source):
                self._execute(statement, cell, self.names)
            self.given -= bound_names(cell.source)
        elif cell.role is Role.GIVEN and SHOW_ONLY not in cell.tags:
            for statement in statements(cell.source):
                self._run_given(statement, cell)

    def _run_given(self, statement: ast.stmt, cell: Cell) -> None:
        """Runs a statement that students get too. As in grading, an error ends only itself."""
        try:
            self._execute(statement, cell, self.names)
        except Exception as error:
            cause = in_authors_words(error)
            self.earlier_error = f" Before it, cell '{cell.name}' raised {cause}"
        self.given.update(bindings([statement]))

    def _declare(self, cell: Cell) -> None:
        setting = Setting.of(cell)
        hidden = hidden_line_numbers(cell)
        for statement in statements(cell.source):
            if statement.lineno not in hidden:
                self._run_given(statement, cell)
                continue
            before = dict(self.names)
            with standing_in(setting):
                self._execute(statement, cell, self.names)
            self.given -= {name for name in before if self.names.get(name) is not before[name]}
        if len(setting.declared) != 1:
            raise DeclarationError("`Exercise.here` has to be called once.")
        exercise: Exercise = setting.declared[0]
        exercise.starter = exercise.starter or self._starter(cell, setting.name)
        # Later cells may change what the reference reads, so everything is recorded now.
        self._refuse_hidden_code([exercise.spec, exercise.hidden_with_mistakes])
        check.add(exercise.spec)
        self.exercises[cell.name] = NotebookExercise(exercise, list(problems_of(exercise)))

    def _starter(self, test: Cell, name: str) -> Any:
        """Returns the answer as students get it, if its cell has starter code."""
        above = self.code.cells[: self.code.cells.index(test)]
        cell = [one for one in above if one.is_answer and name in bound_names(one.source)][-1]
        if not any(map(STARTER.match, cell.source.split("\n"))):
            return None
        names = {other: value for other, value in self.names.items() if other != name}
        for statement in statements(student_text(cell)):
            with suppress(Exception):
                self._execute(statement, cell, names)
        return names.get(name)

    def _refuse_hidden_code(self, specs: list[Any]) -> None:
        by_name = ByName()
        try:
            Encoder(by_name.refer).encode(specs)
        except (CannotEncode, RecursionError) as error:
            raise DeclarationError(f"{str(error).capitalize()}. {MOVE_IT}") from None
        if secret := sorted(by_name.notebook_names - self.given):
            raise DeclarationError(f"Students do not get your `{secret[0]}`. {MOVE_IT}")


@cache
def exercises_in(code: NotebookCode) -> dict[str, NotebookExercise]:
    """Returns the notebook's exercises by their test cells' names. Raises CourseError."""
    run = NotebookRun(code)
    main = sys.modules[NOTEBOOK]
    sys.modules[NOTEBOOK] = run.module
    try:
        with beside_side_files(code), silence():
            run.run()
    finally:
        sys.modules[NOTEBOOK] = main
    return run.exercises


def exercise_of(cell: Cell) -> NotebookExercise:
    """Returns the exercise that a test cell declares. Raises CourseError."""
    assert cell.notebook_code
    return exercises_in(cell.notebook_code)[cell.name]
