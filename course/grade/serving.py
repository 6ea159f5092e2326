"""Inside a worker: it prepares a `Grader`, copies itself for the other workers, and answers."""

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
OBJECTS_BETWEEN_COLLECTIONS = 20_000  # most are syntax trees that are remembered


class Ends(NamedTuple):
    """A worker's ends of its connections. Without a `link`, it starts a fork server of its own."""

    channel: Connection
    link: ServerLink | None

    def close(self) -> None:
        """Closes them in this process."""
        self.channel.close()
        if self.link:
            self.link.close()


def leave_with_parent(workspace: Path) -> None:
    """Ends this worker, and clears up, once the main process is gone."""
    if parent := multiprocessing.parent_process():
        parent.join()
    shutil.rmtree(workspace, ignore_errors=True)
    os._exit(1)


def copy_for_each(ends: list[Ends]) -> Ends:
    """Forks a worker for all but the first of the `ends`. Gives each process its own."""
    own = ends[0]
    for other in ends[1:]:
        if os.fork() == 0:  # this is the copy, which must make no others
            own = other
            break
    for other in ends:
        if other is not own:
            other.close()
    return own


def answer(grader: "Grader", channel: Connection) -> None:
    """Calls the methods that are asked for, until the main process hangs up."""
    while True:
        method, arguments = channel.recv()
        try:
            reply = getattr(grader, method)(*arguments)
        except (CourseError, OSError) as error:
            reply = error
        except (Exception, SystemExit) as error:  # not every exception survives pickling
            reply = RuntimeError(repr(error))
        channel.send(reply)


def serve(workspace: Path, ends: list[Ends]) -> None:
    """A worker's life. The first channel brings the assignment, and each is told its pid."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if HAS_SIGNAL_MASKS:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    gc.disable()  # until the libraries are loaded, which hold little garbage
    threading.Thread(target=leave_with_parent, args=(workspace,)).start()
    with ExitStack() as stack, suppress(EOFError, ConnectionError):  # the parent is gone
        for each in ends:  # that thread keeps this process alive, so a failure would go unheard
            stack.callback(each.close)
        assignment: Assignment = ends[0].channel.recv()
        os.environ.update(ONE_THREAD, MPLBACKEND="agg", NBGRADER_EXECUTION="autograde")
        # For the kernel that writes out AUTOTEST lines: a set must come in the students' order.
        import_path = filter(None, [str(assignment.course.root), os.environ.get("PYTHONPATH")])
        os.environ.update(PYTHONHASHSEED="0", PYTHONPATH=os.pathsep.join(import_path))
        from course.grade.trials import ProvingGrader

        sys.path[:0] = [str(assignment.course.root), ""]  # "" is the working directory
        os.chdir(mkdtemp(dir=workspace))
        RECORDER.start(scratch=workspace)
        grader = ProvingGrader(assignment, workspace)
        grader.prepare()
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        own = copy_for_each(ends)
        if own is not ends[0]:  # threads do not survive a fork
            threading.Thread(target=leave_with_parent, args=(workspace,)).start()
            os.chdir(mkdtemp(dir=workspace))
        grader.workspace, grader.link = Path(mkdtemp(dir=workspace)), own.link
        own.channel.send(os.getpid())
        answer(grader, own.channel)
