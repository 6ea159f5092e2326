"""Implements `course attempts`, which lists a student's attempts or chooses the one that counts.

An attempt is one handing in. Attempts that hold the same work form one *version*, which is graded
once.
"""

from typing import Annotated

import typer

from course.cli.arguments import load_assignment
from course.collect.attempts import use_attempt
from course.feedback.refresh import refresh_reports
from course.model.assignment import Assignment
from course.model.attempts import Attempt
from course.model.deadlines import attempt_stamp
from course.model.errors import CourseError
from course.model.status import StudentStatus, VersionGrade
from course.store.groups import load_groups
from course.store.record import student_statuses
from course.text.terminal import say, show_table


def command(
    assignment: str,
    student: Annotated[str, typer.Argument(help="Their id, as `status --all` shows it.")],
    use: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Make this attempt count, with its time.")
    ] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Let course.toml decide again which one counts.")
    ] = False,
) -> None:
    """Lists the student's attempts, after any change that `--use` or `--reset` asks for."""
    loaded = load_assignment(assignment)
    # A group's work is filed under one id, whichever member is named.
    groups = load_groups(loaded.course, loaded.name)
    student = groups.folder_by_member.get(student, student)
    if student not in loaded.course.submitters(loaded.name):
        raise CourseError(f"Nothing was handed in under the id '{student}'.")
    if use is not None and reset:
        raise CourseError("Give either --use or --reset.")
    choice_changes = use is not None or reset
    if choice_changes:
        use_attempt(loaded, student, use)
        refresh_reports(loaded)
    show_attempts(loaded, student)
    if choice_changes:
        status = student_statuses(loaded, [student])[0]
        if status.run is None:  # the attempt that now counts has not been graded
            say(f"\nNext: {loaded.command('grade')}")


def show_attempts(assignment: Assignment, student: str) -> None:
    """Prints each attempt's time and grade. Raises CourseError if they cannot be read."""
    statuses = student_statuses(assignment, [student])
    if not statuses:
        raise CourseError("They have been dropped.")
    status = statuses[0]
    if not status.counted:
        raise CourseError(status.reason)
    rows = [_attempt_row(status, attempt) for attempt in status.facts.attempts]
    headings = ["Attempt", "Handed in", "Late", f"Out of {assignment.points:g}", "Note"]
    show_table(f"{student}: {assignment.name}", headings, rows)
    if status.is_chosen:
        say("\nYou chose the attempt that counts. To let course.toml decide again, add --reset.")


def _attempt_row(status: StudentStatus, attempt: Attempt) -> list[object]:
    """Returns the attempt's row of the table: its number, time, lateness, grade and notes."""
    deadlines = status.rules.deadlines
    # An attempt that only repairs an earlier one goes by that one's time, and `time_of` names it.
    attempts_by_name = {other.name: other for other in status.facts.attempts}
    timed_attempt = attempts_by_name.get(attempt.time_of, attempt)
    timestamp = attempt_stamp(timed_attempt, deadlines.policy.timezone).replace(".000000", "")
    lateness = deadlines.lateness(status.student, timed_attempt, status.facts.terms)

    grade = _grade_of_attempt(status, attempt)
    notes = []
    if grade and grade.version.number != attempt.number:
        # The grade is shown once, in the row of the attempt that stands for the version.
        grade_text = ""
        notes.append(f"the same work as attempt {grade.version.number}")
    else:
        grade_text = _version_grade_text(grade)
        if grade is status.counted:
            notes.append("counts")
        if attempt.by_hand:
            notes.append("found in submitted/")
    return [attempt.number, timestamp, lateness.remark, grade_text, ", ".join(notes)]


def _grade_of_attempt(status: StudentStatus, attempt: Attempt) -> VersionGrade | None:
    """Returns the grade of the version that the attempt belongs to, if it belongs to one."""
    for grade in status.versions:
        if attempt in grade.version.attempts:
            return grade
    return None


def _version_grade_text(grade: VersionGrade | None) -> str:
    """Returns a version's points, or the most that it can still earn, or why it has none."""
    if grade is None:
        return ""
    if not grade.is_complete:
        if grade.run and grade.run.unreadable:
            return "unreadable"
        return "incomplete"
    if grade.is_final:
        return f"{grade.ceiling:g}"
    return f"at most {grade.ceiling:g}"
