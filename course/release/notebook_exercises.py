"""Runs a source notebook in this process, to record the exercises that it declares itself.

Those are the ones whose test cells call `Exercise.here`. The notebook's model answers are their
references, so they can be had only by running it.
"""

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
from course.exercises.placement import Placement, declaring_at
from course.exercises.proving import Problem, problems_of
from course.exercises.quiet import ignore, replaced, silence
from course.exercises.spec import Spec
from course.model.declared_cells import hidden_line_numbers
from course.model.errors import CourseError
from course.model.notebook import SHOW_ONLY, Cell, NotebookCode, Role
from course.model.recorder import RECORDER
from course.model.regions import STARTER
from course.release.regions import student_text
from course.text.names import bindings
from course.text.syntax import bound_names, statements

SECONDS_A_CELL = 600
# Not the seed of students' processes, so that a model answer which rests on chance is caught.
SEED = 1
WHERE_TO_DEFINE_IT = (
    "The self-check runs in the student's notebook, so a function or class that it needs has to be "
    "defined, with `def` or `class`, in a given cell or above the line ### BEGIN HIDDEN TESTS."
)


@dataclass(frozen=True)
class NotebookExercise:
    """Holds an exercise as it was when its cell had run, and what is wrong with its mistakes."""

    exercise: Exercise
    problems: list[Problem]


class IgnoringShell:
    """Stands in for IPython and does nothing, as the grader skips magics and shell lines too."""

    def __getattr__(self, name: str) -> Any:
        return ignore


def _filename_of(cell: Cell) -> str:
    """Returns the name that a cell's code has in a traceback."""
    return f"<cell '{cell.name}'>"


def _where_raised(error: BaseException) -> str:
    """Returns a sentence on the last line of a cell in the traceback, or "" if it has none."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename.startswith("<cell '"):
            cell_name = frame.filename.removeprefix("<").removesuffix(">")
            return f" It happened in line {frame.lineno} of {cell_name}."
    return ""


def _execute(statement: ast.stmt, cell: Cell, namespace: dict[str, Any]) -> None:
    """Runs one of the cell's statements, with `namespace` as its globals."""
    code = compile(ast.Module([statement], []), _filename_of(cell), "exec")
    exec(code, namespace)


def _unload_modules_from(folder: str) -> None:
    """Makes Python forget each module that it has imported from this folder."""
    for name, module in list(sys.modules.items()):
        # `getattr` could make a lazy module load.
        if module and str(vars(module).get("__file__")).startswith(folder):
            del sys.modules[name]


