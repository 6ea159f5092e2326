"""Judging a test cell that ends on `EXERCISE.grade(function)`.

The points come from `try_hidden`, in a process that sees hidden inputs and hands back numbers
alone. The words come from `explain`, in a process that has never seen a hidden input.
"""

import ast
import base64
import importlib
import pickle
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache, partial
from typing import Any, TypeVar

from pydantic import BaseModel, NonNegativeFloat

from course.exercises import Exercise
from course.exercises.finding import TOO_LONG, Finding, crash, out_of_time
from course.exercises.grading import HiddenRun, Report
from course.exercises.reading import as_numbers
from course.exercises.remote import NEEDED_TO_CALL
from course.judge.outside import code_of
from course.judge.points import scaled_to
from course.model.files import valid_text
from course.model.notebook import Cell
from course.records import Note, Verdict
from course.release.self_checks import completed
from course.run.process import Stopped
from course.run.session import Session
from course.run.wire import decode

SECONDS_TO_FIND_A_HANG = 1.0  # the full limit has been waited out once already
LONGEST_TEXT = 3000
Read = TypeVar("Read")


class PublicReply(BaseModel):
    """What `course.exercises.remote.self_check` gives, unless student code forged it."""

    earned: list[NonNegativeFloat]
    finding: Finding | None
    first_example: list[Any] | None
    missing_module: str


def pickled(*arguments: object) -> str:
    """For the student's process, which may trust the grader. A function goes by its name alone."""
    return base64.b64encode(pickle.dumps(arguments)).decode()


def no_objects(number: int) -> None:
    """A reply holds plain data alone."""
    raise ValueError("not plain data")


@dataclass(frozen=True, eq=False)
class DeclaredTest:
    """A test cell, its exercise, and the expression that gives the student's function."""

    cell: Cell
    exercise: Exercise
    function: str

    @cache  # noqa: B019 (there is one object for each test cell, and a worker keeps them all)
    def _hidden_request(self, seconds: float) -> str:
        spec, cases = self.exercise.hidden
        return pickled({k: spec[k] for k in NEEDED_TO_CALL} | {"seconds": seconds}, cases)

    @cache  # noqa: B019
    def _public_request(self, cells: tuple[Cell, ...], seconds: float) -> str:
        return pickled(completed(self.exercise.spec, cells, seconds))

    def _ask(self, session: Session, task: str, request: str, read: Callable[[Any], Read]) -> Read:
        process = session.running()
        process.start_clock()
        reply = session.request(process, "run_exercise", task, self.function, request)
        try:
            return read(decode(reply.value, no_objects))
        except Exception:  # whatever NumPy makes of a forged reply
            raise Stopped(ChildProcessError, "gave a result that cannot be read") from None

    def try_hidden(self, session: Session) -> "Pending":
        """Makes all the hidden calls, in one request."""
        request = self._hidden_request(session.launcher.limits.seconds)
        try:
            run = self._ask(session, "try_cases", request, partial(HiddenRun.read, self.exercise))
        except Stopped as stop:
            return Pending(self, HiddenRun.without_results(self.exercise), stop)
        return Pending(self, run, None)

    def self_check(self, session: Session, cells: tuple[Cell, ...], seconds: float) -> PublicReply:
        """What the self-check finds. Raises Stopped if the student's code prevents that."""

        def read(value: Any) -> PublicReply:
            reply = PublicReply.model_validate(value)
            reply.first_example = list(map(as_numbers, reply.first_example or []))
            if len(reply.earned) != len(self.exercise.checks):
                raise ValueError("the wrong number of checks")
            return reply

        reply = self._ask(session, "self_check", self._public_request(cells, seconds), read)
        session.missing_modules |= {valid_text(reply.missing_module[:99])} - {""}
        return reply

    def verdict(self, report: Report) -> Verdict:
        """The report as it is stored, scaled to the points of the cell."""
        told = report.mistake and {
            key: valid_text(text[:LONGEST_TEXT]) for key, text in asdict(report.mistake).items()
        }
        verdict = Verdict.model_validate(
            report.as_dict() | {"mistake": told, "comparison": report.comparison}
        )
        return scaled_to(self.cell, verdict)


@dataclass
class Pending:
    """A test whose hidden calls have been made. `stopped` says how they ended their process."""

    test: DeclaredTest
    run: HiddenRun
    stopped: Stopped | None

    def verdict_if_clearly_right(self) -> Verdict | None:
        """Full marks, or None if `explain` is needed."""
        report = self.run.report_if_clearly_right()
        return self.test.verdict(report) if report else None

    def explain(self, session: Session, cells: tuple[Cell, ...]) -> Verdict:
        """The verdict. `session` must never have seen a hidden input, of any exercise, and must
        have run the notebook, which has these `cells`, up to the test."""
        seconds = session.launcher.limits.seconds
        allowed = min(seconds, SECONDS_TO_FIND_A_HANG) if self.run.stopped else seconds
        name, stopped, reply = self.test.exercise.spec["function"], self.stopped, None
        if not stopped:
            try:
                reply = self.test.self_check(session, cells, allowed)
            except Stopped as stop:
                stopped = stop
        finding = reply.finding if reply else None
        if stopped:
            finding = out_of_time(name, seconds) if stopped.kind is TimeoutError else crash(name)
        elif self.run.stopped and (finding is None or finding.name == TOO_LONG):
            advice = out_of_time(name, seconds).advice
            finding = Finding(TOO_LONG, advice, line=finding.line if finding else "")
        if stopped or self.run.stopped:
            cell, cause = self.test.cell, stopped or "ran out of time or memory"
            text = f"{cell.exercise}: while it was being tested, the code {cause}."
            session.notes.append(Note(kind="limit", text=text, cell=cell.name))
        earned, example = (reply.earned, reply.first_example) if reply else (None, None)
        return self.test.verdict(self.run.report(earned, finding, example))


@cache
def declared_test(cell: Cell) -> DeclaredTest | None:
    """None for an ordinary test, and for an exercise of the engine that older folders hold.

    Raises whatever importing the exercise, or working out its expected values, raises.
    """
    try:
        *imports, last = ast.parse(code_of(cell)).body
    except (SyntaxError, ValueError):
        return None
    match last:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "grade"), [function], [])):
            pass
        case _:
            return None
    if not all(isinstance(node, ast.ImportFrom) for node in imports):
        return None
    for node in imports:
        assert isinstance(node, ast.ImportFrom)
        for alias in (alias for alias in node.names if (alias.asname or alias.name) == name):
            exercise = getattr(importlib.import_module(node.module or ""), alias.name)
            if isinstance(exercise, Exercise) and exercise.hidden:
                return DeclaredTest(cell, exercise, ast.unparse(function))
    return None
