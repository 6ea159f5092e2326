"""Works out what to say of a wrong answer whose code uses a wrong answer to an earlier exercise.

Grading tries it with a right earlier answer. The self-check has none, so it watches whether the
earlier answer takes part at all. The `exam` is the record of the later answer's run.
"""

import traceback
from collections.abc import Iterable
from dataclasses import dataclass, replace

from course.exercises.examination import Examination
from course.exercises.finding import Finding, builds_on, merge_findings
from course.exercises.judgement import Judgement
from course.exercises.reach import global_names_in_lines, may_remember
from course.exercises.scoring import total
from course.exercises.spec import Spec
from course.exercises.trial import names_called
from course.exercises.wrong_answers import wrong_answer_made
from course.text.names import Dependencies

ON_ITS_OWN = "Grading judges this exercise on its own, so that mistake costs you points only once."


@dataclass(frozen=True)
class WrongEarlierAnswer:
    """Describes an earlier exercise whose wrong answer is used by the one that is checked."""

    spec: Spec
    is_attempted: bool


def names_taking_part(exam: Examination, case: int, dependencies: Dependencies) -> set[str]:
    """Returns the notebook's names on which the answer's result for one case can depend."""
    looked_up = set(names_called(exam.spec.calling))
    lines_run = None if may_remember(exam.answer) else exam.lines_run(case)
    if lines_run is None:
        return dependencies.behind(looked_up)

    entered = set()
    for function, lines in lines_run.items():
        looked_up |= global_names_in_lines(function, lines)
        entered.add(function.co_qualname.partition(".")[0])
    # What was not seen to run may have run in another thread, or have its result from a cache.
    names = looked_up | dependencies.behind(looked_up - entered)
    for name in looked_up:
        names |= dependencies.made_from(name)
    return names


def answers_taking_part(
    earlier: list[WrongEarlierAnswer],
    exam: Examination,
    cases: Iterable[int],
    dependencies: Dependencies,
) -> list[WrongEarlierAnswer]:
    """Returns those of the earlier answers on which the result for any of the cases can depend."""
    names: set[str] = set()
    for case in cases:
        if all(answer.spec.name in names for answer in earlier):
            break
        names |= names_taking_part(exam, case, dependencies)
    return [answer for answer in earlier if answer.spec.name in names]


def has_own_undefined_name(exam: Examination) -> bool:
    """Says whether the error in the message is an undefined name in the answer's own function."""
    error = exam.trials[exam.shown_case].error
    if error is None or type(error) is not NameError:
        return False
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    return frame.f_code.co_qualname.partition(".")[0] == exam.name


def waiting_finding(earlier: list[WrongEarlierAnswer], exam: Examination) -> Finding:
    """Returns the finding that sends the student back to the first of these earlier exercises."""
    first = earlier[0].spec
    finding = builds_on(exam.name, first.name, first.key)
    if exam.spec.strict or not all(answer.is_attempted for answer in earlier):
        return finding
    return replace(finding, advice=f"{finding.advice}\n\n{ON_ITS_OWN}")


def with_possible_mistake(waiting: Finding, exam: Examination, earlier: str) -> Finding:
    """Adds to the finding any known mistake that has these results, though it may not be made."""
    made = wrong_answer_made(exam.trials, exam.spec)
    if made is None:
        return waiting
    doubt = (
        f"For now `{exam.name}` gives the results of the mistake “{made.name}”. That may come "
        f"from `{earlier}`. If it does not, this applies: {made.advice}"
    )
    return replace(waiting, advice=f"{waiting.advice}\n\n{doubt}")


def judgement_while_waiting(
    earlier: list[WrongEarlierAnswer], own: Judgement, exam: Examination, dependencies: Dependencies
) -> Judgement | None:
    """Returns what can be said while these earlier answers are wrong, or None if they play no part.

    `own` is the judgement that takes every wrong result for the answer's own fault.
    """
    earlier = answers_taking_part(earlier, exam, range(len(exam.trials)), dependencies)
    if not earlier:
        return None

    waiting = waiting_finding(earlier, exam)
    fails_by_itself = has_own_undefined_name(exam) or (
        exam.shown_case in exam.wrong_cases
        and not answers_taking_part(earlier, exam, [exam.shown_case], dependencies)
    )
    if own.finding and fails_by_itself:
        both = merge_findings([own.finding, waiting]) or waiting
        finding = replace(both, evidence=own.finding.evidence)
    else:
        finding = with_possible_mistake(waiting, exam, earlier[0].spec.name)

    attempted = [answer for answer in earlier if answer.is_attempted]
    if exam.spec.strict or not attempted:  # then grading keeps the earlier answers as they are
        return Judgement(finding, exam.scores)
    # Grading gives the better of these points and those with right earlier answers.
    least = own.scores if total(own.scores) else []
    return Judgement(finding, least, waits_for=attempted[0].spec.name)
