"""Judges a test cell that declares an exercise, or that ends on `EXERCISE.grade(answer)`.

The points come from a process that sees hidden inputs, and hands back results alone. The words come
from a process that has never seen a hidden input.
"""

import ast
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from course.encoding import Decoder, trusted_text
from course.exercises import Exercise
from course.exercises.declaration import in_authors_words
from course.exercises.finding import TOO_LONG, Finding, crash, out_of_time
from course.exercises.grading import Calls, Report, explained_report
from course.exercises.reading import RECORDS
from course.exercises.remote import CallResults, SelfCheckResult, resolve_record
from course.exercises.selfcheck import foretells_points
from course.exercises.spec import Spec
from course.judge.in_grader import graded_code
from course.judge.outcome import Outcome
from course.model.files import valid_text
from course.model.notebook import Cell
from course.records import Note
from course.release.notebook_exercises import exercise_of
from course.release.self_checks import completed
from course.run.process import CannotCross, Stopped, unreadable_result
from course.run.session import Session
from course.text.names import IMPORTS, bindings, names_read
from course.text.syntax import BUILT_IN

SECONDS_TO_FIND_A_HANG = 1.0  # the full limit has been waited out once already
LONGEST_MODULE_NAME = 99
Result = TypeVar("Result")
CALL_RESULTS = TypeAdapter(CallResults)
SELF_CHECK_RESULT = TypeAdapter(SelfCheckResult)


class BrokenDeclaration(Exception):
    """An exercise cannot be imported or recorded, so its test gives no score to anyone."""


def resolve_reply(reference: Any) -> Any:
    """Returns a reading as its record, and any other record as fields that are still to check."""
    record = resolve_record(reference)
    return record if isinstance(record, RECORDS) else vars(record)


@dataclass(frozen=True, eq=False)
class DeclaredTest:
    """A test cell, its exercise, and the expression that gives the student's answer."""

    cell: Cell
    exercise: Exercise
    answer: str
    has_more: bool  # whether the hidden part does more than import and grade
    requests: dict[object, str] = field(default_factory=dict)  # they are the same for everyone

    @property
    def name(self) -> str:
        """What the student's function, class or variable is called."""
        return self.exercise.hidden.name

    def _ask(
        self, session: Session, action: str, request: str, kind: TypeAdapter[Result]
    ) -> Result:
        process = session.running()
        process.start_clock()
        reply = session.request(process, action, self.answer, request)
        try:
            return kind.validate_python(Decoder(resolve_reply).decode(reply.value))
        except Exception:  # whatever a library makes of a forged reply
            raise unreadable_result() from None

    def try_cases(self, session: Session, spec: Spec) -> "Tried":
        """Has the session's process call the answer on the cases of one of the exercise's specs."""
        seconds = session.launcher.limits.seconds
        key = id(spec), seconds
        if key not in self.requests:
            self.requests[key] = trusted_text((replace(spec.calling, seconds=seconds), spec.cases))
        try:
            results = self._ask(session, "try_cases", self.requests[key], CALL_RESULTS)
            return Tried(Calls.of(spec, results))
        except Stopped as stop:
            return Tried(Calls.cut_short(spec), stop)
        except ValueError:
            return Tried(Calls.cut_short(spec), unreadable_result())

    def self_check(
        self, session: Session, cells: tuple[Cell, ...], seconds: float
    ) -> SelfCheckResult:
        """Has the session's process run the self-check of a notebook that has these cells.

        Raises Stopped if the student's code prevents that.
        """
        if seconds not in self.requests:
            spec = completed(self.exercise.spec, self.cell, cells, seconds)
            self.requests[seconds] = trusted_text(spec)
        result = self._ask(session, "self_check", self.requests[seconds], SELF_CHECK_RESULT)
        if len(result.earned) != len(self.exercise.checks):
            raise unreadable_result()
        if self.cell.points:  # which the notebook's checks share, and not the declared ones
            scale = self.exercise.hidden.points / self.cell.points
            result.earned = [round(earned * scale, 9) for earned in result.earned]
        if result.missing_module:
            session.missing_modules.add(valid_text(result.missing_module[:LONGEST_MODULE_NAME]))
        return result


