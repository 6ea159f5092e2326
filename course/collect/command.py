from pathlib import Path
from typing import Annotated

import typer


def collect(
    assignment: str,
    download: Annotated[Path, typer.Argument(help="The LMS's zip, or a folder.")],
    roster: Annotated[
        Path | None,
        typer.Option(help="The LMS's gradebook file: it adds Canvas's names and Moodle's times."),
    ] = None,
) -> None:
    """Put the work in an LMS download into submitted/."""
    from course.assignment import Assignment
    from course.collect import batch
    from course.folder import Course
    from course.terminal import say, show_table

    loaded = Assignment.load(Course.around(Path.cwd()), assignment)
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
