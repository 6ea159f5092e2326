"""Finds out which of the reports that have been written are out of date.

The opening tag of each report holds a digest of the facts that the report shows. A report is out
of date when the facts on record give another digest. `refresh.py` then has it written again.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.folder import REPORT_FILE, Course
from course.model.status import StudentStatus

OPENING_BYTES = 120  # enough to hold the digest that `templates/page.html` writes


def class_report_path(course: Course, assignment: str) -> Path:
    """Returns the class report's path. It is outside `feedback/`, which may go to students."""
    return course.root / "autograded" / f"{assignment}-class-report.html"


def student_report_digest(status: StudentStatus) -> str:
    """Returns a digest that changes with the work, the tests, a mark, a comment or a deadline."""
    facts: list[object] = [status.name, status.state, status.reason, status.lateness]
    run = status.run
    if run is None:
        return digest(facts)

    assessment = status.assessment
    facts += [run.submission_digest, run.tests_digest, run.verdicts]
    # A report says which of its comments were written on an earlier answer.
    facts += [assessment.comments, sorted(assessment.earlier_comments)]
    for key, cell_score in assessment.scores.items():
        if cell_score.named_mistake:
            facts += [key, cell_score.named_mistake.entered_by_ta]
        if cell_score.mark:
            items = status.rules.rubrics.get(key, ())
            missed = [(item.advice, item.points) for item in items if item.id in cell_score.missed]
            facts += [key, cell_score.score, cell_score.manual, missed]
    return digest(facts)


def class_report_digest(
    statuses: Sequence[StudentStatus], student_digests: Mapping[str, str]
) -> str:
    """Returns a digest that changes with any student's report or concerns, and with the rubrics."""
    students = []
    for status in statuses:
        students.append((status.student, student_digests[status.student], status.concerns))
    rubrics = []
    if statuses:
        rubrics.append(statuses[0].rules.rubrics)  # they are the same for every student
    return digest([students, rubrics])


def report_has_digest(report: str | Path, expected_digest: str) -> bool:
    """Returns whether the report exists and was written with this digest."""
    try:
        with open(report, "rb", buffering=0) as file:  # noqa: PTH123
            return expected_digest.encode() in file.read(OPENING_BYTES)
    except FileNotFoundError:
        return False


def is_student_report_outdated(
    assignment: Assignment, status: StudentStatus, expected_digest: str
) -> bool:
    """Returns whether the student has been given a report, and it is now wrong or deleted."""
    # These are strings because `Path` is slow, and many commands ask this about every student.
    folder = f"{assignment.course.root}/feedback/{status.student}/{assignment.name}"
    report = f"{folder}/{REPORT_FILE}"
    if os.path.exists(report):  # noqa: PTH110
        return not report_has_digest(report, expected_digest)
    # A report that was deleted leaves its folder behind. Only work handed in gets a new report.
    return status.handed_in and os.path.exists(folder)  # noqa: PTH110


def students_with_outdated_reports(
    assignment: Assignment, statuses: Sequence[StudentStatus]
) -> set[str] | None:
    """Returns the students whose reports are out of date, or None if nothing needs writing.

    An empty set means that only the class report is out of date.
    """
    course = assignment.course
    class_report = class_report_path(course, assignment.name)
    if not class_report.exists() and not (course.root / "feedback").exists():
        return None

    digests = {status.student: student_report_digest(status) for status in statuses}
    students = set()
    for status in statuses:
        if is_student_report_outdated(assignment, status, digests[status.student]):
            students.add(status.student)
    if students:
        return students

    if not class_report.exists():
        return None
    if report_has_digest(class_report, class_report_digest(statuses, digests)):
        return None
    return set()
