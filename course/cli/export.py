"""Implements `course export`, which writes grades to a file.

The file is a plain table, or one that a learning management system (LMS) imports.
"""

from pathlib import Path
from typing import Annotated

import typer

from course.cli.arguments import (
    DraftsOption,
    GroupsOption,
    OptionalAssignmentArgument,
    current_course,
    load_assignment,
)
from course.export import batch
from course.export.reports import pack_feedback
from course.export.summary import ExportSummary
from course.lms.systems import lms_named
from course.model.errors import CourseError
from course.roster import remember_match
from course.text.terminal import say, show_table


def command(
    to: Annotated[Path, typer.Option(help="The file to write.")],
    assignment: OptionalAssignmentArgument = None,
    students: Annotated[
        list[str] | None, typer.Argument(help="Whose grades --overwrite replaces.")
    ] = None,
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
    groups: GroupsOption = None,
    feedback: Annotated[
        Path | None, typer.Option(help="Also pack the students' reports into this zip.")
    ] = None,
    drafts: DraftsOption = False,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite",
            help="Also replace grades that were changed in the LMS: those of the students named "
            "after it, or else everyone's.",
        ),
    ] = False,
) -> None:
    """Exports one assignment's grades, or the whole term's if no assignment is named."""
    course = current_course()
    needs_assignment = into or column or groups or feedback
    if assignment is None and needs_assignment:
        raise CourseError("--into, --column, --groups and --feedback need an assignment's name.")
    loaded = None if assignment is None else load_assignment(assignment)
    for pair in match or ():
        remember_match(course, pair)
    if loaded is None:
        summary = batch.export_term(course, to)
        _show_export(summary, f"Totals written to {to}")
        return

    summary = batch.export(loaded, to, into, column, groups, drafts, overwrite, students or ())
    headline = f"Grades written to {to}"
    if summary.column:
        headline += f", in the column '{summary.column}'"
    _show_export(summary, headline)
    if feedback:
        report_count = pack_feedback(loaded, feedback)
        say(f"\nReports packed into {feedback}: {report_count}.")
    upload_steps = lms_named(summary.lms).upload_steps
    if upload_steps and (into or feedback):
        grades = to if into else "the grades"
        say()
        say(upload_steps.format(grades=grades, feedback=feedback or "any feedback"))


def _show_export(summary: ExportSummary, headline: str) -> None:
    """Prints how many grades were written, and a table for each kind of exception."""
    say(f"{headline}: {summary.written}.")
    headings = ["Student", "In the LMS", "New", "The LMS's grade was"]
    show_table("The upload replaces these grades", headings, summary.replaced)
    show_table("No grade written", ["Student", "State", "Why"], summary.blank)
    show_table("Handed in, but not matched to a row", ["Id", "Name", "Why"], summary.unmatched)
    if summary.unmatched:
        say("\nTo say which row is theirs, add: --match ID=ID_IN_THE_FILE")
    show_table("Needs a person", ["Student", "Why"], summary.concerns)
    for remark in summary.remarks:
        say(f"\n{remark}")
