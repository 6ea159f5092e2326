"""Starting a fork server. It is slow to load, so this module imports little and can run early."""

import json
import os
import site
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import platformdirs

from course.model.assignment import Assignment
from course.model.modules import own_module
from course.model.notebook import SHOW_ONLY, Role
from course.release.regions import student_text
from course.run.libraries import ONE_THREAD, PACKAGE_FOLDER
from course.text.syntax import imported_modules

ON_LINUX = sys.platform == "linux"
NEEDED_TO_START = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


@dataclass(frozen=True)
class ServerLink:
    """What one `Launcher` needs to start processes. Off Linux there is no server to control."""

    workspace: Path
    control: socket.socket | None = None

    def send(self, message: object) -> None:
        """Writes a line of JSON to the server, if there is one."""
        if self.control:
            with suppress(ConnectionError):  # its greeting says why it has ended
                self.control.sendall(json.dumps(message).encode() + b"\n")

    def close(self) -> None:
        """Closes it in this process."""
        if self.control:
            self.control.close()


def clean_environment(home: Path) -> dict[str, str]:
    """The environment of student code, which holds none of the instructor's own variables."""
    user_packages = site.getusersitepackages() if site.ENABLE_USER_SITE else ""
    import_path = [str(PACKAGE_FOLDER.parent), user_packages]
    return {
        **{name: os.environ[name] for name in NEEDED_TO_START if name in os.environ},
        **ONE_THREAD,
        **dict.fromkeys(("HOME", "USERPROFILE", "IPYTHONDIR", "TMPDIR"), str(home)),
        "PYTHONPATH": os.pathsep.join(filter(None, import_path)),
        "USER_PACKAGES": user_packages,
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": platformdirs.user_cache_dir("regularization-course"),
        "NBGRADER_EXECUTION": "autograde",
    }


def libraries_of(assignment: Assignment) -> list[str]:
    """The installed modules that the tests and the released cells import."""
    names: set[str] = set()
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if cell.is_code and SHOW_ONLY not in cell.tags:
                text = cell.source if cell.role is Role.TEST else student_text(cell)
                names.update(imported_modules(text))
    return sorted(n for n in names if not own_module(assignment.course.root, n.partition(".")[0]))


def server_setup(assignment: Assignment, confine: bool, fork: bool = True) -> dict[str, Any]:
    """What a fork server has to be told first. Without `fork`, it becomes the student's process."""
    root, libraries = str(assignment.course.root.resolve()), libraries_of(assignment)
    return {"confine": confine, "root": root, "libraries": libraries, "fork": fork}


def start_python(
    workspace: Path, channel: Any, others: Sequence[int] = ()
) -> subprocess.Popen[bytes]:
    """Runs `forkserver`, with `channel` as its standard input and output, and `others` to serve."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "course.run.forkserver", *map(str, others)],
        stdin=channel,
        stdout=channel,
        pass_fds=others,
        cwd=workspace,
        env=clean_environment(workspace),
        start_new_session=True,  # Ctrl-C must not reach student code and count against it
    )


def start_server(
    folder: Path, links: int
) -> tuple[subprocess.Popen[bytes] | None, list[ServerLink]]:
    """Starts a fork server in a new workspace under `folder`, and does not wait for it.

    It ends once every link is closed. None is served until the first has been sent the
    `server_setup` and has a `Launcher`.
    """
    workspace = Path(mkdtemp(dir=folder)).resolve()
    if not ON_LINUX:
        return None, [ServerLink(workspace)] * links
    ours, theirs = zip(*(socket.socketpair() for _ in range(links)), strict=True)
    server = start_python(workspace, theirs[0], [end.fileno() for end in theirs[1:]])
    threading.Thread(target=server.wait, daemon=True).start()
    for end in theirs:
        end.close()
    return server, [ServerLink(workspace, control) for control in ours]


@contextmanager
def server_links(count: int) -> Iterator[list[ServerLink]]:
    """Links to a new fork server. The server and its folder are gone after the block."""
    with ExitStack() as stack:
        folder = TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        server, links = start_server(Path(stack.enter_context(folder)), count)
        if server:
            stack.callback(server.wait)
            stack.callback(server.terminate)
        for link in links:
            stack.callback(link.close)
        yield links
