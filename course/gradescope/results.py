"""Gradescope's results.json, in the words of the student's report."""

from typing import Any

from course.feedback.exercises import ExerciseWork, exercises
from course.feedback.pages import templates
from course.gradescope.options import Visibility
from course.model.assignment import Assignment
from course.model.marks import ScoreSheet
from course.model.notebook import Role
from course.records import Note, Result

FLAGGED = "Flagged for staff to check"


def render(template: str, **values: object) -> str:
    """One of this package's templates, filled in."""
    return templates("course.gradescope").get_template(template).render(**values).strip()


def exercise_result(exercise: ExerciseWork) -> dict[str, Any] | None:
    """One entry of `tests`; None for an exercise without a test cell."""
    tested = [part for part in exercise.parts if part.cell.role is Role.TEST]
    if not tested:
        return None
    points = round(sum(part.cell.points for part in tested), 6)
    score = round(sum(part.score or 0 for part in tested), 6)
    passed = exercise.was_read and score >= points and not any(part.mistake for part in tested)
    return {
        "name": exercise.title.replace("`", ""),
        **({"score": score, "max_score": points} if exercise.was_read else {}),
        "status": "passed" if passed else "failed",
        "output": render("exercise.html", exercise=exercise),
    }


def results_of(
    assignment: Assignment,
    sheet: ScoreSheet,
    result: Result,
    notes: list[Note],
    visibility: Visibility,
) -> dict[str, Any]:
    """The whole of results.json. Students read `notes`, and never the notes in `result`."""
    tests = list(filter(None, map(exercise_result, exercises(assignment, sheet, result))))
    by_hand = [(nb.name, c) for nb, c in assignment.graded_cells if c.role is not Role.TEST]
    written = {(notebook, cell.name) for notebook, cell in by_hand}
    if any((note.notebook, note.cell) not in written for note in result.noted("doubt")):
        tests.insert(0, {"name": FLAGGED, "status": "failed", "output": render("flagged.html")})
    open_points = sum(cell.points for _, cell in by_hand)
    return {
        "score": round(sum(test.get("score", 0) for test in tests), 6),
        "output": render("summary.html", notes=notes, open_points=open_points),
        "output_format": "html",
        "test_output_format": "html",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        # Set on each test, so that a student always learns that a file could not be read.
        "tests": [test | {"visibility": visibility.value} for test in tests],
    }
