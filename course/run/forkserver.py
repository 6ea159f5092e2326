"""Runs the fork server, which loads the libraries once and then forks the student processes.

It is started afresh, never forked from the grader, so no answer is in its memory. It never sees
student code either: each child talks to the grader over a socket of its own. Once the libraries
are loaded, it makes a copy of itself for each of the grader's workers.

Each worker's `Launcher` has a socket to the server, called `control`. The messages come in order:

1. The first socket brings the `setup` that `starting.server_setup` makes.
2. Each socket brings `Launcher.shared`, the code and modules that all students have.
3. The server sends its `greeting`, or under "cannot_confine" the reason why it has to give up.
4. The launcher asks for one process after another, and brings a `channel` for each to talk on.
"""

import gc
import importlib
import json
import os
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import matplotlib.pyplot as plt

from course.model.recorder import loaded_packages
from course.run.host import Host
from course.run.libraries import import_folders
from course.run.messages import Progress, send_line
from course.run.seeding import seed_random
from course.run.shell import Shell

if TYPE_CHECKING:
    from course.run.confine import Confinement

SECONDS_TO_END = 2  # between a process's hanging up and its end


def import_all(modules: Iterable[str]) -> None:
    """Imports the modules that can be imported. Any other fails again in the cell that wants it."""
    for module in modules:
        with suppress(Exception):
            importlib.import_module(module)


def import_sklearn_without_pandas() -> None:
    """Imports scikit-learn, and keeps it from loading pandas. It looks again when it needs that."""
    sys.modules["pandas"] = None  # type: ignore[assignment]
    import_all(["sklearn"])
    del sys.modules["pandas"]


def draw_a_first_picture(shell: Shell) -> None:
    """Has Matplotlib load its fonts and renderers."""
    shell.pictures = []
    _, axes = plt.subplots()
    axes.plot([0, 1], label="$w$")
    axes.scatter([0], [1])
    axes.legend(title="line")
    shell.show()
    shell.pictures = None


def warm_up(shell: Shell, modules: list[str]) -> None:
    """Imports the `modules`, and does once what libraries would do on each student's first use.

    It must not change a result, so it neither draws random numbers nor sets options.
    """
    packages = {module.partition(".")[0] for module in modules}
    wants_pandas = "pandas" in packages or "pandas" in sys.modules
    if "sklearn" in packages and not wants_pandas:
        import_sklearn_without_pandas()
    import_all(modules)
    if "matplotlib" in packages:
        draw_a_first_picture(shell)
    if "numpy" in packages:
        import_all(["numpy.testing"])  # tests reach it as `np.testing`, which imports it then
    if "sklearn.datasets" in sys.modules:  # loading any of its data sets imports these
        import_all(["sklearn.datasets.data", "sklearn.datasets.descr"])
    if validation := sys.modules.get("sklearn.utils.validation"):
        validation.check_array([[0.0]])  # it searches every installed package for plug-ins


def greeting() -> dict[str, Any]:
    """Returns what the grader is told once the libraries are loaded."""
    return {"ready": True, "pid": os.getpid(), "packages": sorted(loaded_packages())}


