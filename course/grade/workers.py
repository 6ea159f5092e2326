"""Worker processes, each with a `Grader`. Only they import the course's tests and helpers.

Not a `ProcessPoolExecutor`: that waits for ever on a worker that dies half-way through a reply.
"""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from types import ModuleType
from typing import Any

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.run.libraries import ONE_THREAD
from course.run.starting import ServerLink, start_server

SPAWN = multiprocessing.get_context("spawn")
STARTING = threading.Lock()
HAS_SIGNAL_MASKS = hasattr(signal, "pthread_sigmask")


class WorkerDied(Exception):
    """A worker ended before it replied."""


def leave_with_parent(workspace: Path) -> None:
    """Ends this worker, and clears up, once the main process is gone."""
    if parent := multiprocessing.parent_process():
        parent.join()
    shutil.rmtree(workspace, ignore_errors=True)
    os._exit(1)


def serve(workspace: Path, channel: Connection, link: ServerLink | None) -> None:
    """A worker's life: reads an assignment from `channel`, then answers each request there."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if HAS_SIGNAL_MASKS:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    gc.disable()  # until the first request has loaded the libraries, which hold little garbage
    threading.Thread(target=leave_with_parent, args=(workspace,)).start()
    try:
        assignment: Assignment = channel.recv()
    except (EOFError, OSError):  # the parent is gone
        return
    os.environ.update(ONE_THREAD, MPLBACKEND="agg", NBGRADER_EXECUTION="autograde")
    # For the kernel that writes out AUTOTEST lines: a set must come in the order that students get.
    import_path = filter(None, [str(assignment.course.root), os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONHASHSEED="0", PYTHONPATH=os.pathsep.join(import_path))
    try:
        from course.grade.grader import Grader

        os.chdir(mkdtemp(dir=workspace))
        sys.path[:0] = [str(assignment.course.root), str(Path.cwd())]
        grader = Grader(assignment, Path(mkdtemp(dir=workspace)), link)
        with suppress(EOFError, OSError):  # the parent is gone
            while True:
                method, arguments = channel.recv()
                try:
                    reply = getattr(grader, method)(*arguments)
                except (CourseError, OSError) as error:
                    reply = error
                except Exception as error:  # not every exception survives pickling
                    reply = RuntimeError(repr(error))
                channel.send(reply)
                if not gc.isenabled():
                    gc.freeze()
                    gc.enable()
    finally:
        channel.close()


@contextmanager
def main_module_hidden() -> Iterator[None]:
    """A new process would run the main script again, and one that uses nbgrader's API grades."""
    with STARTING:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


class Worker:
    """A process that holds a `Grader`, and takes one request at a time."""

    def __init__(self, assignment: Assignment, workspace: Path, link: ServerLink) -> None:
        self.assignment, self.workspace = assignment, workspace
        self.thread = ThreadPoolExecutor(max_workers=1)
        self.start(link)

    def start(self, link: ServerLink | None = None) -> None:
        """Starts the process, or a new one after `stop`, in a thread that Ctrl-C cannot break.

        Without a link to the shared fork server, the process starts its own.
        """
        self.started = self.thread.submit(self._spawn, link)
        self.thread.submit(lambda: self.channel.send(self.assignment))

    def _spawn(self, link: ServerLink | None) -> None:
        self.channel, theirs = SPAWN.Pipe()
        with theirs, main_module_hidden():
            if HAS_SIGNAL_MASKS:  # the process inherits this, and is deaf to Ctrl-C from its start
                resource_tracker.ensure_running()  # starting that would lift the mask
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            arguments = self.workspace, theirs, link
            self.process = SPAWN.Process(target=serve, args=arguments, daemon=True)
            self.process.start()
        if link and link.control:
            link.control.close()

    def stop(self) -> None:
        """Kills the process, and waits until it is gone."""
        self.started.result()
        self.process.kill()
        self.process.join()

    def call(self, method: str, arguments: tuple[object, ...]) -> Any:
        """As `ask`, but waits. Raises what the method raised, or WorkerDied."""
        try:
            self.channel.send((method, arguments))
            reply = self.channel.recv()
        except (EOFError, OSError):
            raise WorkerDied("a grading process was killed, or a test never ends") from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def ask(self, method: str, *arguments: object) -> Future[Any]:
        """Calls a method of the worker's `Grader`."""
        return self.thread.submit(self.call, method, arguments)


@contextmanager
def start_workers(assignment: Assignment, jobs: int) -> Iterator[list[Worker]]:
    """`jobs` workers, which end with the block. Raises CourseError if one dies unattended."""
    with ExitStack() as stack:
        folder = stack.enter_context(
            TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        )
        workers = []
        for link in start_server(assignment, assignment.limits.confine, Path(folder), jobs):
            workers.append(worker := Worker(assignment, Path(folder), link))
            stack.callback(worker.thread.shutdown)
            stack.callback(worker.stop)
        try:
            yield workers
        except WorkerDied as cause:
            raise CourseError(f"Stopped: {cause}. Try again.") from None


def grade_all(workers: list[Worker], students: Iterable[str]) -> Iterator[tuple[str, Future[Any]]]:
    """Starts at once. Gives each student with their finished future, in the order of finishing."""
    waiting = iter(students)
    busy: dict[Future[Any], tuple[Worker, str]] = {}

    def occupy(worker: Worker) -> None:
        if (student := next(waiting, None)) is not None:
            busy[worker.ask("grade", student)] = worker, student

    def finishing() -> Iterator[tuple[str, Future[Any]]]:
        while busy:
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                worker, student = busy.pop(future)
                if future.exception():
                    worker.stop()
                    worker.start()
                occupy(worker)
                yield student, future

    for worker in reversed(workers):  # the first may have other work to finish
        occupy(worker)
    return finishing()
