"""Judging a test cell that ends on `EXERCISE.grade(function)`.

The points come from `try_hidden`, in a process that sees hidden inputs and hands back numbers
alone. The words come from `explain`, in a process that has never seen a hidden input.
"""

import ast
import base64
import pickle
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, NonNegativeFloat

from course.exercises import Exercise
from course.exercises.finding import TOO_LONG, Finding, builds_on, crash, out_of_time
from course.exercises.grading import HiddenRun, Report
from course.exercises.scoring import total
from course.judge.beside import ModelAnswers
from course.judge.outside import code_of
from course.judge.points import scaled_to
from course.model.files import valid_text
from course.model.notebook import Cell
from course.records import Note, Verdict
from course.release.self_checks import completed
from course.run.lending import CANNOT
from course.run.process import Relay, Stopped
from course.run.session import Session
from course.run.wire import decode
from course.text.syntax import IMPORTS, bindings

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


def no_objects(reference: object) -> None:
    """A reply holds plain data alone."""
    raise ValueError("not plain data")


@dataclass
class Loan:
    """The model's answers to earlier exercises, which stand in for a student's wrong ones."""

    model: ModelAnswers
    names: list[str] = field(default_factory=list)
    fell_short: bool = False  # whether something could not be passed between the two processes

    @contextmanager
    def relay(self, cell: Cell, session: Session) -> Iterator[Relay | None]:
        """Passes messages to a new process that has run the model answers above `cell`."""
        if not self.names:
            yield None
            return
        with closing(self.model.session_above(cell)) as lending, closing(session):
            lender = lending.running()
            lender.start_clock()
            lender.exchange(["", "lend", [self.names]])

            def pass_on(message: list[Any]) -> object:
                try:
                    reply = lender.exchange(message).message or [CANNOT]
                except Stopped:
                    self.fell_short = True
                    raise
                self.fell_short |= reply[0] == CANNOT
                return reply

            yield pass_on


@dataclass(frozen=True, eq=False)
class DeclaredTest:
    """A test cell, its exercise, and the expression that gives the student's answer."""

    cell: Cell
    exercise: Exercise
    answer: str
    has_more: bool  # whether the hidden part does more than import and grade

    @cache  # noqa: B019 (there is one object for each test cell, and a worker keeps them all)
    def _hidden_request(self, seconds: float, earlier: tuple[str, ...]) -> str:
        spec = self.exercise.hidden
        return pickled(replace(spec.calling, seconds=seconds), spec.cases, list(earlier))

    @cache  # noqa: B019
    def _public_request(self, cells: tuple[Cell, ...], seconds: float) -> str:
        return pickled(completed(self.exercise.spec, self.cell, cells, seconds))

    def _ask(
        self, session: Session, loan: Loan, task: str, request: str, read: Callable[[Any], Read]
    ) -> Read:
        with loan.relay(self.cell, session) as relay:
            process = session.running()
            process.start_clock()
            arguments = task, self.answer, request, loan.names
            reply = session.request(process, "run_exercise", *arguments, relay=relay)
        try:
            return read(decode(reply.value, no_objects))
        except Exception:  # whatever NumPy makes of a forged reply
            raise Stopped(ChildProcessError, "gave a result that cannot be read") from None

    def _hidden_calls(self, session: Session, loan: Loan, earlier: dict[str, str]) -> "Pending":
        def read(value: Any) -> Pending:
            pending = Pending(self, HiddenRun.read(self.exercise, value), loan)
            pending.wrong_earlier = {n: key for n, key in earlier.items() if n in value["uses"]}
            return pending

        request = self._hidden_request(session.launcher.limits.seconds, tuple(earlier))
        try:
            return self._ask(session, loan, "try_cases", request, read)
        except Stopped as stop:
            return Pending(self, HiddenRun.without_results(self.exercise), loan, stop)

    def try_hidden(
        self, session: Session, model: ModelAnswers, earlier: dict[str, str]
    ) -> "Pending":
        """Makes the hidden calls. `earlier` has the key of each wrong answer above, by its name.

        If the answer uses one of those and fails, it is tried again with the model's in its place.
        """
        own = self._hidden_calls(session, Loan(model), earlier)
        if self.exercise.strict or not own.wrong_earlier or own.run.report_if_clearly_right():
            return own
        helped = self._hidden_calls(session, Loan(model, list(own.wrong_earlier)), {})
        if helped.loan.fell_short:
            text = f"{self.cell.exercise}: the answer uses `{helped.loan.names[0]}`, which is "
            text += "wrong, and could not be tried with the right one. It may deserve more points."
            session.notes.append(Note(kind="doubt", text=text, cell=self.cell.name))
        is_better = total(helped.run.score()) >= total(own.run.score())
        return helped if is_better and not helped.loan.fell_short else own

    def self_check(
        self, session: Session, loan: Loan, cells: tuple[Cell, ...], seconds: float
    ) -> PublicReply:
        """What the self-check finds. Raises Stopped if the student's code prevents that."""

        def read(value: Any) -> PublicReply:
            reply = PublicReply.model_validate(value)
            if len(reply.earned) != len(self.exercise.checks):
                raise ValueError("the wrong number of checks")
            return reply

        reply = self._ask(session, loan, "self_check", self._public_request(cells, seconds), read)
        session.missing_modules |= {valid_text(reply.missing_module[:99])} - {""}
        return reply

    def verdict(self, report: Report) -> Verdict:
        """The report as it is stored, scaled to the points of the cell."""
        told = report.mistake and {
            key: valid_text(text[:LONGEST_TEXT]) for key, text in asdict(report.mistake).items()
        }
        checks = [asdict(c) | {"skipped": bool(c.skipped_because)} for c in report.checks]
        fields = {"checks": checks, "mistake": told, "comparison": report.comparison}
        return scaled_to(self.cell, Verdict.model_validate(fields))


