"""Corrects the verdict "Not attempted" for an answer that the student did write.

A test cannot tell a blank from a variable whose cell ended in an error, nor from code that calls
an untouched earlier function. The student's cells can.
"""

from collections.abc import Mapping

from course.exercises.finding import NEEDS_UNFINISHED, NOT_DEFINED
from course.judge.declared import declared_test
from course.model.notebook import Cell
from course.rebuild.notebook import Rebuilt, Step
from course.records import MistakeFound, Output
from course.text.syntax import bound_names, needed_names, statements

PLACEHOLDER = "NotImplementedError"
UNFINISHED_ADVICE = "Your code calls a function that is not finished. Do that first."


def _written_answers(names: frozenset[str], rebuilt: Rebuilt) -> list[Step]:
    """Returns the answer cells that define these names, or none if one of them is unfinished."""
    written = []
    for step in rebuilt.steps:
        if not (step.cell and step.cell.is_answer and step.is_code):
            continue
        if not names & bound_names(step.source):
            continue
        if PLACEHOLDER in step.source or not rebuilt.answers[step.cell.name].attempted:
            return []
        written.append(step)
    return written


def _is_written_without(name: str, rebuilt: Rebuilt) -> bool:
    """Says whether the student has filled in the cell that should set this name, but not set it."""
    for step in rebuilt.steps:
        if step.cell and step.cell.is_answer and name in bound_names(step.cell.source):
            is_written = rebuilt.answers[step.cell.name].attempted and statements(step.source)
            if is_written and PLACEHOLDER not in step.source:
                return name not in bound_names(step.source)
    return False


def mistake_of_attempt(
    test: Cell, is_declared: bool, rebuilt: Rebuilt, outputs: Mapping[Step, Output]
) -> MistakeFound | None:
    """Returns what is wrong with an answer that looked blank to its test, or None if it is blank.

    `is_declared` says that the test was judged as a declared exercise.
    """
    declared = declared_test(test) if is_declared else None
    if declared is None:
        if _written_answers(needed_names(test.source), rebuilt):
            return MistakeFound(name=NEEDS_UNFINISHED, advice=UNFINISHED_ADVICE)
        return None

    if not declared.exercise.hidden.calling.is_variable:
        return None
    for step in _written_answers(frozenset([declared.name]), rebuilt):
        error = outputs.get(step, Output()).error
        if error.startswith(PLACEHOLDER):
            return MistakeFound(name=NEEDS_UNFINISHED, advice=UNFINISHED_ADVICE)
        if error:
            advice = (
                f"`{declared.name}` has no value, and its cell raised an error. Mend that first."
            )
            return MistakeFound(name="Your cell raised an error", advice=advice)
    if _is_written_without(declared.name, rebuilt):
        advice = f"Your cell does not set `{declared.name}`. Check how you have spelt that name."
        return MistakeFound(name=NOT_DEFINED, advice=advice)
    return None
