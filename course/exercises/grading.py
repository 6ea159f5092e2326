"""An exercise and its hidden test: points from the hidden inputs, and words from the self-check."""

import contextlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from course.exercises import remote
from course.exercises.comparing import agree
from course.exercises.declaration import Declaration, note_modules_with_answers
from course.exercises.differences import Doubt
from course.exercises.evidence.declared import by_numbers
from course.exercises.evidence.results import rule_for
from course.exercises.finding import UNRECOGNISED, Finding, remark_on_altering, together
from course.exercises.recording import Recording, for_students, record
from course.exercises.remote import CallResult, CallResults
from course.exercises.scoring import CheckScore, all_passed, doubt_about, score, total
from course.exercises.spec import Outcomes, Parts, Spec
from course.exercises.trial import Trial, altered_arguments
from course.exercises.ways import with_mistakes
from course.exercises.wrong_answers import wrong_answer_made

# An answer that is only just inside the tolerance on one set of inputs may be just outside it on
# another. Within this factor of the tolerance, either way, the self-check's verdict stands.
BORDERLINE = 4
MOST_SPARE_READINGS = 30
CUT_SHORT = "cut short"


@dataclass(repr=False)
class Report:
    """The value that a hidden test ends with."""

    checks: list[CheckScore]
    mistake: Finding | None = None
    comparison: dict[str, Any] | None = None
    remark: str = ""  # on something that cost no points
    doubt: Doubt | None = None  # why a person has to confirm the points that were lost
    calls: "Calls | None" = None  # those that the points are for

    @property
    def earned(self) -> float:
        """The points of all the checks together."""
        return total(self.checks)

    def __repr__(self) -> str:
        """Just the points, which is how nbgrader reads partial credit."""
        return repr(self.earned)


class RecordedExercise(Declaration):
    """A declaration, with what its reference and its mistakes give."""

    @cached_property
    def recording(self) -> Recording:
        """What the reference gives on all inputs."""
        try:
            return record(self)
        except Exception as error:  # it has run the author's own functions
            error.add_note(f"in exercise {self.key}")
            raise

    @cached_property
    def spec(self) -> Spec:
        """The self-check: public cases, and what the right answer and each mistake give."""
        public = self.recording.public
        try:
            return for_students(self, with_mistakes(self, public, in_pairs=True))
        except Exception as error:  # an edit may fit nowhere
            error.add_note(f"in exercise {self.key}")
            raise

    @property
    def hidden(self) -> Spec:
        """The grader's cases, and what the right answer gives."""
        return self.recording.hidden

    @cached_property
    def hidden_with_mistakes(self) -> Spec:
        """The same with what each mistake gives, for an answer that only the grader finds wrong."""
        return with_mistakes(self, self.hidden, in_pairs=False)

    def grade(self, answer: Any) -> Report:
        """Runs the hidden test in this process. The `repr` of its report is the points earned."""
        return grade_here(self, answer)


def self_checks(*exercises: RecordedExercise) -> dict[str, Spec]:
    """Returns what a notebook's set-up cell hands to SelfCheck, in the order of the notebook."""
    note_modules_with_answers()
    return {exercise.key: exercise.spec for exercise in exercises}


@dataclass
class Calls:
    """The calls of an answer on a spec's cases, as the grader knows them."""

    spec: Spec
    results: CallResults
    trials: list[Trial]

    @classmethod
    def of(cls, spec: Spec, results: CallResults) -> "Calls":
        """Raises ValueError if the results are not one for each case, with the spec's parts."""
        trials = []
        for case, call in zip(spec.cases, results.calls, strict=True):
            spare = call.spare[:MOST_SPARE_READINGS]
            for parts in spare if call.parts is None else [call.parts, *spare]:
                if len(parts) != len(spec.calling.parts):
                    raise ValueError("the wrong number of parts")
            trial = Trial(case, parts=call.parts, spare=spare, changed=call.changed)
            trial.error_name = call.error_name
            trials.append(trial)
        return cls(spec, results, trials)

    @classmethod
    def cut_short(cls, spec: Spec) -> "Calls":
        """Stands for the calls of an answer that ended its process."""
        nothing = [CallResult(error_name=CUT_SHORT) for _ in spec.cases]
        return cls.of(spec, CallResults(nothing, was_stopped=True))

    @property
    def outcomes(self) -> Outcomes:
        """The result for each case."""
        return [trial.parts for trial in self.trials]

    @property
    def any_raised(self) -> bool:
        """Whether a call ended with an error."""
        return any(call.error_name for call in self.results.calls)

    def scores(self, leeway: float = 1) -> list[CheckScore]:
        """Returns the points, with the tolerance multiplied by `leeway`."""
        return score(self.trials, self.spec, self.results.is_banned, leeway)

    @cached_property
    def strict_scores(self) -> list[CheckScore]:
        """The points at the inner edge of the tolerance."""
        return self.scores(1 / BORDERLINE)

    @property
    def is_clearly_right(self) -> bool:
        """Whether they earn full marks whatever the self-check says."""
        return all_passed(self.strict_scores)

    def settled_scores(self, earned_in_public: list[float] | None) -> list[CheckScore]:
        """Returns the points. At the edge of the tolerance, those of the self-check decide."""
        if self.is_clearly_right:
            return self.strict_scores
        scores = self.scores()
        if earned_in_public is None or self.results.was_stopped:
            return scores
        least = self.strict_scores
        most = self.scores(BORDERLINE)
        for position, check in enumerate(self.spec.checks):
            if check.drawn and least[position].earned < most[position].earned:
                has_passed = earned_in_public[position] > round(least[position].earned, 9)
                scores[position] = most[position] if has_passed else least[position]
        return scores

    def report(self, earned_in_public: list[float] | None = None) -> Report:
        """Returns the grade, with no mistake named yet."""
        scores = self.settled_scores(earned_in_public)
        report = Report(scores, doubt=doubt_about(self.trials, scores, self.spec), calls=self)
        if not self.spec.forbids_changes:
            altered = altered_arguments(self.trials, self.spec.parameters)
            report.remark = remark_on_altering(self.spec.name, altered)
        return report


