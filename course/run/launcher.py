"""Starting student processes: forked from a warm fork server on Linux, afresh elsewhere.

Each runs in a scratch folder of its own, which is the only place in which it can write.
"""

import copy
import json
import shutil
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.files import is_plain_file
from course.model.limits import Limits
from course.model.modules import PACKAGE
from course.model.recorder import RECORDER
from course.release.handout import pack_of
from course.release.set_up import loader_code, without_loader
from course.run.messages import send_line
from course.run.process import StudentProcess
from course.run.starting import ServerLink, server_setup, start_python, start_server
from course.text.syntax import imported_modules


def module_of(name: PurePath) -> PurePath | None:
    """The module or package that a file of this name would be imported as, if any."""
    if not name.name.endswith(tuple(all_suffixes())):
        return None
    stem = name.name.partition(".")[0]
    return name.parent if stem == "__init__" else name.parent / stem


def fill_scratch(
    folder: Path, side_files: Mapping[str, Path], student_files: Mapping[str, Path]
) -> None:
    """Copies the instructor's files into `folder`, then the student's, both by relative path.

    A student's file replaces the side file of the same name. It is left out if it is a link,
    leads out of the folder, or would hide a side file, as `a/__init__.py` hides `a.py`.
    """
    files = {PurePath(name): path for name, path in side_files.items()}
    given = set(files)
    folders = {parent for name in given for parent in name.parents}
    modules = {module_of(name) for name in given} - {None} | folders
    for file, path in student_files.items():
        name = PurePath(file)
        leaves = name.anchor or ".." in name.parts
        hides = name in folders or given & set(name.parents) or module_of(name) in modules
        if is_plain_file(path) and (name in given or not (leaves or hides)):
            files[name] = path
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)


class CannotConfine(CourseError):
    """Confinement is asked for, and this system cannot give it or gives it wrongly."""


def cannot_confine(cause: str) -> CannotConfine:
    """The refusal for this cause, with the ways to go on."""
    return CannotConfine(
        f"Student code cannot be confined here ({cause}), so none was run.\n"
        "Confinement needs Linux with libseccomp, and either Landlock or root. You can:\n"
        "  - grade in a container, made from our Dockerfile: see docs/confinement.md\n"
        "  - on Windows, grade inside WSL2\n"
        "  - opt out with `confine = false` in course.toml: student code then runs with your rights"
    )


def await_ready(reader: IO[bytes]) -> dict[str, Any]:
    """The greeting of a process that has started. Raises CourseError if it has not."""
    greeting: dict[str, Any] = json.loads(reader.readline() or "{}")
    if "unconfined" in greeting:
        raise cannot_confine(greeting["unconfined"])
    if "ready" not in greeting:
        raise CourseError("The process that runs student code did not start.")
    return greeting


class CarriedModules(NamedTuple):
    """The modules of an assignment's set-up cells, as a fork server needs them."""

    ours: frozenset[str]  # the names of those in this package, which it has already
    loader: str  # code that unpacks the others


@cache
def carried_modules(assignment: Assignment) -> CarriedModules:
    """Returns what the set-up cells carry. Raises CourseError if a module cannot go out."""
    ours = set()
    others = {}
    for path, text in pack_of(assignment).files.items():
        if path.startswith(f"{PACKAGE}/"):
            ours.add(path.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        else:
            others[path] = text
    return CarriedModules(frozenset(ours), loader_code(others) if others else "")


class Launcher:
    """Starts processes for one assignment, through a link to a fork server.

    Given a folder in place of a link, it starts a server of its own there.

    `given` is the code that every student has: its imports are loaded ahead of time. Raises
    CannotConfine if `limits` asks for confinement and there is none.
    """

    def __init__(
        self, assignment: Assignment, limits: Limits, given: Sequence[str], link: ServerLink | Path
    ) -> None:
        if isinstance(link, Path):
            _, (link,) = start_server(link, 1)
            link.send(server_setup(assignment, limits.confine))
        if limits.confine and not link.control:
            raise cannot_confine(f"this is {sys.platform}")
        self.limits, self.root = limits, assignment.course.root.resolve()
        self.workspace, self.control = link.workspace, link.control
        self.scratch_folders = self.workspace / "scratch"
        if not limits.confine:  # confinement makes it, where it can be reached from inside
            self.scratch_folders.mkdir(exist_ok=True)
        # Left to the caller, since those of the assignment may hold solutions.
        self.side_files: Mapping[str, Path] = {}
        self.student_files: Mapping[str, Path] = {}
        carried = carried_modules(assignment)
        modules = {name for source in given for name in imported_modules(source)}
        self.without_loader = {source: without_loader(source) for source in given}
        self.shared = {
            "modules": sorted(modules | carried.ours),
            "loader": carried.loader,
            "given": list(self.without_loader.values()),
        }
        if self.control:
            self.replies = self.control.makefile("rb")
            link.send(self.shared)
            RECORDER.seen.packages.update(await_ready(self.replies)["packages"])
        else:
            self.setup = server_setup(assignment, limits.confine, fork=False)

    def with_files(self, files: Mapping[str, Path]) -> "Launcher":
        """This launcher for one student, whose `files`, by relative path, go beside their code.

        A file replaces the side file of its name, so leave out those that must not be replaced.
        """
        own = copy.copy(self)
        own.student_files = files
        return own

    def with_limits(self, limits: Limits) -> "Launcher":
        """This launcher with other limits. Whether it confines stays as it is."""
        other = copy.copy(self)
        other.limits = limits.model_copy(update={"confine": self.limits.confine})
        return other

    def launch(self) -> StudentProcess:
        """A fresh process in a fresh scratch folder. The caller closes it."""
        scratch = TemporaryDirectory(dir=self.scratch_folders, ignore_cleanup_errors=True)
        fill_scratch(Path(scratch.name), self.side_files, self.student_files)
        reader: IO[bytes]
        writer: IO[bytes]
        if self.control:
            ours, theirs = socket.socketpair()
            with ours, theirs:
                socket.send_fds(self.control, [b"!"], [theirs.fileno()])
                reader, writer = ours.makefile("rb"), ours.makefile("wb")
            pid = int(self.replies.readline())
        else:
            python = start_python(self.workspace, subprocess.PIPE)
            assert python.stdout and python.stdin
            reader, writer = python.stdout, python.stdin
            send_line(writer, self.setup)
            send_line(writer, self.shared)
            greeting = await_ready(reader)
            pid = greeting["pid"]  # on Windows, `python` is only a wrapper around it
            RECORDER.seen.packages.update(greeting["packages"])
        send_line(writer, [scratch.name, self.limits.model_dump()])
        await_ready(reader)
        return StudentProcess(pid, reader, writer, scratch, self.limits, self.was_killed)

    def was_killed(self, pid: int) -> bool:
        """Whether a forked process that has hung up ended by SIGKILL."""
        assert self.control
        with suppress(OSError, ValueError):
            self.control.sendall(str(pid).encode())
            return bool(int(self.replies.readline()))
        return True  # the fork server is gone, and took its children with it

    @property
    def alive(self) -> bool:
        """False once something has killed the fork server, which never speaks unasked."""
        try:
            return not self.control or bool(self.control.recv(1, socket.MSG_DONTWAIT))
        except OSError as error:
            return isinstance(error, BlockingIOError)
