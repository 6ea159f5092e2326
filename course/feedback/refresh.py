"""Rewrites the reports that a new grade, mark or deadline has put out of date.

Commands call `refresh_reports` when they finish. The marking servers use a `BackgroundRefresher`,
which runs this file as a program: `python -m course.feedback.refresh COURSE_FOLDER ASSIGNMENT`.
"""

import os
import subprocess
import sys
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from course.feedback.freshness import class_report_path, students_with_outdated_reports
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import StudentStatus
from course.store.record import student_statuses


def refresh_reports(
    assignment: Assignment, everyone: Sequence[StudentStatus] | None = None
) -> None:
    """Rewrites the reports that have been written before and are out of date, and no others.

    A caller that has the whole class's statuses can pass them as `everyone`. If no report is out
    of date, that saves taking the course's lock and reading them again.
    """
    if everyone is not None and students_with_outdated_reports(assignment, everyone) is None:
        return
    with assignment.course.lock():
        statuses = student_statuses(assignment)
        students = students_with_outdated_reports(assignment, statuses)
        if students is None:
            return
        from course.feedback.write import write_reports  # slow to import, and seldom needed

        write_reports(assignment, statuses, students)


class BackgroundRefresher:
    """Rewrites an assignment's outdated reports without holding up the person who is marking.

    Python waits for the executor before it exits, so stopping a server leaves no report unwritten.
    """

    def __init__(self, course: Course, assignment_name: str) -> None:
        self.course = course
        self.assignment_name = assignment_name
        self._is_refresh_needed = Event()
        self._executor = ThreadPoolExecutor(max_workers=1)

    def marks_changed(self, students: Collection[str]) -> None:
        """Deletes these students' reports at once, and has all outdated reports rewritten soon."""
        if not class_report_path(self.course, self.assignment_name).exists():
            return  # `course feedback` has not been run yet
        for student in students:  # until it is rewritten, no report is better than a wrong one
            folder = self.course.feedback(student, self.assignment_name)
            for page in folder.glob("*.html"):
                page.unlink(missing_ok=True)
        self._is_refresh_needed.set()
        self._executor.submit(self._refresh_in_subprocess)

    def refresh_if_outdated(self, statuses: Sequence[StudentStatus]) -> None:
        """Has the reports rewritten if a change made elsewhere, such as a deadline, needs that."""
        if not statuses:
            return
        assignment = statuses[0].rules.assignment
        students = students_with_outdated_reports(assignment, statuses)
        if students is not None:
            self.marks_changed(students)

    def _refresh_in_subprocess(self) -> None:
        """Rewrites the reports in another process, as a busy thread would slow every request."""
        if not self._is_refresh_needed.is_set():
            return  # an earlier job in the queue has covered this change too
        self._is_refresh_needed.clear()
        subprocess.run(
            [sys.executable, "-m", __name__, self.course.root, self.assignment_name],
            stdin=subprocess.DEVNULL,
            cwd=Path(__file__).parents[2],  # so that it imports this copy of `course`
            start_new_session=True,  # out of reach of Ctrl-C
        )


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(19)  # the marker's next answer comes first
    root, name = sys.argv[1:]
    try:
        refresh_reports(Assignment.load(Course(Path(root)), name))
    except (CourseError, OSError) as error:
        sys.exit(f"The reports could not be rewritten: {error} Run `course feedback` again.")
