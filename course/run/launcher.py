"""Starts student processes. On Linux a fork server forks them, and elsewhere they start afresh.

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
    """Returns the module or package that a file of this name would be imported as, if any."""
    if not name.name.endswith(tuple(all_suffixes())):
        return None
    stem = name.name.partition(".")[0]
    return name.parent if stem == "__init__" else name.parent / stem


def hides_a_given_file(name: PurePath, given: set[PurePath]) -> bool:
    """Says whether a new file would be in the way of a given one, as `a/__init__.py` of `a.py`."""
    folders = {folder for file in given for folder in file.parents}
    if name in folders or given.intersection(name.parents):
        return True
    module = module_of(name)
    return module is not None and (module in folders or module in map(module_of, given))


def fill_scratch(
    folder: Path, side_files: Mapping[str, Path], student_files: Mapping[str, Path]
) -> None:
    """Copies the instructor's files into `folder`, then the student's, both by relative path.

    A student's file replaces the side file of the same name. It is left out if it is a link,
    leads out of the folder, or would hide a side file.
    """
    files = {PurePath(name): path for name, path in side_files.items()}
    given = set(files)
    for file, path in student_files.items():
        name = PurePath(file)
        leads_out = bool(name.anchor) or ".." in name.parts
        is_allowed = name in given or not (leads_out or hides_a_given_file(name, given))
        if is_allowed and is_plain_file(path):
            files[name] = path
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)


class CannotConfine(CourseError):
    """Says that confinement is asked for, and that this system lacks it or gives it wrongly."""


def cannot_confine(cause: str) -> CannotConfine:
    """Returns the error for this cause, which tells the instructor how to go on."""
    return CannotConfine(
        f"Student code cannot be confined here ({cause}), so none was run.\n"
        "Confinement needs Linux with libseccomp, and either Landlock or root. You can:\n"
        "  - grade in a container, made from our Dockerfile: see docs/confinement.md\n"
        "  - on Windows, grade inside WSL2\n"
        "  - opt out with `confine = false` in course.toml: student code then runs with your rights"
    )


def await_ready(reader: IO[bytes]) -> dict[str, Any]:
    """Returns the greeting of a process that has started. Raises CourseError if it has not."""
    greeting: dict[str, Any] = json.loads(reader.readline() or "{}")
    if "cannot_confine" in greeting:
        raise cannot_confine(greeting["cannot_confine"])
    if "ready" not in greeting:
        raise CourseError("The process that runs student code did not start.")
    return greeting


class CarriedModules(NamedTuple):
    """Holds the modules that are packed into an assignment's set-up cells, for a fork server."""

    ours: frozenset[str]  # the names of those in this package, which it has already
    loader: str  # code that unpacks the others


@cache
def carried_modules(assignment: Assignment) -> CarriedModules:
    """Returns the modules in the set-up cells. Raises CourseError if one may not be released."""
    ours = set()
    others = {}
    for path, text in pack_of(assignment).files.items():
        if path.startswith(f"{PACKAGE}/"):
            ours.add(path.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        else:
            others[path] = text
    return CarriedModules(frozenset(ours), loader_code(others) if others else "")


class NewProcess(NamedTuple):
    """Describes a process that waits to be told its scratch folder and its limits."""

    pid: int
    reader: IO[bytes]
    writer: IO[bytes]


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
            (link,) = start_server(link, link_count=1).links
            link.send(server_setup(assignment, limits.confine))
        if limits.confine and not link.control:
            raise cannot_confine(f"this is {sys.platform}")
        self.limits = limits
        self.root = assignment.course.root.resolve()
        self.workspace = link.workspace
        self.control = link.control
        self.scratch_folders = self.workspace / "scratch"
        if not limits.confine:  # confinement makes it, where it can be reached from inside
            self.scratch_folders.mkdir(exist_ok=True)
        # The caller sets these, since the side files in source/ may hold solutions.
        self.side_files: Mapping[str, Path] = {}
        self.student_files: Mapping[str, Path] = {}
        carried = carried_modules(assignment)
        modules = set(carried.ours)
        for source in given:
            modules.update(imported_modules(source))
        self.without_loader = {source: without_loader(source) for source in given}
        self.shared = {
            "modules": sorted(modules),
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
        """Returns a copy for one student, whose `files`, by relative path, go beside their code.

        A file replaces the side file of its name, so leave out those that must not be replaced.
        """
        own = copy.copy(self)
        own.student_files = files
        return own

    def with_limits(self, limits: Limits) -> "Launcher":
        """Returns a copy with other limits. Whether it confines stays as it is."""
        other = copy.copy(self)
        other.limits = limits.model_copy(update={"confine": self.limits.confine})
        return other

    def launch(self) -> StudentProcess:
        """Starts a process in a new scratch folder. The caller closes it."""
        scratch = TemporaryDirectory(dir=self.scratch_folders, ignore_cleanup_errors=True)
        fill_scratch(Path(scratch.name), self.side_files, self.student_files)
        pid, reader, writer = self._fork(self.control) if self.control else self._start_afresh()
        send_line(writer, [scratch.name, self.limits.model_dump()])
        await_ready(reader)
        return StudentProcess(pid, reader, writer, scratch, self.limits, self.was_killed)

    def _fork(self, control: socket.socket) -> NewProcess:
        """Has the fork server fork a process, which talks to us over a socket of its own."""
        our_end, its_end = socket.socketpair()
        with our_end, its_end:
            socket.send_fds(control, [b"!"], [its_end.fileno()])
            reader = our_end.makefile("rb")
            writer = our_end.makefile("wb")
        return NewProcess(int(self.replies.readline()), reader, writer)

    def _start_afresh(self) -> NewProcess:
        """Starts a new Python, and waits until it has loaded the libraries."""
        python = start_python(self.workspace, subprocess.PIPE)
        assert python.stdout and python.stdin
        send_line(python.stdin, self.setup)
        send_line(python.stdin, self.shared)
        greeting = await_ready(python.stdout)
        RECORDER.seen.packages.update(greeting["packages"])
        # On Windows `python.pid` is only that of a wrapper around the process.
        return NewProcess(greeting["pid"], python.stdout, python.stdin)

    def was_killed(self, pid: int) -> bool:
        """Says whether a forked process that has hung up ended by SIGKILL."""
        assert self.control
        with suppress(OSError, ValueError):
            self.control.sendall(str(pid).encode())
            return bool(int(self.replies.readline()))
        return True  # the fork server is gone, and took its children with it

    @property
    def alive(self) -> bool:
        """Says whether the fork server, if there is one, is still there."""
        if not self.control:
            return True
        try:
            # It never speaks unasked, so all that can be read is the end of the connection.
            return self.control.recv(1, socket.MSG_DONTWAIT) != b""
        except BlockingIOError:
            return True
        except OSError:
            return False
