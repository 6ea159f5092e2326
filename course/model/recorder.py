"""Notes the files that a course's code reads, and the modules that it loads, while it runs.

It also runs in Jupyter kernels and beside student code, so it imports no library.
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
from course.model.origins import GRADER, in_library

ABSENT = ""
DIGITS = 16  # of a digest; every run of the grader stores one for each file
IMPORT_SYSTEM = "<frozen importlib"
# The grader is among these because it stands in for `__import__` beside student code.
IMPORTING_FOR_OTHERS = (IMPORT_SYSTEM, *importlib.__path__, GRADER)
NOT_FILES = ("/proc/", "/sys/", "/dev/")
WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC


def content_of(path: Path) -> str:
    """Returns a digest of a file's content or of the names in a folder, or else ABSENT."""
    try:
        if path.is_dir():
            names = sorted(one.name for one in path.iterdir() if not matches(one.name, CLUTTER))
            return hashlib.sha256(ascii(names).encode()).hexdigest()[:DIGITS]
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:DIGITS]
    except OSError:
        pass  # to the code that read it, it was as good as absent
    return ABSENT


def circumstances_of(path: Path) -> str:
    """Returns what decides, besides its content, what code gets when it asks for a file."""
    with suppress(OSError):
        if path.is_symlink():
            return f" -> {path.readlink()}"
        if path.suffix == ".py" and (path.with_suffix("") / "__init__.py").exists():
            return ", hidden by a package"
    return ""


def state_of(path: Path) -> str:
    """Returns a short text that changes whenever reading this path would give something else."""
    return content_of(path) + circumstances_of(path)


def loaded_packages() -> set[str]:
    """Returns the top-level names of the modules that this process has loaded."""
    return {name.partition(".")[0] for name in list(sys.modules)}


@dataclass
class Observed:
    """What some code was seen to read."""

    files: dict[str, str] = field(default_factory=dict)  # `state_of` each, by its whole path
    packages: set[str] = field(default_factory=set)  # the top-level names that were loaded
    looked_for: set[str] = field(default_factory=set)  # modules, whether or not they were found

    def add(self, other: "Observed") -> None:
        """Adds what other code read. A file keeps the state in which it was first seen."""
        self.files = other.files | self.files
        self.packages |= other.packages
        self.looked_for |= other.looked_for

    def save(self, path: Path) -> None:
        """Writes it to a file, for another process."""
        path.write_text(json.dumps(vars(self), default=sorted))

    @classmethod
    def load(cls, path: Path) -> "Observed":
        """Reads what `save` wrote."""
        saved = json.loads(path.read_bytes())
        return cls(saved["files"], set(saved["packages"]), set(saved["looked_for"]))


def is_on_behalf_of_course(frame: FrameType | None) -> bool:
    """Says whether this frame works for the course's code, and not for the grader or an import.

    The grader reads things that bear on no result, such as prose and other students' work.
    """
    while frame:
        filename = frame.f_code.co_filename
        if filename != __file__ and filename.startswith((GRADER, IMPORT_SYSTEM)):
            return False
        if not in_library(filename):
            return True
        frame = frame.f_back
    return True  # it is a thread that has been given a library's function to call


def whole_path(path: Any) -> str:
    """Returns a path from the root. Links stay in it, since they may be pointed elsewhere."""
    return str(Path(os.fsdecode(path)).absolute())


class ImportWatch:
    """Stands first among Python's finders, and notes each module that no library looks for."""

    def __init__(self, looked_for: set[str]) -> None:
        self.looked_for = looked_for

    def start(self) -> None:
        """Takes its place."""
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        """Notes the name, and leaves the search to the other finders."""
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename.startswith(IMPORTING_FOR_OTHERS):
            frame = frame.f_back
        if frame and not in_library(frame.f_code.co_filename):
            self.looked_for.add(name)


