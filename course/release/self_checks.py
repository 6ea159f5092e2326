"""Completes each self-check with facts from its notebook, and finds where the two disagree.

An exercise is declared without knowing its points, its place or the code that students start from.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from course.exercises.spec import Spec
from course.model.notebook import Cell, Role
from course.release.regions import student_text
from course.text.syntax import bound_names, needed_names, nodes_of, statements, text_of

STATED_POINTS = re.compile(r"\((\d+(?:\.\d+)?) points?\)")  # as in "(1.5 points)"


class ExerciseOutline(NamedTuple):
    """Holds the facts about a declared exercise that the prose has to agree with."""

    key: str  # such as "2.5a"
    name: str  # of the function or variable that students are asked for
    sections: list[str]  # the headings that its self-check tells students to reread


def keys_checked(cell: Cell) -> Iterator[str]:
    """Yields the key in each call such as `check("2.5a", ridge)` that students see in the cell."""
    if not cell.is_code:
        return
    for node in nodes_of(student_text(cell)):
        match node:
            case ast.Call(func=ast.Name(), args=[ast.Constant(value=str(key)), *other_arguments]):
                # Only the self-check of an exercise that the cell declares is given no answer.
                if other_arguments or cell.declares:
                    yield key


def cell_that_checks(key: str, cells: Sequence[Cell]) -> Cell | None:
    """Returns the first test cell with this exercise's self-check, or else the first other cell."""
    # The search of the text is only there to spare most cells the slower one.
    checking = [cell for cell in cells if key in cell.source and key in keys_checked(cell)]
    for cell in checking:
        if cell.role is Role.TEST:
            return cell
    return checking[0] if checking else None


def _given_functions(cells: Sequence[Cell]) -> dict[str, str]:
    """Returns the code of each function that a given cell defines and no later answer replaces."""
    functions = {}
    for cell in cells:
        if not cell.is_code:
            continue
        if cell.role is Role.GIVEN:
            text = student_text(cell)
            for statement in statements(text):
                if isinstance(statement, ast.FunctionDef):
                    functions[statement.name] = text_of(statement, text)
        elif cell.is_answer:
            for name in bound_names(cell.source):
                functions.pop(name, None)
    return functions


def _untouched_answer(name: str, cells: Sequence[Cell]) -> str:
    """Returns the released text of the last answer cell that binds the name, or "" if none does."""
    for cell in reversed(cells):
        if cell.role is Role.ANSWER and name in bound_names(cell.source):
            return student_text(cell)
    return ""


def with_notebook_facts(spec: Spec, cell: Cell, cells: Sequence[Cell], seconds: float) -> Spec:
    """Returns the spec with a time limit, its `cell`'s points, and the released code above that."""
    above = cells[: cells.index(cell)]
    code_cells_above = [other for other in above if other.is_code]
    return replace(
        spec.worth(cell.points),
        calling=replace(spec.calling, seconds=seconds),
        position=len(code_cells_above),
        untouched=_untouched_answer(spec.name, above),
        given=_given_functions(above),
    )


def checked_specs(specs: dict[str, Spec], cells: Sequence[Cell], seconds: float) -> dict[str, Spec]:
    """Returns the specs that these cells check, in that order, each `with_notebook_facts`."""
    cells_by_key = {}
    for key in specs:
        cell = cell_that_checks(key, cells)
        if cell:
            cells_by_key[key] = cell
    in_order = sorted(cells_by_key, key=lambda key: cells.index(cells_by_key[key]))
    return {
        key: with_notebook_facts(specs[key], cells_by_key[key], cells, seconds) for key in in_order
    }


def stated_points_fault(test: Cell, cells: Sequence[Cell]) -> str:
    """Returns a sentence if the text that sets a test's exercise states other points, or else "".

    The text may state the points of this test, or of all the cells under its heading together.
    """
    total = sum(cell.points for cell in cells if cell.exercise == test.exercise)
    for above in reversed(cells[: cells.index(test)]):
        if above.is_graded or above.exercise != test.exercise:
            return ""
        if above.is_code:
            continue
        stated = [float(number) for number in STATED_POINTS.findall(above.source)]
        if test.points in stated or total in stated:
            return ""
        if stated:
            return f"its points are {test.points:g}, but cell '{above.name}' says {stated[0]:g}."
    return ""


def cells_using_undefined(name: str, cells: Sequence[Cell]) -> list[Cell]:
    """Returns the cells whose released code needs this name, if none of the cells binds it."""
    code_cells = [cell for cell in cells if cell.is_code]
    if any(name in bound_names(cell.source) for cell in code_cells):
        return []
    return [cell for cell in code_cells if name in needed_names(student_text(cell))]
