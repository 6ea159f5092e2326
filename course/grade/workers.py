"""Worker processes, each with a `Grader`. They spare the main process the course's own modules.

Not a `ProcessPoolExecutor` or pebble's pool: once a worker has died half-way through a reply, they
wait for ever. Nor can they fork the other workers from one that has loaded the libraries.
"""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from course.grade.serving import HAS_SIGNAL_MASKS, Ends, serve
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.run.starting import ON_LINUX, ServerLink, server_links, server_setup

SPAWN = multiprocessing.get_context("spawn")
STARTING = threading.Lock()


class WorkerDied(Exception):
    """A worker ended before it replied."""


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
        self.spawning: Future[None] | None = None
        self.process: Future[psutil.Process | None] | None = None
        self.spawned: list[BaseProcess] = []  # if one were let go, its copies would feel orphaned
        self._connect(link)

    def _connect(self, link: ServerLink | None) -> None:
        self.channel, theirs = SPAWN.Pipe()
        self.theirs = Ends(theirs, link)

    def start(self, copies: Sequence["Worker"] = ()) -> None:
        """Starts the process, in a thread that Ctrl-C cannot break. It forks those of `copies`."""
        self.spawning = self.thread.submit(self._spawn, [w.theirs for w in (self, *copies)])
        self.thread.submit(self.channel.send, self.assignment)
        for worker in (self, *copies):
            worker.process = worker.thread.submit(worker._greet)

    def _spawn(self, ends: list[Ends]) -> None:
        with ExitStack() as stack, main_module_hidden():
            for theirs in ends:
                stack.callback(theirs.close)
            if HAS_SIGNAL_MASKS:  # the process inherits this, and is deaf to Ctrl-C from its start
                resource_tracker.ensure_running()  # starting that would lift the mask
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            process = SPAWN.Process(target=serve, args=(self.workspace, ends), daemon=True)
            process.start()
            self.spawned.append(process)

    def _greet(self) -> psutil.Process | None:
        with suppress(EOFError, OSError, psutil.Error):
            return psutil.Process(self.channel.recv())
        return None

    def stop(self) -> None:
        """Kills the process. A copy has to start first, so stop its original before it."""
        if self.spawning:
            self.spawning.result()
            self.spawned[-1].kill()
            self.spawned[-1].join()
        elif self.process and (copy := self.process.result()):
            with suppress(psutil.Error):
                copy.kill()

    def restart(self) -> None:
        """Replaces the process by one that has a fork server of its own."""
        self.stop()
        self._connect(None)
        self.start()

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
def start_workers(
    assignment: Assignment, jobs: int, links: Sequence[ServerLink] = ()
) -> Iterator[list[Worker]]:
    """`jobs` workers, which end with the block. Raises CourseError if one dies unattended.

    They use up the `links` to a fork server, or else start one.
    """
    assignment.course.check_tests_can_run()
    with ExitStack() as stack:
        links = links or stack.enter_context(server_links(jobs))
        links[0].send(server_setup(assignment, assignment.limits.confine))
        for spare in links[jobs:]:
            spare.close()
        workers = [Worker(assignment, link.workspace.parent, link) for link in links[:jobs]]
        for worker in reversed(workers):
            stack.callback(worker.thread.shutdown)
            stack.callback(worker.stop)
        if ON_LINUX:
            workers[0].start(copies=workers[1:])
        else:  # forking is not safe there
            for worker in workers:
                worker.start()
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
                    worker.restart()
                occupy(worker)
                yield student, future

    for worker in reversed(workers):  # the first may have other work to finish
        occupy(worker)
    return finishing()