def named_by_numbers(calls: Calls, spec: Spec) -> Finding | None:
    """Names a mistake in the author's words or ours, which quote nothing of these results."""
    outcomes = calls.outcomes
    with contextlib.suppress(Exception), np.errstate(all="ignore"):  # the results may be forged
        if made := wrong_answer_made(calls.trials, spec):
            return Finding(made.name, made.advice, made.reread)
        if declared := together(by_numbers(outcomes, spec, words=())):
            return declared
        if len(spec.calling.parts) == 1 and (rule := rule_for(spec, spec.parameters, outcomes, 0)):
            return Finding(rule.name, "")
    return None


def wrong_only_in_grading(exercise: RecordedExercise, hidden: Calls) -> Finding:
    """Returns the finding for an answer in which the self-check sees nothing wrong."""
    spec = exercise.hidden_with_mistakes
    named = named_by_numbers(hidden, spec) or Finding(UNRECOGNISED, "")
    advice = (
        f"`{spec.name}` is right on the self-check's inputs, but not on all of those used in "
        "grading. It has to work for any input, not only for those that you can see."
    )
    return Finding(named.name, named.advice or advice, named.reread or spec.reread)


def comparison_for(
    exercise: RecordedExercise, first_example: Parts | None
) -> dict[str, Any] | None:
    """Returns the report's figure of their result beside the right one, if it can be drawn."""
    spec = exercise.spec
    if exercise.comparison is None or spec.first_example is None or not first_example:
        return None
    theirs = first_example[0]
    right = spec.right[spec.first_example][0]
    if not isinstance(theirs, np.ndarray) or theirs.dtype.kind not in "if":
        return None
    can_be_drawn = theirs.shape == right.shape and (abs(theirs) < 1e100).all()
    if not can_be_drawn or agree(theirs, right, spec.tolerance):
        return None
    return exercise.comparison(theirs.astype(float), right.astype(float), *exercise.examples[0])


def explained_report(
    exercise: RecordedExercise, hidden: Calls, public: remote.SelfCheckResult | None
) -> Report:
    """Returns the grade with the self-check's words. `public` is None if that was cut short."""
    report = hidden.report(public.earned if public else None)
    if all_passed(report.checks):
        return report
    if public is None:
        return replace(report, mistake=wrong_only_in_grading(exercise, hidden))
    mistake = public.finding or wrong_only_in_grading(exercise, hidden)
    made = wrong_answer_made(hidden.trials, hidden.spec)
    if made and made.earns is not None and made.name not in mistake.name:  # it explains the points
        mistake = Finding(made.name, made.advice, made.reread or exercise.reread)
    comparison = comparison_for(exercise, public.first_example)
    return replace(report, mistake=mistake, comparison=comparison)


def grade_here(exercise: RecordedExercise, answer: Any) -> Report:
    """Grades an answer of this process, as the grader does one of a student's process."""
    if type(answer).__module__.startswith("course.judge"):
        raise NotImplementedError("`EXERCISE.grade(answer)` has to be the test's last line")
    spec = exercise.hidden
    hidden = Calls.of(spec, remote.try_cases(answer, spec.calling, spec.cases, errors=[]))
    if hidden.is_clearly_right:
        return hidden.report()
    return explained_report(exercise, hidden, remote.self_check(answer, exercise.spec))
