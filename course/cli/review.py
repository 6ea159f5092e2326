"""Implements `course review`, which serves the page on which teaching assistants mark."""

from typing import Annotated

import typer

from course.cli.arguments import load_assignment
from course.review.server import serve


def command(
    assignment: str,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Or the next free one.")] = 8890,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Serves the assignment's marking page until Ctrl-C is pressed."""
    serve(load_assignment(assignment), port, browser)
