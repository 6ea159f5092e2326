"""Which written reports are out of date. Each page opens with a digest of what it shows."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.folder import REPORT_FILE, Course
from course.model.status import StudentStatus

OPENING_BYTES = 120


def class_report(course: Course, assignment: str) -> Path:
    """Outside `feedback/`, all of which may be handed to students."""
    return course.root / "autograded" / f"{assignment}-class-report.html"


def report_digest(status: StudentStatus) -> str:
    """Changes with the work, the tests, a mark, a comment, a missed item or a deadline."""
    shown: list[object] = [status.name, status.state, status.reason, status.lateness]
    if run := status.run:
        sheet = status.sheet
        shown += [run.submission_digest, run.tests_digest, run.verdicts]
        shown += [sheet.comments, sorted(sheet.earlier_comments)]
        for key, cell in sheet.scores.items():
            if cell.named:
                shown += [key, cell.named.words]
            if cell.mark:
                items = [
                    item for item in status.rules.rubrics.get(key, ()) if item.id in cell.missed
                ]
                shown += [key, cell.score, cell.manual, [(i.advice, i.points) for i in items]]
    return digest(shown)


def class_digest(everyone: Sequence[StudentStatus], reports: Mapping[str, str]) -> str:
    """Changes with each student's `report_digest`, who needs a person, and the rubrics."""
    students = [(one.student, reports[one.student], one.concerns) for one in everyone]
    return digest([students, [one.rules.rubrics for one in everyone[:1]]])


def shows(page: str | Path, wanted: str) -> bool:
    """Whether the page is there, and was written with this digest."""
    try:
        with open(page, "rb", buffering=0) as file:  # noqa: PTH123
            return wanted.encode() in file.read(OPENING_BYTES)
    except FileNotFoundError:
        return False


def reports_behind(assignment: Assignment, everyone: Sequence[StudentStatus]) -> set[str] | None:
    """The students whose reports are out of date. None if none is, and nor is the class's."""
    course, behind = assignment.course, set()
    staff = class_report(course, assignment.name)
    if not (staff.exists() or (course.root / "feedback").exists()):
        return None
    reports = {status.student: report_digest(status) for status in everyone}
    for status in everyone:
        folder = f"{course.root}/feedback/{status.student}/{assignment.name}"
        page = f"{folder}/{REPORT_FILE}"
        was_written = os.path.exists(folder if status.handed_in else page)  # noqa: PTH110
        if was_written and not shows(page, reports[status.student]):
            behind.add(status.student)
    return (
        behind
        if behind or (staff.exists() and not shows(staff, class_digest(everyone, reports)))
        else None
    )
