"""Implements `course drop`, which takes students off the class's lists or puts them back.

A dropped student gets no grade and no report, but their work and marks are kept.
"""

from typing import Annotated

import typer

from course.cli.arguments import current_course, load_assignment
from course.feedback.refresh import refresh_reports
from course.model.assignment import Assignment
from course.model.folder import Course
from course.namesakes import doubts_about, separate_namesakes
from course.roster import dropped_students, find_students, set_dropped
from course.store.record import ClassRecord
from course.text.terminal import say


def command(
    students: Annotated[
        list[str] | None, typer.Argument(help="Their ids, or names that nobody else has.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take them back.")] = False,
) -> None:
    """Drops the students or takes them back, and then lists everyone who is dropped."""
    course = current_course()
    if students:
        with course.lock():
            ids = _change_class_list(course, students, is_dropped=not undo)
        if undo:
            say(f"Back in the class: {', '.join(ids)}.")
    dropped = ", ".join(sorted(dropped_students(course)))
    say(f"Dropped: {dropped or 'nobody'}.")
    if students and not undo:
        say("Their work and marks are kept. To take a student back: course drop ID --undo")


def _change_class_list(course: Course, names_or_ids: list[str], is_dropped: bool) -> list[str]:
    """Stores whether these students are dropped, and returns their ids. The lock must be held."""
    assignments = [load_assignment(name) for name in course.assignments()]
    # Two students of one name may still share an id, and only one of them is meant.
    for assignment in assignments:
        separate_namesakes(assignment)
    ids = find_students(assignments, names_or_ids)
    if is_dropped:
        for warning in doubts_about(assignments, ids):
            say(warning)
    set_dropped(course, ids, is_dropped=is_dropped)
    for assignment in assignments:
        _fit_reports_to_class_list(assignment)
    return ids


def _fit_reports_to_class_list(assignment: Assignment) -> None:
    """Deletes the reports of those who are not in the class, and brings the others up to date."""
    record = ClassRecord(assignment)
    for student in record.left_out:
        folder = assignment.course.feedback(student, assignment.name)
        for page in folder.glob("*.html"):
            page.unlink()
    statuses = record.sync()
    refresh_reports(assignment, statuses)
