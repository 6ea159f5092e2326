"""Describes what a function returned, where that is not the kind or number of values wanted.

The `exam` is the record of the answer's run on the self-check's inputs, or *cases*. One of those is
*shown* in the message. The *parts* of a result are its several values, and a *finding* is what the
student is told.
"""

import itertools

import numpy as np

from course.exercises.comparing import WRONG_KIND, WRONG_SHAPE, find_difference, readings_agree
from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.scoring import EXACTLY, is_constant
from course.exercises.trial import Trial
from course.exercises.wording import counted, describe_value, listed, ordinal

WRONG_COUNT = "Wrong number of values"


def has_several_values(exam: Examination) -> bool:
    """Says whether the answer is a function that has to return several values side by side."""
    calling = exam.spec.calling
    return len(calling.parts) > 1 and not (calling.reader or calling.call or calling.is_variable)


def parts_with_fault(exam: Examination, case: int, fault: str) -> list[int]:
    """Returns the positions of the parts of one result that as a whole certainly have this fault.

    `fault` is the name of a difference, such as WRONG_SHAPE.
    """
    parts = exam.outcomes[case]
    if parts is None:
        return []
    positions = []
    for position, (theirs, right) in enumerate(zip(parts, exam.spec.right[case], strict=False)):
        found = find_difference(theirs, right, exam.spec.tolerance)
        if found and found.name == fault and not found.place and not found.doubt:
            positions.append(position)
    return positions


def should_return(exam: Examination) -> str:
    """Returns the sentence that says what the answer should return."""
    return f"It should return {exam.spec.returns}."


def values_returned(exam: Examination, trial: Trial, positions: list[int]) -> str:
    """Returns a sentence on what the values at these positions of a result are."""
    kinds = [describe_value(trial.result[position]) for position in positions]
    if len(kinds) == len(trial.result) and len(set(kinds)) == 1:
        return f"Each value that `{exam.name}` returns is {kinds[0]}."
    clauses = [f"The {ordinal(positions[0])} value that `{exam.name}` returns is {kinds[0]}"]
    for position, kind in zip(positions[1:], kinds[1:], strict=True):
        clauses.append(f"the {ordinal(position)} is {kind}")
    return f"{listed(clauses)}."


def is_one_value(exam: Examination) -> bool:
    """Says whether the result shown is one array or list, whose entries only pass for the values.

    That happens when its length is by chance the number of values wanted.
    """
    trial = exam.trials[exam.shown_case]
    if not has_several_values(exam) or not isinstance(trial.result, np.ndarray | list):
        return False
    alike = [other for other in exam.trials if type(other.result) is type(trial.result)]
    if any(other.parts is None for other in alike):
        return True
    is_array = isinstance(trial.result, np.ndarray)
    return is_array and bool(parts_with_fault(exam, exam.shown_case, WRONG_SHAPE))


def wrong_count(exam: Examination) -> Finding | None:
    """Returns a finding if the result shown is not as many values as were asked for."""
    trial = exam.trials[exam.shown_case]
    wants_several = len(exam.spec.calling.parts) > 1 and not exam.spec.calling.reader
    if not wants_several or trial.error:
        return None
    if trial.parts is not None and not is_one_value(exam):
        return None
    returned = describe_value(trial.result)
    name = WRONG_COUNT
    if isinstance(trial.result, np.ndarray):
        wanted = counted(len(exam.spec.calling.parts), "value")
        returned = f"one array, of shape {trial.result.shape}, and not {wanted}"
    elif isinstance(trial.result, dict | set):  # which may well hold the right number of them
        name = WRONG_KIND
    return Finding(name, f"`{exam.name}` returns {returned}. {should_return(exam)}")


def same_value_twice(exam: Examination) -> Finding | None:
    """Returns a finding if two values of a result are always equal, and the right ones never."""
    spec = exam.spec
    if not has_several_values(exam) or not all(exam.outcomes) or wrong_kinds(exam):
        return None
    if is_constant(exam.outcomes, spec):  # which says more
        return None
    results = [parts for parts in exam.outcomes if parts]
    for one, other in itertools.combinations(range(len(spec.calling.parts)), 2):
        if any(readings_agree(right[one], right[other], spec.tolerance) for right in spec.right):
            continue
        if all(readings_agree(parts[one], parts[other], EXACTLY) for parts in results):
            advice = (
                f"On every input tried, the {ordinal(one)} and the {ordinal(other)} value "
                f"of `{exam.name}` are the same. {should_return(exam)}"
            )
            return Finding("Same value twice", advice)
    return None


def wrong_kinds(exam: Examination) -> Finding | None:
    """Returns a finding if some of a function's several values are of another kind."""
    if not has_several_values(exam) or is_one_value(exam):
        return None
    positions = parts_with_fault(exam, exam.shown_case, WRONG_KIND)
    if not positions:
        return None
    seen = values_returned(exam, exam.trials[exam.shown_case], positions)
    return Finding(WRONG_KIND, f"{seen} {should_return(exam)}")
