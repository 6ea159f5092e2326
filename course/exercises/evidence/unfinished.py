"""Finds an answer that is missing, untouched or a placeholder, or not what grading will run.

The `exam` is the record of the answer's run on the self-check's inputs, with a *trial* for each
call. A *finding* is what the student is told. The code's `definitions` are the answer's own and
then those of its helpers. There are none if its source cannot be had.
"""

import ast
import re
import traceback
from collections.abc import Sequence

from course.exercises.evidence.form import should_return
from course.exercises.examination import Examination
from course.exercises.finding import (
    NEEDS_UNFINISHED,
    NOT_A_FUNCTION,
    NOT_ATTEMPTED,
    NOT_DEFINED,
    PLACEHOLDER_LEFT,
    Finding,
)
from course.exercises.reach import names_used
from course.exercises.scoring import acts_as_starter
from course.exercises.source import StudentCode, definitions_in, without_docstring, without_layout
from course.exercises.wording import describe_value

COMPUTING = (ast.Call, ast.BinOp, ast.Compare, ast.BoolOp, ast.IfExp, ast.comprehension, ast.For)
LOOKING_UP = (ast.Subscript, ast.Attribute, ast.FormattedValue)


def does_work(node: ast.AST) -> bool:
    """Says whether this code works anything out, beyond naming a value or raising an error."""
    if isinstance(node, ast.Raise | ast.arguments):
        return False
    if isinstance(node, ast.UnaryOp):
        return not isinstance(node.operand, ast.Constant)
    if isinstance(node, COMPUTING + LOOKING_UP):
        return True
    return any(map(does_work, ast.iter_child_nodes(node)))


def is_untouched(exam: Examination) -> bool:
    """Says whether the answer's code is as it was released, comments and layout aside."""
    definitions = exam.code.definitions
    try:
        released = definitions_in(exam.spec.untouched).get(exam.name)
    except SyntaxError:  # the released cell is not valid Python until its gaps are filled in
        released = None
    if definitions and released:
        return without_layout(definitions[0]) == without_layout(released)

    # The behaviour is all there is to go by.
    always_raises = all(isinstance(trial.error, NotImplementedError) for trial in exam.trials)
    # The first definition is the answer. A raise in a helper does not make that untouched.
    may_end_on_raise = not definitions or isinstance(definitions[0].body[-1], ast.Raise)
    if always_raises and may_end_on_raise:
        return True
    return acts_as_starter(exam.outcomes, exam.spec)


def is_attempted(exam: Examination) -> bool:
    """Says whether the student has tried: a body such as `pass` or `return 0` is no attempt."""
    if exam.answer is None:
        return False
    if exam.spec.calling.is_variable or not callable(exam.answer):
        return True
    if is_untouched(exam):
        return False
    if not exam.code.definitions:  # the code cannot be had
        return True
    return any(map(does_work, exam.code.definitions[0].body))


def reaches_not_implemented(exam: Examination) -> Finding | None:
    """Returns a finding if a call meets a `raise NotImplementedError()` in the notebook."""
    errors = [trial.error for trial in exam.trials if isinstance(trial.error, NotImplementedError)]
    if not errors:
        return None
    frame, line = list(traceback.walk_tb(errors[0].__traceback__))[-1]
    if frame.f_globals is not exam.code.notebook:  # a library has raised it
        return None
    if frame.f_code.co_filename != exam.code.file:  # each cell has a file name of its own
        helper = frame.f_code.co_name
        advice = f"`{exam.name}` calls `{helper}`, which is not finished. Do that first."
        return Finding(NEEDS_UNFINISHED, advice)
    advice = (
        f"`{exam.name}` reaches `raise NotImplementedError()` and stops. "
        "Your code takes the place of that line."
    )
    return Finding(PLACEHOLDER_LEFT, advice, line=exam.code.quote(line))


