"""The grader's hold on one student process: requests, replies and the watch on its limits."""

import json
import os
import secrets
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import IO, Any

import psutil
from pydantic import BaseModel, Field

from course.model.limits import Limits
from course.run.wire import send_line

WATCH_INTERVAL = 0.05
MOST_THREADS = 64
IDLE_SHARE = 0.1  # of an interval: a process that computes for less is taken to be asleep
SMALLEST_FILE = 4096
Relay = Callable[[list[Any]], object]


class Stopped(Exception):
    """The process is gone. `kind` is what a test sees, and the message tells the student why."""

    def __init__(self, kind: type[Exception], reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


def out_of_memory(limits: Limits) -> Stopped:
    """The stop of a process that outgrew the memory limit."""
    return Stopped(MemoryError, f"needed more than {limits.memory_mb} MB of memory")


def folder_bytes(folder: str) -> int:
    """The room that a folder's content takes, while its owner may be changing it."""
    total, waiting = 0, [folder]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                total += max(entry.stat(follow_symlinks=False).st_size, SMALLEST_FILE)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return total


class Usage:
    """Off Linux it rests only on processor times, `rss` and the number of threads."""

    def __init__(self, process: psutil.Process, scratch: str) -> None:
        self.process, self.scratch = process, scratch
        self.memory_at_start = process.memory_info().rss
        self.files_at_start = folder_bytes(scratch)
        self.start_clock()

    def cpu_seconds(self) -> float:
        """The processor time of the process so far; 0 once it is gone."""
        with suppress(psutil.Error):
            return sum(self.process.cpu_times()[:2])
        return 0

    def start_clock(self) -> None:
        """Counts `seconds` from now."""
        self.asleep = 0.0
        self.cpu_at_start = self.cpu_at_last_look = self.cpu_seconds()

    @property
    def seconds(self) -> float:
        """Time spent computing or asleep since `start_clock`, but not waiting for a free core."""
        return self.cpu_seconds() - self.cpu_at_start + self.asleep

    def waits_for_a_core(self) -> bool:
        """Only Linux can tell. Any thread counts: the main one sleeps while a pool works."""
        if sys.platform != "linux":
            return False
        for thread in self.process.threads():
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(thread.id).status() == psutil.STATUS_RUNNING:
                    return True
        return False

    def bytes_written(self) -> int:
        """Linux's own count includes deleted files, but a container may withhold it."""
        written = folder_bytes(self.scratch) - self.files_at_start
        with suppress(psutil.AccessDenied, AttributeError, OSError, RuntimeError, ValueError):
            counted = self.process.io_counters()
            return max(written, counted.write_bytes, counted.write_chars)
        return written

    def limit_passed(self, limits: Limits) -> Stopped | None:
        """To be called every `WATCH_INTERVAL` while the process has work to do."""
        before, self.cpu_at_last_look = self.cpu_at_last_look, self.cpu_seconds()
        idle = self.cpu_at_last_look - before < IDLE_SHARE * WATCH_INTERVAL
        if idle and not self.waits_for_a_core():
            self.asleep += WATCH_INTERVAL
        if self.seconds > limits.seconds:
            return Stopped(TimeoutError, f"ran for more than {limits.seconds:g} seconds")
        if self.process.num_threads() > MOST_THREADS:
            return Stopped(ChildProcessError, f"started more than {MOST_THREADS} threads")
        if limits.confine:  # which caps memory itself
            if self.bytes_written() > limits.scratch_mb * 2**20:
                return Stopped(ChildProcessError, f"wrote more than {limits.scratch_mb} MB")
        elif self.process.memory_info().rss > self.memory_at_start + limits.memory_mb * 2**20:
            return out_of_memory(limits)
        return None


def crashed() -> Stopped:
    """For a process that ended, or sent what it should not."""
    return Stopped(ChildProcessError, "crashed or ended Python")


class Raised(BaseModel):
    """An exception in student code."""

    kinds: list[str]  # the exception's class and its ancestors
    message: str
    module: str  # the one that could not be imported

    def __str__(self) -> str:
        return ": ".join(filter(None, [*self.kinds[:1], self.message]))


class Reply(BaseModel):
    """Student code can forge any of this, which gains no more than returning it would."""

    token: str = ""
    statement: int | None = None  # progress through a cell; the reply proper is still to come
    message: list[Any] | None = None  # for the other end of a `lending.Link`; likewise
    printed: str = ""
    errors: list[Raised] = Field(default_factory=list)
    pictures: list[str] = Field(default_factory=list)
    drew: bool = False
    refused: list[str] = Field(default_factory=list)  # what confinement did not let the code do
    value: Any = None
    arguments: Any = None  # as the call left them, if it changed them


class StudentProcess:
    """A started process. `was_killed` tells, once it has hung up, whether SIGKILL ended it."""

    def __init__(
        self,
        pid: int,
        reader: IO[bytes],
        writer: IO[bytes],
        scratch: TemporaryDirectory[str],
        limits: Limits,
        was_killed: Callable[[int], bool],
    ) -> None:
        self.process, self.was_killed = psutil.Process(pid), was_killed
        self.reader, self.writer, self.scratch, self.limits = reader, writer, scratch, limits
        self.statement = 0
        self.waiting = self.hung_up = False
        self.breach: Stopped | None = None
        self.usage = Usage(self.process, scratch.name)
        self.closed = threading.Event()
        threading.Thread(target=self.watch, daemon=True).start()

    def start_clock(self) -> None:
        """Gives the process its whole time limit again."""
        self.usage.start_clock()

    @property
    def seconds_used(self) -> float:
        """Time spent waiting for a free core is not counted, so load does not move a score."""
        return self.usage.seconds

    def watch(self) -> None:
        """Kills the process when it passes a limit. Runs in a thread until `close`."""
        while not self.closed.wait(WATCH_INTERVAL):
            with suppress(psutil.Error, OSError, ValueError):  # it may end at any moment
                if self.waiting and (breach := self.usage.limit_passed(self.limits)):
                    self.breach = breach
                    self.kill()
                    return

    def read_reply(self) -> Reply:
        """The next line from the process. Raises Stopped, or ValueError for anything else."""
        longest = self.limits.value_mb * 2**20
        line = self.reader.readline(longest)
        if not line:
            raise ConnectionError
        if len(line) == longest:
            raise Stopped(MemoryError, f"gave a result of more than {self.limits.value_mb} MB")
        return Reply.model_validate(json.loads(line))

    def exchange(self, line: object) -> Reply:
        """Sends a line, and gives the first reply that is more than progress. Raises Stopped."""
        self.statement, self.waiting = 0, True
        try:
            send_line(self.writer, line)
            while (reply := self.read_reply()).statement is not None:
                self.statement = reply.statement
            return reply
        except (OSError, ValueError, RecursionError) as error:
            self.hung_up = isinstance(error, OSError)
            raise self.breach or crashed() from None
        finally:
            self.waiting = False

    def request(self, action: str, *arguments: object, relay: Relay | None = None) -> Reply:
        """Calls a method of the process's `Host`. Raises Stopped if the process did not last.

        `relay` answers the messages that it sends meanwhile.
        """
        token = secrets.token_hex(8)
        reply = self.exchange([token, action, arguments])
        while relay and reply.message is not None:
            reply = self.exchange(relay(reply.message))
        if reply.token != token:
            raise crashed()
        if any("MemoryError" in error.kinds for error in reply.errors):
            raise out_of_memory(self.limits)
        return reply

    def killed_from_outside(self) -> bool:
        """As when the machine runs out of memory. Confined code can send no signal itself."""
        suspect = self.hung_up and self.limits.confine and not self.breach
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
        for close in (self.reader.close, self.writer.close, self.scratch.cleanup):
            with suppress(OSError, RecursionError):
                close()
