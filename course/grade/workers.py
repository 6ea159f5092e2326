"""Worker processes, each with a `Grader`. Only they import the course's tests and helpers."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from course.assignment import Assignment
from course.errors import CourseError
from course.run.launcher import ONE_THREAD

_grader: Any = None


def leave_with_parent(workspace: Path, lifeline: Any) -> None:
    with suppress(OSError):
        lifeline.poll(None)  # ends once the other end is closed, even by a kill
    shutil.rmtree(workspace, ignore_errors=True)
    os._exit(1)


def start(assignment: Assignment, workspace: Path, lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, args=(workspace, lifeline), daemon=True).start()
    os.environ.update(ONE_THREAD, MPLBACKEND="agg", NBGRADER_EXECUTION="autograde")
    from course.grade.grader import Grader

    os.chdir(mkdtemp(dir=workspace))
    sys.path[:0] = [str(assignment.course.root), str(Path.cwd())]
    global _grader
    _grader = Grader(assignment, Path(mkdtemp(dir=workspace)))


def call(method: str, *arguments: object) -> Any:
    return getattr(_grader, method)(*arguments)


class Worker:
    """A pool of its own, so that its death costs no other worker's submission."""

    def __init__(self, assignment: Assignment, workspace: Path, lifeline: Any) -> None:
        self.arguments = assignment, workspace, lifeline
        self.renew()

    def renew(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pool = ProcessPoolExecutor(1, context, initializer=start, initargs=self.arguments)

    def ask(self, method: str, *arguments: object) -> Future[Any]:
        return self.pool.submit(call, method, *arguments)


@contextmanager
def hire(assignment: Assignment, jobs: int) -> Iterator[list[Worker]]:
    theirs, ours = multiprocessing.Pipe(duplex=False)
    with TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as workspace:
        workers = [Worker(assignment, Path(workspace), theirs) for _ in range(jobs)]
        try:
            yield workers
        except BrokenProcessPool:
            raise CourseError(
                "A grading process was killed, or a test never ends. Try again."
            ) from None
        finally:
            ours.close()
            for worker in workers:
                worker.pool.shutdown(cancel_futures=True)


def grade_all(workers: list[Worker], students: Iterable[str]) -> Iterator[tuple[str, Future[Any]]]:
    """Each student with their finished future, in the order of finishing."""
    waiting = iter(students)
    busy: dict[Future[Any], tuple[Worker, str]] = {}

    def occupy(worker: Worker) -> None:
        if (student := next(waiting, None)) is not None:
            busy[worker.ask("grade", student)] = worker, student

    for worker in workers:
        occupy(worker)
    while busy:
        for future in wait(busy, return_when=FIRST_COMPLETED).done:
            worker, student = busy.pop(future)
            if future.exception():
                worker.pool.shutdown()
                worker.renew()
            occupy(worker)
            yield student, future
