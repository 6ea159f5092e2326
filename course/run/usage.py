"""What a student's process has used, and whether that is past a limit."""

import os
import sys
from contextlib import suppress

import psutil

from course.model.limits import Limits

WATCH_INTERVAL = 0.05
MOST_THREADS = 64
IDLE_SHARE = 0.1  # of an interval: a process that computes for less is taken to be asleep
SMALLEST_FILE = 4096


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
        for thread in self.process.threads() if sys.platform == "linux" else ():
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
