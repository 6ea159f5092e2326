"""Lists the subcommands of `course`, and loads the one that is asked for.

Each subcommand is the function `command` in the file of its name. Its help text is in `COMMANDS`.
"""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import course
from course.text.terminal import say

COMMANDS = {
    "demo": "Take a small simulated class through every stage, in a scratch folder.",
    "init": "Make a new course folder that holds the lesson.",
    "update": "Bring this course folder up to the installed version, keeping your own edits.",
    "adopt": "Take over the nbgrader course in this folder, keeping its marks and comments.",
    "new": "Write a small working assignment to start from.",
    "release": "Build the students' notebooks in release/ and prove them sound.",
    "site": "Build a public web site with slides in site/, and the staff's solutions in staff/.",
    "collect": "Put the work in an LMS download into submitted/.",
    "deadlines": "Give times of handing in, or extensions, to many students at once.",
    "attempts": "List a student's attempts, or choose the one that counts.",
    "grade": "Grade whatever is new or changed: submissions, or tests.",
    "status": "Show who is graded, waiting for a TA, unreadable, late or missing.",
    "review": "Mark written answers question by question, settle flags and override scores.",
    "feedback": "Write each student's report, and the class report for staff.",
    "export": "Write the grades as CSV, or as a file that the LMS imports.",
    "drop": "Take students off the class's lists, or back. Their work is kept.",
    "gradescope": "Build an autograder to upload to Gradescope.",
}
TYPER_OPTIONS: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None}


class LazyCommands(TyperGroup):
    """Imports only the command that is run, so that each starts quickly."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """Returns the name, the real command and the arguments for this command line."""
        name, _placeholder, arguments = super().resolve_command(ctx, args)
        module = import_module(f"course.cli.{name}")
        # Typer makes a command of a function only by way of an app.
        single_command_app = typer.Typer(**TYPER_OPTIONS)
        register = single_command_app.command(help=COMMANDS[str(name)])
        register(module.command)
        return name, typer.main.get_command(single_command_app), arguments


def placeholder_command() -> None:
    """Does nothing. It lets `course --help` list a command whose file is not imported."""


app = typer.Typer(
    cls=LazyCommands,
    help="Release, grade and return notebook assignments.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    **TYPER_OPTIONS,
)
for name, summary in COMMANDS.items():
    app.command(name, short_help=summary)(placeholder_command)


def show_version(asked: bool) -> None:
    """Prints the version and stops, if `--version` was given."""
    if asked:
        say(f"course {course.__version__}")
        raise typer.Exit


@app.callback()
def global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, help="Show the version and stop.")
    ] = False,
) -> None:
    """Declares the options that come before a command's name."""
