"""Writes one assignment's grades as a plain CSV file, for when no LMS's file is given.

A cell with no score is blank, so every 0 in the file was earned.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from course.lms.tables import CsvCell, format_csv
from course.model.assignment import Assignment
from course.model.notebook import CellKey
from course.model.status import StudentStatus


class _ExerciseKey(NamedTuple):
    """Identifies an exercise, whose title may also be used in another notebook."""

    notebook: str
    title: str


def format_grade_table(assignment: Assignment, statuses: Iterable[StudentStatus]) -> str:
    """Returns CSV text with each student's state, grade and score in each exercise."""
    exercises = _cells_by_exercise_heading(assignment)
    headings: list[CsvCell] = ["student", "name", "state", "grade", "out of"]
    headings += exercises.keys()
    headings += ["late penalty", "lateness", "note"]
    rows = [headings]
    for status in statuses:
        penalty = None if status.grade is None else status.penalty
        row: list[CsvCell] = [status.student, status.name, status.state]
        row += [status.grade, assignment.points]
        row += [_exercise_score(status, cells) for cells in exercises.values()]
        row += [penalty, status.lateness.remark, status.reason]
        rows.append(row)
    return format_csv(rows)


def _cells_by_exercise_heading(assignment: Assignment) -> dict[str, list[CellKey]]:
    """Maps the heading of each exercise's column to the exercise's graded cells.

    The heading is the exercise's title, with its notebook's name if another has the same title.
    """
    cells_by_exercise: dict[_ExerciseKey, list[CellKey]] = {}
    for notebook, cell in assignment.graded_cells:
        exercise = _ExerciseKey(notebook.name, cell.exercise)
        cells_by_exercise.setdefault(exercise, []).append((notebook.name, cell.name))
    uses = Counter(exercise.title for exercise in cells_by_exercise)
    cells_by_heading = {}
    for exercise, cells in cells_by_exercise.items():
        heading = exercise.title
        if uses[exercise.title] > 1:
            heading = f"{exercise.notebook}: {exercise.title}"
        cells_by_heading[heading] = cells
    return cells_by_heading


def _exercise_score(status: StudentStatus, cells: list[CellKey]) -> float | None:
    """Returns the sum of the student's scores in these cells, or None if one has no score."""
    # Without a final grade, only the scores of an up-to-date run are shown. With one, there may be
    # no run at all, if staff have given zeros for work that was not handed in.
    has_current_scores = status.run and status.assessment.scores
    if status.grade is None and not has_current_scores:
        return None
    scores = []
    for cell in cells:
        score = status.assessment.scores[cell].score
        if score is None:
            return None
        scores.append(score)
    return sum(scores)
