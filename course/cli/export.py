"""`course export`."""

from pathlib import Path
from typing import Annotated

import typer

from course.cli.arguments import AnyAssignment, Drafts, GroupsFile, load, this_course
from course.export import batch
from course.export.reports import pack_feedback
from course.export.summary import ExportSummary
from course.lms.systems import lms_named
from course.model.errors import CourseError
from course.roster import remember_match
from course.text.terminal import say, show_table


def command(
    to: Annotated[Path, typer.Option(help="The file to write.")],
    assignment: AnyAssignment = None,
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
    groups: GroupsFile = None,
    feedback: Annotated[
        Path | None, typer.Option(help="Also pack the students' reports into this zip.")
    ] = None,
    drafts: Drafts = False,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite",
            help="Also replace grades that were changed in the LMS: those of the students named "
            "after it, or else everyone's.",
        ),
    ] = False,
) -> None:
    course = this_course()
    if assignment is None and (into or column or groups or feedback):
        raise CourseError("--into, --column, --groups and --feedback need an assignment's name.")
    loaded = None if assignment is None else load(assignment)
    for pair in match or ():
        remember_match(course, pair)
    if loaded is None:
        _show_export(batch.export_term(course, to), f"Totals written to {to}")
        return
    outcome = batch.export(loaded, to, into, column, groups, drafts, overwrite, students or ())
    where = f", in the column '{outcome.column}'" if outcome.column else ""
    _show_export(outcome, f"Grades written to {to}{where}")
    if feedback:
        say(f"\nReports packed into {feedback}: {pack_feedback(loaded, feedback)}.")
    steps = lms_named(outcome.lms).upload_steps
    if steps and (into or feedback):
        say()
        say(steps.format(grades=to if into else "the grades", feedback=feedback or "any feedback"))


def _show_export(outcome: ExportSummary, headline: str) -> None:
    say(f"{headline}: {outcome.written}.")
    headings = ["Student", "In the LMS", "New", "The LMS's grade was"]
    show_table("The upload replaces these grades", headings, outcome.replaced)
    show_table("No grade written", ["Student", "State", "Why"], outcome.blank)
    show_table("Handed in, but not matched to a row", ["Id", "Name", "Why"], outcome.unmatched)
    if outcome.unmatched:
        say("\nTo say which row is theirs, add: --match ID=ID_IN_THE_FILE")
    show_table("Needs a person", ["Student", "Why"], outcome.concerns)
    for remark in outcome.remarks:
        say(f"\n{remark}")
