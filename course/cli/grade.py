"""Implements `course grade`, which grades the class, updates the reports and prints a summary.

`nbgrader autograde` comes here too, since `nbgrader_config.py` hands it to `doors.GradeDoor`.
"""

from collections.abc import Collection
from typing import Annotated

import typer

from course.cli.arguments import load_assignment
from course.cli.status import name_and_id, show_remaining_work
from course.feedback.refresh import refresh_reports
from course.grade.batch import GradingSummary, grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.text.terminal import say, show_table, showing_progress


def command(
    assignment: str,
    jobs: Annotated[int | None, typer.Option(min=1, help="By default, one for each core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
) -> None:
    """Grades the assignment for the whole class."""
    grade_and_report(load_assignment(assignment), students=None, jobs=jobs, force=force)


def grade_and_report(
    assignment: Assignment, students: Collection[str] | None, jobs: int | None, force: bool
) -> None:
    """Grades the students, or everyone if `students` is None, and prints what came of it.

    `jobs` is how many are graded at once, and `force` grades unchanged work too. Raises
    CourseError at the end if the grader itself failed on anyone's work.
    """
    for warning in assignment.settings.not_honoured:  # on nbgrader's settings that have no effect
        say(warning)
    if not assignment.limits.confine:
        say(
            "course.toml has `confine = false`, so student code runs with your rights. "
            "It can read the answers and change your files."
        )
    with showing_progress("Grading") as advance:
        summary = grade(assignment, students, jobs, force, advance)
    refresh_reports(assignment, summary.statuses)
    _show_grading_summary(assignment, summary)
    if summary.faults:
        raise CourseError(f"The grader failed on {len(summary.faults)}; the next run tries again.")


def _show_grading_summary(assignment: Assignment, summary: GradingSummary) -> None:
    """Prints what a run of the grader did, and what is left to do."""
    checked = len(summary.graded)
    unchanged = len(summary.unchanged)
    say(f"{assignment.name}: {checked} checked now, {unchanged} unchanged.")
    for old, new in summary.renamed.items():
        say(f"The work of '{old}' is now in submitted/{new}. Its marks have moved with it.")
    _show_moved_scores(summary)
    _show_limits_and_repairs(assignment, summary)
    show_remaining_work(assignment, summary.statuses)


def _show_moved_scores(summary: GradingSummary) -> None:
    """Prints a table of the students whose automatic score this run changed."""
    rows = []
    for status in summary.statuses:
        if status.student in summary.moved:
            before, after = summary.moved[status.student]
            rows.append([name_and_id(status), f"{before:g}", f"{after:g}"])
    show_table("Automatic scores that moved", ["Student", "Before", "Now"], rows)


def _show_limits_and_repairs(assignment: Assignment, summary: GradingSummary) -> None:
    """Prints whose code hung or crashed in this run, and how many notebooks were repaired.

    A *repair* is something that the grader put right without asking, such as an edited given cell
    or an answer in the wrong place.
    """
    graded_now = set(summary.graded)
    stopped_rows = []
    repaired_students = set()
    for status in summary.statuses:
        if status.student not in graded_now:
            continue
        for note in status.notes:
            if note.kind == "limit":
                stopped_rows.append([name_and_id(status), note.text])
            elif note.kind == "repair":
                repaired_students.add(status.student)
    show_table("Stopped by a limit", ["Student", "Why"], stopped_rows)
    if repaired_students:
        advice = f"`{assignment.command('feedback')}` writes a class report that lists the repairs."
        say(f"Repaired on the way: {len(repaired_students)}. {advice}")
