"""Finds each declared mistake that could never be named, and says what to do. Staff only.

A release runs this, and so does the preview in an author's notebook. A mistake is made by its
*variants*: edits of the right answer, wrong functions, or a wrong answer that was pasted in.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from course.exercises import remote
from course.exercises.comparing import agreement_by_case
from course.exercises.declaration import Mistake, PastedAnswer
from course.exercises.evidence.declared import explanations_of, mistakes_by_results
from course.exercises.examination import examining
from course.exercises.grading import Calls, RecordedExercise
from course.exercises.judgement import Judgement, foretells_points, judgement_of
from course.exercises.scoring import all_passed, total
from course.exercises.solvers import SECONDS_PER_VARIANT, has_wrong_result, results_of_variant
from course.exercises.spec import Spec
from course.exercises.trial import Trial
from course.exercises.wrong_answers import wrong_answers_like

NOT_TOLD_APART = (
    "gives the right result for every input, so it would earn full marks. Add an input on which it "
    "is wrong, or delete it."
)
ONLY_IN_GRADING = (
    "is caught only by the grader's inputs, so the self-check would call it right. Add an input on "
    "which it is wrong in every draw."
)
NOT_IN_EXAMPLES = (
    "is caught only by the grader's inputs, so students hear of it only in their reports. Add an "
    "input on which it is wrong to `examples`."
)
ONLY_IN_SELF_CHECK = (
    "is not caught by the grader's inputs, so it would earn full marks. Add an input on which it "
    "is wrong in every draw."
)
NOT_RECOGNISABLE = "has nothing to be recognised by. Paste a wrong answer below it, or delete it."


@dataclass(frozen=True)
class Problem:
    """Holds a sentence for the author. If it `is_fault`, it stops the release."""

    text: str
    is_fault: bool


def always_raises(error: BaseException | None) -> str:
    """Completes a sentence about a wrong answer that raises for every input."""
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return f"cannot run ({cause}). Mend it, or give `error=` if that error is its sign."


def same_as_rival(rival: str) -> str:
    """Completes a sentence about a wrong answer that gives the same results as another one."""
    return (
        f"gives the same results as '{rival}', so neither can be named. Add an input that tells "
        "them apart, or delete one."
    )


@dataclass(frozen=True)
class CheckedAnswer:
    """Holds what the self-check and the grader make of a wrong answer that was pasted in."""

    judgement: Judgement
    trials: list[Trial]  # the self-check's
    hidden: Calls

    @classmethod
    def of(cls, pasted: PastedAnswer, public: Spec, hidden: Spec) -> "CheckedAnswer":
        """Checks and grades the answer as if a student had written it."""
        calling = replace(hidden.calling, seconds=SECONDS_PER_VARIANT)
        with pasted.in_place() as answer:
            with examining(answer, replace(public, calling=calling), share=1) as exam:
                judgement = judgement_of(exam)
            results = remote.try_cases(answer, calling, hidden.cases, errors=[])
        return cls(judgement, exam.trials, Calls.of(hidden, results))


def problem_of_pasted(mistake: Mistake, checked: CheckedAnswer, spec: Spec) -> Problem | None:
    """Returns what keeps a pasted answer from being named, and from earning what it says."""
    finding = checked.judgement.finding
    graded = checked.hidden.scores()
    if finding is None and all_passed(graded):
        return Problem(NOT_TOLD_APART, is_fault=True)
    if finding is None:
        if foretells_points(spec):  # then its "right" would be a broken promise
            return Problem(ONLY_IN_GRADING, is_fault=True)
        return Problem(NOT_IN_EXAMPLES, is_fault=False)
    if mistake.name not in finding.name.split("; "):
        if all(trial.error for trial in checked.trials):
            return Problem(always_raises(checked.trials[0].error), is_fault=True)
        for rival in wrong_answers_like(checked.trials, spec):
            if rival.name != mistake.name:
                return Problem(same_as_rival(rival.name), is_fault=True)
        text = f"is never named, because the self-check says '{finding.name}' of it. Delete it."
        return Problem(text, is_fault=mistake.earns is not None)
    if all_passed(graded):
        return Problem(ONLY_IN_SELF_CHECK, is_fault=True)
    earned = {total(graded), total(checked.judgement.scores)}
    if mistake.earns is not None and earned != {round(mistake.earns * spec.points, 6)}:
        because = graded[0].skipped_because or "Not every draw tells it from the other mistakes."
        text = f"cannot earn its share. {because} Add an input that shows it, or take `earns` out."
        return Problem(text, is_fault=True)
    return None


def problem_of_variant(exercise: RecordedExercise, mistake: Mistake, variant: Any) -> str:
    """Completes a sentence on why an edit or a function is never named. It may be empty."""
    spec = exercise.spec
    results = results_of_variant(exercise, variant, spec)
    if not has_wrong_result(results.outcomes, spec):
        if results.first_error:
            return always_raises(results.first_error)
        hidden = results_of_variant(exercise, variant, exercise.hidden)
        if not has_wrong_result(hidden.outcomes, exercise.hidden):
            return NOT_TOLD_APART
        return NOT_IN_EXAMPLES  # with a full self-check, `problem_of_draws` has refused it

    named = mistakes_by_results(results.outcomes, spec, mistake.mentions)
    if any(finding.name == mistake.name for finding in named):
        return ""
    for rival, *others in explanations_of(results.outcomes, spec, mistake.mentions):
        is_one_declared_mistake = not others and not rival.is_misreading
        if is_one_declared_mistake and rival.name != mistake.name:
            return same_as_rival(rival.name)
    return always_raises(results.first_error)


def problem_of_draws(exercise: RecordedExercise, variant: Any) -> str:
    """Completes a sentence on a variant that only one of the self-check and the grader catches."""
    is_caught = []
    for spec in (exercise.spec, exercise.hidden):
        outcomes = results_of_variant(exercise, variant, spec).outcomes
        are_right = list(agreement_by_case(outcomes, spec.right, spec.tolerance))
        is_caught.append(not all(are_right[: spec.checked]))
    in_self_check, in_grading = is_caught
    if in_self_check and not in_grading:
        return ONLY_IN_SELF_CHECK
    if in_grading and not in_self_check:
        return ONLY_IN_GRADING
    return ""


def problem_of(exercise: RecordedExercise, mistake: Mistake) -> Problem | None:
    """Returns what keeps a mistake from being named, or from losing points.

    One variant that is named is enough, but the self-check and the grader have to agree on all.
    """
    for variant in mistake.variants:
        if isinstance(variant, PastedAnswer):
            checked = CheckedAnswer.of(variant, exercise.spec, exercise.hidden)
            return problem_of_pasted(mistake, checked, exercise.spec)

    if foretells_points(exercise.spec):
        for variant in mistake.variants:
            if text := problem_of_draws(exercise, variant):
                return Problem(text, is_fault=True)

    # These are recognised by something other than their results, so they cannot be tried here.
    if any([mistake.seen, mistake.error, mistake.only_on, mistake.shows, mistake.calls]):
        return None
    if mistake.mentions and not mistake.variants:
        return None

    texts = []
    for variant in mistake.variants:
        text = problem_of_variant(exercise, mistake, variant)
        if not text:
            return None
        texts.append(text)
    # A share that is never given is a wrong score. Otherwise only a name goes unsaid.
    return Problem(texts[0] if texts else NOT_RECOGNISABLE, is_fault=mistake.earns is not None)


def problems_of(exercise: RecordedExercise) -> Iterator[Problem]:
    """Yields a problem for each of the exercise's mistakes that has one."""
    for mistake in exercise.mistakes:
        if problem := problem_of(exercise, mistake):
            subject = f"the mistake '{mistake.name}' in `{exercise.hidden.name}`"
            yield replace(problem, text=f"{subject} {problem.text}")
