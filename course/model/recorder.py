"""Notes the files that a course's code reads, and the modules that it loads, while it runs.

It listens to Python's audit events. `reads.py` turns what it has observed into a stored record. It
also runs in Jupyter kernels and in students' processes, so it imports no library.
"""

import hashlib
import importlib
import json
import os
import stat
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from course.model.files import CLUTTER, matches
from course.model.origins import GRADER_FOLDER, in_library

ABSENT = ""  # is used as the digest of a file that is not there
DIGEST_LENGTH = 16  # it is short, as every run of the grader stores one for each file
IMPORT_SYSTEM = "<frozen importlib"
# The grader is among these because it replaces `__import__` in students' processes.
IMPORT_MACHINERY = (IMPORT_SYSTEM, *importlib.__path__, GRADER_FOLDER)
SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/")
WRITE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_TRUNC


def content_digest(path: Path) -> str:
    """Returns a digest of a file's content or of the names in a folder, or else ABSENT."""
    try:
        if path.is_dir():
            all_names = [entry.name for entry in path.iterdir()]
            names = sorted(name for name in all_names if not matches(name, CLUTTER))
            return hashlib.sha256(ascii(names).encode()).hexdigest()[:DIGEST_LENGTH]
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]
    except OSError:
        pass  # to the code that read it, it was as good as absent
    return ABSENT


def describe_redirection(path: Path) -> str:
    """Returns a few words if the path is a link or a module that a package hides, or else ""."""
    with suppress(OSError):
        if path.is_symlink():
            return f" -> {path.readlink()}"
        if path.suffix == ".py" and (path.with_suffix("") / "__init__.py").exists():
            return ", hidden by a package"
    return ""


def file_state(path: Path) -> str:
    """Returns a short text that changes whenever reading this path would give something else."""
    return content_digest(path) + describe_redirection(path)


def loaded_packages() -> set[str]:
    """Returns the top-level names of the modules that this process has loaded."""
    return {name.partition(".")[0] for name in list(sys.modules)}


@dataclass
class Observed:
    """Holds what some code was seen to read."""

    files: dict[str, str] = field(default_factory=dict)  # each `file_state`, by absolute path
    packages: set[str] = field(default_factory=set)  # the top-level names that were loaded
    looked_for: set[str] = field(default_factory=set)  # modules, whether or not they were found

    def add(self, other: "Observed") -> None:
        """Adds what other code read. A file keeps the state in which it was first seen."""
        self.files = other.files | self.files
        self.packages |= other.packages
        self.looked_for |= other.looked_for

    def save(self, path: Path) -> None:
        """Writes it to a file, for another process."""
        text = json.dumps(vars(self), default=sorted)  # a set becomes a sorted list
        path.write_text(text)

    @classmethod
    def load(cls, path: Path) -> "Observed":
        """Reads what `save` wrote."""
        saved = json.loads(path.read_bytes())
        return cls(saved["files"], set(saved["packages"]), set(saved["looked_for"]))


def _is_called_by_course_code(frame: FrameType | None) -> bool:
    """Says whether the nearest caller outside libraries is the course's code or a student's.

    It is not if the grader or Python's import system comes first. The grader reads things that
    change no result, such as prose and other students' work.
    """
    while frame:
        filename = frame.f_code.co_filename
        if filename != __file__ and filename.startswith((GRADER_FOLDER, IMPORT_SYSTEM)):
            return False
        if not in_library(filename):
            return True
        frame = frame.f_back
    return True  # it is a thread that has been given a library's function to call


def _absolute_path(path: Any) -> str:
    """Returns an absolute path. Links stay in it, since they may be pointed elsewhere."""
    return str(Path(os.fsdecode(path)).absolute())


class ImportWatch:
    """Acts as a finder of modules, and notes each one that code outside libraries looks for."""

    def __init__(self, looked_for: set[str]) -> None:
        self.looked_for = looked_for

    def start(self) -> None:
        """Puts it first among Python's finders, so that it is asked about every module."""
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        """Notes the name, and leaves the search to the other finders."""
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename.startswith(IMPORT_MACHINERY):
            frame = frame.f_back
        if frame and not in_library(frame.f_code.co_filename):
            self.looked_for.add(name)


