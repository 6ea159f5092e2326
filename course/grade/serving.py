"""Runs inside a worker process: sets up a `Grader`, forks the others, and answers requests."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, NamedTuple

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.recorder import RECORDER
from course.run.libraries import ONE_THREAD
from course.run.starting import ServerLink

if TYPE_CHECKING:
    from course.grade.grader import Grader

HAS_SIGNAL_MASKS = hasattr(signal, "pthread_sigmask")
# Most of a worker's objects are syntax trees that it keeps, so collecting often finds little.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


class WorkerConnections(NamedTuple):
    """Holds one worker's connections. Without `to_fork_server`, it starts a server of its own."""

    to_main: Connection
    to_fork_server: ServerLink | None

    def close(self) -> None:
        """Closes them in this process."""
        self.to_main.close()
        if self.to_fork_server:
            self.to_fork_server.close()


def ignore_ctrl_c() -> None:
    """Leaves Ctrl-C to the main process, which has blocked it for this one until now."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if HAS_SIGNAL_MASKS:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def end_with_main_process(workspace: Path) -> None:
    """Starts a thread that clears up and ends this worker once the main process is gone."""

    def wait_and_end() -> None:
        """Waits for the main process to end, and then ends this one."""
        if parent := multiprocessing.parent_process():
            parent.join()
        shutil.rmtree(workspace, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=wait_and_end).start()


def set_environment(root: Path) -> None:
    """Sets the variables under which the course's own code runs. Call it before NumPy loads."""
    os.environ.update(ONE_THREAD, MPLBACKEND="agg", NBGRADER_EXECUTION="autograde")
    # These are for the kernel that writes out AUTOTEST lines. It must find the course's modules,
    # and list a set in the same order as a student's process does.
    import_path = filter(None, [str(root), os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONHASHSEED="0", PYTHONPATH=os.pathsep.join(import_path))


def load_grader(assignment: Assignment, workspace: Path) -> "Grader":
    """Imports the grader, and has it work out what all workers share."""
    set_environment(assignment.course.root)
    from course.grade.trials import ProvingGrader

    sys.path[:0] = [str(assignment.course.root), ""]  # "" is the working directory
    os.chdir(mkdtemp(dir=workspace))
    RECORDER.start(scratch=workspace)
    grader = ProvingGrader(assignment, workspace)
    grader.fill_caches()
    return grader


def fork_other_workers(connections: list[WorkerConnections]) -> WorkerConnections:
    """Forks a worker for all but the first of the `connections`. Each process gets its own back."""
    own = connections[0]
    for other in connections[1:]:
        if os.fork() == 0:  # this is the copy, which must make no others
            own = other
            break
    for other in connections:
        if other is not own:
            other.close()
    return own


def answer_requests(grader: "Grader", to_main: Connection) -> None:
    """Calls the methods that are asked for. Raises EOFError once the main process hangs up."""
    while True:
        method, arguments = to_main.recv()
        try:
            reply = getattr(grader, method)(*arguments)
        except (CourseError, OSError) as error:
            reply = error
        except (Exception, SystemExit) as error:  # not every exception survives pickling
            reply = RuntimeError(repr(error))
        to_main.send(reply)


def serve(workspace: Path, connections: list[WorkerConnections]) -> None:
    """Runs one worker for each of the `connections`, until the main process hangs up.

    The main process sends the assignment to the first. Each worker sends its pid when it is ready.
    """
    ignore_ctrl_c()
    gc.disable()  # until the libraries are loaded, which hold little garbage
    end_with_main_process(workspace)
    with ExitStack() as stack, suppress(EOFError, ConnectionError):
        # That thread keeps this process alive, so only closing tells the main process of an error.
        for each in connections:
            stack.callback(each.close)
        grader = load_grader(connections[0].to_main.recv(), workspace)
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        own = fork_other_workers(connections)
        if own is not connections[0]:
            end_with_main_process(workspace)  # threads do not survive a fork
            os.chdir(mkdtemp(dir=workspace))
        grader.workspace = Path(mkdtemp(dir=workspace))
        grader.link = own.to_fork_server
        own.to_main.send(os.getpid())
        answer_requests(grader, own.to_main)
