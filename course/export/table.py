"""Grades as a plain CSV. A cell with no score is blank, so every 0 was earned."""

from collections import Counter
from collections.abc import Iterable

from course.lms.tables import as_csv
from course.model.assignment import Assignment
from course.model.notebook import CellKey
from course.model.status import StudentStatus


def _exercises(assignment: Assignment) -> dict[str, list[CellKey]]:
    cells: dict[tuple[str, str], list[CellKey]] = {}
    for notebook, cell in assignment.graded_cells:
        cells.setdefault((notebook.name, cell.exercise), []).append((notebook.name, cell.name))
    uses = Counter(title for _, title in cells)
    return {
        title if uses[title] == 1 else f"{notebook}: {title}": keys
        for (notebook, title), keys in cells.items()
    }


def _score(status: StudentStatus, keys: list[CellKey]) -> float | None:
    if status.grade is None and not (status.run and status.sheet.scores):
        return None
    scores = [status.sheet.scores[key].score for key in keys]
    return None if None in scores else sum(filter(None, scores))


def grade_table(assignment: Assignment, everyone: Iterable[StudentStatus]) -> str:
    """A row for each student, with their state, grade and the score of each exercise."""
    exercises = _exercises(assignment)
    before = ["student", "name", "state", "grade", "out of"]
    after = ["late penalty", "lateness", "note"]
    rows: list[list[str | float | None]] = [[*before, *exercises, *after]]
    for one in everyone:
        row: list[str | float | None] = [one.student, one.name, one.state, one.grade]
        row.append(assignment.points)
        row += [_score(one, keys) for keys in exercises.values()]
        penalty = None if one.grade is None else one.penalty
        rows.append([*row, penalty, one.lateness.remark, one.reason])
    return as_csv(rows)
