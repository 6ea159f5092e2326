"""`course status`."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

from course.cli.arguments import AnyAssignment, load, this_course
from course.feedback.refresh import refresh_reports
from course.model.assignment import Assignment
from course.model.status import State, StudentStatus
from course.store.record import student_statuses
from course.text.terminal import say, show_table

MOST_NAMED = 12  # students with the same reason


def command(
    assignment: AnyAssignment = None,
    everyone: Annotated[bool, typer.Option("--all", help="Give every student a row.")] = False,
) -> None:
    if assignment is None:
        from course.cli.term import show_term  # an assignment's status needs none of it

        show_term(this_course())
    else:
        show_status(load(assignment), everyone)


def who(status: StudentStatus) -> str:
    """The student's name and id."""
    named = status.name != status.student
    return f"{status.name} ({status.student})" if named else status.student


def some_of(students: list[str]) -> str:
    """Returns the students in one line, in which only the first few are named."""
    others = len(students) - MOST_NAMED
    return ", ".join(students[:MOST_NAMED]) + (f" and {others} more" if others > 0 else "")


def show_what_is_left(assignment: Assignment, everyone: Sequence[StudentStatus]) -> None:
    """Who needs a person, how many are in each state, and the next step."""
    # Laying out a table takes about a millisecond a row, and this list can be a whole class.
    # A change of the tests is everyone's first concern, and is told once.
    if waiting := [one for one in everyone if len(one.concerns) > bool(one.tests_changed)]:
        cases: dict[str, list[str]] = {}
        for one in waiting:
            cases.setdefault(f"{one.state}: {' '.join(one.concerns)}", []).append(who(one))
        lines = [f"  {some_of(students)}, {case}" for case, students in cases.items()]
        say("\n".join([f"\nNeeds a person: {len(waiting)}", *lines]))
    for change in sorted({status.tests_changed for status in everyone} - {""}):
        say(f"\n{change}")
    counts = Counter(status.state for status in everyone)
    say("\n" + ", ".join(f"{counts[state]} {state}" for state in State) + ".")
    if any(status.waits_for_grader for status in everyone):
        say(f"Next: {assignment.command('grade')}")
    elif any(status.grade is None for status in everyone):
        say(f"Next: {assignment.command('review')}")


def show_status(assignment: Assignment, with_every_row: bool = False) -> None:
    """Sums up the class, with a row for late work. Reports that are behind are rewritten."""

    def row(status: StudentStatus) -> list[str]:
        so_far = status.state is State.UNMARKED and not status.outdated
        points = f"{status.points_so_far:g} so far" if so_far else ""
        points = points if status.grade is None else f"{status.grade:g}"
        return [who(status), status.state, points, status.lateness.remark, status.reason]

    everyone = student_statuses(assignment)
    headers = ["Student", "State", f"Out of {assignment.points:g}", "Late", "Why"]
    listed = [status for status in everyone if with_every_row or status.lateness.remark]
    show_table(assignment.name, headers, map(row, listed))
    show_what_is_left(assignment, everyone)
    if len(listed) < len(everyone):
        say(f"To see every student: {assignment.command('status', '--all')}")
    refresh_reports(assignment, everyone)