class Recorder:
    """Fills an `Observed` from the moment that it is started. It cannot be stopped."""

    def __init__(self) -> None:
        self.is_started = False
        self.ignored_folders: tuple[str, ...] = ()  # each ends in a separator
        self.seen = Observed()
        self.written: set[str] = set()  # absolute paths
        self.thread_state = threading.local()
        self.handlers = {  # by the name of the audit event, whose arguments each one takes
            "open": self._on_open,
            "sqlite3.connect": self._on_connect,
            "os.listdir": self._on_list,
            "os.scandir": self._on_list,
            "os.mkdir": self._on_write,
            "os.remove": self._on_write,
            "os.rename": self._on_rename,
            "exec": self._on_exec,
            "import": self._on_import,
        }

    def start(self, scratch: Path) -> None:
        """Begins to note everything that is read outside the folder `scratch`."""
        self.pass_over(scratch)
        self.is_started = True
        sys.addaudithook(self._on_event)
        ImportWatch(self.seen.looked_for).start()
        self._watch_stat()
        self._watch_links()

    def pass_over(self, scratch: Path) -> None:
        """Ignores this folder from now on, as it holds only copies and what the code writes."""
        self.ignored_folders += (f"{scratch.resolve()}{os.sep}",)

    def observed(self) -> Observed:
        """Returns what has been read so far. What the code wrote itself is no input to it."""
        files = {}
        for path, state in list(self.seen.files.items()):
            if path not in self.written:
                files[path] = state
        packages = self.seen.packages | loaded_packages()
        return Observed(files, packages, set(self.seen.looked_for))

    def note_file(self, path: Any) -> None:
        """Notes a file or a folder as it is now, unless it has been noted or is a library's."""
        absolute = _absolute_path(path)
        if not self.is_started or absolute in self.seen.files or in_library(absolute):
            return
        is_ignored = f"{absolute}{os.sep}".startswith(self.ignored_folders + SYSTEM_FOLDERS)
        if not is_ignored:
            self.seen.files[absolute] = file_state(Path(absolute))

    def _on_event(self, event: str, arguments: tuple) -> None:
        """Passes an audit event to its handler, if it has one."""
        handler = self.handlers.get(event)
        if handler:
            self._call_handler(handler, arguments)

    def _call_handler(self, handler: Any, arguments: tuple) -> None:
        """Calls a handler, unless the event was caused by a handler that is reading a file."""
        if getattr(self.thread_state, "is_handling", False):
            return
        self.thread_state.is_handling = True
        try:
            # The code may have given a file's number, or nonsense that is for Python to refuse.
            with suppress(TypeError, ValueError, OSError):
                handler(*arguments)
        finally:
            self.thread_state.is_handling = False

    def _note_if_read_by_course(self, path: Any) -> None:
        """Notes a file, unless the grader or an import is reading it for its own purposes."""
        if _is_called_by_course_code(sys._getframe()):
            self.note_file(path)

    def _on_open(self, path: Any, mode: str | None, flags: int) -> None:
        """Notes a file that is opened, as either written or read."""
        if flags & WRITE_FLAGS:
            self._on_write(path)
        elif _is_called_by_course_code(sys._getframe()) and not Path(os.fsdecode(path)).is_dir():
            self.note_file(path)

    def _on_connect(self, database: Any) -> None:
        """Notes an SQLite database, which may be given as a URI such as `file:a.db?mode=ro`."""
        path, _, _ = os.fsdecode(database).removeprefix("file:").partition("?")
        self._note_if_read_by_course(path)

    def _on_list(self, path: Any) -> None:
        """Notes a folder whose names are listed."""
        # Libraries search the import path for plug-ins, and the course folder is on it.
        if path not in sys.path:
            self._note_if_read_by_course(path or ".")

    def _on_write(self, path: Any, *_: object) -> None:
        """Remembers a path that the code writes, makes or removes, so that it is no input."""
        absolute = _absolute_path(path)
        if not absolute.startswith(self.ignored_folders):
            self.written.add(absolute)

    def _on_rename(self, old: Any, new: Any, *_: object) -> None:
        self._on_write(new)

    def _on_exec(self, code: Any) -> None:
        """Notes the source file of code that is run, such as a module that is imported."""
        filename = getattr(code, "co_filename", "")
        if filename.startswith("<"):  # as in "<string>", which is no file
            return
        if not in_library(filename) and Path(filename).is_file():
            self.note_file(filename)

    def _on_import(self, module: str, compiled_file: str | None, *_: object) -> None:
        """Notes the file of a compiled extension module, which raises no `exec` event."""
        if compiled_file:
            self.note_file(compiled_file)

    def _watch_links(self) -> None:
        """Notes each link that the code resolves, after which it opens only the link's target."""
        real_readlink = os.readlink

        def watched_readlink(path: Any, **options: Any) -> Any:
            """Calls the real `os.readlink`, and notes the link."""
            target = real_readlink(path, **options)
            self._call_handler(self._note_if_read_by_course, (path,))
            return target

        os.readlink = watched_readlink

    def _watch_stat(self) -> None:
        """Notes each file that the code only asks about, for which Python has no audit event."""
        real_stat = os.stat

        def watched_stat(path: Any, **options: Any) -> os.stat_result:
            """Calls the real `os.stat`, and notes the path if it is a file or is not there."""
            is_file_or_absent = True
            try:
                result = real_stat(path, **options)
                is_file_or_absent = stat.S_ISREG(result.st_mode)
                return result
            finally:
                if is_file_or_absent:
                    self._call_handler(self._note_if_read_by_course, (path,))

        os.stat = watched_stat
        # Libraries look in these sets to learn which options `os.stat` takes.
        for functions in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if real_stat in functions:
                functions.add(watched_stat)


RECORDER = Recorder()


def record_kernel(scratch: str, report: str) -> None:
    """Starts the recorder in a Jupyter kernel, which saves what it has seen after every cell."""
    RECORDER.start(Path(scratch))
    events = sys.modules["IPython"].get_ipython().events
    # A widget's message sets off `post_execute` too, even as the kernel is being killed.
    events.register("post_run_cell", lambda _result: RECORDER.observed().save(Path(report)))


class KernelRecording:
    """Has a Jupyter kernel note what it reads outside the folder `scratch`.

    The caller runs `first_cell` in the kernel before any other, and asks for `observed` at the end.
    """

    def __init__(self, scratch: Path) -> None:
        self.report = scratch / "observed.json"
        installed_in = str(Path(GRADER_FOLDER).parent)
        lines = [
            "import sys",
            f"sys.path.insert(0, {installed_in!r})",
            f"from {__name__} import record_kernel",
            "del sys.path[0]",
            f"record_kernel({str(scratch)!r}, {str(self.report)!r})",
        ]
        code = "\n".join(lines)
        self.first_cell = f"exec({code!r}, {{}})"  # it leaves no name behind

    def observed(self) -> Observed:
        """Returns what the kernel has read."""
        return Observed.load(self.report)
