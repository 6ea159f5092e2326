"""Checks confinement, by trying what student code must not be able to do, and what it must."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from course.model.assignment import Assignment
from course.model.limits import Limits
from course.rebuild.notebook import Step
from course.run.launcher import CannotConfine, Launcher, cannot_confine
from course.run.libraries import PACKAGE_FOLDER
from course.run.session import Session

PRELUDE = "import asyncio, multiprocessing.pool, os, socket, sys"
# Every path tried exists, so one that is not found has been hidden.
REFUSALS = ("PermissionError", "FileNotFoundError")
# One file of each library that is loaded: a rule can fail on one drive and hold on the next.
READ_LIBRARIES = """\
folders = tuple(os.path.realpath(folder) + os.sep for folder in sys.path)
for name, module in list(sys.modules.items()):
    file = getattr(module, "__file__", None) if "." not in name else None
    if isinstance(file, str) and os.path.realpath(file).startswith(folders):
        if os.path.dirname(file) != {package!r}:
            open(file, "rb").close()
for folder in filter(os.path.isdir, sys.path):
    os.listdir(folder)
open(os.__file__).close()"""


def forbidden_actions(assignment: Assignment, neighbour: Path) -> dict[str, str]:
    """Returns the code for each action that must fail. `neighbour` is another student's folder."""
    (neighbour / "answer").touch()
    return {
        "read the source notebooks": f"open({str(assignment.notebooks[0].path)!r})",
        "list the course folder": f"os.listdir({str(assignment.course.root)!r})",
        "read the grader": f"open({str(PACKAGE_FOLDER / '__init__.py')!r})",
        "read the grader's environment": "open(f'/proc/{os.getppid()}/environ')",
        "read another student's files": f"open({str(neighbour / 'answer')!r})",
        "write outside its folder": "open('../outside', 'w')",
        "change a library": "open(os.__file__, 'r+')",
        "open a socket": "socket.socket()",
        "signal the grader": "os.kill(os.getppid(), 0)",
        "start a process": "os.fork() or os._exit(0)",
    }


def needed_actions(launcher: Launcher) -> dict[str, str]:
    """Returns the code for each action that must work, since a right answer may take it."""
    return {
        "read Python's libraries": READ_LIBRARIES.format(package=os.fspath(PACKAGE_FOLDER)),
        "read the assignment's files": f"[open(n).close() for n in {list(launcher.side_files)!r}]",
        "write in its own folder": "open('.trial', 'w').close(); open('.trial').close()",
        "write to the null device": "open(os.devnull, 'w').close()",
        "start a thread pool": "multiprocessing.pool.ThreadPool(1).terminate()",
        "start an event loop": "asyncio.new_event_loop().close()",
    }


def check_confinement(assignment: Assignment, launcher: Launcher) -> None:
    """Raises CannotConfine unless a trial process is refused and allowed the right things."""
    session = Session(launcher.with_limits(Limits()))  # a tight limit is not confinement's fault

    def error_of(code: str) -> str:
        return session.run(Step(f"{PRELUDE}\n{code}", is_code=True)).error

    try:
        for action, code in needed_actions(launcher).items():
            if error := error_of(code):
                raise CannotConfine(
                    f"Confined code could not {action} here ({error}). Right answers would lose "
                    "points, so none was run.\nPython and the temporary folder must be on one of "
                    "Linux's own disks: under WSL2, in your home folder and not in /mnt/c."
                )
        with TemporaryDirectory(dir=launcher.scratch_folders) as neighbour:
            for action, code in forbidden_actions(assignment, Path(neighbour)).items():
                if not error_of(code).startswith(REFUSALS):
                    raise cannot_confine(f"in a trial, code could {action}")
    finally:
        session.close()
