"""What the outcome of an ordinary test is worth, and what the student is told."""

import builtins

from course.judge.beside import ModelAnswers, Outcome
from course.model.files import valid_text
from course.model.notebook import Cell
from course.records import NOT_ATTEMPTED, CheckResult, MistakeFound, Verdict
from course.release.regions import student_text

PLAIN_TITLE = "The tests of this exercise pass"
FAILED = "A test failed"


class BrokenTest(Exception):
    """The test itself is at fault, so it gives no score."""


def plain_verdict(cell: Cell, earned: float, mistake: MistakeFound | None = None) -> Verdict:
    """A verdict of one check, which is the whole cell."""
    if earned < cell.points and not mistake:
        mistake = MistakeFound(name=FAILED)
    return Verdict(
        checks=[CheckResult(title=PLAIN_TITLE, earned=earned, points=cell.points)], mistake=mistake
    )


def scaled_to(cell: Cell, verdict: Verdict) -> Verdict:
    """The verdict, changed so that its checks are together worth the cell's points."""
    scale = cell.points / sum(check.points for check in verdict.checks)
    for check in verdict.checks:
        check.earned, check.points = check.earned * scale, check.points * scale
    return verdict


def unfinished_verdict(cell: Cell, stop: Exception) -> Verdict:
    """For a test during which the student's process hung, crashed or outgrew a limit."""
    advice = f"While it was being tested, your code {stop}."
    return plain_verdict(cell, 0, MistakeFound(name="Did not finish", advice=advice))


def partial_credit(cell: Cell, number: float) -> float:
    """The number itself. Raises BrokenTest unless the cell can be worth that."""
    if not 0 <= number <= cell.points:
        raise BrokenTest(f"it ended on the number {number:g}, but is worth 0 to {cell.points:g}")
    return number


def built_in_kind(kinds: list[str]) -> type[BaseException]:
    """The first built-in exception among these names. A made-up one could spell a hidden input."""
    for name in kinds:
        kind = getattr(builtins, name, None)
        if isinstance(kind, type) and issubclass(kind, BaseException):
            return kind
    return Exception


def name_the_failure(cell: Cell, kinds: list[str], line: str, in_answer: bool) -> MistakeFound:
    """For an exception with these class names, which came up at this `line` of the test.

    Neither the exception's message nor a hidden line is quoted: both hold hidden inputs.
    """
    kind = built_in_kind(kinds)
    if issubclass(kind, NotImplementedError):
        return MistakeFound(name=NOT_ATTEMPTED)
    visible = line.strip() and line in student_text(cell).split("\n")
    advice = f"It happened at `{line.strip()}`." if visible else ""
    if kind is NameError:
        advice += " A name is undefined: did the answer cell run, and is the name as given?"
    if kind is NameError or (in_answer and kind is not AssertionError):
        return MistakeFound(name=f"Your code raised {kind.__name__}", advice=advice.strip())
    return MistakeFound(name=FAILED, advice=advice or "Try inputs beyond the visible tests.")


def points_earned(cell: Cell, outcome: Outcome, model: ModelAnswers) -> float:
    """Raises BrokenTest if the test ends on partial credit that is out of range."""
    ending = outcome.ending
    if not outcome.finished or ending.truth is False:
        return 0
    if ending.complained and not model.plain[cell.name].ending.complained:
        return 0
    if ending.number is None:
        return cell.points
    # nbgrader takes no other number for credit. A test whose model ends on its points means it so.
    is_credit = ending.is_python_number and ending.number >= 0
    if is_credit or model.plain[cell.name].ending.number == cell.points:
        return partial_credit(cell, ending.number)
    return cell.points


def how_it_ended(outcome: Outcome) -> str:
    """Why a test that raised no error did not earn full marks."""
    ending = outcome.ending
    if ending.truth is False:
        return "its last line gave False"
    if ending.complained:
        return "it printed to stderr"
    if ending.number is None:
        return "it did not finish"
    return f"it ended on the number {ending.number:g}"


def verdict_beside(cell: Cell, outcome: Outcome, model: ModelAnswers) -> tuple[Verdict, str]:
    """The verdict, and for staff alone what ended the cell. Raises BrokenTest."""
    if outcome.stopped:
        return unfinished_verdict(cell, outcome.stopped), f"the code {outcome.stopped}"
    error = outcome.error
    if not error:
        earned = points_earned(cell, outcome, model)
        cause = how_it_ended(outcome) if earned < cell.points else ""
        return plain_verdict(cell, earned), cause
    line = dict(enumerate(cell.source.split("\n"), start=1)).get(outcome.ending.line, "")
    mistake = name_the_failure(cell, error.kinds, line, outcome.ending.in_answer)
    return plain_verdict(cell, 0, mistake), valid_text(str(error))
