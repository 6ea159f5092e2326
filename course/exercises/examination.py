"""One answer on the self-check's inputs: its trials, its points, and the means to try variants."""

import contextlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from course.exercises.libraries import banned_name_used
from course.exercises.packing import unpack_arguments
from course.exercises.reading import Parts, Spec, parts_agree
from course.exercises.scoring import all_passed, score
from course.exercises.source import StudentCode
from course.exercises.trial import Runner, Trial, running


def bulk(value: Any) -> float:
    """How much there is to read in an argument, and then how large its numbers are."""
    if isinstance(value, list | tuple):
        return sum(map(bulk, value))
    return np.size(value) + (min(abs(value), 999) / 1e4 if isinstance(value, int | float) else 0)


class Examination:
    """Making one runs the checks. Use `examining`, which provides the runner."""

    def __init__(self, function: Any, spec: Spec, runner: Runner) -> None:
        self.function, self.spec, self.runner = function, spec, runner
        self.name: str = spec["function"]
        self.cases: list[tuple] = unpack_arguments(spec["cases"])
        self.trials = runner.run_all(function, self.cases[: spec["checked"]])
        self.banned = banned_name_used(function, spec["banned"])
        self.results = score(self.trials, spec, bool(self.banned))
        self.passed = all_passed(self.results)

    def add_examples(self) -> None:
        """Tries the cases that count for no points. What follows needs them."""
        self.trials += self.runner.run_all(self.function, self.cases[len(self.trials) :])

    @cached_property
    def code(self) -> StudentCode:
        """The source of the function, as far as it can be had."""
        return StudentCode(self.function, self.name)

    @cached_property
    def parameters(self) -> list[str]:
        """The student's names for the arguments, if they can be had."""
        ours, theirs = self.spec["parameters"], self.code.parameters
        return theirs if len(theirs) == len(ours) else ours

    @cached_property
    def right(self) -> list[Parts]:
        """The right result of each case."""
        return [[np.array(part, float) for part in parts] for parts in self.spec["right"]]

    @property
    def outcomes(self) -> list[Parts | None]:
        """The student's result for each case; None where there is none that can be read."""
        return [trial.parts for trial in self.trials]

    def is_right(self, case: int, trial: Trial) -> bool:
        """Whether this trial has the right result for that case."""
        return parts_agree(trial.parts, self.right[case], self.spec)

    @cached_property
    def wrong(self) -> list[int]:
        """The cases with a wrong result, smallest first."""
        cases = [case for case, trial in enumerate(self.trials) if not self.is_right(case, trial)]
        return sorted(cases, key=lambda case: bulk(self.cases[case]))

    @cached_property
    def order(self) -> list[int]:
        """All the cases, the `wrong` ones first."""
        return [*self.wrong, *(case for case in range(len(self.cases)) if case not in self.wrong)]

    @cached_property
    def raising(self) -> list[int]:
        """The wrong cases that ended in an error."""
        return [case for case in self.wrong if self.trials[case].error]

    def wrong_parts(self, outcomes: list[Parts | None]) -> list[int]:
        """The parts that are wrong in at least one of these outcomes."""
        pairs = list(zip(outcomes, self.right, strict=True))
        return [
            part
            for part in range(len(self.spec["parts"]))
            if not all(parts_agree(theirs, right, self.spec, [part]) for theirs, right in pairs)
        ]

    def is_solved_by(self, variant: Any) -> bool:
        """Whether this function is right on every case. It stops at the first that is not."""
        return all(self.is_right(c, self.runner.run(variant, self.cases[c])) for c in self.order)


@contextlib.contextmanager
def examining(function: Any, spec: Spec) -> Iterator[Examination]:
    """The examination of a function. Inside the block it can make further calls."""
    with running(spec) as runner:
        yield Examination(function, spec, runner)
