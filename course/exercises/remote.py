"""Does the two things that the grader asks of the process that holds a student's answer.

Student code can forge the replies. So the grader takes no words from `try_cases`, which sees hidden
inputs, and `self_check` decides only a result that is at the edge of the tolerance.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from course.exercises.diagnosis import diagnose
from course.exercises.evidence.unfinished import is_attempted
from course.exercises.examination import examining
from course.exercises.finding import Finding
from course.exercises.judgement import picture_of
from course.exercises.reach import banned_name_used
from course.exercises.reading import RECORDS
from course.exercises.spec import Calling, Parts, Spec
from course.exercises.trial import running

LONGEST_TEXT = 200


@dataclass
class CallResult:
    """Holds what one call gave. The fields are those of a `Trial` that may leave the process."""

    parts: Parts | None = None
    trimmed: list[Parts] = field(default_factory=list)
    changed: list[int] = field(default_factory=list)
    error_name: str = ""


@dataclass
class CallResults:
    """Holds what an answer gave for each input."""

    calls: list[CallResult]
    is_banned: bool = False  # it has a library do the work
    was_stopped: bool = False  # it ran out of time or memory


@dataclass
class SelfCheckResult:
    """Holds what the notebook's self-check finds."""

    earned: list[float]  # by each check
    finding: Finding | None
    is_attempted: bool
    first_example: Parts | None  # the result that the report's figure shows
    missing_module: str  # one that the answer could not import
    calls: list[CallResult]
    error_texts: list[str]
    printed: str  # the start of it


REPLY_TYPES = {
    kind.__name__: kind for kind in (*RECORDS, CallResult, CallResults, SelfCheckResult, Finding)
}


def refer_to_record(record: Any) -> tuple[str, dict[str, Any]]:
    """Returns the reference by which one of the `REPLY_TYPES` is encoded."""
    return type(record).__name__, vars(record)


def resolve_record(reference: Any) -> Any:
    """Returns the record that `refer_to_record` referred to. It makes only `REPLY_TYPES`."""
    name, fields = reference
    return REPLY_TYPES[name](**fields)


def try_cases(
    answer: Any, calling: Calling, cases: list[tuple], errors: list[BaseException]
) -> CallResults:
    """Calls the answer on each case, and adds to `errors` what it or the reader raises."""
    with running(answer, calling) as runner:
        trials = runner.run_all(cases)
    calls = []
    for trial in trials:
        calls.append(CallResult(trial.parts, trial.trimmed, trial.changed, trial.error_name))
        if error := trial.error or trial.reading_error:
            errors.append(error)
    is_banned = bool(banned_name_used(answer, calling.banned))
    return CallResults(calls, is_banned, any(trial.stopped for trial in trials))


def error_text(error: BaseException, longest: int) -> str:
    """Returns the start of an exception's message."""
    try:
        return str(error)[:longest]
    except Exception:  # a student's exception class may have a faulty `__str__`
        return ""


def self_check(answer: Any, spec: Spec) -> SelfCheckResult:
    """Runs the self-check on the answer, and returns what it finds without showing it."""
    with examining(answer, spec, share=1) as exam:
        finding = diagnose(exam)
        if finding and finding.evidence:
            picture = picture_of(exam)
            if picture:
                finding = replace(finding, evidence=f"{picture.text}\n\n{finding.evidence}")
    first_example = None
    if spec.first_example is not None and spec.first_example < len(exam.trials):
        first_example = exam.trials[spec.first_example].parts
    errors = [trial.error for trial in exam.trials]
    missing = [error.name for error in errors if isinstance(error, ModuleNotFoundError)]
    return SelfCheckResult(
        earned=[float(score.earned) for score in exam.scores],
        finding=finding,
        is_attempted=is_attempted(exam),
        first_example=first_example,
        missing_module=str(missing[0]) if missing else "",
        calls=[CallResult(trial.parts, error_name=trial.error_name) for trial in exam.trials],
        error_texts=sorted({error_text(error, LONGEST_TEXT) for error in errors if error}),
        printed="".join(trial.printed for trial in exam.trials)[:LONGEST_TEXT],
    )
