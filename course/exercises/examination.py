"""Runs one answer on the self-check's inputs, and keeps all that can be seen of it.

A *case* is one input, known by its position in the spec. A *trial* is the record of one call.
`diagnosis` and the modules of `evidence` work from the `Examination` that is made here.
"""

import contextlib
from collections.abc import Iterable, Iterator, Sized
from functools import cached_property
from typing import Any

from course.exercises.comparing import agreement_by_case, find_difference, parts_agree
from course.exercises.reach import banned_name_used
from course.exercises.scoring import all_passed, doubt_about_scores, form_corrections, score_trials
from course.exercises.source import StudentCode
from course.exercises.spec import Outcomes, Parts, Spec
from course.exercises.trial import Runner, altered_arguments, running
from course.exercises.watching import LinesRun, Watched, noting_lines, watching

ONE_CALL_SHARE = 0.2  # of the time limit: an endless loop should not keep a student waiting


def bulk(value: Any) -> float:
    """Returns how much there is to read in an argument, so that a message can show a small one.

    Each entry counts as 1. Large numbers add a little, which breaks ties.
    """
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
    if isinstance(value, Sized) and not isinstance(value, type):
        return len(value)
    return 1


class Examination:
    """Runs an answer on the cases that count for points, and scores it.

    Make one with `examining`, which provides the runner.
    """

    def __init__(self, spec: Spec, runner: Runner) -> None:
        self.spec = spec
        self.runner = runner
        self.answer = runner.answer
        self.name = spec.name
        self.trials = runner.run_all(spec.cases[: spec.checked])
        self.banned = banned_name_used(self.answer, spec.calling.banned)
        self.scores = score_trials(self.trials, spec, bool(self.banned))
        self.passed = all_passed(self.scores)
        self.doubt = doubt_about_scores(self.trials, self.scores, spec)

    def add_examples(self) -> None:
        """Runs the cases that count for no points. Call it before asking which cases are wrong."""
        self.trials += self.runner.run_all(self.spec.cases[len(self.trials) :])

    @cached_property
    def code(self) -> StudentCode:
        """Returns the source code of the answer, as far as it can be had."""
        return StudentCode(self.answer, self.name)

    @cached_property
    def parameters(self) -> list[str]:
        """Returns the student's names for the arguments, or else the author's."""
        authors = self.spec.parameters
        function = self.code.function
        if not function or self.spec.calling.call:
            return authors
        students = [argument.arg for argument in function.args.args]
        if len(students) < len(authors):
            return authors
        return students[: len(authors)]

    @property
    def altered_arguments(self) -> list[str]:
        """Returns the names of the arguments that any call has changed."""
        return altered_arguments(self.trials, self.parameters)

    @property
    def outcomes(self) -> Outcomes:
        """Returns the student's result for each case, or None where there is none."""
        return [trial.parts for trial in self.trials]

    def _smallest_first(self, cases: Iterable[int]) -> list[int]:
        return sorted(cases, key=lambda case: bulk(self.spec.cases[case]))

    def _is_right(self, parts: Parts | None, case: int) -> bool:
        return parts_agree(parts, self.spec.right[case], self.spec.tolerance)

    @cached_property
    def wrong_cases(self) -> list[int]:
        """Returns the cases with a wrong result or none, smallest input first."""
        wrong = []
        for case, parts in enumerate(self.outcomes):
            if not self._is_right(parts, case):
                wrong.append(case)
        return self._smallest_first(wrong)

    @property
    def may_be_right(self) -> bool:
        """Says whether none of the differences from the right results is certainly a mistake."""
        for case in self.wrong_cases:
            parts = self.outcomes[case]
            if parts is None:
                return False
            for theirs, right in zip(parts, self.spec.right[case], strict=True):
                found = find_difference(theirs, right, self.spec.tolerance)
                if found and not found.doubt:
                    return False
        return True

    @cached_property
    def shown_case(self) -> int:
        """Returns the case that the message shows: the smallest of those that say the most."""
        for case in self.wrong_cases:
            if self.trials[case].error:
                return case
        # On a tiny input, a grave mistake can look like a mere extra axis.
        corrected = next(form_corrections(self.trials, self.spec))
        for case in self.wrong_cases:
            if not self._is_right(corrected.outcomes[case], case):
                return case
        if self.wrong_cases:
            return self.wrong_cases[0]
        return self._smallest_first(range(len(self.trials)))[0]

    @cached_property
    def watched(self) -> Watched:
        """Returns the calls that the answer makes on the case that the message shows."""
        watched = Watched()
        trial = self.trials[self.shown_case]
        if self.spec.watch:
            trial = self.runner.run(trial.arguments, watching(self.spec.watch, watched))
        watched.result = trial.result
        watched.error = trial.error
        return watched

    def lines_run(self, case: int) -> LinesRun | None:
        """Calls the answer again on a case, and returns which lines of the notebook's code ran.

        It returns None if that cannot be seen, as when there is no time for it.
        """
        if not self.code.notebook or any(trial.stopped for trial in self.trials):
            return None
        lines: LinesRun = {}
        trial = self.runner.run(self.spec.cases[case], noting_lines(self.code.notebook, lines))
        return None if trial.stopped else lines

    def wrong_parts(self, outcomes: Outcomes) -> list[int]:
        """Returns the positions of the parts that are wrong in at least one of these results."""
        wrong = []
        for part in range(len(self.spec.calling.parts)):
            if not all(agreement_by_case(outcomes, self.spec.right, self.spec.tolerance, [part])):
                wrong.append(part)
        return wrong


@contextlib.contextmanager
def examining(answer: Any, spec: Spec, share: float = ONE_CALL_SHARE) -> Iterator[Examination]:
    """Examines an answer. Inside the `with` block, the examination can make further calls.

    One call may take this `share` of the time limit.
    """
    with running(answer, spec.calling, share * spec.calling.seconds) as runner:
        yield Examination(spec, runner)
