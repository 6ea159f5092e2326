"""Implements `course deadlines`, which gives times of handing in or extensions to many students."""

from pathlib import Path
from typing import Annotated

import typer

from course.cli.arguments import load_assignment
from course.collect.dates import count_as_on_time, import_dates
from course.feedback.refresh import refresh_reports
from course.model.errors import CourseError
from course.text.terminal import say, show_table


def command(
    assignment: str,
    file: Annotated[
        Path | None,
        typer.Argument(help="A CSV with the columns student, and submitted or extension."),
    ] = None,
    on_time: Annotated[
        bool, typer.Option("--on-time", help="Count all work that has no time as on time.")
    ] = False,
) -> None:
    """Stores the file's times and extensions, or counts work that has no time as on time."""
    if not (file or on_time):
        raise CourseError("Give a file of times or extensions, or --on-time.")
    loaded = load_assignment(assignment)
    if file:
        outcome = import_dates(loaded, file)
        say(f"Times set: {outcome.times}. Extensions written to course.toml: {outcome.extensions}.")
        show_table("Passed over", ["Student", "Why"], outcome.remarks)
    if on_time:
        count = count_as_on_time(loaded)
        say(f"Now counted as on time: {count}. Work with a sign of being late still needs a time.")
    refresh_reports(loaded)
    say(f"\nNext: {loaded.command('status')}")