@dataclass
class Pending:
    """A test whose hidden calls have been made. `stopped` says how they ended their process."""

    test: DeclaredTest
    run: HiddenRun
    loan: Loan
    stopped: Stopped | None = None
    wrong_earlier: dict[str, str] = field(default_factory=dict)  # those that the calls used

    def verdict_if_clearly_right(self) -> Verdict | None:
        """Full marks, or None if `explain` is needed."""
        report = self.run.report_if_clearly_right()
        return self.test.verdict(report) if report else None

    def explain(self, session: Session, cells: tuple[Cell, ...]) -> Verdict:
        """The verdict. `session` must never have seen a hidden input, of any exercise, and must
        have run the notebook, which has these `cells`, up to the test."""
        seconds = session.launcher.limits.seconds
        allowed = min(seconds, SECONDS_TO_FIND_A_HANG) if self.run.stopped else seconds
        name, stopped, reply = self.test.exercise.hidden.name, self.stopped, None
        if not stopped:
            try:
                reply = self.test.self_check(session, self.loan, cells, allowed)
            except Stopped as stop:
                stopped = stop
        finding = reply.finding if reply else None
        if stopped:
            finding = out_of_time(name, seconds) if stopped.kind is TimeoutError else crash(name)
        elif self.run.stopped and (finding is None or finding.name == TOO_LONG):
            finding = replace(out_of_time(name, seconds), line=finding.line if finding else "")
        elif self.wrong_earlier:
            finding = builds_on(name, *next(iter(self.wrong_earlier.items())))
        if stopped or self.run.stopped:
            cell, cause = self.test.cell, stopped or "ran out of time or memory"
            text = f"{cell.exercise}: while it was being tested, the code {cause}."
            session.notes.append(Note(kind="limit", text=text, cell=cell.name))
        earned, example = (reply.earned, reply.first_example) if reply else (None, None)
        report = self.run.report(earned, finding, example)
        was_promised = all(check.drawn for check in self.test.exercise.hidden.checks)
        if was_promised and reply and finding is None and report.mistake:
            cell = self.test.cell
            text = f"{cell.exercise}: the self-check gives ✓, but the answer fails on other inputs."
            session.notes.append(Note(kind="doubt", text=text, cell=cell.name))
        return self.test.verdict(report)


@cache
def declared_test(cell: Cell) -> DeclaredTest | None:
    """None for an ordinary test.

    Raises whatever importing the exercise, or working out its expected values, raises.
    """
    try:
        *before, last = ast.parse(code_of(cell)).body
    except (SyntaxError, ValueError):
        return None
    match last:
        case ast.Expr(ast.Call(ast.Attribute(owner, "grade"), [answer], [])):
            imports = [node for node in before if isinstance(node, IMPORTS)]
        case _:
            return None
    if ast.unparse(owner).partition(".")[0] not in bindings(imports):
        return None
    names: dict[str, Any] = {}
    exec(ast.unparse(ast.Module([*imports], [])), names)
    exercise = eval(ast.unparse(owner), names)
    if isinstance(exercise, Exercise) and exercise.hidden:
        return DeclaredTest(cell, exercise, ast.unparse(answer), imports != before)
    return None
