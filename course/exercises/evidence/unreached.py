"""Finds code that a student has written where it can never run, such as below a `return`.

The `exam` is the record of a wrong answer's run, and a *finding* is what the student is told.
Such *dead* code is often harmless, so it is blamed only on evidence that the result lacks it.
"""

import ast
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.source import always_returns, called_name, nodes_under
from course.text.names import (
    name_bound_by,
    name_read_by,
    names_altered,
    names_read,
    variables_bound,
)


def blocks_in(exam: Examination) -> Iterator[list[ast.stmt]]:
    """Yields the statements of each function, loop, branch or other block of the answer."""
    for node in exam.code.nodes(ast.AST):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list):
                yield block


def why_it_ends(statement: ast.stmt) -> str:
    """Says why nothing after this statement runs in its block. It is empty if something can."""
    line = statement.lineno
    match statement:
        case ast.Return():
            return f"the `return` in line {line} ends the function"
        case ast.Break():
            return f"the `break` in line {line} ends the loop"
        case ast.Continue():
            return f"the `continue` in line {line} ends the round"
    if always_returns([statement]):
        return f"every branch of the `if` in line {line} ends on a `return`"
    return ""


def is_without_effect(statement: ast.stmt) -> bool:
    """Says whether a statement could add nothing to a result, even if it ran."""
    match statement:
        case ast.Pass() | ast.Raise() | ast.Break() | ast.Continue() | ast.Return(value=None):
            return True
        case ast.Expr(ast.Constant()):  # a string or `...`
            return True
        case ast.Expr(ast.Call() as call):
            return called_name(call) in ("print", "show")
    return False


def given_statements(exam: Examination) -> set[str]:
    """Returns a dump of each statement that was in the cell when the student got it."""
    with contextlib.suppress(SyntaxError):
        return {ast.dump(node) for node in ast.walk(ast.parse(exam.spec.untouched))}
    return set()


@dataclass(frozen=True)
class DeadCode:
    """Holds the student's own statements that stand below the end of their block."""

    exam: Examination
    end: ast.stmt  # the statement after which nothing runs
    statements: list[ast.stmt]

    def finding(self, name: str) -> Finding:
        """Returns what the student is told of it, under this name. With none it is a remark."""
        first = self.statements[0].lineno
        last = self.statements[-1].end_lineno
        lines = f"Line {first} never runs"
        if last != first:
            lines = f"Lines {first} to {last} never run"
        advice = f"{lines}, because {why_it_ends(self.end)}."
        return Finding(name, advice, line=self.exam.code.quote(self.end.lineno))

    def _other_nodes(self) -> list[ast.AST]:
        """Returns the nodes of the rest of the answer."""
        own: set[ast.AST] = set()
        for statement in self.statements:
            own.update(ast.walk(statement))
        return [node for node in self.exam.code.nodes(ast.AST) if node not in own]

    def changes_what_is_used(self) -> bool:
        """Says whether it would set or alter a variable that the rest of the answer reads."""
        changed = set(variables_bound(*self.statements))
        for loop in self.exam.code.nodes(ast.For):  # which sets its variable anew in each round
            changed -= set(variables_bound(loop.target))
        for statement in self.statements:
            changed |= names_altered(statement)
        return any(name_read_by(node) in changed for node in self._other_nodes())

    def reads_what_is_unused(self) -> bool:
        """Says whether it alone reads an argument, or a variable that the rest has set."""
        others = self._other_nodes()
        unused = set(map(name_bound_by, others)) - set(map(name_read_by, others))
        return not unused.isdisjoint(names_read(*self.statements))

    def holds_lost_return(self) -> bool:
        """Says whether it returns a value, and the answer gave none or always returns earlier."""
        if not any(nodes_under(statement, ast.Return) for statement in self.statements):
            return False
        trial = self.exam.trials[self.exam.shown_case]
        if trial.result is None and not trial.error:
            return True
        functions = self.exam.code.nodes(ast.FunctionDef)
        is_unconditional = any(self.end in function.body for function in functions)
        return is_unconditional and isinstance(self.end, ast.Return)

    def is_passed_by(self) -> bool:
        """Says whether the input in the message leads to the statement that cuts it off."""
        lines_run = self.exam.lines_run(self.exam.shown_case) or {}
        for function, lines in lines_run.items():
            if function.co_filename == self.exam.code.file and self.end.lineno in lines:
                return True
        return False

    def is_missed(self) -> bool:
        """Says whether there is evidence that the wrong result lacks what it would have done."""
        would_matter = (
            self.changes_what_is_used() or self.reads_what_is_unused() or self.holds_lost_return()
        )
        return would_matter and self.is_passed_by()


def dead_code_in(exam: Examination) -> Iterator[DeadCode]:
    """Yields each run of the student's own statements that cannot be reached."""
    for block in blocks_in(exam):
        end = next((statement for statement in block if why_it_ends(statement)), None)
        if end is None or end is block[-1]:
            continue
        harmless = given_statements(exam) | {ast.dump(end)}
        statements = []
        for statement in block[block.index(end) + 1 :]:
            if not is_without_effect(statement) and ast.dump(statement) not in harmless:
                statements.append(statement)
        if statements:
            yield DeadCode(exam, end, statements)


def missed_code(exam: Examination) -> Finding | None:
    """Returns a finding for the first dead code that the wrong result seems to lack."""
    for dead in dead_code_in(exam):
        if dead.is_missed():
            return dead.finding("Code that never runs")
    return None


def dead_code_remark(exam: Examination) -> Finding | None:
    """Returns a remark on the first dead code, though it need not be why the answer fails."""
    dead = next(dead_code_in(exam), None)
    return dead.finding(name="") if dead else None
