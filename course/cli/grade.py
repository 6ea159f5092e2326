"""`course grade`: the grade stage, with progress before it and the reports after it."""

from collections.abc import Collection, Sequence
from typing import Annotated

import typer

from course.cli.arguments import load
from course.cli.status import show_what_is_left, who
from course.feedback.refresh import refresh_reports
from course.grade.batch import GradingSummary, grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.status import StudentStatus
from course.text.terminal import say, show_table, showing_progress


def command(
    assignment: str,
    jobs: Annotated[int | None, typer.Option(min=1, help="By default, one for each core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
) -> None:
    grade_and_report(load(assignment), None, jobs, force)


def show_outcome(
    assignment: Assignment, outcome: GradingSummary, everyone: Sequence[StudentStatus]
) -> None:
    """What a run of the grader did, and what is left."""
    checked, unchanged = len(outcome.graded), len(outcome.unchanged)
    say(f"{assignment.name}: {checked} checked now, {unchanged} unchanged.")
    for old, new in outcome.renamed.items():
        say(f"The work of '{old}' is now in submitted/{new}. Its marks have moved with it.")
    moved = [(who(s), *outcome.moved[s.student]) for s in everyone if s.student in outcome.moved]
    rows = [(name, f"{before:g}", f"{after:g}") for name, before, after in moved]
    show_table("Automatic scores that moved", ["Student", "Before", "Now"], rows)
    graded = set(outcome.graded)
    notes = [(who(s), note) for s in everyone if s.student in graded for note in s.notes]
    stopped = [(name, note.text) for name, note in notes if note.kind == "limit"]
    show_table("Stopped by a limit", ["Student", "Why"], stopped)
    if repaired := len({name for name, note in notes if note.kind == "repair"}):
        report = f"`{assignment.command('feedback')}` writes a class report that lists the repairs."
        say(f"Repaired on the way: {repaired}. {report}")
    show_what_is_left(assignment, everyone)


def grade_and_report(
    assignment: Assignment, students: Collection[str] | None, jobs: int | None, force: bool
) -> None:
    """Takes what `grade` takes, and says what came of it. Raises CourseError after a fault."""
    for line in assignment.settings.not_honoured:
        say(line)
    if not assignment.limits.confine:
        say(
            "course.toml has `confine = false`, so student code runs with your rights. "
            "It can read the answers and change your files."
        )
    with showing_progress("Grading") as advance:
        outcome = grade(assignment, students, jobs, force, advance)
    everyone = outcome.statuses
    refresh_reports(assignment, everyone)
    show_outcome(assignment, outcome, everyone)
    if outcome.faults:
        raise CourseError(f"The grader failed on {len(outcome.faults)}; the next run tries again.")
