"""The two things that the grader asks of the process that holds a student's function.

Both give plain data. Student code can forge it, so the grader takes no words from `try_cases`,
which sees hidden inputs, and `self_check` can only take points away.
"""

from dataclasses import asdict
from typing import Any

from course.exercises.diagnosis import diagnose
from course.exercises.examination import examining
from course.exercises.libraries import banned_name_used
from course.exercises.reading import Spec
from course.exercises.trial import running

NEEDED_TO_CALL = ("parts", "reader", "compatibility", "banned", "seconds")


def try_cases(function: Any, spec: Spec, cases: list[tuple]) -> dict[str, Any]:
    """The numbers that the function gives for each case. `spec` has only `NEEDED_TO_CALL`."""
    with running(spec) as runner:
        trials = runner.run_all(function, cases)
    return {
        "calls": [(trial.parts, trial.items, bool(trial.changed)) for trial in trials],
        "banned": bool(banned_name_used(function, spec["banned"])),
        "stopped": any(trial.stopped for trial in trials),
    }


def self_check(function: Any, spec: Spec) -> dict[str, Any]:
    """What the notebook's self-check finds: the points of each check, and the mistake."""
    with examining(function, spec) as examination:
        finding = diagnose(examination)
        trials, first = examination.trials, spec["first_example"]
    missing = [t.error.name for t in trials if isinstance(t.error, ModuleNotFoundError)]
    return {
        "earned": [float(result.earned) for result in examination.results],
        "finding": finding and asdict(finding),
        "first_example": trials[first].parts if first in range(len(trials)) else None,
        "missing_module": str(missing[0]) if missing else "",
    }
