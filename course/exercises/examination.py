"""One answer on the self-check's inputs: its trials, its points, and what can be seen of it."""

import contextlib
from collections.abc import Iterator, Sized
from functools import cached_property
from typing import Any

from course.exercises.comparing import difference, parts_agree
from course.exercises.reach import banned_name_used
from course.exercises.scoring import all_passed, doubt_about, score, tidyings
from course.exercises.source import StudentCode
from course.exercises.spec import Outcomes, Spec
from course.exercises.trial import Runner, altered_arguments, running
from course.exercises.watching import Watched, watching

ONE_CALL_SHARE = 0.2  # of the time limit: an endless loop should not keep a student waiting


def bulk(value: Any) -> float:
    """How much there is to read in an argument, and then how large its numbers are."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | set):
        return sum(map(bulk, value))
    if isinstance(value, int | float):
        return 1 + min(999, abs(value)) / 1e4
    if isinstance(value, str):
        return 1 + len(value) / 10
    size = getattr(value, "size", None)  # of a graph, that is a method
    if isinstance(size, int):
        return size
    return len(value) if isinstance(value, Sized) and not isinstance(value, type) else 1


class Examination:
    """Making one runs the checks. Use `examining`, which provides the runner."""

    def __init__(self, spec: Spec, runner: Runner) -> None:
        self.spec, self.runner, self.answer, self.name = spec, runner, runner.answer, spec.name
        self.trials = runner.run_all(spec.cases[: spec.checked])
        self.banned = banned_name_used(self.answer, spec.calling.banned)
        self.scores = score(self.trials, spec, bool(self.banned))
        self.passed = all_passed(self.scores)
        self.doubt = doubt_about(self.trials, self.scores, spec)

    def add_examples(self) -> None:
        """Tries the cases that count for no points. What follows needs them."""
        self.trials += self.runner.run_all(self.spec.cases[len(self.trials) :])

    @cached_property
    def code(self) -> StudentCode:
        """The source of the answer, as far as it can be had."""
        return StudentCode(self.answer, self.name)

    @cached_property
    def parameters(self) -> list[str]:
        """The student's names for the arguments, if they can be had."""
        ours, function = self.spec.parameters, self.code.function
        if not function or self.spec.calling.call:
            return ours
        theirs = [argument.arg for argument in function.args.args]
        return theirs[: len(ours)] if len(theirs) >= len(ours) else ours

    @property
    def altered_arguments(self) -> list[str]:
        """The names of the arguments that any call has changed."""
        return altered_arguments(self.trials, self.parameters)

    @property
    def outcomes(self) -> Outcomes:
        """The student's result for each case."""
        return [trial.parts for trial in self.trials]

    @cached_property
    def wrong(self) -> list[int]:
        """The cases with a wrong result, smallest first."""
        cases = []
        for case, parts in enumerate(self.outcomes):
            if not parts_agree(parts, self.spec.right[case], self.spec.tolerance):
                cases.append(case)
        return sorted(cases, key=lambda case: bulk(self.spec.cases[case]))

    @property
    def may_be_right(self) -> bool:
        """Whether there is a doubt about every difference from the right results."""
        for case in self.wrong:
            parts = self.outcomes[case]
            if parts is None:
                return False
            for theirs, right in zip(parts, self.spec.right[case], strict=True):
                found = difference(theirs, right, self.spec.tolerance)
                if found and not found.doubt:
                    return False
        return True

    @cached_property
    def shown(self) -> int:
        """The case that the message shows: the smallest that raises, or is wrong, or is there."""
        raising = [case for case in self.wrong if self.trials[case].error]
        by_size = sorted(range(len(self.trials)), key=lambda case: bulk(self.spec.cases[case]))
        # On a tiny input, a grave mistake can look like a slip of form.
        tidied = next(tidyings(self.trials, self.spec)).outcomes
        right, tolerance = self.spec.right, self.spec.tolerance
        telling = [c for c in self.wrong if not parts_agree(tidied[c], right[c], tolerance)]
        return (raising or telling or self.wrong or by_size)[0]

    @cached_property
    def watched(self) -> Watched:
        """The calls that the answer makes on the case that is shown."""
        watched, trial = Watched(), self.trials[self.shown]
        if self.spec.watch:
            trial = self.runner.run(trial.arguments, watching(self.spec.watch, watched))
        watched.result, watched.error = trial.result, trial.error
        return watched

    def wrong_parts(self, outcomes: Outcomes) -> list[int]:
        """The parts that are wrong in at least one of these outcomes."""
        pairs = list(zip(outcomes, self.spec.right, strict=True))
        parts = []
        for part in range(len(self.spec.calling.parts)):
            if not all(parts_agree(*pair, self.spec.tolerance, [part]) for pair in pairs):
                parts.append(part)
        return parts


@contextlib.contextmanager
def examining(answer: Any, spec: Spec, share: float = ONE_CALL_SHARE) -> Iterator[Examination]:
    """The examination of an answer. Inside the block it can make further calls.

    One call may take this `share` of the time limit.
    """
    with running(answer, spec.calling, share * spec.calling.seconds) as runner:
        yield Examination(spec, runner)
