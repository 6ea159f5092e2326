"""The two things that the grader asks of the process that holds a student's function.

Both give plain data. Student code can forge it, so the grader takes no words from `try_cases`,
which sees hidden inputs, and `self_check` can only take points away.
"""

from dataclasses import asdict
from typing import Any

from course.exercises.diagnosis import diagnose
from course.exercises.examination import Examination
from course.exercises.libraries import banned_name_used
from course.exercises.packing import unpack_arguments
from course.exercises.reading import Spec, parts_agree
from course.exercises.scoring import BORDERLINE
from course.exercises.trial import running

NEEDED_TO_CALL = ("parts", "reader", "compatibility", "banned", "seconds")
SECONDS_OF_A_SLOW_CALL = 0.025


def try_cases(function: Any, spec: Spec, cases: list[tuple]) -> dict[str, Any]:
    """The numbers that the function gives for each case. `spec` has only `NEEDED_TO_CALL`."""
    with running(spec) as runner:
        trials = runner.run_all(function, cases)
    return {
        "calls": [(trial.parts, trial.items, bool(trial.changed)) for trial in trials],
        "banned": bool(banned_name_used(function, spec["banned"])),
        "stopped": any(trial.stopped for trial in trials),
    }


def self_check(function: Any, spec: Spec, may_skip: bool = False) -> dict[str, Any] | None:
    """What the notebook's self-check finds: the points of each check, and the mistake.

    With `may_skip`, it gives None for a function that is slow and clearly right on the first case.
    """
    with running(spec) as runner:
        trial = runner.run(function, unpack_arguments(spec["cases"][0]))
        if may_skip and trial.seconds > SECONDS_OF_A_SLOW_CALL and spec["checked"] > 1:
            is_right = parts_agree(trial.parts, spec["right"][0], spec, leeway=1 / BORDERLINE)
            if is_right and not trial.changed:
                return None
        examination = Examination(function, spec, runner, [trial])
        finding = diagnose(examination)
        trials, first = examination.trials, spec["first_example"]
    missing = [t.error.name for t in trials if isinstance(t.error, ModuleNotFoundError)]
    return {
        "earned": [float(result.earned) for result in examination.results],
        "finding": finding and asdict(finding),
        "first_example": trials[first].parts if first in range(len(trials)) else None,
        "tried_edits": examination.tried_edits,
        "missing_module": str(missing[0]) if missing else "",
    }