@dataclass
class ForkServer:
    """Holds what every student's process starts from, and forks those processes."""

    shell: Shell
    confinement: "Confinement | None"
    exit_codes: dict[int, int] = field(default_factory=dict)  # by pid

    def preload(self, shared: dict[str, Any]) -> None:
        """Unpacks, imports and compiles what all students share, so that none of them has to."""
        folders_before = len(sys.path)
        exec(shared["loader"], self.shell.namespace)  # it puts its folder first on the path
        if self.confinement and len(sys.path) > folders_before:
            self.confinement.files.allow_reading(Path(sys.path[0]))
        import_all(shared["modules"])
        seed_random()  # for its imports
        for source in shared["given"]:
            with suppress(SyntaxError):
                self.shell.compile(source)
        gc.freeze()  # a child's collector would otherwise copy every page it looks at
        gc.enable()

    def become_student(self, reader: BinaryIO, writer: BinaryIO) -> None:
        """Reads a scratch folder and limits, enters them, and answers the grader's requests."""
        scratch, limits = json.loads(reader.readline())
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        tempfile.tempdir = scratch
        sys.path.append(scratch)  # last, so that no file there hides a library
        progress = Progress(scratch)
        progress.open()
        try:
            if self.confinement:
                self.confinement.enter(Path(scratch), limits["memory_mb"], limits["scratch_mb"])
        except Exception as error:  # the bindings raise what they like
            send_line(writer, {"cannot_confine": str(error)})
        else:
            Host(self.shell, writer, progress, limits["output_characters"]).serve(reader)

    def fork(self, control: socket.socket, descriptor: int) -> int:
        """Starts a student's process on this socket, and returns its pid."""
        self.reap()
        with socket.socket(fileno=descriptor) as channel:
            if pid := os.fork():
                self.exit_codes.pop(pid, None)  # an earlier child may have had this pid
                return pid
            try:
                control.close()
                self.become_student(channel.makefile("rb"), channel.makefile("wb"))
            finally:
                os._exit(0)

    def reap(self) -> None:
        """Notes how each child that has ended did so."""
        with suppress(ChildProcessError):
            while True:
                pid, status = os.waitpid(-1, os.WNOHANG)
                if not pid:
                    return
                self.exit_codes[pid] = os.waitstatus_to_exitcode(status)

    def was_killed(self, pid: int) -> bool:
        """Says whether this child ended by SIGKILL. In a container, only its parent may know."""
        deadline = time.monotonic() + SECONDS_TO_END
        while pid not in self.exit_codes and time.monotonic() < deadline:
            time.sleep(0.001)
            self.reap()
        return self.exit_codes.get(pid) == -signal.SIGKILL

    def serve(self, control: socket.socket) -> None:
        """Answers a launcher until it hangs up.

        A request that brings a socket asks for `fork`. Any other is a pid for `was_killed`.
        """
        control.sendall(json.dumps(greeting()).encode() + b"\n")
        while True:
            text, descriptors, _, _ = socket.recv_fds(control, bufsize=32, maxfds=1)
            if not text:
                return
            if descriptors:
                answer = self.fork(control, descriptors[0])
            else:
                answer = self.was_killed(int(text))
            control.sendall(b"%d\n" % answer)

    def serve_all(self, controls: list[socket.socket]) -> None:
        """Serves each socket in a process of its own, and waits for them all."""
        for control in controls:
            if os.fork():
                control.close()
                continue
            try:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                for other in set(controls) - {control}:
                    other.close()
                if control is not controls[0]:
                    with control.makefile("rb") as reader:
                        reader.readline()  # what to preload, which the first has said already
                self.serve(control)
            finally:
                os._exit(0)
        for _ in controls:
            os.wait()


def prepare_confinement(setup: dict[str, Any]) -> "Confinement":
    """Returns the confinement. Raises OSError, or what the bindings like, if there is none."""
    from course.run.confine import Confinement  # its imports exist only on Linux

    return Confinement(Path(setup["root"]), Path.cwd())


def main() -> None:
    """Talks to a `Launcher` on standard input and output, in that launcher's workspace."""
    gc.disable()  # until `preload` is done: imports leave little garbage
    # Whatever a library prints or reads must stay out of that conversation.
    reader = os.fdopen(os.dup(0), "rb")
    writer = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    setup = json.loads(reader.readline())
    shell = Shell()
    other_links = [socket.socket(fileno=int(descriptor)) for descriptor in sys.argv[1:]]
    del sys.argv[1:]  # a cell may parse them
    try:
        confinement = prepare_confinement(setup) if setup["confine"] else None
    except Exception as error:  # the bindings raise what they like
        for listener in (writer, *(link.makefile("wb") for link in other_links)):
            send_line(listener, {"cannot_confine": str(error)})
        return
    server = ForkServer(shell, confinement)
    sys.path[:] = import_folders()
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # to clear up, below
        warm_up(shell, setup["libraries"])
        server.preload(json.loads(reader.readline()))
        os.dup2(nowhere, 2)
        if setup["fork"]:
            first_link = socket.socket(fileno=os.dup(reader.fileno()))
            reader.close()
            writer.close()
            server.serve_all([first_link, *other_links])
        else:
            send_line(writer, greeting())
            server.become_student(reader, writer)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if server.confinement:
            server.confinement.files.close()


if __name__ == "__main__":
    with suppress(ConnectionError, json.JSONDecodeError, SystemExit):  # the grader was stopped
        main()
    os._exit(0)  # taking the libraries apart would keep the grader waiting
