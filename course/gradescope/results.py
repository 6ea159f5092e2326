"""Turns a graded submission into Gradescope's results.json, in the words of a student's report."""

from typing import Any

from course.feedback.exercises import CellWork, ExerciseWork, work_by_exercise
from course.feedback.pages import templates
from course.gradescope.options import Visibility
from course.model.assignment import Assignment
from course.model.marks import Assessment
from course.model.notebook import CellKey, Role
from course.records import Note, Result

FLAGGED = "Flagged for staff to check"


def render_gradescope_template(name: str, **values: object) -> str:
    """Fills in one of this package's templates, and returns the HTML."""
    template = templates("course.gradescope").get_template(name)
    return template.render(**values).strip()


def automatic_score(test: CellWork) -> float:
    """Returns the points of a test's checks or named mistake, even if staff are to confirm them."""
    if test.cell_score is None:
        return 0
    return test.cell_score.without_mark or 0


def entry_for_exercise(exercise: ExerciseWork) -> dict[str, Any] | None:
    """Returns an exercise's entry in the list `tests`, or None if it has no test cell."""
    tests = [work for work in exercise.cells if work.cell.role is Role.TEST]
    if not tests:
        return None
    points = round(sum(test.cell.points for test in tests), 6)
    score = round(sum(automatic_score(test) for test in tests), 6)
    has_mistake = any(test.mistake for test in tests)
    has_passed = exercise.was_read and score >= points and not has_mistake

    entry: dict[str, Any] = {"name": exercise.title.replace("`", "")}
    if exercise.was_read:  # work that could not be read has no score, and not a score of 0
        entry["score"] = score
        entry["max_score"] = points
    entry["status"] = "passed" if has_passed else "failed"
    entry["output"] = render_gradescope_template("exercise.html", exercise=exercise)
    return entry


def points_marked_by_hand(assignment: Assignment) -> dict[CellKey, float]:
    """Returns the points of each cell that a person has to mark."""
    points = {}
    for notebook, cell in assignment.graded_cells:
        if cell.role is not Role.TEST:
            points[notebook.name, cell.name] = cell.points
    return points


def gradescope_results(
    assignment: Assignment,
    assessment: Assessment,
    result: Result,
    notes_for_student: list[Note],
    visibility: Visibility,
) -> dict[str, Any]:
    """Returns the content of results.json. The notes in `result` are for staff, and stay out."""
    manual_points = points_marked_by_hand(assignment)
    entries: list[dict[str, Any]] = []

    # A doubt about an answer that a person marks anyway has no bearing on this score.
    doubted_cells = [(note.notebook, note.cell) for note in result.noted("doubt")]
    doubted_cells += [key for key, cell_score in assessment.scores.items() if cell_score.recheck]
    if any(key not in manual_points for key in doubted_cells):
        output = render_gradescope_template("flagged.html")
        entries.append({"name": FLAGGED, "status": "failed", "output": output})

    for exercise in work_by_exercise(assignment, assessment, result, rubrics={}):
        entry = entry_for_exercise(exercise)
        if entry is not None:
            entries.append(entry)

    # Only the entries are hidden, so that a student always learns that a file could not be read.
    for entry in entries:
        entry["visibility"] = visibility.value

    summary = render_gradescope_template(
        "summary.html", notes=notes_for_student, manual_points=sum(manual_points.values())
    )
    return {
        "score": round(sum(entry.get("score", 0) for entry in entries), 6),
        "output": summary,
        "output_format": "html",
        "test_output_format": "html",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": entries,
    }
