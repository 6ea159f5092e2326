"""An exercise and its hidden test: points from the hidden inputs, and words from the self-check."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from course.exercises import recording, remote
from course.exercises.comparing import agree
from course.exercises.declaration import Declaration
from course.exercises.evidence.declared import by_numbers
from course.exercises.finding import UNRECOGNISED, Finding, together
from course.exercises.scoring import CheckScore, all_passed, score, total
from course.exercises.spec import Parts, Spec
from course.exercises.trial import Trial

# An answer that is only just inside the tolerance on one set of inputs may be just outside it on
# another. Within this factor of the tolerance, either way, the self-check's verdict stands.
BORDERLINE = 4


@dataclass(repr=False)
class Report:
    """The value that a hidden test ends with."""

    checks: list[CheckScore]
    mistake: Finding | None = None
    comparison: dict[str, Any] | None = None

    @property
    def earned(self) -> float:
        """The points of all the checks together."""
        return total(self.checks)

    def __repr__(self) -> str:
        """Just the points, which is how nbgrader reads partial credit."""
        return repr(self.earned)


class Exercise(Declaration):
    """A function, class or variable for students to write."""

    @cached_property
    def spec(self) -> Spec:
        """The self-check: public cases, and what the right answer and each mistake give."""
        return recording.public_spec(self)

    @cached_property
    def hidden(self) -> Spec:
        """The grader's cases, and what the right answer gives."""
        return recording.hidden_spec(self)

    @cached_property
    def hidden_with_mistakes(self) -> Spec:
        """Needed only for an answer that passes on the public cases alone."""
        return recording.with_mistakes(self, self.hidden)

    def grade(self, answer: Any) -> Report:
        """The hidden test, run in this process. Its `repr` is the points earned."""
        return grade_here(self, answer)


def self_checks(*exercises: Exercise) -> dict[str, Spec]:
    """What a notebook's set-up cell hands to SelfCheck, in the order of the notebook."""
    specs = {}
    for exercise in exercises:
        try:
            specs[exercise.key] = exercise.spec
        except Exception as error:  # it has run the author's own functions
            error.add_note(f"in exercise {exercise.key}")
            raise
    return specs


@dataclass
class HiddenRun:
    """What an answer gave on an exercise's hidden inputs, from `remote.try_cases`."""

    exercise: Exercise
    trials: list[Trial]
    banned: bool
    stopped: bool

    @classmethod
    def read(cls, exercise: Exercise, reply: Any) -> "HiddenRun":
        """Raises if the reply is not what it should be."""

        def checked(parts: Any) -> Parts:
            if not isinstance(parts, list) or len(parts) != len(exercise.parts):
                raise ValueError("the wrong number of parts")
            return parts

        trials = []
        for case, (parts, spare, changed) in zip(
            exercise.hidden.cases, reply["calls"], strict=True
        ):
            trial = Trial(case, spare=[checked(other) for other in spare[:30]])
            trial.parts = None if parts is None else checked(parts)
            trial.changed = [0] if changed else []
            trials.append(trial)
        return cls(exercise, trials, bool(reply["banned"]), bool(reply["stopped"]))

    @classmethod
    def without_results(cls, exercise: Exercise) -> "HiddenRun":
        """For an answer that ended its process."""
        return cls(exercise, [Trial(case) for case in exercise.hidden.cases], False, True)

    def score(self, leeway: float = 1) -> list[CheckScore]:
        """The points, with the tolerance multiplied by `leeway`."""
        return score(self.trials, self.exercise.hidden, self.banned, leeway)

    def report_if_clearly_right(self) -> Report | None:
        """Full marks, or None if the self-check has to be heard too."""
        scores = self.score(1 / BORDERLINE)
        return Report(scores) if all_passed(scores) else None

    def report(
        self, earned: list[float] | None, finding: Finding | None, first_example: Any = None
    ) -> Report:
        """The grade, given what `remote.self_check` found. `earned` is None if it was cut short."""
        scores = self.score()
        if earned is not None and not self.stopped:
            bounds = zip(self.score(1 / BORDERLINE), self.score(BORDERLINE), strict=True)
            for place, (least, most) in enumerate(bounds):
                if least.earned < most.earned and self.exercise.hidden.checks[place].drawn:
                    scores[place] = most if earned[place] > least.earned else least
        if all_passed(scores):
            return Report(scores)
        return Report(scores, finding or self._seen_in_hidden(), self._compare(first_example))

    def _seen_in_hidden(self) -> Finding:
        """Only the author's words and ours can be used here."""
        spec = self.exercise.hidden_with_mistakes
        try:
            named = together(by_numbers([trial.parts for trial in self.trials], spec, words=()))
        except (TypeError, ValueError):  # a forged reply
            named = None
        advice = f"`{spec.name}` is right on the self-check's inputs, but not on all of those used "
        advice += "in grading. It has to work for any input, not only for those that you can see."
        found = named or Finding(UNRECOGNISED, advice)
        return Finding(found.name, found.advice, found.reread or spec.reread)

    def _compare(self, parts: Any) -> dict[str, Any] | None:
        exercise, spec = self.exercise, self.exercise.spec
        if exercise.comparison is None or spec.first_example is None or not parts:
            return None
        theirs, right = parts[0], spec.right[spec.first_example][0]
        is_numbers = isinstance(theirs, np.ndarray) and theirs.dtype.kind == "f"
        if not (is_numbers and theirs.shape == right.shape and (abs(theirs) < 1e100).all()):
            return None
        if agree(theirs, right, spec.tolerance):
            return None
        return exercise.comparison(theirs, right, *exercise.examples[0])


def grade_here(exercise: Exercise, answer: Any) -> Report:
    """Grades an answer of this process, as the grader does one of a student's process."""
    if type(answer).__module__.startswith("course.judge"):
        raise NotImplementedError("`EXERCISE.grade(answer)` has to be the test's last line")
    hidden, _ = remote.try_cases(answer, exercise.hidden.calling, exercise.hidden.cases, [])
    run = HiddenRun.read(exercise, hidden)
    if report := run.report_if_clearly_right():
        return report
    public, _ = remote.self_check(answer, exercise.spec)
    finding = public["finding"] and Finding(**public["finding"])
    return run.report(public["earned"], finding, public["first_example"])
