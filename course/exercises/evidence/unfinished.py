"""An answer that is missing, untouched or a placeholder, or is not what the grader will run."""

import ast
import contextlib
import re
import traceback
from collections.abc import Sequence

from course.exercises.examination import Examination
from course.exercises.finding import NOT_ATTEMPTED, Finding
from course.exercises.reach import names_used
from course.exercises.scoring import acts_as_starter
from course.exercises.source import StudentCode, definitions_in, without_docstring, without_layout
from course.exercises.wording import describe_value

WORK = (ast.Call, ast.BinOp, ast.Compare, ast.BoolOp, ast.IfExp, ast.comprehension, ast.For)
LOOKING_UP = (ast.Subscript, ast.Attribute, ast.FormattedValue)


def does_work(node: ast.AST) -> bool:
    """Says whether this code works anything out, beyond naming a value or raising an error."""
    if isinstance(node, ast.Raise | ast.arguments):
        return False
    if isinstance(node, ast.UnaryOp):
        return not isinstance(node.operand, ast.Constant)
    return isinstance(node, WORK + LOOKING_UP) or any(map(does_work, ast.iter_child_nodes(node)))


def is_untouched(exam: Examination) -> bool:
    """Whether the answer's code is as it was released, comments and layout aside."""
    definitions, original = exam.code.definitions, None
    with contextlib.suppress(SyntaxError):
        original = definitions_in(exam.spec.untouched).get(exam.name)
    if definitions and original:
        return without_layout(definitions[0]) == without_layout(original)
    # The behaviour is all there is to go by.
    is_stub = all(isinstance(trial.error, NotImplementedError) for trial in exam.trials)
    is_bare = not definitions or isinstance(definitions[0].body[-1], ast.Raise)
    return (is_stub and is_bare) or acts_as_starter(exam.outcomes, exam.spec)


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


def missing_or_unfinished(exam: Examination) -> Finding | None:
    """Says so if there is no answer, no change to it, or the stub's last line in its way."""
    name = exam.name
    if exam.answer is None:
        if exam.spec.calling.is_variable:
            return Finding(
                NOT_ATTEMPTED, f"`{name}` has no value yet. Give it one, and run its cell."
            )
        advice = f"The notebook has no `{name}` yet. Run its cell, and keep that name."
        return Finding("Not defined", advice)
    if exam.spec.calling.is_variable:
        return None
    if not callable(exam.answer):
        kind = describe_value(exam.answer)
        advice = f"`{name}` is {kind}, not a function. Its name has been given to "
        return Finding("Not a function", f"{advice}something else. Run its cell again.")
    if is_untouched(exam):
        advice = f"The code of `{name}` is still as you got it. Write your answer there, "
        advice += "in place of any `raise NotImplementedError()` line, and run that cell again."
        return Finding(NOT_ATTEMPTED, advice)
    error = next((t.error for t in exam.trials if isinstance(t.error, NotImplementedError)), None)
    if error is None:
        return None
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    if frame.f_globals is not exam.code.notebook:
        return None
    if frame.f_code.co_filename != exam.code.file:
        advice = f"`{name}` calls `{frame.f_code.co_name}`, which is not finished. Do that first."
        return Finding("Needs an unfinished function", advice)
    advice = f"`{name}` reaches `raise NotImplementedError()` and stops. Your code takes the place "
    return Finding("Placeholder still there", f"{advice}of that line.", line=exam.code.quote(line))


def placeholder(exam: Examination) -> Finding | None:
    """For a function that hands back arguments or constants, and does nothing else."""
    match without_docstring(exam.code.function) if exam.code.function else []:
        case [ast.Return(ast.expr() as value)]:
            if not does_work(value):
                advice = f"`{exam.name}` only hands back `{ast.unparse(value)[:80]}`. It should "
                return Finding("Nothing worked out yet", f"{advice}return {exam.spec.returns}.")
    return None


def did_not_run(answer: object, name: str, cells_run: Sequence[str]) -> Finding | None:
    """For an answer from before, because the cell that was last to define it ended in an error."""
    defines = re.compile(rf"^(def|class) +{re.escape(name)}\b", re.MULTILINE)
    latest = next((text for text in reversed(cells_run) if defines.search(text)), None)
    if latest is None:
        return None
    advice = f"The cell that defines `{name}` stopped with an error, so Python does not have what "
    advice += "you wrote there. Mend that error, run the cell, and then run this one again."
    finding = Finding("Your cell did not run", advice)
    try:
        compile(latest, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        written = definitions_in(latest).get(name)
    except (SyntaxError, ValueError):
        return finding
    code = StudentCode(answer, name)
    is_earlier = "".join(code.lines).strip() in (text.strip() for text in cells_run)
    alive = code.definitions[0] if code.definitions and is_earlier else None
    if (
        alive
        and written
        and alive.name == name
        and without_layout(alive) != without_layout(written)
    ):
        return finding
    return None


def given_code_changed(exam: Examination) -> Finding | None:
    """For an answer that relies on a change to a given function, which grading will not have."""
    for name in names_used(exam.answer, list(exam.spec.given)):
        theirs = StudentCode(exam.code.notebook.get(name), name)
        if not theirs.definitions or theirs.file == exam.code.file:
            continue
        if without_layout(theirs.definitions[0]) != without_layout(
            definitions_in(exam.spec.given[name])[name]
        ):
            advice = f"`{exam.name}` uses `{name}`, which is not as you were given it. Grading "
            advice += (
                f"uses the given `{name}`, whatever you change in its cell. Put it back as it "
            )
            advice += "was, and keep your own version in your answer's cell, under a new name."
            return Finding("Given code changed", advice)
    return None
