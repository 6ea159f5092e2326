"""Implements `course status`, which shows how far the grading of a class has got.

`course grade` ends with the same account of what is left to do.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

from course.cli.arguments import OptionalAssignmentArgument, current_course, load_assignment
from course.feedback.refresh import refresh_reports
from course.model.assignment import Assignment
from course.model.status import State, StudentStatus
from course.store.record import student_statuses
from course.text.terminal import say, show_table

MOST_NAMES_IN_A_LINE = 12


def command(
    assignment: OptionalAssignmentArgument = None,
    everyone: Annotated[bool, typer.Option("--all", help="Give every student a row.")] = False,
) -> None:
    """Shows the status of one assignment, or of the whole term if none is named."""
    if assignment is None:
        from course.cli.term import show_term  # an assignment's status needs none of it

        show_term(current_course())
    else:
        show_status(load_assignment(assignment), everyone)


def show_status(assignment: Assignment, with_every_row: bool = False) -> None:
    """Prints a summary of the class, and rewrites any reports that are out of date.

    Only students with a remark about lateness get a row, unless `with_every_row` is set.
    """
    statuses = student_statuses(assignment)
    listed = [status for status in statuses if with_every_row or status.lateness.remark]
    headings = ["Student", "State", f"Out of {assignment.points:g}", "Late", "Why"]
    rows = [_status_row(status) for status in listed]
    show_table(assignment.name, headings, rows)
    show_remaining_work(assignment, statuses)
    if len(listed) < len(statuses):
        say(f"To see every student: {assignment.command('status', '--all')}")
    refresh_reports(assignment, statuses)


def _status_row(status: StudentStatus) -> list[str]:
    """Returns the student's row of the table."""
    if status.grade is not None:
        points = f"{status.grade:g}"
    elif status.state is State.UNMARKED and not status.outdated:
        points = f"{status.points_so_far:g} so far"
    else:
        points = ""
    return [name_and_id(status), status.state, points, status.lateness.remark, status.reason]


def name_and_id(status: StudentStatus) -> str:
    """Returns the student's name with their id, or the id alone if no name is known."""
    if status.name == status.student:
        return status.student
    return f"{status.name} ({status.student})"


def show_remaining_work(assignment: Assignment, statuses: Sequence[StudentStatus]) -> None:
    """Prints whose work needs a person, how many are in each state, and the next command."""
    _show_who_needs_a_person(statuses)
    test_changes = {status.tests_changed for status in statuses}
    for change in sorted(test_changes - {""}):
        say(f"\n{change}")
    counts = Counter(status.state for status in statuses)
    counts_text = ", ".join(f"{counts[state]} {state}" for state in State)
    say(f"\n{counts_text}.")
    if any(status.waits_for_grader for status in statuses):
        say(f"Next: {assignment.command('grade')}")
    elif any(status.grade is None for status in statuses):
        say(f"Next: {assignment.command('review')}")


def _show_who_needs_a_person(statuses: Sequence[StudentStatus]) -> None:
    """Prints a line for each reason why work needs a person, with the students it applies to."""
    waiting = [status for status in statuses if _has_own_concern(status)]
    if not waiting:
        return
    students_by_reason: dict[str, list[str]] = {}
    for status in waiting:
        reason = f"{status.state}: {' '.join(status.concerns)}"
        students_by_reason.setdefault(reason, []).append(name_and_id(status))
    # These are plain lines, because a table takes about a millisecond a row to lay out.
    lines = [f"\nNeeds a person: {len(waiting)}"]
    for reason, students in students_by_reason.items():
        lines.append(f"  {_first_few_names(students)}, {reason}")
    say("\n".join(lines))


def _has_own_concern(status: StudentStatus) -> bool:
    """Returns whether staff have a concern about this work other than a change of the tests.

    Such a change is among the concerns of the whole class, and is told only once.
    """
    shared_concerns = 1 if status.tests_changed else 0
    return len(status.concerns) > shared_concerns


def _first_few_names(students: list[str]) -> str:
    """Returns the first few students in one line, with a count of any others."""
    line = ", ".join(students[:MOST_NAMES_IN_A_LINE])
    others = len(students) - MOST_NAMES_IN_A_LINE
    if others > 0:
        line += f" and {others} more"
    return line