def missing_or_unfinished(exam: Examination) -> Finding | None:
    """Returns a finding if there is no answer, if it is unchanged, or if it is left unfinished."""
    name = exam.name
    if exam.spec.calling.is_variable:
        if exam.answer is not None:
            return None
        advice = f"`{name}` has no value yet. Give it one, and run its cell."
        return Finding(NOT_ATTEMPTED, advice)
    if exam.answer is None:
        advice = f"The notebook has no `{name}` yet. Run its cell, and keep that name."
        return Finding(NOT_DEFINED, advice)
    if not callable(exam.answer):
        advice = (
            f"`{name}` is {describe_value(exam.answer)}, not a function. "
            "Its name has been given to something else. Run its cell again."
        )
        return Finding(NOT_A_FUNCTION, advice)
    if is_untouched(exam):
        advice = (
            f"The code of `{name}` is still as you got it. Write your answer there, "
            "in place of any `raise NotImplementedError()` line, and run that cell again."
        )
        return Finding(NOT_ATTEMPTED, advice)
    return reaches_not_implemented(exam)


def placeholder(exam: Examination) -> Finding | None:
    """Returns a finding for a function that only hands back arguments or constants."""
    if exam.code.function is None:
        return None
    body = without_docstring(exam.code.function)
    if len(body) != 1 or not isinstance(body[0], ast.Return):
        return None
    value = body[0].value
    if value is None or does_work(value):
        return None
    advice = f"`{exam.name}` only hands back `{ast.unparse(value)[:80]}`. {should_return(exam)}"
    return Finding("Nothing worked out yet", advice)


def is_out_of_date(answer: object, name: str, cells_run: Sequence[str]) -> bool:
    """Says whether the last cell that was to define `name` failed before it did so.

    `cells_run` has the text of each cell that the notebook has run.
    """
    defines_it = re.compile(rf"^(def|class) +{re.escape(name)}\b", re.MULTILINE)
    latest = next(filter(defines_it.search, reversed(cells_run)), None)
    if latest is None:
        return False
    try:
        compile(latest, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        as_written = definitions_in(latest).get(name)
    except (SyntaxError, ValueError):
        return True

    # The cell is valid Python, but it may have raised before it came to the definition.
    code = StudentCode(answer, name)
    if as_written is None or not code.definitions:
        return False
    as_loaded = code.definitions[0]
    loaded_source = "".join(code.lines).strip()
    is_from_a_cell = any(cell.strip() == loaded_source for cell in cells_run)
    # The name may since have been given to an imported function, or to one with another name.
    if not is_from_a_cell or as_loaded.name != name:
        return False
    return without_layout(as_loaded) != without_layout(as_written)


def did_not_run(answer: object, name: str, cells_run: Sequence[str]) -> Finding | None:
    """Returns a finding if Python does not have what the student last wrote for this answer."""
    if not is_out_of_date(answer, name, cells_run):
        return None
    advice = (
        f"The cell that defines `{name}` stopped with an error, so Python does not have what "
        "you wrote there. Mend that error, run the cell, and then run this one again."
    )
    return Finding("Your cell did not run", advice)


def given_code_changed(exam: Examination) -> Finding | None:
    """Returns a finding if the answer uses a given function that the student has changed."""
    for name in names_used(exam.answer, list(exam.spec.given)):
        theirs = StudentCode(exam.code.notebook.get(name), name)
        is_in_answer_cell = theirs.file == exam.code.file  # then grading has the change too
        if not theirs.definitions or is_in_answer_cell:
            continue
        as_given = definitions_in(exam.spec.given[name])[name]
        if without_layout(theirs.definitions[0]) != without_layout(as_given):
            advice = (
                f"`{exam.name}` uses `{name}`, which is not as you were given it. Grading uses the "
                f"given `{name}`, whatever you change in its cell. Put it back as it was, and keep "
                "your own version in your answer's cell, under a new name."
            )
            return Finding("Given code changed", advice)
    return None
