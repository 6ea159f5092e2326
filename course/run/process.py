"""Lets the grader send requests to one student's process, and enforces the limits on it.

A process that hangs, crashes or exceeds a limit is killed. A *stop* is the `Stopped` exception that
says why.
"""

import json
import os
import secrets
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import IO

import psutil
from pydantic import TypeAdapter

from course.model.limits import Limits
from course.run.messages import Progress, Reply, send_line

WATCH_INTERVAL = 0.05  # seconds
MOST_THREADS = 64
IDLE_SHARE = 0.1  # of an interval: a process that computes for less is taken to be asleep
SMALLEST_FILE = 4096  # bytes that any file counts as, or empty ones could fill the disk
CPUCLOCK_SCHED = 2  # Linux's number for the clock of the time that a process has run
REPLY = TypeAdapter(Reply)


class Stopped(Exception):
    """Says that the student's process is gone, and why.

    The message completes "the code ...". `kind` is the exception that a test sees in its place.
    """

    def __init__(self, kind: type[Exception], reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


class ResultNotReceived(Stopped):
    """Says that a result could not be passed from the student's process to the grader.

    It was too large or could not be decoded, but it may well be right.
    """


def unreadable_result() -> ResultNotReceived:
    """Returns the stop for a value that the grader cannot decode."""
    return ResultNotReceived(ChildProcessError, "gave a result that cannot be read")


def out_of_memory(limits: Limits) -> Stopped:
    """Returns the stop of a process that outgrew the memory limit."""
    return Stopped(MemoryError, f"needed more than {limits.memory_mb} MB of memory")


def folder_bytes(folder: str) -> int:
    """Measures the room that a folder's content takes, while its owner may be changing it."""
    total = 0
    waiting = [folder]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                total += max(entry.stat(follow_symlinks=False).st_size, SMALLEST_FILE)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return total


def cpu_clock_of(pid: int) -> int:
    """Returns the id of a process's processor clock on Linux, as `clock_getcpuclockid` does."""
    # Linux keeps the kind of clock in the lowest three bits, and the inverted pid above them.
    return (~pid << 3) | CPUCLOCK_SCHED


class Usage:
    """Measures what a process uses. Off Linux it sees only time, memory and threads."""

    def __init__(self, process: psutil.Process, scratch: str) -> None:
        self.process = process
        self.scratch = scratch
        self.memory_at_start = process.memory_info().rss
        self.files_at_start = folder_bytes(scratch)
        self.start_clock()

    def cpu_seconds(self) -> float:
        """Returns the processor time of the process so far, or 0 once it is gone."""
        with suppress(psutil.Error, OSError):
            if sys.platform == "linux":  # this is asked twice for every cell, and /proc is slow
                return time.clock_gettime(cpu_clock_of(self.process.pid))
            times = self.process.cpu_times()
            return times.user + times.system
        return 0

    def start_clock(self) -> None:
        """Counts `seconds` from now."""
        self.asleep = 0.0
        self.cpu_at_start = self.cpu_at_last_look = self.cpu_seconds()

    @property
    def seconds(self) -> float:
        """Returns the time spent computing or asleep since `start_clock`.

        Time spent waiting for a free core is left out, so that a busy machine moves no score.
        """
        return self.cpu_seconds() - self.cpu_at_start + self.asleep

    def waits_for_a_core(self) -> bool:
        """Says whether any thread is ready to run, which only Linux can tell."""
        if sys.platform != "linux":
            return False
        for thread in self.process.threads():
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(thread.id).status() == psutil.STATUS_RUNNING:
                    return True
        return False

    def bytes_written(self) -> int:
        """Returns what it has written. Linux counts deleted files too, unless in a container."""
        written = folder_bytes(self.scratch) - self.files_at_start
        with suppress(psutil.AccessDenied, AttributeError, OSError, RuntimeError, ValueError):
            counted = self.process.io_counters()
            return max(written, counted.write_bytes, counted.write_chars)
        return written

    def exceeded_limit(self, limits: Limits) -> Stopped | None:
        """Returns the stop for a limit that the process has exceeded, or None.

        Call it once every `WATCH_INTERVAL`, because it also adds up the time spent asleep.
        """
        before = self.cpu_at_last_look
        self.cpu_at_last_look = self.cpu_seconds()
        idle = self.cpu_at_last_look - before < IDLE_SHARE * WATCH_INTERVAL
        if idle and not self.waits_for_a_core():
            self.asleep += WATCH_INTERVAL
        if self.seconds > limits.seconds:
            return Stopped(TimeoutError, f"ran for more than {limits.seconds:g} seconds")
        if self.process.num_threads() > MOST_THREADS:
            return Stopped(ChildProcessError, f"started more than {MOST_THREADS} threads")
        if limits.confine:  # the system then enforces the limit on memory
            if self.bytes_written() > limits.scratch_mb * 2**20:
                return Stopped(ChildProcessError, f"wrote more than {limits.scratch_mb} MB")
        elif self.process.memory_info().rss > self.memory_at_start + limits.memory_mb * 2**20:
            return out_of_memory(limits)
        return None


def crashed() -> Stopped:
    """Returns the stop of a process that ended, or sent what it should not."""
    return Stopped(ChildProcessError, "crashed or ended Python")


class StudentProcess:
    """Talks to a process that has been started, and watches its limits from a thread.

    `scratch` is its working folder. `was_killed` tells from a pid whether SIGKILL ended a process.
    """

    def __init__(
        self,
        pid: int,
        reader: IO[bytes],
        writer: IO[bytes],
        scratch: TemporaryDirectory[str],
        limits: Limits,
        was_killed: Callable[[int], bool],
    ) -> None:
        self.process = psutil.Process(pid)
        self.was_killed = was_killed
        self.reader = reader
        self.writer = writer
        self.scratch = scratch
        self.limits = limits
        self.progress = Progress(scratch.name)  # says which statement of a cell is running
        self.last_statement = 0  # the number of that statement, which `close` sets
        self.is_awaiting_reply = False  # the limits are checked only then
        self.lost_connection = False
        self.limit_stop: Stopped | None = None  # set if `watch` has killed the process
        self.usage = Usage(self.process, scratch.name)
        self.closed = threading.Event()
        threading.Thread(target=self.watch, daemon=True).start()

    def start_clock(self) -> None:
        """Gives the process its whole time limit again."""
        self.usage.start_clock()

    @property
    def seconds_used(self) -> float:
        """Returns how much of its time limit the process has used since `start_clock`."""
        return self.usage.seconds

    def watch(self) -> None:
        """Kills the process when it exceeds a limit. It runs in a thread until `close`."""
        while not self.closed.wait(WATCH_INTERVAL):
            with suppress(psutil.Error, OSError, ValueError):  # it may end at any moment
                if self.is_awaiting_reply and (
                    limit_stop := self.usage.exceeded_limit(self.limits)
                ):
                    self.limit_stop = limit_stop
                    self.kill()
                    return

    def read_reply(self) -> Reply:
        """Reads the next reply from the process.

        Raises ConnectionError if the process is gone, ResultNotReceived if the reply is too long,
        and ValueError if it is malformed.
        """
        megabytes = self.limits.value_mb
        line = self.reader.readline(megabytes * 2**20)
        if not line:
            raise ConnectionError
        if len(line) == megabytes * 2**20:
            raise ResultNotReceived(MemoryError, f"gave a result of more than {megabytes} MB")
        return REPLY.validate_python(json.loads(line))

    def exchange(self, line: object) -> Reply:
        """Sends a line, and returns the reply. Raises Stopped."""
        self.is_awaiting_reply = True
        try:
            send_line(self.writer, line)
            return self.read_reply()
        except (OSError, ValueError, RecursionError) as error:
            self.lost_connection = isinstance(error, OSError)
            raise self.limit_stop or crashed() from None
        finally:
            self.is_awaiting_reply = False

    def request(self, action: str, *arguments: object) -> Reply:
        """Has the process call the method `action` of its `host.Host`, and returns the reply.

        Raises Stopped if the process ends, runs out of memory or sends something else.
        """
        # The reply has to repeat this, so that a line which was written earlier cannot pass for it.
        token = secrets.token_hex(8)
        reply = self.exchange([token, action, arguments])
        if reply.token != token:
            raise crashed()
        if any("MemoryError" in error.kinds for error in reply.errors):
            raise out_of_memory(self.limits)
        return reply

    def killed_from_outside(self) -> bool:
        """Says whether something else ended it, such as a machine that ran out of memory."""
        # Confined code can send no signal itself.
        suspect = self.lost_connection and self.limits.confine and not self.limit_stop
        return suspect and self.was_killed(self.process.pid)

    def kill(self) -> None:
        """Ends the process, and any that it started."""
        with suppress(psutil.Error):
            if not self.limits.confine:  # confined code has no children
                for child in self.process.children(recursive=True):
                    child.kill()
            self.process.kill()

    def close(self) -> None:
        """Ends the process and removes its scratch folder."""
        self.closed.set()
        self.kill()
        self.last_statement = self.progress.read()
        removals = (self.scratch.cleanup, self.progress.path.unlink)
        for close in (self.reader.close, self.writer.close, *removals):
            with suppress(OSError, RecursionError):
                close()
