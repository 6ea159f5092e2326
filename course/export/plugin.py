"""Makes `nbgrader export` write its usual columns, but a blank where it would write a false 0."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from course.export.people import Recipient, recipients
from course.export.saving import write_export
from course.lms.tables import format_csv
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.store.record import ClassRecord


class NbgraderRow(NamedTuple):
    """Holds one row of the file. The fields' names are its headings, and None is a blank cell."""

    assignment: str
    duedate: str | None
    timestamp: str | None
    student_id: str
    last_name: str | None
    first_name: str | None
    email: str | None
    raw_score: float | None
    late_submission_penalty: float | None
    score: float | None
    max_score: float
    state: str  # nbgrader has no such column; it says why a score is blank


class HonestExport(ExportPlugin):
    """Replaces nbgrader's own CSV export. `nbgrader_config.py` names this class."""

    def export(self, gradebook: Gradebook) -> None:
        """Writes the chosen students' rows for the chosen assignments, or stops nbgrader."""
        course = Course(Path(self.parent.coursedir.root).resolve())
        target = self.to or "grades.csv"
        try:
            rows = self._chosen_rows(course, gradebook)
            write_export(Path(target), format_csv([NbgraderRow._fields, *rows]))
        except CourseError as error:
            self.parent.fail("%s", error)
        self.log.info("Exported grades to %s", target)

    def _chosen_rows(self, course: Course, gradebook: Gradebook) -> list[NbgraderRow]:
        """Returns the rows that `--student` and `--assignment` choose, which by default are all."""
        chosen_students = {str(student) for student in self.student}
        chosen_assignments = {str(name) for name in self.assignment}
        rows = []
        for name in [assignment.name for assignment in gradebook.assignments]:
            if chosen_assignments and name not in chosen_assignments:
                continue
            if name not in course.assignments():
                self.log.warning("Left out %s, which is not in source/.", name)
                continue
            assignment = Assignment.load(course, name)
            for recipient in recipients(ClassRecord(assignment)):
                row = _nbgrader_row(assignment, recipient)
                if not chosen_students or row.student_id in chosen_students:
                    rows.append(row)
        return rows


def _nbgrader_row(assignment: Assignment, recipient: Recipient) -> NbgraderRow:
    """Returns a person's row for the assignment. It has scores only if they have a grade."""
    status = recipient.status
    deadlines = status.rules.deadlines
    handed_in_at = None
    if status.counted:
        handed_in_at = deadlines.handed_in(status.counted.version.timed_attempt)
    has_grade = status.grade is not None
    return NbgraderRow(
        assignment=assignment.name,
        duedate=_time_as_text(deadlines.common_due),
        timestamp=_time_as_text(handed_in_at),
        student_id=status.student,
        last_name=recipient.record.last_name,
        first_name=recipient.record.first_name,
        email=recipient.record.email,
        raw_score=status.points_so_far if has_grade else None,
        late_submission_penalty=status.penalty if has_grade else None,
        score=status.grade,
        max_score=assignment.points,
        state=status.state,
    )


def _time_as_text(time: datetime | None) -> str | None:
    """Returns the time as nbgrader writes it, or None if there is none."""
    return str(time) if time else None
