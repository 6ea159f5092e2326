"""Makes simulated students' notebooks, for the demo, the benchmarks and the tests.

A cell is known by its `grade_id`, the name that nbgrader keeps in its metadata.
"""

import json
from collections.abc import Mapping
from typing import Any

from course.model.assignment import Assignment
from course.model.notebook import Notebook
from course.release.regions import student_text


def model_answers(assignment: Assignment) -> dict[str, str]:
    """Returns the instructor's own answer in each answer cell, by grade_id."""
    answers = {}
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if cell.is_answer:
                answers[cell.name] = cell.model_answer
    return answers


def filled_in(assignment: Assignment, notebook: Notebook, answers: Mapping[str, str]) -> Any:
    """Returns the JSON of a student's copy of `notebook`, with these answers typed into it.

    `answers` is by grade_id. If the notebook has not been released, the copy is made from the
    source, with the text that students would get in each of nbgrader's cells.
    """
    released_path = assignment.course.release(assignment.name) / notebook.path.name
    if released_path.exists():
        content = json.loads(released_path.read_bytes())
        texts = {}
    else:
        content = json.loads(notebook.path.read_bytes())
        texts = {cell.name: student_text(cell) for cell in notebook.cells}
    texts.update(answers)
    for cell_json in content["cells"]:
        grade_id = cell_json["metadata"].get("nbgrader", {}).get("grade_id")
        if grade_id in texts:
            cell_json["source"] = texts[grade_id]
    return content
