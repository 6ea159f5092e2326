"""Notices what works on a student's own computer and not in the grader, so that a person is asked.

That is whatever confinement forbids, a file in another place, and another version of a library.
"""

import ast
import errno
import os
import re
import sys
from pathlib import Path, PureWindowsPath
from types import FrameType, ModuleType
from typing import Any

from course.exercises.reach import is_library
from course.model.origins import in_library, in_standard_library
from course.run.messages import Obstacle
from course.text.syntax import python_tree

START_A_PROCESS = "start another process"
USE_THE_NETWORK = "use the network"
FORBIDDEN_EVENTS = {
    **dict.fromkeys(("os.fork", "os.system", "os.exec", "subprocess.Popen"), START_A_PROCESS),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), USE_THE_NETWORK),
}
WATCHED_EVENTS = frozenset({"open", "os.chdir", "glob.glob", *FORBIDDEN_EVENTS})
UNKNOWN_KEYWORD = re.compile(r"([\w.]+)\(\) got an unexpected keyword argument '(\w+)'")
UNKNOWN_OPTION = re.compile(r"The '(\w+)' parameter of (\w+) must be a str among|Invalid parameter")
NUMBER_OF_COPY = re.compile(r" ?\(\d+\)(?=\.\w+$)")  # as in "rain (1).csv"
LONGEST_PATH = 100
MOST_CAUSES = 10  # those of an exception can form a circle


def outside_its_folder(path: object) -> Obstacle:
    """Returns the obstacle to using this path."""
    attempt = f"use {str(path)[:LONGEST_PATH]!r}, which is outside its own folder"
    return Obstacle("confinement", attempt)


def lacks_in_this_version(error: BaseException, text: str, notebook: dict[str, Any]) -> bool:
    """Says whether the exception, whose message is `text`, is about a name that a library lacks.

    The name may be misspelt. But the student's version may have it, and only a person can tell.
    """
    if keyword := UNKNOWN_KEYWORD.search(text):
        callee = notebook.get(keyword[1].partition(".")[0])
        return is_library(getattr(callee, "__module__", "numpy")) and "<" not in text
    if isinstance(error, AttributeError):
        is_of_library = isinstance(error.obj, ModuleType) and is_library(error.obj.__name__)
        return is_of_library or "was removed in" in text
    if isinstance(error, ImportError):
        return not isinstance(error, ModuleNotFoundError) and is_library(error.name)
    return bool(UNKNOWN_OPTION.search(text))


def asked_by_notebook(frame: FrameType | None) -> bool:
    """Says whether the notebook's own code made the call in this frame, and not a package.

    Packages try forbidden things by themselves, to count processors for example, and do without.
    """
    while frame and in_standard_library(frame.f_code.co_filename):
        frame = frame.f_back
    return frame is not None and not in_library(frame.f_code.co_filename)


