from pathlib import Path
from typing import Annotated

import typer


def review(
    assignment: str,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Or the next free one.")] = 8890,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Mark written answers question by question, settle flags and override scores."""
    from course.assignment import Assignment
    from course.folder import Course
    from course.review.server import serve

    serve(Assignment.load(Course.around(Path.cwd()), assignment), port, browser)
