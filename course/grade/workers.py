"""Starts the worker processes, so that the main process never loads the course's own modules.

Neither `ProcessPoolExecutor` nor pebble's pool would do. Once a worker has died half-way through a
reply, they wait for ever. Nor can they fork the other workers from one that has the libraries.

A worker runs the tests, but never a student's code. For that it asks a *fork server* for a process,
through a socket that is called its *link*. `course.run` describes that server.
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

from course.grade.serving import HAS_SIGNAL_MASKS, WorkerConnections, serve
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.run.starting import ON_LINUX, ServerLink, server_links, server_setup

SPAWN = multiprocessing.get_context("spawn")
MAIN_MODULE_LOCK = threading.Lock()


class WorkerDied(Exception):
    """Says that a worker ended before it replied."""


@contextmanager
def main_module_hidden() -> Iterator[None]:
    """Keeps a process that is spawned in the block from running the main script again.

    A script that calls nbgrader's API would otherwise start grading in each worker.
    """
    with MAIN_MODULE_LOCK:
        main = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


class Worker:
    """Lets the main process send requests, one at a time, to a process that has a `Grader`.

    The process is either spawned for this worker, or forked from the process of another.
    """

    def __init__(self, assignment: Assignment, workspace: Path, link: ServerLink) -> None:
        self.assignment = assignment
        self.workspace = workspace
        self.thread = ThreadPoolExecutor(max_workers=1)
        self.spawning: Future[None] | None = None  # None if the process is forked
        self.process: Future[psutil.Process | None] | None = None
        # A process that is replaced stays here. Those forked from it would end if it were dropped,
        # since they watch its pipe to learn that the main process is gone.
        self.spawned: list[BaseProcess] = []
        self._connect(link)

    def _connect(self, link: ServerLink | None) -> None:
        """Makes a new pipe to the process, and sets aside the ends that the process is to get."""
        self.to_process, to_main = SPAWN.Pipe()
        self.connections_of_process = WorkerConnections(to_main, link)

    def start(self, forked: Sequence["Worker"] = ()) -> None:
        """Spawns the process, which then forks those of the `forked` workers.

        That happens in a thread, where Ctrl-C cannot interrupt it.
        """
        workers = [self, *forked]
        connections = [worker.connections_of_process for worker in workers]
        self.spawning = self.thread.submit(self._spawn, connections)
        self.thread.submit(self.to_process.send, self.assignment)
        for worker in workers:
            worker.process = worker.thread.submit(worker._await_process)

    def _spawn(self, connections: list[WorkerConnections]) -> None:
        """Starts the process with these connections, and closes our copies of them."""
        with ExitStack() as stack, main_module_hidden():
            for each in connections:
                stack.callback(each.close)
            if HAS_SIGNAL_MASKS:  # the process inherits this, and is deaf to Ctrl-C from its start
                resource_tracker.ensure_running()  # starting that would lift the mask
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            process = SPAWN.Process(target=serve, args=(self.workspace, connections), daemon=True)
            process.start()
            self.spawned.append(process)

    def _await_process(self) -> psutil.Process | None:
        """Returns the process once it has sent its pid, or None if it ended first."""
        with suppress(EOFError, OSError, psutil.Error):
            return psutil.Process(self.to_process.recv())
        return None

    def stop(self) -> None:
        """Kills the process.

        This waits for a forked process to start, so first stop the worker that forks it.
        """
        if self.spawning:
            self.spawning.result()
            self.spawned[-1].kill()
            self.spawned[-1].join()
        elif self.process and (forked := self.process.result()):
            with suppress(psutil.Error):
                forked.kill()

    def restart(self) -> None:
        """Replaces the process. Its link ends with it, so the new one starts its own server."""
        self.stop()
        self._connect(None)
        self.start()

    def ask(self, method: str, *arguments: object) -> Future[Any]:
        """Calls a method of the process's `Grader`.

        The future raises what the method raised, or WorkerDied.
        """
        return self.thread.submit(self._call, method, arguments)

    def _call(self, method: str, arguments: tuple[object, ...]) -> Any:
        """Sends one request, and returns or raises the reply."""
        try:
            self.to_process.send((method, arguments))
            reply = self.to_process.recv()
        except (EOFError, OSError):
            raise WorkerDied("a grading process was killed, or a test never ends") from None
        if isinstance(reply, Exception):
            raise reply
        return reply


@contextmanager
def start_workers(
    assignment: Assignment, jobs: int, links: Sequence[ServerLink] = ()
) -> Iterator[list[Worker]]:
    """Gives `jobs` workers, which end with the block. WorkerDied in the block becomes CourseError.

    The workers use up the `links` to a fork server. Without any, a server is started for them.
    """
    assignment.course.check_tests_can_run()
    with ExitStack() as stack:
        if not links:
            links = stack.enter_context(server_links(jobs))
        # All the links lead to one server, which reads its setup from the first.
        links[0].send(server_setup(assignment, assignment.limits.confine))
        for spare in links[jobs:]:
            spare.close()
        workers = [Worker(assignment, link.workspace.parent, link) for link in links[:jobs]]
        for worker in reversed(workers):  # so that the first is stopped first
            stack.callback(worker.thread.shutdown)
            stack.callback(worker.stop)
        if ON_LINUX:
            workers[0].start(forked=workers[1:])
        else:  # forking is not safe there
            for worker in workers:
                worker.start()
        try:
            yield workers
        except WorkerDied as cause:
            raise CourseError(f"Stopped: {cause}. Try again.") from None


def grade_all(workers: list[Worker], students: Iterable[str]) -> Iterator[tuple[str, Future[Any]]]:
    """Starts grading at once. The iterator gives each student and their future as it finishes."""
    waiting = iter(students)
    busy: dict[Future[Any], tuple[Worker, str]] = {}

    def give_next_student(worker: Worker) -> None:
        """Has the worker grade the next student, if one is left."""
        student = next(waiting, None)
        if student is not None:
            future = worker.ask("grade", student)
            busy[future] = (worker, student)

    def as_they_finish() -> Iterator[tuple[str, Future[Any]]]:
        """Yields each finished student, and replaces any worker that has failed."""
        while busy:
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                worker, student = busy.pop(future)
                if future.exception():
                    worker.restart()
                give_next_student(worker)
                yield student, future

    for worker in reversed(workers):  # the first may have other work to finish
        give_next_student(worker)
    return as_they_finish()
