"""The `course` command. Each command imports what it needs, which keeps `--help` instant."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from course.errors import CourseError
from course.terminal import printable, say, show_table

if TYPE_CHECKING:
    from course.assignment import Assignment


def load(name: str) -> "Assignment":
    from course.assignment import Assignment
    from course.folder import Course

    return Assignment.load(Course.around(Path.cwd()), name)


def demo(
    folder: Annotated[Path | None, typer.Argument(help="By default, a new temporary one.")] = None,
) -> None:
    """Take a small simulated class through every stage, in a scratch folder."""
    from course.commands.demo import run_demo

    run_demo(folder)


def init(folder: Path) -> None:
    """Make a new course folder that holds the lesson."""
    from course.commands.init import copy_template

    copy_template(folder)
    say(f"Made a course in {folder}. Next, in that folder: course release")


def release(
    assignment: Annotated[str | None, typer.Argument(help="By default, all of them.")] = None,
    drop_marks: Annotated[
        bool, typer.Option("--drop-marks", help="Give up TAs' marks on cells that were removed.")
    ] = False,
) -> None:
    """Build the students' notebooks in release/ and prove them sound."""
    from course.commands.release import publish
    from course.folder import Course

    for name in [assignment] if assignment else Course.around(Path.cwd()).assignments():
        publish(load(name), drop_marks)


def collect(
    assignment: str,
    download: Annotated[Path, typer.Argument(help="The LMS's zip, or a folder.")],
    roster: Annotated[
        Path | None,
        typer.Option(help="The LMS's gradebook file: it adds Canvas's names and Moodle's times."),
    ] = None,
) -> None:
    """Put the work in an LMS download into submitted/."""
    from course.collect import batch

    loaded = load(assignment)
    outcome = batch.collect(loaded, download, roster)
    say(
        f"{outcome.lms or 'One folder a student'}: {len(outcome.changed)} new or changed, "
        f"{len(outcome.unchanged)} as before."
    )
    show_table("To look at", ["File", "What became of it"], outcome.remarks)
    if outcome.untimed:
        advice = " Add --roster with the grading worksheet." if outcome.lms == "Moodle" else ""
        say(f"\nNo time is known for {len(outcome.untimed)}, who count as on time.{advice}")
    say(f"\nNext: course grade {loaded.name}")


def grade(
    assignment: str,
    jobs: Annotated[int | None, typer.Option(min=1, help="By default, one for each core.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
) -> None:
    """Grade whatever is new or changed: submissions, or tests."""
    from course.commands.grade import grade_and_report

    grade_and_report(load(assignment), None, jobs, force)


def status(assignment: str) -> None:
    """Show who is graded, waiting for a TA, unreadable, late or missing."""
    from course.commands.status import show_status

    show_status(load(assignment))


def review(
    assignment: str,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Or the next free one.")] = 8890,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Mark written answers question by question, settle flags and override scores."""
    from course.review.server import serve

    serve(load(assignment), port, browser)


def feedback(assignment: str) -> None:
    """Write each student's report, and the class report for staff."""
    from course.feedback.write import write_feedback

    loaded = load(assignment)
    *reports, class_report = write_feedback(loaded)
    say(f"Students' reports ({len(reports)}): feedback/<student>/{loaded.name}/report.html")
    say(f"Class report, for staff only: {class_report}")


def export(
    assignment: str,
    to: Annotated[Path, typer.Option(help="The file to write.")],
    into: Annotated[
        Path | None, typer.Option(help="The LMS's own gradebook file, to fill in a copy of.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The column to fill, if not named after the assignment.")
    ] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="ID=ID_IN_THE_FILE", help="Whose row is whose. It is remembered."),
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(help="Also pack the students' reports into this zip.")
    ] = None,
) -> None:
    """Write the grades as CSV, or fill them into the LMS's own file."""
    from course.export import batch

    loaded = load(assignment)
    for pair in match or ():
        batch.remember_match(loaded.course, pair)
    outcome = batch.export(loaded, to, into, column)
    where = f", in the column '{outcome.column}'" if outcome.column else ""
    say(f"Grades written to {to}{where}: {outcome.written}.")
    for remark in outcome.remarks:
        say(remark)
    show_table("No grade written", ["Student", "State", "Why"], outcome.blank)
    show_table("Handed in, but not matched to a row", ["Id", "Name", "Why"], outcome.unmatched)
    if outcome.unmatched:
        say("\nTo say which row is theirs, add: --match ID=ID_IN_THE_FILE")
    if feedback:
        say(f"\nReports packed into {feedback}: {batch.pack_feedback(loaded, feedback)}.")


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
