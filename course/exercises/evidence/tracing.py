"""What one watched call shows about a student's function."""

import sys
from collections.abc import Sized
from dataclasses import dataclass, field
from numbers import Number
from types import FrameType
from typing import Any

import numpy as np

from course.exercises.examination import Examination

# Fitting a model or drawing a plot takes thousands of Python calls, and NumPy's arithmetic few.
MOST_CALLS_IF_QUICK = 1000
DATA = Number | Sized | None


@dataclass
class Trace:
    """Work is counted and not timed, so that the finding does not depend on the machine's speed."""

    calls: int = 0
    last_line: int = 0  # the one that returned or raised
    is_data: dict[str, bool] = field(default_factory=dict)  # by local variable, at the end
    dimensions: dict[str, int] = field(default_factory=dict)  # of those that are arrays

    @property
    def is_slow(self) -> bool:
        """Whether trying hundreds of edits would keep the student waiting."""
        return self.calls > MOST_CALLS_IF_QUICK


def traced(exam: Examination, case: int) -> Trace:
    """Calls the function on this case."""
    trace, own_frames = Trace(), list[FrameType]()

    def note_call(frame: FrameType, *_: Any) -> None:
        trace.calls += not frame.f_code.co_name.endswith("comp>")  # no call since Python 3.12
        if frame.f_code.co_filename == exam.code.file and not own_frames:
            own_frames.append(frame)

    def watched(*arguments: Any) -> Any:
        sys.settrace(note_call)
        try:
            return exam.function(*arguments)
        finally:
            sys.settrace(debugger)

    debugger = sys.gettrace()
    try:
        exam.runner.run(watched, exam.cases[case])
    finally:  # running out of time may have cut the other one short
        sys.settrace(debugger)
    for frame in own_frames:
        trace.last_line = frame.f_lineno
        trace.is_data = {name: isinstance(value, DATA) for name, value in frame.f_locals.items()}
        trace.dimensions = {n: v.ndim for n, v in frame.f_locals.items() if type(v) is np.ndarray}
    return trace
