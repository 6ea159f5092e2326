"""Arguments that several commands take."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from course.model.assignment import Assignment
from course.model.folder import Course

AnyAssignment = Annotated[str | None, typer.Argument(help="Leave it out for the whole term.")]
GroupsFile = Annotated[
    Path | None, typer.Option(help="A CSV of who is in which group. It is remembered.")
]
Drafts = Annotated[bool, typer.Option("--drafts", help="Count Moodle's drafts as handed in.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask before changing files.")]
RunAgain = Annotated[
    bool, typer.Option("--force", help="Run the code again, even if nothing seems to have changed.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")]


def this_course() -> Course:
    """The course folder around the working directory."""
    return Course.around(Path.cwd())


def load(name: str) -> Assignment:
    """The assignment of this name in `this_course`."""
    return Assignment.load(this_course(), name)


def may_go_on(question: str, yes: bool, dry_run: bool) -> bool:
    """Never in a dry run. The question is asked only at a terminal, and not after `--yes`."""
    return not dry_run and (yes or not sys.stdin.isatty() or typer.confirm(f"\n{question}"))
