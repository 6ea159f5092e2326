"""Keeps written reports in step with grades. `Refresher` does so without holding up a marker."""

import os
import subprocess
import sys
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from course.feedback.freshness import class_report, reports_behind
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import StudentStatus
from course.store.record import student_statuses


def refresh_reports(
    assignment: Assignment, everyone: Sequence[StudentStatus] | None = None
) -> None:
    """Writes again the reports that had been written before and are behind, and no others.

    `everyone` spares reading the statuses again where nothing is behind.
    """
    if everyone is not None and reports_behind(assignment, everyone) is None:
        return
    with assignment.course.lock():
        everyone = student_statuses(assignment)
        if (behind := reports_behind(assignment, everyone)) is not None:
            from course.feedback.write import write_reports  # slow to import, and seldom needed

            write_reports(assignment, everyone, behind)


class Refresher:
    """Python waits for the executor before it exits, so stopping a server drops nothing."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.is_behind = Event()
        self.executor = ThreadPoolExecutor(max_workers=1)

    def marks_changed(self, students: Collection[str]) -> None:
        """Withdraws these students' reports at once, and rewrites all that are behind soon."""
        if not class_report(self.course, self.assignment).exists():
            return
        for student in students:  # until it is rewritten, no report is better than a wrong one
            for page in self.course.feedback(student, self.assignment).glob("*.html"):
                page.unlink(missing_ok=True)
        self.is_behind.set()
        self.executor.submit(self.catch_up)

    def catch_up_with(self, everyone: Sequence[StudentStatus]) -> None:
        """After a change that was made elsewhere, such as a new deadline."""
        if (
            everyone
            and (behind := reports_behind(everyone[0].rules.assignment, everyone)) is not None
        ):
            self.marks_changed(behind)

    def catch_up(self) -> None:
        """In another process: a busy thread would slow every request to the server."""
        if self.is_behind.is_set():
            self.is_behind.clear()
            subprocess.run(
                [sys.executable, "-m", __name__, self.course.root, self.assignment],
                stdin=subprocess.DEVNULL,
                cwd=Path(__file__).parents[2],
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