@contextmanager
def _working_with_side_files(code: NotebookCode) -> Iterator[None]:
    """Makes a scratch copy of the side files the working directory of a `with` block."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary).resolve()
        for name, path in code.side_files:
            copy = folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        RECORDER.pass_over(folder)
        try:
            with chdir(folder), replaced(sys, "path", [str(folder), *sys.path]):
                yield
        finally:
            _unload_modules_from(str(folder))


class NotebookRun:
    """Runs one notebook's cells as Jupyter would, but for the ordinary tests and the figures."""

    def __init__(self, code: NotebookCode) -> None:
        self.code = code
        self.module = ModuleType(NOTEBOOK)
        self.namespace = vars(self.module)
        self.namespace.update(
            Exercise=Exercise, check=check, get_ipython=IgnoringShell, display=ignore
        )
        # These names were last bound by code that students get too.
        self.public_names: set[str] = set()
        # This sentence tells of the last error in such code, which is often why a later cell fails.
        self.earlier_error = ""
        self.exercises: dict[str, NotebookExercise] = {}  # by the test cell's name

    def run(self) -> None:
        """Runs the cells up to the last declaration, and fills `exercises`. Raises CourseError."""
        last = max(position for position, cell in enumerate(self.code.cells) if cell.declares)
        random.seed(SEED)
        np.random.seed(SEED)
        for cell in self.code.cells[: last + 1]:
            try:
                with Clock() as clock, clock.limited_to(SECONDS_A_CELL):
                    self._run_cell(cell)
            except (Exception, SystemExit, OutOfTime) as error:  # the author's code may raise any
                raise CourseError(self._describe_failure(cell, error)) from error

    def _describe_failure(self, cell: Cell, error: BaseException) -> str:
        """Returns what the author is told of an error that ended this cell."""
        place = f"{self.code.file}, cell '{cell.name}'"
        if cell.declares:
            place += f", the exercise on `{cell.declares.name}`"
        if isinstance(error, OutOfTime):
            cause = f"It ran for more than {SECONDS_A_CELL} seconds."
        else:
            cause = in_authors_words(error)
        if not isinstance(error, DeclarationError):
            cause += _where_raised(error) + self.earlier_error
        return f"{place}: {cause}"

    def _run_cell(self, cell: Cell) -> None:
        """Runs a cell, unless it is an ordinary test or only shows something."""
        if cell.declares:
            self._run_declaration(cell)
        elif cell.is_answer:
            self._run_model_answer(cell)
        elif cell.role is Role.GIVEN and SHOW_ONLY not in cell.tags:
            for statement in statements(cell.source):
                self._run_public(statement, cell)

    def _run_model_answer(self, cell: Cell) -> None:
        """Runs an answer cell with its solution."""
        # A mistake may be declared as an edit of the answer's text, which `inspect` looks for here.
        filename = _filename_of(cell)
        lines = cell.source.splitlines(keepends=True)
        linecache.cache[filename] = (len(cell.source), None, lines, filename)
        for statement in statements(cell.source):
            _execute(statement, cell, self.namespace)
        self.public_names -= bound_names(cell.source)

    def _run_public(self, statement: ast.stmt, cell: Cell) -> None:
        """Runs a statement that students get too. As in grading, an error ends only itself."""
        try:
            _execute(statement, cell, self.namespace)
        except Exception as error:
            self.earlier_error = f" Before it, cell '{cell.name}' raised {in_authors_words(error)}"
        self.public_names.update(bindings([statement]))

    def _run_hidden(self, statement: ast.stmt, cell: Cell, placement: Placement) -> None:
        """Runs a statement of the hidden tests. What it rebinds is no longer public."""
        before = dict(self.namespace)
        with declaring_at(placement):
            _execute(statement, cell, self.namespace)
        for name, value in before.items():
            if self.namespace.get(name) is not value:
                self.public_names.discard(name)

    def _run_declaration(self, test: Cell) -> None:
        """Runs a test cell that calls `Exercise.here`, and records its exercise."""
        placement = Placement.of(test)
        hidden_lines = hidden_line_numbers(test)
        for statement in statements(test.source):
            if statement.lineno in hidden_lines:
                self._run_hidden(statement, test, placement)
            else:
                self._run_public(statement, test)
        if len(placement.declared) != 1:
            raise DeclarationError("`Exercise.here` has to be called once.")
        exercise: Exercise = placement.declared[0]
        if not exercise.starter:
            exercise.starter = self._starter_value(test, placement.name)
        # Later cells may change what the reference reads, so everything is recorded now.
        self._require_public_code([exercise.spec, exercise.hidden_with_mistakes])
        check.add(exercise.spec)
        self.exercises[test.name] = NotebookExercise(exercise, list(problems_of(exercise)))

    def _starter_value(self, test: Cell, name: str) -> Any:
        """Returns what the starter code above the test binds to `name`, or None if it has none."""
        above = self.code.cells[: self.code.cells.index(test)]
        answers = [cell for cell in above if cell.is_answer and name in bound_names(cell.source)]
        answer = answers[-1]
        if not any(STARTER.match(line) for line in answer.source.split("\n")):
            return None
        namespace = dict(self.namespace)
        namespace.pop(name, None)
        for statement in statements(student_text(answer)):
            with suppress(Exception):  # starter code is unfinished
                _execute(statement, answer, namespace)
        return namespace.get(name)

    def _require_public_code(self, specs: list[Spec]) -> None:
        """Raises DeclarationError if a spec needs a function or class that students do not get."""
        references = ByName()
        try:
            Encoder(references.refer).encode(specs)
        except (CannotEncode, RecursionError) as error:
            raise DeclarationError(f"{str(error).capitalize()}. {WHERE_TO_DEFINE_IT}") from None
        secret = references.notebook_names - self.public_names
        if secret:
            raise DeclarationError(
                f"Students do not get your `{min(secret)}`. {WHERE_TO_DEFINE_IT}"
            )


@cache
def _exercises_in(code: NotebookCode) -> dict[str, NotebookExercise]:
    """Returns the notebook's exercises by their test cells' names. Raises CourseError."""
    run = NotebookRun(code)
    # As in Jupyter, the notebook is the main module while it runs.
    real_main = sys.modules[NOTEBOOK]
    sys.modules[NOTEBOOK] = run.module
    try:
        with _working_with_side_files(code), silence():
            run.run()
    finally:
        sys.modules[NOTEBOOK] = real_main
    return run.exercises


def exercise_of(cell: Cell) -> NotebookExercise:
    """Returns the exercise that a test cell declares. Raises CourseError."""
    assert cell.notebook_code
    return _exercises_in(cell.notebook_code)[cell.name]
