"""Simulated students' notebooks, for the demo, the benchmarks and the tests."""

import json
from collections.abc import Mapping
from typing import Any

from course.model.assignment import Assignment
from course.model.notebook import Notebook
from course.release.regions import student_text


def model_answers(assignment: Assignment) -> dict[str, str]:
    """The text of each answer cell in the source, by grade_id."""
    cells = (cell for notebook in assignment.notebooks for cell in notebook.cells)
    return {cell.name: cell.model_answer for cell in cells if cell.is_answer}


def filled_in(assignment: Assignment, notebook: Notebook, answers: Mapping[str, str]) -> Any:
    """The student's notebook with these answers, by grade_id, typed into it."""
    released = assignment.course.release(assignment.name) / notebook.path.name
    content = json.loads((released if released.exists() else notebook.path).read_bytes())
    stubs = {cell.name: student_text(cell) for cell in notebook.cells}
    for raw in content["cells"]:
        name = raw["metadata"].get("nbgrader", {}).get("grade_id")
        if name in answers:
            raw["source"] = answers[name]
        elif name in stubs and not released.exists():
            raw["source"] = stubs[name]
    return content
