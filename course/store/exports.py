"""Stores each student's export history, as a row of the table `course_decision`.

A history has the grade of ours that a column of the LMS last held, and those exported since. With
it, an export can tell a grade that we sent from one that somebody typed into the LMS.
"""

from course.model.exports import ExportHistory
from course.store.decisions import DecisionRow, save_decisions
from course.store.gradebook import Database

SELECT_HISTORIES = """
    SELECT student, value FROM course_decision
    WHERE assignment = ? AND kind = ? AND cell = ? ORDER BY id
"""


def read_histories(db: Database, assignment: str, column: str) -> dict[str, ExportHistory]:
    """Reads each student's history in the LMS's column that has this title."""
    histories: dict[str, ExportHistory] = {}
    # Format 2 has a row for each grade that was ever exported to any column, the latest last.
    for student, grade in db.execute(SELECT_HISTORIES, (assignment, "exported", "")):
        history = histories.setdefault(student, ExportHistory())
        history.grades.append(float(grade))
    for student, value in db.execute(SELECT_HISTORIES, (assignment, "export history", column)):
        histories[student] = ExportHistory.model_validate_json(value)
    return histories


def save_histories(
    db: Database, assignment: str, column: str, histories: dict[str, ExportHistory]
) -> None:
    """Stores these students' histories. The caller holds the transaction."""
    rows = []
    for student, history in histories.items():
        value = history.model_dump(mode="json", exclude_defaults=True)
        rows.append(DecisionRow(student, "export history", cell=column, value=value))
    save_decisions(db, assignment, rows)
