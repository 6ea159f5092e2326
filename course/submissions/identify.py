"""Which source notebook a file is a copy of, whatever it is called."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.notebook import Notebook, Role
from course.submissions.cells import SubmittedCell, Unreadable, plain, read_cells
from course.text.syntax import defined_names


def functions_asked_for(notebook: Notebook) -> set[str]:
    """The functions and classes that the model answers define."""
    return {name for c in notebook.cells if c.is_answer for name in defined_names(c.source)}


def functions_found(notebook: Notebook, cells: Sequence[SubmittedCell]) -> set[str]:
    """Those of the notebook's answers that these cells define."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    return {name for name in functions_asked_for(notebook) if f"def {name}(" in code}


def likeness(notebook: Notebook, cells: Sequence[SubmittedCell]) -> float:
    """How much of the notebook's given text, graded cells and functions is there: 0 to 3."""

    def share(ours: set[str], theirs: set[str]) -> float:
        return len(ours & theirs) / len(ours) if ours else 0

    given = {plain(cell.source) for cell in notebook.cells if cell.role is Role.GIVEN}
    graded = {cell.name for cell in notebook.cells if cell.role is not Role.GIVEN}
    return (
        share(given, {plain(cell.source) for cell in cells})
        + share(graded, {label for cell in cells for label in cell.labels})
        + share(functions_asked_for(notebook), functions_found(notebook, cells))
    )


@cache
def other_assignments(assignment: Assignment) -> list[Assignment]:
    """The course's other assignments, but for those that cannot be read."""
    others = []
    for name in assignment.course.assignments():
        if name == assignment.name:
            continue
        try:
            others.append(Assignment.load(assignment.course, name, assignment.settings))
        except CourseError:  # a draft of next week's must not stop this week's
            continue
    return others


def original_of(assignment: Assignment, cells: Sequence[SubmittedCell]) -> Notebook:
    """The source notebook that the cells are a copy of. Raises Unreadable if there is none."""
    candidates = [
        (likeness(notebook, cells), owner, notebook)
        for owner in (assignment, *other_assignments(assignment))
        for notebook in owner.notebooks
    ]
    score, owner, notebook = max(candidates, key=lambda candidate: candidate[0])
    if score < 0.5:
        raise Unreadable("is a notebook, but not one of this assignment's")
    if owner is not assignment:
        raise Unreadable(f"is a notebook of another assignment, '{owner.name}'")
    return notebook


def identify(assignment: Assignment, path: Path) -> str | None:
    """The name of the assignment's notebook that the file is a copy of, if it is one."""
    try:
        return original_of(assignment, read_cells(path, assignment.course.grading.notebook_mb)).name
    except Unreadable:
        return None
