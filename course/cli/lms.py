"""Commands that read and write an LMS's files, and those about attempts and deadlines."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from course.cli.arguments import load
from course.model.errors import CourseError
from course.text.terminal import say, show_table

if TYPE_CHECKING:
    from course.export.upload import ExportSummary

AnyAssignment = Annotated[str | None, typer.Argument(help="Leave it out for the whole term.")]
GroupsFile = Annotated[
    Path | None, typer.Option(help="A CSV of who is in which group. It is remembered.")
]
Drafts = Annotated[bool, typer.Option("--drafts", help="Count Moodle's drafts as handed in.")]


def collect(
    assignment: str,
    download: Annotated[Path, typer.Argument(help="The LMS's zip, or a folder.")],
    roster: Annotated[
        Path | None,
        typer.Option(help="The LMS's gradebook file: it adds Canvas's names and Moodle's times."),
    ] = None,
    groups: GroupsFile = None,
    lms: Annotated[
        str | None, typer.Option(help="Which LMS it is from, if the command cannot tell.")
    ] = None,
    drafts: Drafts = False,
) -> None:
    """Put the work in an LMS download into submitted/."""
    from course.collect import batch

    loaded = load(assignment)
    outcome = batch.collect(loaded, download, roster, groups, lms, drafts)
    say(
        f"{outcome.lms.title}: {len(outcome.changed)} new or changed, "
        f"{len(outcome.unchanged)} as before."
    )
    show_table("To look at", ["File", "What became of it"], outcome.remarks)
    for problem, students in outcome.held.items():
        say(f"\nNo grade yet for {', '.join(students)}.\n{problem}")
    if outcome.untimed:
        count, advice = len(outcome.untimed), outcome.lms.untimed_advice
        say(f"\nNo time is known for {count}, who count as on time. {advice}".rstrip())
    for advice in outcome.advice:
        say(f"\n{advice}")
    say(f"\nNext: {loaded.command('grade' if outcome.changed else 'status')}")


def deadlines(
    assignment: str,
    file: Annotated[
        Path | None,
        typer.Argument(help="A CSV with the columns student, and submitted or extension."),
    ] = None,
    on_time: Annotated[
        bool, typer.Option("--on-time", help="Count all work that has no time as on time.")
    ] = False,
) -> None:
    """Read times of handing in, or extensions, for many students at once."""
    from course.collect.dates import count_as_on_time, import_dates
    from course.feedback.freshness import refresh_reports

    if not (file or on_time):
        raise CourseError("Give a file of times or extensions, or --on-time.")
    loaded = load(assignment)
    if file:
        outcome = import_dates(loaded, file)
        say(f"Times set: {outcome.times}. Extensions written to course.toml: {outcome.extensions}.")
        show_table("Passed over", ["Student", "Why"], outcome.remarks)
    if on_time:
        count = count_as_on_time(loaded)
        say(f"Now counted as on time: {count}. Work with a sign of being late still needs a time.")
    refresh_reports(loaded)
    say(f"\nNext: {loaded.command('status')}")


def attempts(
    assignment: str,
    student: Annotated[str, typer.Argument(help="Their id, as `course status` shows it.")],
    use: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Make this attempt count, with its time.")
    ] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Let course.toml decide again which one counts.")
    ] = False,
) -> None:
    """List a student's attempts, or choose the one that counts."""
    from course.collect.attempts import use_attempt
    from course.commands.attempts import show_attempts
    from course.feedback.freshness import refresh_reports
    from course.store.groups import load_groups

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
    if changes:
        say(f"\nNext: {loaded.command('grade')}")


def status(assignment: AnyAssignment = None) -> None:
    """Show who is graded, waiting for a TA, unreadable, late or missing."""
    if assignment is None:
        from course.commands.term import show_term
        from course.model.folder import Course

        show_term(Course.around(Path.cwd()))
    else:
        from course.commands.status import show_status

        show_status(load(assignment))


def export(
    to: Annotated[Path, typer.Option(help="The file to write.")],
    assignment: AnyAssignment = None,
    into: Annotated[
        Path | None, typer.Option(help="The LMS's own gradebook file, to make an upload from.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The column to fill, if not named after the assignment.")
    ] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="ID=ID_IN_THE_FILE", help="Whose row is whose. It is remembered."),
    ] = None,
    groups: GroupsFile = None,
    feedback: Annotated[
        Path | None, typer.Option(help="Also pack the students' reports into this zip.")
    ] = None,
    drafts: Drafts = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace grades that were changed in the LMS.")
    ] = False,
) -> None:
    """Write the grades as CSV, or as a file that the LMS imports."""
    from course.export import batch
    from course.export.reports import pack_feedback
    from course.lms.systems import lms_named
    from course.model.folder import Course
    from course.roster import remember_match

    course = Course.around(Path.cwd())
    if assignment is None and (into or column or groups or feedback):
        raise CourseError("--into, --column, --groups and --feedback need an assignment's name.")
    loaded = None if assignment is None else load(assignment)
    for pair in match or ():
        remember_match(course, pair)
    if loaded is None:
        _show_export(batch.export_term(course, to), f"Totals written to {to}")
        return
    outcome = batch.export(loaded, to, into, column, groups, drafts, overwrite)
    where = f", in the column '{outcome.column}'" if outcome.column else ""
    _show_export(outcome, f"Grades written to {to}{where}")
    if feedback:
        say(f"\nReports packed into {feedback}: {pack_feedback(loaded, feedback)}.")
    steps = lms_named(outcome.lms).upload_steps
    if steps and (into or feedback):
        say()
        say(steps.format(grades=to if into else "the grades", feedback=feedback or "any feedback"))


def _show_export(outcome: "ExportSummary", headline: str) -> None:
    say(f"{headline}: {outcome.written}.")
    show_table("No grade written", ["Student", "State", "Why"], outcome.blank)
    show_table("Handed in, but not matched to a row", ["Id", "Name", "Why"], outcome.unmatched)
    if outcome.unmatched:
        say("\nTo say which row is theirs, add: --match ID=ID_IN_THE_FILE")
    show_table("Needs a person", ["Student", "Why"], outcome.concerns)
    for remark in outcome.remarks:
        say(f"\n{remark}")


def drop(
    students: Annotated[
        list[str] | None, typer.Argument(help="Their ids, or names that nobody else has.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take them back.")] = False,
) -> None:
    """Take students off the class's lists, or list those who are off. Their work is kept."""
    from course.feedback.freshness import refresh_reports
    from course.model.folder import Course
    from course.roster import dropped_students, find_student, set_dropped
    from course.store.record import ClassRecord

    course = Course.around(Path.cwd())
    if students:
        with course.lock():
            assignments = [load(name) for name in course.assignments()]
            ids = [find_student(assignments, text).student for text in students]
            set_dropped(course, ids, is_dropped=not undo)
            for assignment in assignments:
                record = ClassRecord(assignment)
                for student in record.left_out:
                    for page in course.feedback(student, assignment.name).glob("*.html"):
                        page.unlink()
                refresh_reports(assignment, record.sync())
        if undo:
            say(f"Back in the class: {', '.join(ids)}.")
    say(f"Dropped: {', '.join(sorted(dropped_students(course))) or 'nobody'}.")
    if students and not undo:
        say("Their work and marks are kept. To take a student back: course drop ID --undo")


COMMANDS = [collect, deadlines, attempts, status, export, drop]
