"""Turns the outcome of any test into points, and into what the student and the staff are told.

The model answers pass every test before a score is stored. So whatever goes wrong later comes from
one student's answer, and bears on that one test.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from course.exercises.finding import Finding
from course.exercises.grading import Report
from course.judge.outcome import Failure, Outcome
from course.model.files import valid_text
from course.model.notebook import Cell
from course.records import NOT_ATTEMPTED, CheckResult, Comparison, MistakeFound, Verdict
from course.release.regions import student_text
from course.run.messages import LastValue
from course.run.process import ResultNotReceived

PLAIN_TITLE = "The tests of this exercise pass"
FAILED = "A test failed"
LONGEST_TEXT = 3000
ModelOutcome = Callable[[], Outcome]
"""Gives the outcome of the same test on the model answers, which are only run if it is called."""


@dataclass(frozen=True)
class Score:
    """Holds what a test is worth, and what staff are told about it."""

    verdict: Verdict
    cause: str = ""  # what ended the test; for staff alone
    doubt: str = ""  # why a person has to confirm the points that were lost


def plain_verdict(cell: Cell, earned: float, mistake: MistakeFound | None = None) -> Verdict:
    """Returns a verdict of one check, which is the whole cell."""
    if earned < cell.points and not mistake:
        mistake = MistakeFound(name=FAILED)
    check = CheckResult(title=PLAIN_TITLE, earned=earned, points=cell.points)
    return Verdict(checks=[check], mistake=mistake)


def as_stored(finding: Finding) -> MistakeFound:
    """Returns a finding in a form that can be stored, although a student's process wrote it."""
    texts = {name: valid_text(text[:LONGEST_TEXT]) for name, text in asdict(finding).items()}
    return MistakeFound(**texts)


def verdict_of_report(cell: Cell, report: Report) -> Verdict:
    """Returns the verdict on a declared exercise, whose checks share the cell's points."""
    scale = cell.points / sum(check.points for check in report.checks)
    verdict = Verdict(checks=[], remark=report.remark)
    for check in report.checks:
        result = CheckResult(
            title=check.title,
            earned=check.earned * scale,
            points=check.points * scale,
            skipped=bool(check.skipped_because),
            skipped_because=check.skipped_because,
            halved_because=check.halved_because,
        )
        verdict.checks.append(result)
    if report.mistake:
        verdict.mistake = as_stored(report.mistake)
    if report.comparison:
        verdict.comparison = Comparison.model_validate(report.comparison)
    return verdict


def mistake_behind(cell: Cell, failure: Failure) -> MistakeFound:
    """Returns what the student is told of the exception that ended a test.

    It quotes neither the exception's message nor a hidden line, since both hold hidden inputs.
    """
    kind = failure.kind
    if issubclass(kind, NotImplementedError):
        return MistakeFound(name=NOT_ATTEMPTED)
    advice = ""
    if failure.line.strip() and failure.line in student_text(cell).split("\n"):
        advice = f"It happened at `{failure.line.strip()}`."
    if kind is NameError:
        advice += " A name is undefined: did the answer cell run, and is the name as given?"
    if kind is NameError or (failure.is_from_answer and kind is not AssertionError):
        return MistakeFound(name=f"Your code raised {kind.__name__}", advice=advice.strip())
    return MistakeFound(name=FAILED, advice=advice or "Try inputs beyond the visible tests.")


def is_partial_credit(cell: Cell, value: LastValue, model: ModelOutcome) -> bool:
    """Says whether the number on a test's last line is meant as its points."""
    if value.number is None:
        return False
    if value.is_python_number and value.number >= 0:
        return True
    # nbgrader would not take a NumPy number or a negative one for points. But the author must mean
    # it so if the test ends on exactly its full points with the model answers.
    model_value = model().last_value
    return model_value is not None and model_value.number == cell.points


def score_of_last_value(cell: Cell, value: LastValue, model: ModelOutcome) -> Score:
    """Returns the score of an ordinary test that ran to its end."""
    if value.truth is False:
        return Score(plain_verdict(cell, 0), "its last line gave False")
    if value.number is None or not is_partial_credit(cell, value, model):
        return Score(plain_verdict(cell, cell.points))
    cause = f"it ended on the number {value.number:g}"
    if not 0 <= value.number <= cell.points:
        cause += f", but is worth 0 to {cell.points:g}"
        return Score(plain_verdict(cell, 0), cause, doubt=cause)
    return Score(plain_verdict(cell, value.number), cause if value.number < cell.points else "")


def score_test(cell: Cell, outcome: Outcome, model: ModelOutcome) -> Score:
    """Returns what a test is worth.

    Output on stderr fails a test, unless the model answers cause such output too.
    """
    doubt = outcome.doubt
    if isinstance(outcome.stopped, ResultNotReceived):
        doubt = f"the code {outcome.stopped}"
    if outcome.report:
        if outcome.report.doubt:
            doubt = f"the result {outcome.report.doubt}"
        return Score(verdict_of_report(cell, outcome.report), doubt=doubt)
    if outcome.stopped:
        advice = f"While it was being tested, your code {outcome.stopped}."
        mistake = MistakeFound(name="Did not finish", advice=advice)
        return Score(plain_verdict(cell, 0, mistake), f"the code {outcome.stopped}", doubt)
    if outcome.failure:
        mistake = mistake_behind(cell, outcome.failure)
        return Score(plain_verdict(cell, 0, mistake), outcome.failure.text, doubt)
    if outcome.last_value is None:
        return Score(plain_verdict(cell, 0), "it did not finish", doubt)
    if outcome.complained and not model().complained:
        return Score(plain_verdict(cell, 0), "it printed to stderr")
    return score_of_last_value(cell, outcome.last_value, model)
