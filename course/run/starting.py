"""Starts a fork server. That is slow to load, so this module imports little and can run early."""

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
from typing import Any, NamedTuple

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
    """Connects one `Launcher` to a fork server. Off Linux there is none, and so no `control`."""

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
    """Returns the environment of student code, without the instructor's own variables."""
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
    """Returns the installed modules that the tests and the released cells import."""
    imported: set[str] = set()
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if cell.is_code and SHOW_ONLY not in cell.tags:
                text = cell.source if cell.role is Role.TEST else student_text(cell)
                imported.update(imported_modules(text))
    libraries = []
    for module in sorted(imported):
        package = module.partition(".")[0]
        if not own_module(assignment.course.root, package):
            libraries.append(module)
    return libraries


def server_setup(assignment: Assignment, confine: bool, fork: bool = True) -> dict[str, Any]:
    """Returns a fork server's first message. Without `fork`, it becomes the student's process."""
    return {
        "confine": confine,
        "root": str(assignment.course.root.resolve()),
        "libraries": libraries_of(assignment),
        "fork": fork,
    }


def start_python(
    workspace: Path, channel: Any, others: Sequence[int] = ()
) -> subprocess.Popen[bytes]:
    """Runs `forkserver`, with `channel` as its standard input and output.

    `others` are the descriptors of further sockets that it is to serve.
    """
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "course.run.forkserver", *map(str, others)],
        stdin=channel,
        stdout=channel,
        pass_fds=others,
        cwd=workspace,
        env=clean_environment(workspace),
        start_new_session=True,  # Ctrl-C must not reach student code and count against it
    )


class StartedServer(NamedTuple):
    """Holds a fork server that may still be loading. Off Linux there is no process."""

    process: subprocess.Popen[bytes] | None
    links: list[ServerLink]


def start_server(folder: Path, link_count: int) -> StartedServer:
    """Starts a fork server in a new workspace under `folder`, and does not wait for it.

    It ends once every link is closed. None is served until the first has been sent the
    `server_setup` and has a `Launcher`.
    """
    workspace = Path(mkdtemp(dir=folder)).resolve()
    if not ON_LINUX:
        return StartedServer(None, [ServerLink(workspace)] * link_count)
    links = []
    server_ends = []
    for _ in range(link_count):
        our_end, server_end = socket.socketpair()
        links.append(ServerLink(workspace, our_end))
        server_ends.append(server_end)
    first, *others = server_ends
    process = start_python(workspace, first, [end.fileno() for end in others])
    threading.Thread(target=process.wait, daemon=True).start()  # so that it leaves no zombie
    for end in server_ends:
        end.close()
    return StartedServer(process, links)


@contextmanager
def server_links(count: int) -> Iterator[list[ServerLink]]:
    """Gives links to a new fork server. The server and its folder are gone after the block."""
    with ExitStack() as stack:
        temporary = TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(temporary))
        server = start_server(folder, count)
        if server.process:
            stack.callback(server.process.wait)
            stack.callback(server.process.terminate)
        for link in server.links:
            stack.callback(link.close)
        yield server.links
