"""What a self-check takes from its notebook, and where the two could disagree."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from course.exercises.spec import Spec
from course.model.notebook import Cell, Role
from course.release.regions import student_text
from course.text.syntax import bound_names, needed_names, nodes_of, statements, text_of

STATED_POINTS = re.compile(r"\((\d+(?:\.\d+)?) points?\)")


class ExerciseOutline(NamedTuple):
    """A declared exercise's key, its answer's name, and the sections that it sends students to."""

    key: str
    name: str
    sections: list[str]


def keys_checked(cell: Cell) -> Iterator[str]:
    """The key in each call such as `check("2.5a", ridge)` that students see in the cell."""
    for node in nodes_of(student_text(cell)) if cell.is_code else ():
        match node:
            case ast.Call(ast.Name(), [ast.Constant(str(key)), *answer]) if answer or cell.declares:
                yield key


def cell_that_checks(key: str, cells: Sequence[Cell]) -> Cell | None:
    """The cell with this exercise's self-check; a test cell, if there is one."""
    found = [cell for cell in cells if key in cell.source and key in keys_checked(cell)]
    return min(found, key=lambda cell: cell.role is not Role.TEST, default=None)


def given_functions(cells: Sequence[Cell]) -> dict[str, str]:
    """The code of each function that a given cell defines and no answer defines again."""
    functions = {}
    for cell in cells:
        if cell.is_code and cell.role is Role.GIVEN:
            text = student_text(cell)
            for node in statements(text):
                if isinstance(node, ast.FunctionDef):
                    functions[node.name] = text_of(node, text)
        elif cell.is_code and cell.is_answer:
            functions = {n: t for n, t in functions.items() if n not in bound_names(cell.source)}
    return functions


def completed(spec: Spec, cell: Cell, cells: Sequence[Cell], seconds: float) -> Spec:
    """The spec with the points of its `cell`, this time limit, and the code above as released."""
    above = cells[: cells.index(cell)]
    answers = [c for c in above if c.role is Role.ANSWER and spec.name in bound_names(c.source)]
    return replace(
        spec.worth(cell.points),
        calling=replace(spec.calling, seconds=seconds),
        position=sum(one.is_code for one in above),
        untouched=student_text(answers[-1]) if answers else "",
        given=given_functions(above),
    )


def completed_all(specs: dict[str, Spec], cells: Sequence[Cell], seconds: float) -> dict[str, Spec]:
    """The self-checks that these cells use, in their order."""
    used = {key: cell for key in specs if (cell := cell_that_checks(key, cells))}
    in_order = sorted(used, key=lambda key: cells.index(used[key]))
    return {key: completed(specs[key], used[key], cells, seconds) for key in in_order}


def stated_points_fault(cell: Cell, cells: Sequence[Cell]) -> str:
    """A sentence if the text that sets this exercise states other points than it has."""
    together = sum(other.points for other in cells if other.exercise == cell.exercise)
    for above in reversed(cells[: cells.index(cell)]):
        if above.is_graded or above.exercise != cell.exercise:
            break
        stated = [] if above.is_code else list(map(float, STATED_POINTS.findall(above.source)))
        if cell.points in stated or together in stated:
            break
        if stated:
            return f"its points are {cell.points:g}, but cell '{above.name}' says {stated[0]:g}."
    return ""


def self_check_faults(
    exercises: Sequence[ExerciseOutline], cells: Sequence[Cell]
) -> Iterator[tuple[Cell, str]]:
    """Each cell of a notebook that disagrees with an exercise, and a sentence that says how."""
    code = [cell for cell in cells if cell.is_code]
    defined = {name for cell in code for name in bound_names(cell.source)}
    for exercise in exercises:
        cell = cell_that_checks(exercise.key, cells)
        if cell and cell.points and (fault := stated_points_fault(cell, cells)):
            yield cell, fault
        for other in code if exercise.name not in defined else ():
            if exercise.name in needed_names(student_text(other)):
                yield other, f"it uses `{exercise.name}`, which no cell defines any more."
