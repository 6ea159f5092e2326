"""The hidden test: points from the hidden inputs, and words from the self-check."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from course.exercises import remote
from course.exercises.evidence.declared import by_numbers
from course.exercises.finding import UNRECOGNISED, Finding
from course.exercises.reading import Parts, as_numbers, numbers_agree
from course.exercises.scoring import CheckScore, all_passed, score, total
from course.exercises.trial import Trial

if TYPE_CHECKING:
    from course.exercises.declaration import Exercise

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

    def as_dict(self) -> dict[str, Any]:
        """The points alone, as a `Verdict` holds them. Only the grader knows whether the process
        that the words came from had seen a hidden input."""
        return {
            "checks": [asdict(c) | {"skipped": bool(c.skipped_because)} for c in self.checks],
        }


@dataclass
class HiddenRun:
    """What a function gave on an exercise's hidden inputs, from `remote.try_cases`."""

    exercise: "Exercise"
    trials: list[Trial]
    banned: bool
    stopped: bool

    @classmethod
    def read(cls, exercise: "Exercise", reply: Any) -> "HiddenRun":
        """Raises ValueError, TypeError or LookupError if the reply is not what it should be."""

        def checked(parts: Any) -> Parts:
            if len(parts) != len(exercise.parts):
                raise ValueError("the wrong number of parts")
            return list(map(as_numbers, parts))

        trials = [
            Trial(
                case,
                parts=None if parts is None else checked(parts),
                items=list(map(checked, items)),
                changed=[0] if changed else [],
            )
            for case, (parts, items, changed) in zip(
                exercise.hidden[1], reply["calls"], strict=True
            )
        ]
        return cls(exercise, trials, bool(reply["banned"]), bool(reply["stopped"]))

    @classmethod
    def without_results(cls, exercise: "Exercise") -> "HiddenRun":
        """For a function that ended its process."""
        return cls(exercise, [Trial(case) for case in exercise.hidden[1]], False, True)

    def score(self, leeway: float = 1) -> list[CheckScore]:
        """The points, with the tolerance multiplied by `leeway`."""
        return score(self.trials, self.exercise.hidden[0], self.banned, leeway)

    def report_if_clearly_right(self) -> Report | None:
        """Full marks, or None if the self-check has to be heard too."""
        results = self.score(1 / BORDERLINE)
        return Report(results) if all_passed(results) else None

    def report(
        self, earned: list[float] | None, finding: Finding | None, first_example: Any = None
    ) -> Report:
        """The grade, given what `remote.self_check` found. `earned` is None if it was cut short."""
        results = self.score()
        if earned is not None and not self.stopped:
            for place, lenient in enumerate(self.score(BORDERLINE)):
                if callable(self.exercise.checks[place].inputs):
                    results[place] = replace(lenient, earned=min(lenient.earned, earned[place]))
        if all_passed(results):
            return Report(results)
        return Report(results, finding or self._seen_in_hidden(), self._compare(first_example))

    def _seen_in_hidden(self) -> Finding:
        """Only the author's words and ours can be used here."""
        spec = self.exercise.hidden[0] | {"mistakes": self.exercise.hidden_mistakes}
        named = by_numbers([trial.parts for trial in self.trials], spec, names_used=set())
        return named or Finding(
            UNRECOGNISED,
            f"`{spec['function']}` is right on the self-check's inputs, but not on all of those "
            "used in grading. It has to work for any input, not only for those that you can see.",
            self.exercise.reread,
        )

    def _compare(self, parts: Any) -> dict[str, Any] | None:
        exercise, spec = self.exercise, self.exercise.spec
        if exercise.comparison is None or not parts:
            return None
        theirs, right = parts[0], np.array(spec["right"][spec["first_example"]][0], float)
        drawable = theirs.shape == right.shape and (abs(theirs) < 1e100).all()
        if not drawable or numbers_agree(theirs, right, spec):
            return None
        return exercise.comparison(theirs, right, *exercise.examples[0])


def grade_here(exercise: "Exercise", function: Any) -> Report:
    """Grades a function of this process, as the grader does one of a student's process."""
    run = HiddenRun.read(exercise, remote.try_cases(function, *exercise.hidden))
    if report := run.report_if_clearly_right():
        return report
    public = remote.self_check(function, exercise.spec)
    finding = public["finding"] and Finding(**public["finding"])
    return run.report(public["earned"], finding, public["first_example"])
