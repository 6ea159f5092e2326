"""Put any answer into its place in a source notebook, and run the test cell that follows it."""

import ast
import contextlib
import copy
import io
import linecache
import re
import sys
import warnings
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from unittest.mock import patch

import matplotlib.pyplot as plt
import nbformat
import numpy as np

from course.exercises.examination import examining
from course.exercises.grading import Calls
from course.exercises.remote import try_cases
from course.exercises.scoring import total
from course.exercises.selfcheck import SelfCheck
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.notebook import Cell
from course.release.notebook_exercises import exercise_of
from course.release.self_checks import checked_specs

SOURCE = Path(__file__).parents[2] / "source"


@dataclass(frozen=True)
class Task:
    """An answer cell and its self-check cell."""

    notebook: Path
    cell_id: str
    model_answer: str
    visible_test: str
    hidden_test: str
    points: float

    @property
    def function_name(self):
        return re.search(r"(\w+)\)\s*$", self.visible_test)[1]

    @cached_property
    def exercise(self):
        namespace = {}
        *imports, last = ast.parse(self.hidden_test).body
        exec(compile(ast.Module(imports, []), "hidden test", "exec"), namespace)
        return namespace[last.value.func.value.id]

    def answered(self, source):
        """The notebook's variables once this answer has run. An error ends only its own cell."""
        namespace = {
            name: copy.copy(value) if isinstance(value, np.ndarray | list) else value
            for name, value in variables_before(self.notebook)[self.cell_id].items()
        }
        with quietly(), contextlib.suppress(Exception):
            run_cell(source, namespace)
        return namespace

    @cached_property
    def spec(self):
        """The self-check as it is released."""
        assignment = Assignment.load(Course(SOURCE.parent), self.notebook.parent.name)
        cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
        key = self.exercise.key
        return checked_specs({key: self.exercise.spec}, cells, 10)[key]

    def limited(self, spec, seconds):
        return replace(spec, calling=replace(spec.calling, seconds=seconds))

    def shown(self, namespace, seconds=10):
        """All that the self-check displays."""
        key = self.exercise.key
        with patch("course.exercises.selfcheck.display") as display:
            SelfCheck({key: self.limited(self.spec, seconds)})(
                key, namespace.get(self.function_name)
            )
        return display.call_args.args[0]

    def message(self, namespace, seconds=10):
        return self.shown(namespace, seconds).text

    def self_check(self, namespace, seconds=10):
        """What the headline says: "right", "not attempted" or the name of a mistake."""
        return self.message(namespace, seconds).splitlines()[0].split(": ", 1)[1]

    def points_on_both_sides(self, namespace, seconds=10):
        """The points that the self-check promises, and those that the grader gives."""
        function, hidden = (
            namespace.get(self.function_name),
            self.limited(self.exercise.hidden.worth(self.points), seconds),
        )
        with examining(function, self.limited(self.spec, seconds)) as exam:
            earned = [score.earned for score in exam.scores]
        calls = Calls.of(hidden, try_cases(function, hidden.calling, hidden.cases, []))
        return total(exam.scores), calls.report(earned).earned

    def grade(self, namespace):
        return self.exercise.grade(namespace.get(self.function_name))


@dataclass(frozen=True)
class NotebookTask(Task):
    """A task whose exercise is declared in its notebook, by the `test` cell."""

    test: Cell

    @property
    def function_name(self):
        return self.test.declares.name

    @cached_property
    def exercise(self):
        return exercise_of(self.test).exercise


def run_cell(source, namespace):
    """Runs code as Jupyter does, so that its source can be read back. Gives the namespace."""
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), namespace)
    return namespace


@contextlib.contextmanager
def quietly():
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield
    plt.close("all")


@cache
def cells_of(notebook):
    return nbformat.read(notebook, as_version=4).cells


def is_answer(cell):
    return cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution", False)


def is_run_before_checking(cell):
    """Whether this is a code cell that neither is a test nor only shows something."""
    is_test = cell.metadata.get("nbgrader", {}).get("grade", False)
    only_shows = "show-only" in cell.metadata.get("tags", [])
    return cell.cell_type == "code" and not (is_test or only_shows)


@cache
def declaring_cells(notebook):
    """The test cells that declare their own exercises, by id."""
    assignment = Assignment.load(Course(SOURCE.parent), notebook.parent.name)
    (loaded,) = (one for one in assignment.notebooks if one.name == notebook.stem)
    return {cell.name: cell for cell in loaded.cells if cell.declares}


@cache
def variables_before(notebook):
    """For each answer cell, the variables that the cells above it have made."""
    plt.switch_backend("agg")
    namespace, snapshots = {"__name__": "__main__"}, {}
    for cell in cells_of(notebook):
        if is_answer(cell):
            snapshots[cell.id] = dict(namespace)
        if is_run_before_checking(cell):
            with quietly(), patch("sys.path", list(sys.path)):
                exec(cell.source, namespace)
    return snapshots


@cache
def tasks():
    """Every self-checked exercise of every assignment, by the id of its answer cell."""
    found = {}
    for notebook in sorted(SOURCE.glob("*/*.ipynb")):
        for cell in cells_of(notebook):
            if is_answer(cell):
                answer = cell
            elif "self-check" in cell.metadata.get("tags", []):
                visible, hidden, _ = re.split(r"### (?:BEGIN|END) HIDDEN TESTS", cell.source)
                points = cell.metadata.nbgrader.points
                found[answer.id] = Task(notebook, answer.id, answer.source, visible, hidden, points)
            elif test := declaring_cells(notebook).get(cell.id):
                texts = answer.id, answer.source, "", cell.source
                found[answer.id] = NotebookTask(notebook, *texts, test.points, test)
    return found
