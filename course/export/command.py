from pathlib import Path
from typing import Annotated

import typer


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
    from course.assignment import Assignment
    from course.export import batch
    from course.folder import Course
    from course.terminal import say, show_table

    loaded = Assignment.load(Course.around(Path.cwd()), assignment)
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
