"""Judges a test cell that declares an exercise, or that ends on `EXERCISE.grade(answer)`.

The points come from a process that sees hidden inputs, and hands back results alone. The words come
from a process that has never seen a hidden input.

A *spec* holds a set of inputs, the *cases*, with their right results. An exercise has two:
`exercise.hidden` for grading, and `exercise.spec` for the self-check. A *reading* is a result as
plain data, in the form that `exercises/reading.py` gives it.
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
from course.release.self_checks import with_notebook_facts
from course.run.process import ResultNotReceived, Stopped, unreadable_result
from course.run.session import Session
from course.text.names import IMPORTS, bindings, names_read
from course.text.syntax import BUILT_IN

SECONDS_TO_FIND_A_HANG = 1.0  # the full limit has been waited out once already
LONGEST_MODULE_NAME = 99
Result = TypeVar("Result")
CALL_RESULTS = TypeAdapter(CallResults)
SELF_CHECK_RESULT = TypeAdapter(SelfCheckResult)


class BrokenDeclaration(Exception):
    """Says that an exercise's own code has failed, so that its test gives nobody a score."""


def _resolve_record_in_reply(reference: Any) -> Any:
    """Decodes one record in a reply from the student's process.

    A record that is part of a reading, such as a table, is returned as it is. Any other is returned
    as a dictionary, since pydantic checks the types in a dictionary but trusts those in an object.
    """
    record = resolve_record(reference)
    return record if isinstance(record, RECORDS) else vars(record)


@dataclass(frozen=True, eq=False)
class DeclaredTest:
    """Holds a test cell with its exercise, and tries a student's answer on that exercise."""

    cell: Cell
    exercise: Exercise
    answer: str  # the expression that gives the student's answer, which is usually just its name
    has_other_statements: bool  # the hidden part does more than import and grade
    # The encoded requests are the same for every student, so each is made only once.
    case_requests: dict[tuple[int, float], str] = field(default_factory=dict)  # by spec and limit
    self_check_requests: dict[float, str] = field(default_factory=dict)  # by time limit

    @property
    def name(self) -> str:
        """Returns the name of the function, class or variable that students are asked for."""
        return self.exercise.hidden.name

    def _ask(
        self, session: Session, action: str, request: str, reply_type: TypeAdapter[Result]
    ) -> Result:
        """Has the process run `Host.<action>` on the answer, and returns the checked reply.

        Raises Stopped if the process ends, or if its reply is not of `reply_type`.
        """
        process = session.running()
        process.start_clock()
        reply = session.request(process, action, self.answer, request)
        try:
            return reply_type.validate_python(Decoder(_resolve_record_in_reply).decode(reply.value))
        except Exception:  # whatever a library makes of a forged reply
            raise unreadable_result() from None

    def try_cases(self, session: Session, spec: Spec) -> "TriedCases":
        """Has the session's process call the answer on each of the spec's cases.

        If the process ends or its reply cannot be read, every call counts as having no result.
        """
        seconds = session.launcher.limits.seconds
        key = (id(spec), seconds)
        if key not in self.case_requests:
            # The process is told how to call the answer and with what, but not the right results.
            how_to_call = replace(spec.calling, seconds=seconds)
            self.case_requests[key] = trusted_text((how_to_call, spec.cases))
        try:
            results = self._ask(session, "try_cases", self.case_requests[key], CALL_RESULTS)
            return TriedCases(Calls.of(spec, results))
        except Stopped as stop:
            return TriedCases(Calls.cut_short(spec), stop)
        except ValueError:  # the reply has the wrong number of calls, or of parts in a result
            return TriedCases(Calls.cut_short(spec), unreadable_result())

    def self_check(
        self, session: Session, cells: tuple[Cell, ...], seconds: float
    ) -> SelfCheckResult:
        """Has the session's process run the self-check of a notebook that has these cells.

        Raises Stopped if the student's code prevents that.
        """
        if seconds not in self.self_check_requests:
            spec_as_released = with_notebook_facts(self.exercise.spec, self.cell, cells, seconds)
            self.self_check_requests[seconds] = trusted_text(spec_as_released)
        request = self.self_check_requests[seconds]
        result = self._ask(session, "self_check", request, SELF_CHECK_RESULT)
        if len(result.earned) != len(self.exercise.checks):
            raise unreadable_result()
        if self.cell.points:
            # The self-check counts out of the cell's points, and a `Report` out of the exercise's.
            scale = self.exercise.hidden.points / self.cell.points
            result.earned = [round(earned * scale, 9) for earned in result.earned]
        if result.missing_module:
            session.missing_modules.add(valid_text(result.missing_module[:LONGEST_MODULE_NAME]))
        return result


@dataclass(frozen=True)
class TriedCases:
    """Holds the calls of an answer on a spec's cases."""

    calls: Calls
    stopped: Stopped | None = None  # set only if the whole process was lost, or its reply was

    @property
    def was_cut_short(self) -> bool:
        """Says whether a call ran out of time or memory, even if its process lived on.

        It is also True whenever `stopped` is set.
        """
        return self.calls.results.was_stopped


@dataclass(frozen=True)
class Explained:
    """Holds the outcome of a declared exercise, with what the self-check found added to it."""

    outcome: Outcome
    is_attempted: bool  # False if the self-check found that the answer was left blank


