"""Implements `course new`, which adds a small working assignment to source/."""

from typing import Annotated

import typer

from course.cli.arguments import current_course
from course.release.starter import write_starter
from course.text.terminal import say


def command(name: Annotated[str, typer.Argument(help="Such as week-3.")]) -> None:
    """Writes the assignment's notebook, and prints its path."""
    course = current_course()
    notebook = write_starter(course, name).relative_to(course.root)
    say(f"Wrote {notebook}. Edit it in Jupyter, and then run: course release {name}")
