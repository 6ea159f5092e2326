"""`course new`."""

from typing import Annotated

import typer

from course.cli.arguments import this_course
from course.release.starter import write_starter
from course.text.terminal import say


def command(name: Annotated[str, typer.Argument(help="Such as week-3.")]) -> None:
    course = this_course()
    notebook = write_starter(course, name).relative_to(course.root)
    say(f"Wrote {notebook}. Edit it in Jupyter, and then run: course release {name}")
