"""Calls a student's answer, survives whatever it does, and records what happened.

The record of one call is a *trial*. `running` is the entry point, for the self-check and the
grader.
"""

import contextlib
import copy
import math
import random
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course.encoding import NOTEBOOK
from course.exercises.clock import Clock, OutOfTime
from course.exercises.quiet import ShortTranscript, closing_new_figures, silence
from course.exercises.reach import restoring_notebook_data
from course.exercises.reading import read_result, readings_without_extra_values
from course.exercises.spec import Calling, Parts

BUDGET_SHARE = 0.9  # of `seconds`: a function is stopped just before the grader would end Python


@dataclass
class Trial:
    """Records one call of a student's answer."""

    arguments: tuple
    result: Any = None
    parts: Parts | None = None  # the result in standard form, or None if it cannot be read
    # If the result has extra values, this has its parts for each choice of the values to keep.
    trimmed: list[Parts] = field(default_factory=list)
    error: BaseException | None = None
    error_name: str = ""  # of its class, which is all that the grader is told of it
    reading_error: Exception | None = None  # why the result cannot be read
    printed: str = ""
    changed: list[int] = field(default_factory=list)  # the arguments that the call altered

    @property
    def stopped(self) -> bool:
        """Says whether the call ran out of time or memory, so that another would be wasted."""
        return isinstance(self.error, OutOfTime | MemoryError)


def altered_arguments(trials: Sequence[Trial], parameters: Sequence[str]) -> list[str]:
    """Returns those of the parameters whose argument any of these calls has changed."""
    positions: set[int] = set()
    for trial in trials:
        positions.update(trial.changed)
    return [name for position, name in enumerate(parameters) if position in positions]


def is_unchanged(before: Any, after: Any) -> bool:
    """Says whether the copy that an answer was given still equals the original argument.

    Only data is compared. Any other object counts as unchanged, since a model may well be fitted.
    """
    if type(before) is not type(after):
        return False
    if isinstance(before, dict):
        return is_unchanged(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple | deque):
        return len(before) == len(after) and all(map(is_unchanged, before, after))
    if isinstance(before, np.ndarray):
        is_copy = before.shape == after.shape and before.tobytes() == after.tobytes()  # quicker
        return is_copy or np.array_equal(before, after, equal_nan=before.dtype.kind == "f")
    if hasattr(before, "iloc"):  # pandas
        return bool(before.equals(after))
    if isinstance(before, set | str | int | float):
        return before is after or before == after
    return True


def names_called(calling: Calling) -> list[str]:
    """Returns the names in the student's notebook through which an answer is tried."""
    if calling.call and calling.call.__module__ == NOTEBOOK:
        return [calling.name, calling.call.__name__]
    return [calling.name]


def result_of(answer: Any, arguments: tuple, calling: Calling) -> Any:
    """Returns what a function, a class or a variable gives for these arguments."""
    if calling.call:
        return calling.call(answer, *arguments)
    return answer if calling.is_variable else answer(*arguments)


@dataclass
class Runner:
    """Makes the calls for one exercise, which share one budget of time. See `running`."""

    answer: Any
    calling: Calling
    clock: Clock
    seconds_per_call: float

    def run(self, arguments: tuple, around: AbstractContextManager | None = None) -> Trial:
        """Calls the answer on a copy of the arguments, inside the context `around` if there is one.

        Whatever the answer raises is recorded, but Ctrl-C is not caught.
        """
        trial = Trial(arguments)
        copies = copy.deepcopy(arguments)
        transcript = ShortTranscript()
        np.random.seed(0)  # so that an answer that shuffles gets the same verdict every time
        random.seed(0)
        try:
            with contextlib.redirect_stdout(transcript), closing_new_figures(), self._timed():
                with around or contextlib.nullcontext():
                    trial.result = result_of(self.answer, copies, self.calling)
                self._read(trial)
        except (Exception, SystemExit, OutOfTime) as error:
            trial.error = error
            trial.error_name = type(error).__name__
            trial.parts = None
        for position, original in enumerate(arguments):
            if not is_unchanged(original, copies[position]):
                trial.changed.append(position)
        trial.printed = transcript.getvalue()
        return trial

    def run_all(self, cases: Sequence[tuple]) -> list[Trial]:
        """Returns a trial for each tuple of arguments. After a hang, the rest get its error."""
        trials: list[Trial] = []
        for arguments in cases:
            if trials and trials[-1].stopped:
                last = trials[-1]
                trials.append(Trial(arguments, error=last.error, error_name=last.error_name))
            else:
                trials.append(self.run(arguments))
        return trials

    def _timed(self) -> contextlib.AbstractContextManager:
        """Limits a `with` block to the time for one call, or to what is left of the budget."""
        seconds_left = BUDGET_SHARE * self.calling.seconds - self.clock.seconds_used
        return self.clock.limited_to(min(seconds_left, self.seconds_per_call))

    def _read(self, trial: Trial) -> None:
        """Puts the trial's result into standard form, or notes why that cannot be done."""
        try:
            trial.parts = read_result(trial.result, trial.arguments, self.calling)
        except Exception as error:
            trial.reading_error = error
        if trial.parts is None or not self.calling.reader:
            trial.trimmed = readings_without_extra_values(
                trial.result, trial.arguments, self.calling
            )


@contextlib.contextmanager
def running(answer: Any, calling: Calling, seconds_per_call: float = math.inf) -> Iterator[Runner]:
    """Gives a runner whose calls leave no text, figure, changed data or random state behind."""
    numpy_state = np.random.get_state()
    python_state = random.getstate()
    compatibility = calling.compatibility or contextlib.nullcontext
    try:
        with compatibility(), silence(), restoring_notebook_data(answer), Clock() as clock:
            yield Runner(answer, calling, clock, seconds_per_call)
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)
