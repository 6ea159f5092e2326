"""Grades an answer: the points come from hidden inputs, and the words from the self-check.

Staff only. A *spec* holds a set of inputs, the *cases*, with their right results. The grader has
the student's process call the answer on the hidden cases, and scores here what comes back. Nothing
that was made from a hidden input is ever quoted to a student.
"""

import contextlib
from collections import UserDict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from course.exercises import remote
from course.exercises.comparing import readings_agree
from course.exercises.declaration import Declaration, note_modules_with_answers
from course.exercises.differences import ResultDoubt
from course.exercises.evidence.declared import mistakes_by_parts, mistakes_by_results
from course.exercises.evidence.relations import relation_finding
from course.exercises.finding import UNRECOGNISED, Finding, merge_findings, remark_on_altering
from course.exercises.recording import Recording, for_students, record
from course.exercises.remote import CallResult, CallResults
from course.exercises.scoring import CheckScore, all_passed, doubt_about_scores, score_trials, total
from course.exercises.spec import Outcomes, Parts, Spec
from course.exercises.trial import Trial, altered_arguments
from course.exercises.variants import with_mistakes
from course.exercises.wrong_answers import wrong_answer_made

# An answer that is only just inside the tolerance on one set of inputs may be just outside it on
# another. Within this factor of the tolerance, either way, the self-check's verdict stands.
BORDERLINE = 4
MOST_TRIMMED_READINGS = 30
CUT_SHORT = "cut short"


@dataclass(repr=False)
class Report:
    """Holds the grade of one exercise. It is the value that a hidden test ends with."""

    checks: list[CheckScore]
    mistake: Finding | None = None
    comparison: dict[str, Any] | None = None
    remark: str = ""  # on something that cost no points
    doubt: ResultDoubt | None = None  # why a person has to confirm the points that were lost
    calls: "Calls | None" = None  # those that the points are for

    @property
    def earned(self) -> float:
        """Returns the points of all the checks together."""
        return total(self.checks)

    def __repr__(self) -> str:
        """Returns just the points, which is how nbgrader reads partial credit."""
        return repr(self.earned)


class RecordedExercise(Declaration):
    """Adds to a declaration what its right answer and its mistakes give, on first use."""

    @cached_property
    def recording(self) -> Recording:
        """Returns what the right answer gives on all inputs, public and hidden."""
        try:
            return record(self)
        except Exception as error:  # it has run the author's own functions
            error.add_note(f"in exercise {self.key}")
            raise

    @cached_property
    def spec(self) -> Spec:
        """Returns the self-check's cases, with what the right answer and each mistake give."""
        public = self.recording.public
        try:
            return for_students(self, with_mistakes(self, public, in_pairs=True))
        except Exception as error:  # an edit may fit nowhere
            error.add_note(f"in exercise {self.key}")
            raise

    @property
    def hidden(self) -> Spec:
        """Returns the grader's cases, with what the right answer gives."""
        return self.recording.hidden

    @cached_property
    def hidden_with_mistakes(self) -> Spec:
        """Returns `hidden` with what each mistake gives. Only a rare answer needs that."""
        return with_mistakes(self, self.hidden, in_pairs=False)

    def grade(self, answer: Any) -> Report:
        """Runs the hidden test in this process. The `repr` of its report is the points earned."""
        return grade_here(self, answer)


class SpecsByKey(UserDict):
    """Holds exercises by their keys, and gives the spec of the one that is asked for.

    A spec can take seconds to make. A release loads every assignment's modules, to learn which of
    them hold answers, but it needs only its own specs.
    """

    def __getitem__(self, key: str) -> Spec:
        return self.data[key].spec


def self_checks(*exercises: RecordedExercise) -> SpecsByKey:
    """Returns what a notebook's set-up cell hands to SelfCheck, in the order of the notebook."""
    note_modules_with_answers()
    return SpecsByKey({exercise.key: exercise for exercise in exercises})


@dataclass
class Calls:
    """Holds the calls of an answer on a spec's cases, as the grader knows them, and scores them."""

    spec: Spec
    results: CallResults
    trials: list[Trial]

    @classmethod
    def of(cls, spec: Spec, results: CallResults) -> "Calls":
        """Returns the calls that a student's process has reported, which it may have forged.

        Raises ValueError unless there is one for each case, with as many parts as the spec has.
        """
        trials = []
        for case, call in zip(spec.cases, results.calls, strict=True):
            trimmed = call.trimmed[:MOST_TRIMMED_READINGS]
            readings = trimmed if call.parts is None else [call.parts, *trimmed]
            if any(len(parts) != len(spec.calling.parts) for parts in readings):
                raise ValueError("the wrong number of parts")
            trial = Trial(
                case,
                parts=call.parts,
                trimmed=trimmed,
                changed=call.changed,
                error_name=call.error_name,
            )
            trials.append(trial)
        return cls(spec, results, trials)

    @classmethod
    def cut_short(cls, spec: Spec) -> "Calls":
        """Returns calls without results, for an answer that ended its process."""
        nothing = [CallResult(error_name=CUT_SHORT) for _ in spec.cases]
        return cls.of(spec, CallResults(nothing, was_stopped=True))

    @property
    def outcomes(self) -> Outcomes:
        """Returns the result for each case, or None where there is none."""
        return [trial.parts for trial in self.trials]

    @property
    def any_raised(self) -> bool:
        """Says whether a call ended with an error."""
        return any(call.error_name for call in self.results.calls)

    def scores(self, leeway: float = 1) -> list[CheckScore]:
        """Returns the points, with the tolerance multiplied by `leeway`."""
        return score_trials(self.trials, self.spec, self.results.is_banned, leeway)

    @cached_property
    def strict_scores(self) -> list[CheckScore]:
        """Returns the points under a tolerance that is `BORDERLINE` times tighter."""
        return self.scores(1 / BORDERLINE)

    @property
    def is_clearly_right(self) -> bool:
        """Says whether the calls earn full marks, whatever the self-check says."""
        return all_passed(self.strict_scores)

    def settled_scores(self, earned_in_public: list[float] | None) -> list[CheckScore]:
        """Returns the points. At the edge of the tolerance, those of the self-check decide.

        `earned_in_public` has the self-check's points for each check, or is None if it has not run.
        """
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
        report = Report(
            scores, doubt=doubt_about_scores(self.trials, scores, self.spec), calls=self
        )
        if not self.spec.forbids_changes:
            altered = altered_arguments(self.trials, self.spec.parameters)
            report.remark = remark_on_altering(self.spec.name, altered)
        return report


def named_by_numbers(calls: Calls, spec: Spec) -> Finding | None:
    """Returns the mistake that these results show, in words that quote nothing of them."""
    outcomes = calls.outcomes
    with contextlib.suppress(Exception), np.errstate(all="ignore"):  # the results may be forged
        if made := wrong_answer_made(calls.trials, spec):
            return Finding(made.name, made.advice, made.reread)
        if declared := merge_findings(mistakes_by_results(outcomes, spec, identifiers=())):
            return declared
        if declared := merge_findings(mistakes_by_parts(outcomes, spec, identifiers=())):
            return declared
        if len(spec.calling.parts) == 1:
            relation = relation_finding(spec, spec.parameters, outcomes, part=0)
            if relation:
                return Finding(relation.name, "")  # its advice may hold a number from the results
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
    if not can_be_drawn or readings_agree(theirs, right, spec.tolerance):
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
    # A mistake that has decided the points has to be named, or they would make no sense.
    if made and made.earns is not None and made.name not in mistake.name:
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