@dataclass(frozen=True)
class Tried:
    """The calls of an answer, and how they ended its process if they did."""

    calls: Calls
    stopped: Stopped | None = None

    @property
    def was_cut_short(self) -> bool:
        """Whether the answer ran out of time or memory, or ended Python."""
        return self.calls.results.was_stopped


@dataclass(frozen=True)
class Explained:
    """The outcome of a declared exercise that the self-check has been heard on."""

    outcome: Outcome
    is_attempted: bool


def finding_for_stop(name: str, stop: Stopped, seconds: float) -> Finding:
    """Returns what the student is told of an answer whose process had to be ended."""
    if isinstance(stop, CannotCross):
        return Finding("Result cannot be read", f"`{name}` {stop}.")
    return out_of_time(name, seconds) if stop.kind is TimeoutError else crash(name)


def has_other_share(exercise: Exercise, public: SelfCheckResult, report: Report) -> bool:
    """Says whether the self-check and the grade disagree over a share that a mistake earns."""
    promised = round(sum(public.earned) / exercise.hidden.points, 4)
    given = round(report.earned / exercise.hidden.points, 4)
    shares = {round(one.earns, 4) for one in exercise.mistakes if one.earns is not None}
    return (
        foretells_points(exercise.hidden) and promised != given and bool({promised, given} & shares)
    )


def explain(
    test: DeclaredTest, hidden: Tried, session: Session, cells: tuple[Cell, ...]
) -> Explained:
    """Asks the self-check about an answer that is not clearly right on the hidden inputs.

    The session must never have seen a hidden input, of any exercise. It must have run the notebook,
    which has these `cells`, up to the test.
    """
    seconds = session.launcher.limits.seconds
    allowed = min(seconds, SECONDS_TO_FIND_A_HANG) if hidden.was_cut_short else seconds
    stopped = hidden.stopped
    public = None
    if not stopped:
        try:
            public = test.self_check(session, cells, allowed)
        except Stopped as stop:
            stopped = stop
    report = explained_report(test.exercise, hidden.calls, public)
    finding = public.finding if public else None
    doubt = ""
    if report.mistake and stopped:
        report.mistake = finding_for_stop(test.name, stopped, seconds)
    elif hidden.was_cut_short and (finding is None or finding.name == TOO_LONG):
        line = finding.line if finding else ""
        report.mistake = replace(out_of_time(test.name, seconds), line=line)
    elif finding is None and all(check.drawn for check in test.exercise.hidden.checks):
        doubt = "the self-check gives ✓, but the answer fails on other inputs"
    elif public and has_other_share(test.exercise, public, report):
        doubt = "the self-check gives other points, because only some inputs show a known mistake"
    if stopped or hidden.was_cut_short:
        cause = stopped or "ran out of time or memory"
        text = f"{test.cell.exercise}: while it was being tested, the code {cause}."
        session.notes.append(Note(kind="limit", text=text, cell=test.cell.name))
    outcome = Outcome(report=report, self_check=public, stopped=stopped, doubt=doubt)
    return Explained(outcome, is_attempted=public is None or public.is_attempted)


@cache
def declared_test(cell: Cell) -> DeclaredTest | None:
    """Returns the cell's declared exercise, or None for another test. Raises BrokenDeclaration."""
    if cell.declares:
        return DeclaredTest(cell, exercise_of(cell).exercise, cell.declares.name, has_more=False)
    try:
        *before, last = ast.parse(graded_code(cell)).body
    except (SyntaxError, ValueError):
        return None
    match last:
        case ast.Expr(ast.Call(ast.Attribute(owner, "grade"), [answer], [])):
            imports: list[ast.stmt] = [node for node in before if isinstance(node, IMPORTS)]
        case _:
            return None
    needed = set(names_read(owner)) - BUILT_IN
    imported = set(bindings(imports))
    if not needed or not (needed <= imported or "*" in imported):
        return None
    names: dict[str, Any] = {}
    try:
        exec(ast.unparse(ast.Module(imports, [])), names)
        exercise = eval(ast.unparse(owner), names) if needed <= names.keys() else None
        if not isinstance(exercise, Exercise):
            return None
        exercise.recording  # noqa: B018 (it runs the reference)
    except (Exception, SystemExit) as error:  # the author's modules may raise anything
        raise BrokenDeclaration(in_authors_words(error)) from error
    return DeclaredTest(cell, exercise, ast.unparse(answer), has_more=imports != before)
