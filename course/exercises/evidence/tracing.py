"""What one watched call shows about a student's function."""

import sys
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from course.exercises.examination import Examination

# Fitting a model or drawing a plot takes thousands of Python calls, and NumPy's arithmetic few.
MOST_CALLS_IF_QUICK = 1000
DATA = np.ndarray | np.generic | int | float | complex | str | list | tuple | range | dict | set


@dataclass
class Trace:
    """Work is counted and not timed, so that every machine comes to the same finding."""

    calls: int = 0
    last_line: int = 0  # the one that returned or raised
    is_data: dict[str, bool] = field(default_factory=dict)  # by local variable, at the end

    @property
    def is_slow(self) -> bool:
        """Whether trying hundreds of edits would keep the student waiting."""
        return self.calls > MOST_CALLS_IF_QUICK


def traced(exam: Examination, case: int) -> Trace:
    """Calls the function on this case."""
    trace, own_frames = Trace(), list[FrameType]()

    def note_call(frame: FrameType, *_: Any) -> None:
        trace.calls += 1
        if frame.f_code.co_filename == exam.code.file and not own_frames:
            own_frames.append(frame)

    debugger = sys.gettrace()
    sys.settrace(note_call)
    try:
        exam.runner.run(exam.function, exam.cases[case])
    finally:
        sys.settrace(debugger)
    for frame in own_frames:
        trace.last_line = frame.f_lineno
        trace.is_data = {name: isinstance(value, DATA) for name, value in frame.f_locals.items()}
    return trace
