"""`nbgrader export` with its usual columns, but blank where it would write a false 0."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from course.export.people import recipients
from course.export.saving import save
from course.lms.tables import as_csv
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.store.record import ClassRecord

CsvRow = list[str | float | None]
HEADINGS: CsvRow = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "state"),
]


def _rows_of(assignment: Assignment) -> list[CsvRow]:
    rows: list[CsvRow] = []
    for recipient in recipients(ClassRecord(assignment)):
        one, record = recipient.status, recipient.record
        deadlines = one.rules.deadlines
        handed_in = deadlines.handed_in(one.counted.version.timed) if one.counted else None
        times = [str(time) if time else None for time in (deadlines.common_due, handed_in)]
        person = [one.student, record.last_name, record.first_name, record.email]
        scores = [None] * 3 if one.grade is None else [one.points_so_far, one.penalty, one.grade]
        rows.append([assignment.name, *times, *person, *scores, assignment.points, one.state])
    return rows


class HonestExport(ExportPlugin):
    """The plugin that `nbgrader_config.py` names."""

    def export(self, gradebook: Gradebook) -> None:
        """Write the chosen students' rows for the chosen assignments, or stop nbgrader."""
        course = Course(Path(self.parent.coursedir.root).resolve())
        students, names = {*map(str, self.student)}, {*map(str, self.assignment)}
        rows = [HEADINGS]
        try:
            for name in (assignment.name for assignment in gradebook.assignments):
                if names and name not in names:
                    continue
                if name not in course.assignments():
                    self.log.warning("Left out %s, which is not in source/.", name)
                    continue
                found = _rows_of(Assignment.load(course, name))
                rows += [row for row in found if not students or row[3] in students]
            save(Path(self.to or "grades.csv"), as_csv(rows))
        except CourseError as error:
            self.parent.fail("%s", error)
        self.log.info("Exported grades to %s", self.to or "grades.csv")
