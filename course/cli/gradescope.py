"""Implements `course gradescope`, which packs an assignment's grader as a zip for Gradescope."""

from pathlib import Path
from typing import Annotated

import typer

from course.cli.arguments import load_assignment
from course.gradescope.build import build_autograder, limits_within, tested_points
from course.gradescope.options import Visibility
from course.text.terminal import say


def command(
    assignment: str,
    to: Annotated[Path, typer.Option(help="The zip to write.")] = Path("autograder.zip"),
    visibility: Annotated[
        Visibility, typer.Option(help="When students see their results.")
    ] = Visibility.VISIBLE,
    container_mb: Annotated[
        int, typer.Option(min=768, help="The memory that you give the autograder on Gradescope.")
    ] = 768,
    confine: Annotated[
        bool, typer.Option(help="Unconfined code can read the answers and set its own score.")
    ] = True,
) -> None:
    """Writes the zip, and prints the settings that it needs on Gradescope."""
    loaded = load_assignment(assignment)
    limits = limits_within(loaded, container_mb, confine)
    build_autograder(loaded, to, limits, visibility)
    points = tested_points(loaded)
    say(f"Wrote {to}. It holds the answers, so keep it from students.")
    say(f"On Gradescope, give the autograder {points:g} points, and upload the zip.")
    manual_points = round(loaded.points - points, 6)
    if manual_points:
        say(f"Turn on manual grading for the other {manual_points:g}, which a person marks.")
    if limits.memory_mb < loaded.course.grading.memory_mb:
        say(
            f"Student code gets {limits.memory_mb} MB there, to fit a container of {container_mb} "
            "MB. If you choose a larger container, name its size with --container-mb."
        )
