"""Declares the arguments that several commands take, and turns them into what they stand for."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from course.model.assignment import Assignment
from course.model.folder import Course

OptionalAssignmentArgument = Annotated[
    str | None, typer.Argument(help="Leave it out for the whole term.")
]
GroupsOption = Annotated[
    Path | None, typer.Option(help="A CSV of who is in which group. It is remembered.")
]
DraftsOption = Annotated[bool, typer.Option("--drafts", help="Count Moodle's drafts as handed in.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask before changing files.")]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Run the code again, even if nothing seems to have changed.")
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")]


def current_course() -> Course:
    """Returns the course folder that holds the working directory. Raises CourseError."""
    return Course.around(Path.cwd())


def load_assignment(name: str) -> Assignment:
    """Returns the assignment of this name in the current course. Raises CourseError."""
    return Assignment.load(current_course(), name)


def confirm_changes(question: str, yes: bool, dry_run: bool) -> bool:
    """Returns whether the command may change files, and asks the user if that is needed.

    `yes` and `dry_run` say whether `--yes` and `--dry-run` were given.
    """
    if dry_run:
        return False
    if yes or not sys.stdin.isatty():  # away from a terminal, nobody could answer
        return True
    return typer.confirm(f"\n{question}")
