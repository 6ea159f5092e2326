"""A limit on processor time, which a busy machine does not bring any nearer."""

import ctypes
import threading
import time
from typing import Self

WATCH_INTERVAL = 0.02
SLEEP_FACTOR = 10  # code that sleeps uses no processor, so the wall clock has a limit too


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` does not swallow it."""


class Clock:
    """Raises OutOfTime in the thread that made it, while `deadline` is set and has passed.

    One watching thread serves any number of calls. Unlike a signal, that works on Windows.
    """

    def __init__(self) -> None:
        self.deadline: float | None = None
        self._thread = ctypes.c_ulong(threading.get_ident())
        self._finished, self._lock = threading.Event(), threading.RLock()
        self._started = time.process_time(), time.monotonic()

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

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()

    def _watch(self) -> None:
        while not self._finished.wait(WATCH_INTERVAL):
            with self._lock:
                if self.deadline is not None and self.seconds_used > self.deadline:
                    exception = ctypes.py_object(OutOfTime)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(self._thread, exception)
