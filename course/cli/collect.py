"""Implements `course collect`, which files the work in a download under submitted/.

The download comes from a learning management system (LMS), such as Canvas or Moodle.
"""

from pathlib import Path
from typing import Annotated

import typer

from course.cli.arguments import DraftsOption, GroupsOption, load_assignment
from course.collect import batch
from course.text.terminal import say, show_table


def command(
    assignment: str,
    download: Annotated[Path, typer.Argument(help="The LMS's zip, or a folder.")],
    roster: Annotated[
        Path | None,
        typer.Option(help="The LMS's gradebook file: it adds Canvas's names and Moodle's times."),
    ] = None,
    groups: GroupsOption = None,
    lms: Annotated[
        str | None, typer.Option(help="Which LMS it is from, if the command cannot tell.")
    ] = None,
    drafts: DraftsOption = False,
) -> None:
    """Collects the download, and prints what was new and what a person should look at."""
    loaded = load_assignment(assignment)
    outcome = batch.collect(loaded, download, roster, groups, lms, drafts)
    say(
        f"{outcome.lms.title}: {len(outcome.changed)} new or changed, "
        f"{len(outcome.unchanged)} as before."
    )
    show_table("To look at", ["File", "What became of it"], outcome.remarks)
    for problem, students in outcome.held.items():
        say(f"\nNo grade yet for {', '.join(students)}.\n{problem}")
    if outcome.untimed:
        count = len(outcome.untimed)
        advice = outcome.lms.untimed_advice
        sentence = f"Work with no known time counts as on time. That is so for {count}."
        say(f"\n{sentence} {advice}".rstrip())
    for advice in outcome.advice:
        say(f"\n{advice}")
    next_command = "grade" if outcome.changed else "status"
    say(f"\nNext: {loaded.command(next_command)}")
