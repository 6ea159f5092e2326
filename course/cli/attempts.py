"""`course attempts`."""

from typing import Annotated

import typer

from course.cli.arguments import load
from course.collect.attempts import use_attempt
from course.feedback.refresh import refresh_reports
from course.model.assignment import Assignment
from course.model.deadlines import attempt_stamp
from course.model.errors import CourseError
from course.model.status import VersionGrade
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
    loaded = load(assignment)
    student = load_groups(loaded.course, loaded.name).holders.get(student, student)
    if student not in loaded.course.submitters(loaded.name):
        raise CourseError(f"Nothing was handed in under the id '{student}'.")
    if use is not None and reset:
        raise CourseError("Give either --use or --reset.")
    if changes := use is not None or reset:
        use_attempt(loaded, student, use)
        refresh_reports(loaded)
    show_attempts(loaded, student)
    if changes and student_statuses(loaded, [student])[0].run is None:
        say(f"\nNext: {loaded.command('grade')}")


def show_attempts(assignment: Assignment, student: str) -> None:
    """Print each attempt's time and grade. Raises CourseError if they cannot be read."""
    statuses = student_statuses(assignment, [student])
    if not statuses:
        raise CourseError("They have been dropped.")
    status = statuses[0]
    if not status.counted:
        raise CourseError(status.reason)
    facts, deadlines = status.facts, status.rules.deadlines
    by_name = {attempt.name: attempt for attempt in facts.attempts}
    rows = []
    for attempt in facts.attempts:
        timed = by_name.get(attempt.time_of, attempt)
        worth = next((one for one in status.versions if attempt in one.version.attempts), None)
        notes = ["counts"] if worth is status.counted else []
        if worth and worth.version.number != attempt.number:
            notes, worth = [f"the same work as attempt {worth.version.number}"], None
        elif attempt.by_hand:
            notes.append("found in submitted/")
        stamp = attempt_stamp(timed, deadlines.policy.timezone).replace(".000000", "")
        late = deadlines.lateness(student, timed, facts.terms).remark
        rows.append([attempt.number, stamp, late, _in_words(worth), ", ".join(notes)])
    headings = ["Attempt", "Handed in", "Late", f"Out of {assignment.points:g}", "Note"]
    show_table(f"{student}: {assignment.name}", headings, rows)
    if status.is_chosen:
        say("\nYou chose the attempt that counts. To let course.toml decide again, add --reset.")


def _in_words(worth: VersionGrade | None) -> str:
    if worth is None:
        return ""
    if not worth.is_complete:
        return "unreadable" if worth.run and worth.run.unreadable else "incomplete"
    return f"{worth.ceiling:g}" if worth.is_final else f"at most {worth.ceiling:g}"