def finding_for_stop(name: str, stop: Stopped, seconds: float) -> Finding:
    """Returns what the student is told of an answer whose process had to be ended."""
    if isinstance(stop, ResultNotReceived):
        return Finding("Result cannot be read", f"`{name}` {stop}.")
    return out_of_time(name, seconds) if stop.kind is TimeoutError else crash(name)


def _disagree_over_partial_credit(
    exercise: Exercise, self_check: SelfCheckResult, report: Report
) -> bool:
    """Says whether the self-check and the grade differ, and one gives a mistake's partial credit.

    An author may declare that a known mistake earns a share of the points.
    """
    share_in_self_check = round(sum(self_check.earned) / exercise.hidden.points, 4)
    share_in_grade = round(report.earned / exercise.hidden.points, 4)
    if not foretells_points(exercise.hidden) or share_in_self_check == share_in_grade:
        return False
    shares_of_mistakes = {round(one.earns, 4) for one in exercise.mistakes if one.earns is not None}
    return share_in_self_check in shares_of_mistakes or share_in_grade in shares_of_mistakes


def explain(
    test: DeclaredTest, hidden: TriedCases, session: Session, cells: tuple[Cell, ...]
) -> Explained:
    """Runs the self-check on an answer that is not clearly right, and adds what it finds.

    `hidden` has the answer's calls on the hidden inputs, which were made in another process. This
    session must never have seen a hidden input, of any exercise. It must have run the notebook,
    which has these `cells`, up to the test.
    """
    seconds = session.launcher.limits.seconds
    allowed = min(seconds, SECONDS_TO_FIND_A_HANG) if hidden.was_cut_short else seconds
    stopped = hidden.stopped
    self_check = None
    if not stopped:
        try:
            self_check = test.self_check(session, cells, allowed)
        except Stopped as stop:
            stopped = stop
    report = explained_report(test.exercise, hidden.calls, self_check)
    finding = self_check.finding if self_check else None

    # The student is told what the self-check found, except in the first two of these cases:
    # 1. A process was lost, so all that is known is how it ended.
    # 2. A hidden call was cut short, and the self-check has found no other cause.
    # 3. The self-check runs the grader's own checks, yet sees nothing wrong.
    # 4. The self-check and the grade disagree over partial credit.
    doubt = ""
    if report.mistake and stopped:
        report.mistake = finding_for_stop(test.name, stopped, seconds)
    elif hidden.was_cut_short and (finding is None or finding.name == TOO_LONG):
        line = finding.line if finding else ""
        report.mistake = replace(out_of_time(test.name, seconds), line=line)
    elif finding is None and foretells_points(test.exercise.hidden):
        doubt = "the self-check gives ✓, but the answer fails on other inputs"
    elif self_check and _disagree_over_partial_credit(test.exercise, self_check, report):
        doubt = "the self-check gives other points, because only some inputs show a known mistake"

    if stopped or hidden.was_cut_short:
        cause = stopped or "ran out of time or memory"
        text = f"{test.cell.exercise}: while it was being tested, the code {cause}."
        session.notes.append(Note(kind="limit", text=text, cell=test.cell.name))
    outcome = Outcome(report=report, self_check=self_check, stopped=stopped, doubt=doubt)
    return Explained(outcome, is_attempted=self_check is None or self_check.is_attempted)


@cache
def declared_test(cell: Cell) -> DeclaredTest | None:
    """Returns the cell's declared exercise, or None if it is another kind of test.

    The cell either calls `Exercise.here`, or imports an exercise from a module and ends on
    `EXERCISE.grade(answer)`. Raises BrokenDeclaration.
    """
    if cell.declares:
        exercise = exercise_of(cell).exercise
        return DeclaredTest(cell, exercise, cell.declares.name, has_other_statements=False)
    return _test_of_imported_exercise(cell)


def _test_of_imported_exercise(cell: Cell) -> DeclaredTest | None:
    """Returns the test of a cell that ends on `EXERCISE.grade(answer)`, or None for any other."""
    try:
        *before, last = ast.parse(graded_code(cell)).body
    except (SyntaxError, ValueError):
        return None
    match last:
        case ast.Expr(ast.Call(ast.Attribute(exercise_node, "grade"), [answer], [])):
            imports: list[ast.stmt] = [node for node in before if isinstance(node, IMPORTS)]
        case _:
            return None

    # Only the imports are run here, so they alone have to provide the exercise.
    needed = set(names_read(exercise_node)) - BUILT_IN
    imported = set(bindings(imports))
    if not needed or not (needed <= imported or "*" in imported):
        return None
    names: dict[str, Any] = {}
    try:
        exec(ast.unparse(ast.Module(imports, [])), names)
        exercise = eval(ast.unparse(exercise_node), names) if needed <= names.keys() else None
        if not isinstance(exercise, Exercise):
            return None
        exercise.recording  # noqa: B018 (this runs the right answer, which may fail)
    except (Exception, SystemExit) as error:  # the author's modules may raise anything
        raise BrokenDeclaration(in_authors_words(error)) from error
    has_other_statements = imports != before
    return DeclaredTest(cell, exercise, ast.unparse(answer), has_other_statements)