class Recorder:
    """Fills an `Observed` from the moment that it is started. It cannot be stopped."""

    def __init__(self) -> None:
        self.is_started = False
        self.scratch: tuple[str, ...] = ()
        self.seen = Observed()
        self.written: set[str] = set()
        self.in_thread = threading.local()
        self.handlers = {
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
        """Notes nothing in this folder, which holds only copies and what the code writes."""
        self.scratch += (f"{scratch.resolve()}{os.sep}",)

    def observed(self) -> Observed:
        """Returns what has been read so far. What the code wrote itself is no input to it."""
        files = {}
        for path, state in list(self.seen.files.items()):
            if path not in self.written:
                files[path] = state
        return Observed(files, self.seen.packages | loaded_packages(), set(self.seen.looked_for))

    def note_file(self, path: Any) -> None:
        """Notes a file or a folder as it is now, unless it has been noted or is a library's."""
        whole = whole_path(path)
        if not self.is_started or whole in self.seen.files or in_library(whole):
            return
        if not f"{whole}{os.sep}".startswith(self.scratch + NOT_FILES):
            self.seen.files[whole] = state_of(Path(whole))

    def _on_event(self, event: str, arguments: tuple) -> None:
        if handler := self.handlers.get(event):
            self._handle(handler, arguments)

    def _handle(self, handler: Any, arguments: tuple) -> None:
        if getattr(self.in_thread, "is_handling", False):
            return
        self.in_thread.is_handling = True
        try:
            # The code may have given a file's number, or nonsense that is for Python to refuse.
            with suppress(TypeError, ValueError, OSError):
                handler(*arguments)
        finally:
            self.in_thread.is_handling = False

    def _note_for_course(self, path: Any) -> None:
        if is_on_behalf_of_course(sys._getframe()):
            self.note_file(path)

    def _on_open(self, path: Any, mode: str | None, flags: int) -> None:
        if flags & WRITING:
            self._on_write(path)
        elif not Path(os.fsdecode(path)).is_dir():
            self._note_for_course(path)

    def _on_connect(self, database: Any) -> None:
        self._note_for_course(os.fsdecode(database).removeprefix("file:").partition("?")[0])

    def _on_list(self, path: Any) -> None:
        # Libraries search the import path for plug-ins, and the course folder is on it.
        if path not in sys.path:
            self._note_for_course(path or ".")

    def _on_write(self, path: Any, *_: object) -> None:
        whole = whole_path(path)
        if not whole.startswith(self.scratch):
            self.written.add(whole)

    def _on_rename(self, old: Any, new: Any, *_: object) -> None:
        self._on_write(new)

    def _on_exec(self, code: Any) -> None:
        filename = getattr(code, "co_filename", "")
        if not in_library(filename) and Path(filename).is_file():
            self.note_file(filename)

    def _on_import(self, module: str, compiled_file: str | None, *_: object) -> None:
        if compiled_file:
            self.note_file(compiled_file)

    def _watch_links(self) -> None:
        """Notes each link that the code resolves, after which it opens only the link's target."""
        real_readlink = os.readlink

        def watched_readlink(path: Any, **options: Any) -> Any:
            target = real_readlink(path, **options)
            self._handle(self._note_for_course, (path,))
            return target

        os.readlink = watched_readlink

    def _watch_stat(self) -> None:
        """Notes each file that the code only asks about, for which Python has no audit event."""
        real_stat = os.stat

        def watched_stat(path: Any, **options: Any) -> os.stat_result:
            is_file_or_absent = True
            try:
                result = real_stat(path, **options)
                is_file_or_absent = stat.S_ISREG(result.st_mode)
                return result
            finally:
                if is_file_or_absent:
                    self._handle(self._note_for_course, (path,))

        os.stat = watched_stat
        for functions in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if real_stat in functions:
                functions.add(watched_stat)


RECORDER = Recorder()


def record_kernel(scratch: str, report: str) -> None:
    """Starts the recorder in a Jupyter kernel, which saves what it has seen after every cell."""
    RECORDER.start(Path(scratch))
    events = sys.modules["IPython"].get_ipython().events
    events.register("post_execute", lambda: RECORDER.observed().save(Path(report)))


class KernelRecording:
    """Has a kernel note what it reads outside `scratch`, by running `first_cell` in it."""

    def __init__(self, scratch: Path) -> None:
        self.report = scratch / "observed.json"
        lines = [
            "import sys",
            f"sys.path.insert(0, {str(Path(GRADER).parent)!r})",
            f"from {__name__} import record_kernel",
            "del sys.path[0]",
            f"record_kernel({str(scratch)!r}, {str(self.report)!r})",
        ]
        code = "\n".join(lines)
        self.first_cell = f"exec({code!r}, {{}})"  # it leaves no name behind

    def observed(self) -> Observed:
        """Returns what the kernel has read."""
        return Observed.load(self.report)