class ObstacleWatch:
    """Adds each obstacle to `obstacles`, for the rest of this process's life.

    Make it in the scratch folder. Its audit hook also sees an attempt whose error is caught, or
    which fails without one as `os.system` does.
    """

    def __init__(self, obstacles: list[Obstacle], notebook: dict[str, Any]) -> None:
        self.obstacles = obstacles
        self.notebook = notebook
        self.scratch = Path.cwd()
        self.given_files: dict[str, str] = {}  # relative paths, by the name in lower case
        for folder, _, names in os.walk("."):
            for name in names:
                self.given_files[name.casefold()] = Path(folder, name).as_posix()
        self.folders_entered: set[str] = set()

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            # Every `id()` is an event too, and Python calls a function quicker than a method.
            if event in WATCHED_EVENTS:
                self._on_audit_event(event, arguments, sys._getframe().f_back)

        sys.addaudithook(hook)

    def note_paths_in(self, source: str) -> None:
        """Notes each path in a student's cell that has a given file in another place.

        Code that only asks whether such a path exists raises no error, and no audit event.
        """
        tree = python_tree(source) if self.given_files else None
        for node in ast.walk(tree) if tree else ():
            text = node.value if isinstance(node, ast.Constant) else None
            if isinstance(text, str) and PureWindowsPath(text).anchor:
                self._on_open(text, is_for_writing=False)

    def note_error(self, error: BaseException) -> None:
        """Notes the obstacle that this exception comes from, if there is one."""
        try:
            obstacle = self._obstacle_in_system_error(error) or self._obstacle_in_library_error(
                error
            )
        except Exception:  # a student's exception class may have a faulty `__str__`
            return
        if obstacle:
            self.obstacles.append(obstacle)

    def _obstacle_in_system_error(self, error: BaseException | None) -> Obstacle | None:
        """Returns the obstacle if the error or a cause of it is a missing file or a refusal."""
        for _ in range(MOST_CAUSES):
            if error is None:
                break
            if isinstance(error, FileNotFoundError):
                # NumPy gives the path only in its message.
                return self._missing_file(error.filename or str(error).removesuffix(" not found."))
            if isinstance(error, OSError) and error.errno in (errno.EPERM, errno.EACCES):
                unnamed = Obstacle("confinement", f"{START_A_PROCESS} or {USE_THE_NETWORK}")
                return outside_its_folder(error.filename) if error.filename else unnamed
            error = error.__cause__ or error.__context__
        return None

    def _obstacle_in_library_error(self, error: BaseException) -> Obstacle | None:
        """Returns the obstacle if the error is about a name that our version of a library lacks."""
        text = str(error)
        if not lacks_in_this_version(error, text, self.notebook):
            return None
        lacking = text.splitlines()[0][:120].rstrip(". ")
        return Obstacle("library", f"use what another version of a library may have: {lacking}")

    def _given_file_meant(self, path: str) -> str | None:
        """Returns the file in the scratch folder that has the name at the end of this path."""
        name = NUMBER_OF_COPY.sub("", PureWindowsPath(path).name)
        return self.given_files.get(name.casefold())

    def _missing_file(self, path: Any) -> Obstacle | None:
        """Returns the obstacle, unless a bare name was asked for that no given file has."""
        path = os.fsdecode(path)
        as_written = path.replace(str(self.scratch), "~")  # the folder is another on every run
        attempt = f"open {as_written[:LONGEST_PATH]!r}"
        if given := self._given_file_meant(path):
            return Obstacle("file", f"{attempt}, and in grading that file is {given!r}")
        # Where a change of folder fails, the given files are still at hand.
        if len(PureWindowsPath(path).parts) > 1 and path not in self.folders_entered:
            return Obstacle("file", f"{attempt}, which may be on the student's own computer")
        return None

    def _on_audit_event(
        self, event: str, arguments: tuple[Any, ...], caller: FrameType | None
    ) -> None:
        """Notes any obstacle in one of the `WATCHED_EVENTS`."""
        if event == "open" and not isinstance(arguments[0], int):
            path, _, flags = arguments
            self._on_open(os.fsdecode(path), bool(flags & (os.O_WRONLY | os.O_RDWR)))
        elif event == "os.chdir":
            self.folders_entered.add(str(arguments[0]))
        elif event == "glob.glob" and self.given_files and asked_by_notebook(caller):
            self._on_glob(os.fsdecode(arguments[0]))
        elif event in FORBIDDEN_EVENTS and asked_by_notebook(caller):
            self.obstacles.append(Obstacle("confinement", FORBIDDEN_EVENTS[event]))

    def _on_glob(self, pattern: str) -> None:
        """Notes a search for files by an absolute path outside the scratch folder."""
        if PureWindowsPath(pattern).anchor and not Path(pattern).is_relative_to(self.scratch):
            self.obstacles += filter(None, [self._missing_file(pattern)])

    def _on_open(self, path: str, is_for_writing: bool) -> None:
        """Notes a write outside the scratch folder, or a read of a given file by a wrong path."""
        if is_for_writing:
            place = Path(os.path.realpath(path))
            is_harmless = path == os.devnull or "__pycache__" in place.parts
            if not is_harmless and not place.is_relative_to(self.scratch):
                self.obstacles.append(outside_its_folder(path))
        elif self.given_files and self._given_file_meant(path) and not os.path.lexists(path):
            self.obstacles += filter(None, [self._missing_file(path)])
