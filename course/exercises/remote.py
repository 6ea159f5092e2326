"""The two things that the grader asks of the process that holds a student's answer.

Each gives plain data, and the errors that the answer raised. Student code can forge the data, so
the grader takes no words from `try_cases`, which sees hidden inputs, and `self_check` only decides
a result that is at the edge of the tolerance.
"""

from dataclasses import asdict, replace
from typing import Any

from course.exercises.diagnosis import diagnose
from course.exercises.examination import examining
from course.exercises.reach import banned_name_used, names_used
from course.exercises.selfcheck import picture_of
from course.exercises.spec import Calling, Spec
from course.exercises.trial import Trial, running

Told = tuple[dict[str, Any], list[BaseException]]


def errors_of(trials: list[Trial]) -> list[BaseException]:
    """What the answer raised, or the reader did."""
    return [error for trial in trials if (error := trial.error or trial.reading_error)]


def try_cases(answer: Any, calling: Calling, cases: list[tuple], earlier: list[str]) -> Told:
    """What the answer gives for each case, and which of the `earlier` answers it uses."""
    with running(answer, calling) as runner:
        trials = runner.run_all(cases)
    reply = {
        "calls": [(trial.parts, trial.spare, bool(trial.changed)) for trial in trials],
        "banned": bool(banned_name_used(answer, calling.banned)),
        "uses": names_used(answer, earlier),
        "stopped": any(trial.stopped for trial in trials),
    }
    return reply, errors_of(trials)


def self_check(answer: Any, spec: Spec) -> Told:
    """What the notebook's self-check finds: the points of each check, and the mistake."""
    with examining(answer, spec, share=1) as exam:
        finding = diagnose(exam)
        if finding and finding.evidence and (picture := picture_of(exam)):
            finding = replace(finding, evidence=f"{picture.text}\n\n{finding.evidence}")
    trials, first = exam.trials, spec.first_example
    missing = [t.error.name for t in trials if isinstance(t.error, ModuleNotFoundError)]
    reply = {
        "earned": [float(score.earned) for score in exam.scores],
        "finding": finding and asdict(finding),
        "first_example": trials[first].parts if first is not None and first < len(trials) else None,
        "missing_module": str(missing[0]) if missing else "",
    }
    return reply, []
