"""A limit on processor time, which a busy machine does not bring any nearer."""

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
POLITE_TRIES = 5


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` does not swallow it."""


class StillOutOfTime(OutOfTime):
    """For code whose bare `except` swallows that too: its very next line raises again."""

    def __init__(self) -> None:
        def stop(frame: FrameType, event: str, _: Any) -> Any:
            if event == "line":
                raise OutOfTime
            return stop

        for frame, _ in traceback.walk_stack(sys._getframe(1)):
            if frame.f_globals.get("__name__", "").startswith("course."):
                break
            frame.f_trace = stop
            sys.settrace(lambda *_: None)


class Clock:
    """Raises OutOfTime in the thread that made it, while a deadline is set and has passed.

    One watching thread serves any number of calls. Unlike a signal, that works on Windows.
    """

    def __init__(self) -> None:
        self.deadline: float | None = None
        self._thread, self._tracer = threading.get_ident(), sys.gettrace()
        self._finished, self._lock = threading.Event(), threading.RLock()
        self._started = time.process_time(), time.monotonic()
        self._tries = 0

    @property
    def seconds_used(self) -> float:
        """Processor time so far. Several threads at work together count as one."""
        processor = time.process_time() - self._started[0]
        wall = time.monotonic() - self._started[1]
        return max(min(processor, wall), wall / SLEEP_FACTOR)

    def disarm(self) -> None:
        """Lifts the deadline. An exception that is already on its way arrives in this call.

        It is not withdrawn: after that, Python 3.11 hangs in any profiler or debugger.
        """
        with self._lock:
            self.deadline = None
        if self._tries:
            self._tries = 0
            sys.settrace(self._tracer)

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
        """A library can take seconds to load, and is broken if that is cut short."""
        for frame, _ in traceback.walk_stack(sys._current_frames()[self._thread]):
            if frame.f_globals.get("__name__", "").startswith("course."):
                break
            if frame.f_code.co_name == "<module>" and "-packages" in frame.f_code.co_filename:
                return True
        return False

    def _watch(self) -> None:
        while not self._finished.wait(WATCH_INTERVAL):
            with self._lock:
                if self.deadline is None or self.seconds_used <= self.deadline:
                    continue
                if self._is_importing():
                    self.deadline = self.seconds_used + 1
                    continue
                self._tries += 1
                kind = OutOfTime if self._tries <= POLITE_TRIES else StillOutOfTime
                thread = ctypes.c_ulong(self._thread)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(kind))
