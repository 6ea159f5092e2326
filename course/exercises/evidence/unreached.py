"""Code that a student wrote where it can never run."""

import ast
import contextlib
from collections.abc import Iterator

from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.source import always_returns, called_name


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


def is_idle(statement: ast.stmt) -> bool:
    """Says whether a statement could add nothing to a result, even if it ran."""
    match statement:
        case ast.Pass() | ast.Raise() | ast.Break() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Expr(ast.Call() as call):
            return called_name(call) in ("print", "show")
    return False


def given_statements(exam: Examination) -> set[str]:
    """Returns a dump of each statement that was in the cell when the student got it."""
    with contextlib.suppress(SyntaxError):
        return {ast.dump(node) for node in ast.walk(ast.parse(exam.spec.untouched))}
    return set()


def unreachable_code(exam: Examination) -> Finding | None:
    """Returns a finding for the first lines of the student's own that cannot be reached."""
    for block in blocks_in(exam):
        end = next((statement for statement in block if why_it_ends(statement)), None)
        if end is None or end is block[-1]:
            continue
        harmless = given_statements(exam) | {ast.dump(end)}
        rest = block[block.index(end) + 1 :]
        lost = [one for one in rest if not is_idle(one) and ast.dump(one) not in harmless]
        if not lost:
            continue
        first = lost[0].lineno
        last = lost[-1].end_lineno
        lines = f"Line {first} never runs"
        if last != first:
            lines = f"Lines {first} to {last} never run"
        advice = f"{lines}, because {why_it_ends(end)}."
        return Finding("Code that never runs", advice, line=exam.code.quote(end.lineno))
    return None
