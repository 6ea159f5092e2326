"""Call a student's function, survive whatever it does, and record what happened."""

import contextlib
import copy
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course.exercises.clock import Clock, OutOfTime
from course.exercises.quiet import ShortTranscript, closing_new_figures, silence
from course.exercises.reading import Parts, Spec, read_result

BUDGET_SHARE = 0.9  # of `seconds`: a function is stopped just before the grader would end Python


@dataclass
class Trial:
    """One call of a student's function."""

    arguments: tuple
    result: Any = None
    parts: Parts | None = None  # None unless the result could be read
    items: list[Parts] = field(default_factory=list)  # of a tuple where one value was wanted
    error: BaseException | None = None
    reading_error: Exception | None = None
    printed: str = ""
    seconds: float = 0
    changed: list[int] = field(default_factory=list)  # the arguments that the call altered

    @property
    def stopped(self) -> bool:
        """Whether calling the function again would only waste time."""
        return isinstance(self.error, OutOfTime | MemoryError)


def is_unchanged(before: Any, after: Any) -> bool:
    """Whether a copy of an argument still equals the original."""
    if isinstance(before, dict):
        return is_unchanged(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple):
        same_kind = type(before) is type(after) and len(before) == len(after)
        return same_kind and all(map(is_unchanged, before, after))
    if isinstance(before, np.ndarray):
        is_copy = before.shape == after.shape and before.tobytes() == after.tobytes()  # quicker
        return is_copy or np.array_equal(before, after, equal_nan=before.dtype.kind == "f")
    return not isinstance(before, set) or before == after


def read_into(trial: Trial, spec: Spec) -> None:
    """Fills in the trial's parts, or why it has none."""
    try:
        trial.parts = read_result(trial.result, trial.arguments, spec)
    except Exception as error:
        trial.reading_error = error
    one_value = trial.parts is None if spec["reader"] else len(spec["parts"]) == 1
    for item in trial.result[:3] if one_value and isinstance(trial.result, tuple) else ():
        with contextlib.suppress(Exception):
            trial.items.append(read_result(item, trial.arguments, spec))


@dataclass
class Runner:
    """Makes the calls for one exercise, which share one budget of time. See `running`."""

    spec: Spec
    clock: Clock
    deadline: float

    @property
    def has_time(self) -> bool:
        """Whether any of the budget is left."""
        return self.clock.seconds_used < self.deadline

    @contextlib.contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Inside this block, the calls may take only so much of what is left."""
        before = self.deadline
        self.deadline = min(before, self.clock.seconds_used + seconds)
        try:
            yield
        finally:
            self.deadline = before

    def call(self, function: Any, *arguments: Any) -> Any:
        """The function's result. Raises what it raises, or OutOfTime."""
        try:
            self.clock.deadline = self.deadline
            return function(*arguments)
        finally:
            try:
                self.clock.disarm()
            except OutOfTime:  # it arrived just as the call ended
                self.clock.disarm()

    def run(self, function: Any, arguments: tuple) -> Trial:
        """Calls the function on a copy of the arguments. Ctrl-C is not caught."""
        trial, given, transcript = Trial(arguments), copy.deepcopy(arguments), ShortTranscript()

        def call_and_read() -> None:
            trial.result = function(*given)
            read_into(trial, self.spec)

        started = self.clock.seconds_used
        np.random.seed(0)  # so that an answer that shuffles gets the same verdict every time
        random.seed(0)
        try:
            with contextlib.redirect_stdout(transcript), closing_new_figures():
                self.call(call_and_read)
        except (Exception, SystemExit, OutOfTime) as error:
            trial.error, trial.parts = error, None
        pairs = enumerate(zip(arguments, given, strict=True))
        trial.changed = [place for place, pair in pairs if not is_unchanged(*pair)]
        trial.printed, trial.seconds = transcript.getvalue(), self.clock.seconds_used - started
        return trial

    def run_all(self, function: Any, cases: Sequence[tuple]) -> list[Trial]:
        """One trial for each case. A hang or a crash stands for all the cases after it."""
        trials: list[Trial] = []
        for arguments in cases:
            if trials and trials[-1].stopped:
                trials.append(Trial(arguments, error=trials[-1].error))
            else:
                trials.append(self.run(function, arguments))
        return trials


@contextlib.contextmanager
def running(spec: Spec) -> Iterator[Runner]:
    """A runner whose calls leave no text, figure or change of random state behind."""
    numpy_state, python_state = np.random.get_state(), random.getstate()
    compatibility = spec["compatibility"] or contextlib.nullcontext
    try:
        with compatibility(), silence(), Clock() as clock:
            yield Runner(spec, clock, BUDGET_SHARE * spec["seconds"])
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)
