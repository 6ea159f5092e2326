"""The `course` command. Each command imports what it needs, which keeps `--help` instant."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from course.collect.command import collect
from course.errors import CourseError
from course.export.command import export
from course.feedback.command import feedback
from course.review.command import review
from course.terminal import printable, say


def demo(
    folder: Annotated[Path | None, typer.Argument(help="By default, a new temporary one.")] = None,
) -> None:
    """Take a small simulated class through every stage, in a scratch folder."""
    from course.demo import run_demo

    run_demo(folder)


def init(folder: Path) -> None:
    """Make a new course folder that holds the lesson."""
    from course.template import copy_template

    copy_template(folder)
    say(f"Made a course in {folder}. Next, in that folder: course release")


def release(
    assignment: Annotated[str | None, typer.Argument(help="By default, all of them.")] = None,
    drop_marks: Annotated[
        bool, typer.Option("--drop-marks", help="Give up TAs' marks on cells that were removed.")
    ] = False,
) -> None:
    """Build the students' notebooks in release/ and prove them sound."""
    from course.assignment import Assignment
    from course.folder import Course
    from course.publish import publish

    course = Course.around(Path.cwd())
    for name in [assignment] if assignment else course.assignments():
        publish(Assignment.load(course, name), drop_marks)


def grade(
    assignment: str,
    jobs: Annotated[int | None, typer.Option(min=1, help="By default, one for each core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
) -> None:
    """Grade whatever is new or changed: submissions, or tests."""
    from course.assignment import Assignment
    from course.folder import Course
    from course.grading import grade_and_report

    grade_and_report(Assignment.load(Course.around(Path.cwd()), assignment), None, jobs, force)


def status(assignment: str) -> None:
    """Show who is graded, waiting for a TA, unreadable, late or missing."""
    from course.assignment import Assignment
    from course.folder import Course
    from course.status import show_status

    show_status(Assignment.load(Course.around(Path.cwd()), assignment))


app = typer.Typer(
    help="Release, grade and return notebook assignments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (demo, init, release, collect, grade, status, review, feedback, export):
    app.command()(command)


def main() -> None:
    try:
        app()
    except (CourseError, OSError) as error:
        sys.exit(printable(error))
