"""Finds each declared mistake that could never be named, and says what to do. Staff only."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from course.exercises import remote
from course.exercises.comparing import parts_agree
from course.exercises.declaration import Mistake
from course.exercises.evidence.declared import by_numbers, explanations_of
from course.exercises.examination import examining
from course.exercises.grading import Calls, RecordedExercise
from course.exercises.pasted import Pasted
from course.exercises.recording import SECONDS_A_WAY, Results, results_of_way
from course.exercises.scoring import all_passed, total
from course.exercises.selfcheck import Judgement, foretells_points, judgement_of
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
NO_SIGN = "has nothing to be recognised by. Paste a wrong answer below it, or delete it."


@dataclass(frozen=True)
class Problem:
    """A sentence for the author. A fault stops the release."""

    text: str
    is_fault: bool


def cannot_run(error: BaseException | None) -> str:
    """Completes a sentence about a wrong answer that raises for every input."""
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return f"cannot run ({cause}). Mend it, or give `error=` if that error is its sign."


def twin_of(rival: str) -> str:
    """Completes a sentence about a wrong answer that no input tells from another."""
    return (
        f"gives the same results as '{rival}', so neither can be named. Add an input that tells "
        "them apart, or delete one."
    )


@dataclass(frozen=True)
class Rehearsal:
    """What the self-check and the grader make of an answer that an author has pasted in."""

    judgement: Judgement
    trials: list[Trial]  # the self-check's
    hidden: Calls

    @classmethod
    def of(cls, pasted: Pasted, public: Spec, hidden: Spec) -> "Rehearsal":
        """Checks and grades the answer as if a student had written it."""
        calling = replace(hidden.calling, seconds=SECONDS_A_WAY)
        with pasted.in_place() as answer:
            with examining(answer, replace(public, calling=calling), share=1) as exam:
                judgement = judgement_of(exam)
            results = remote.try_cases(answer, calling, hidden.cases, errors=[])
        return cls(judgement, exam.trials, Calls.of(hidden, results))


def problem_of_pasted(mistake: Mistake, rehearsal: Rehearsal, spec: Spec) -> Problem | None:
    """Returns what keeps a pasted answer from being named, and from earning what it says."""
    finding = rehearsal.judgement.finding
    graded = rehearsal.hidden.scores()
    if finding is None and all_passed(graded):
        return Problem(NOT_TOLD_APART, is_fault=True)
    if finding is None:
        is_promise = foretells_points(spec)
        return Problem(ONLY_IN_GRADING if is_promise else NOT_IN_EXAMPLES, is_fault=is_promise)
    if mistake.name not in finding.name.split("; "):
        if all(trial.error for trial in rehearsal.trials):
            return Problem(cannot_run(rehearsal.trials[0].error), is_fault=True)
        for rival in wrong_answers_like(rehearsal.trials, spec):
            if rival.name != mistake.name:
                return Problem(twin_of(rival.name), is_fault=True)
        text = f"is never named, because the self-check says '{finding.name}' of it. Delete it."
        return Problem(text, is_fault=mistake.earns is not None)
    if all_passed(graded):
        return Problem(ONLY_IN_SELF_CHECK, is_fault=True)
    earned = {total(graded), total(rehearsal.judgement.scores)}
    if mistake.earns is not None and earned != {round(mistake.earns * spec.points, 6)}:
        because = graded[0].skipped_because or "Not every draw tells it from the other mistakes."
        text = f"cannot earn its share. {because} Add an input that shows it, or take `earns` out."
        return Problem(text, is_fault=True)
    return None


def is_wrong(results: Results, spec: Spec) -> bool:
    """Says whether any result that a way gives is not the right one."""
    pairs = zip(results.outcomes, spec.right, strict=True)
    return any(parts and not parts_agree(parts, right, spec.tolerance) for parts, right in pairs)


def problem_of_way(exercise: RecordedExercise, mistake: Mistake, way: Any) -> str:
    """Completes a sentence about an edit or a function that is never named. It may be empty."""
    spec = exercise.spec
    results = results_of_way(exercise, way, spec)
    if not is_wrong(results, spec):
        if error := next(filter(None, results.errors), None):
            return cannot_run(error)
        hidden = results_of_way(exercise, way, exercise.hidden)
        if not is_wrong(hidden, exercise.hidden):
            return NOT_TOLD_APART
        return ONLY_IN_GRADING if foretells_points(spec) else NOT_IN_EXAMPLES
    named = by_numbers(results.outcomes, spec, mistake.mentions)
    if any(finding.name == mistake.name for finding in named):
        return ""
    for rival, *others in explanations_of(results.outcomes, spec, mistake.mentions):
        if rival.name != mistake.name and not (others or rival.is_general):
            return twin_of(rival.name)
    return cannot_run(next(filter(None, results.errors), None))


def problem_of(exercise: RecordedExercise, mistake: Mistake) -> Problem | None:
    """Returns what keeps a mistake from being named. One way that works is enough."""
    for way in mistake.ways:
        if isinstance(way, Pasted):
            rehearsal = Rehearsal.of(way, exercise.spec, exercise.hidden)
            return problem_of_pasted(mistake, rehearsal, exercise.spec)
    signs = [mistake.seen, mistake.error, mistake.only_on, mistake.shows, mistake.calls]
    if any(signs) or (mistake.mentions and not mistake.ways):
        return None
    texts = []
    for way in mistake.ways:
        text = problem_of_way(exercise, mistake, way)
        if not text:
            return None
        texts.append(text)
    # A share that is never given is a wrong score. Otherwise only a name goes unsaid.
    return Problem(texts[0] if texts else NO_SIGN, is_fault=mistake.earns is not None)


def problems_of(exercise: RecordedExercise) -> Iterator[Problem]:
    """Yields a problem for each of the exercise's mistakes that has one."""
    for mistake in exercise.mistakes:
        if problem := problem_of(exercise, mistake):
            subject = f"the mistake '{mistake.name}' in `{exercise.hidden.name}`"
            yield replace(problem, text=f"{subject} {problem.text}")
