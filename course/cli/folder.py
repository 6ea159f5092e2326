"""Commands that make and maintain a course folder."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from course.text.terminal import say


def demo(
    folder: Annotated[Path | None, typer.Argument(help="By default, a new temporary one.")] = None,
) -> None:
    """Take a small simulated class through every stage, in a scratch folder."""
    from course.commands.demo import run_demo

    run_demo(folder)


def init(
    folder: Path,
    old: Annotated[
        Path | None, typer.Option("--from", help="Last term's folder, to start the next from.")
    ] = None,
) -> None:
    """Make a new course folder that holds the lesson."""
    from course.commands.init import copy_last_term, copy_template

    if old is None:
        copy_template(folder)
        say(f"Made a course in {folder}. Next, in that folder: course release")
        return
    left_behind = copy_last_term(folder, old)
    say(f"Made a course in {folder}, with the notebooks, rubrics and settings of {old}.")
    if left_behind:
        say(f"Not copied: {', '.join(left_behind)}")
    say("Next, in that folder: set the due dates in course.toml; course update; course release")


def update(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before changing files.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
    conflicts: Annotated[
        Literal["mine", "new"] | None,
        typer.Option(help="Which version to take of a part that both sides changed."),
    ] = None,
) -> None:
    """Bring this course folder up to the installed version, keeping your own edits."""
    from course.commands.update import run_update

    run_update(Path.cwd(), yes, dry_run, conflicts)


def adopt(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before changing files.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only compare the scores.")] = False,
) -> None:
    """Take over the nbgrader course in this folder, keeping its marks and comments."""
    from course.commands.adopt import run_adopt

    run_adopt(Path.cwd(), yes, dry_run)


COMMANDS = [demo, init, update, adopt]
