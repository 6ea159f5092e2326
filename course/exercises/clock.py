"""Limits the processor time of student code, so that a busy machine costs nobody points."""

import contextlib
import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from types import FrameType
from typing import Any, Self

WATCH_INTERVAL = 0.02
SLEEP_FACTOR = 10  # code that sleeps uses no processor, so the wall clock has a limit too
TRIES_BEFORE_TRACING = 5


class OutOfTime(BaseException):
    """Stops code that has run too long. A student's `except Exception` does not catch it."""


class StillOutOfTime(OutOfTime):
    """Stops code that keeps catching OutOfTime, as a loop with a bare `except` does.

    Python makes the exception in the thread that is being stopped. Making it sets a trace function
    on the student's frames, so that their very next line raises again, even in the `except` block.
    """

    def __init__(self) -> None:
        def raise_at_next_line(frame: FrameType, event: str, _: Any) -> Any:
            if event == "line":
                raise OutOfTime
            return raise_at_next_line

        for frame, _ in traceback.walk_stack(sys._getframe(1)):
            if frame.f_globals.get("__name__", "").startswith("course."):
                break  # the frames from here up are ours
            frame.f_trace = raise_at_next_line
            sys.settrace(lambda *_: None)  # a frame is traced only while its thread is


class Clock:
    """Raises OutOfTime in the thread that made it, while a deadline is set and has passed.

    One watching thread serves any number of calls. Unlike a signal, that works on Windows.
    """

    def __init__(self) -> None:
        self.deadline: float | None = None  # in terms of `seconds_used`
        self._thread_id = threading.get_ident()
        self._original_tracer = sys.gettrace()
        self._finished = threading.Event()
        self._lock = threading.RLock()
        self._processor_start = time.process_time()
        self._wall_start = time.monotonic()
        self._times_raised = 0

    @property
    def seconds_used(self) -> float:
        """Returns the processor time so far. Several threads at work together count as one."""
        processor = time.process_time() - self._processor_start
        wall = time.monotonic() - self._wall_start
        return max(min(processor, wall), wall / SLEEP_FACTOR)

    def disarm(self) -> None:
        """Lifts the deadline. An exception that is already on its way arrives in this call.

        It is not withdrawn: after that, Python 3.11 hangs in any profiler or debugger.
        """
        with self._lock:
            self.deadline = None
        if self._times_raised:
            self._times_raised = 0
            sys.settrace(self._original_tracer)

    @contextlib.contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Raises OutOfTime inside the `with` block once that has taken so many seconds."""
        try:
            self.deadline = self.seconds_used + seconds
            yield
        finally:
            try:
                self.disarm()
            except OutOfTime:  # it arrived just as the block ended
                self.disarm()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()

    def _is_importing(self) -> bool:
        """Says whether the timed code is loading a library, which breaks if that is cut short."""
        for frame, _ in traceback.walk_stack(sys._current_frames()[self._thread_id]):
            if frame.f_globals.get("__name__", "").startswith("course."):
                break
            is_library = "-packages" in frame.f_code.co_filename
            # A program's main module is on the stack too, but no import is running it.
            is_imported = frame.f_back and "importlib" in frame.f_back.f_code.co_filename
            if frame.f_code.co_name == "<module>" and is_library and is_imported:
                return True
        return False

    def _watch(self) -> None:
        """Runs in the watching thread, and interrupts the timed one whenever it is overdue."""
        while not self._finished.wait(WATCH_INTERVAL):
            with self._lock:
                if self.deadline is None or self.seconds_used <= self.deadline:
                    continue
                if self._is_importing():
                    self.deadline = self.seconds_used + 1
                    continue
                self._times_raised += 1
                keeps_catching = self._times_raised > TRIES_BEFORE_TRACING
                exception = StillOutOfTime if keeps_catching else OutOfTime
                thread_id = ctypes.c_ulong(self._thread_id)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(exception))
