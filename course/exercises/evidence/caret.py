"""Finds `^`, Python's exclusive or, where it stands for a power, an inverse or a transpose.

Each function takes the `Examination` of a wrong answer, and gives *findings* to tell the student.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from course.exercises.evidence.errors import RaisedError
from course.exercises.examination import Examination
from course.exercises.finding import Finding

POWER = Finding("^ is not a power", "In Python `^` is not a power. That is written `**`.")
INVERSE = Finding(
    POWER.name,
    "In Python `^` is not a power or an inverse. A power is written `**`, and works on each entry "
    "by itself. The inverse of a matrix needs a function from `np.linalg`.",
)
TRANSPOSE = Finding(
    "^ is not a transpose", "In Python `^T` is not a transpose. For an array that is written `.T`."
)
REFUSES_FLOATS = r"'bitwise_xor'|for \^=?: .*'float'|perform 'r?xor'"
BIT_OPERATORS = (ast.BitAnd, ast.BitOr, ast.LShift, ast.RShift)


@dataclass(frozen=True)
class Caret:
    """Holds one `^`, with the terms that are written directly before and after it.

    It binds more loosely than arithmetic, so those are seldom its operands: Python reads `3 * x^2 /
    2` as `(3 * x) ^ (2 / 2)`.
    """

    node: ast.BinOp | ast.AugAssign
    base: ast.expr
    exponent: ast.expr

    @property
    def finding(self) -> Finding:
        """Returns the finding for what this `^` would mean on paper."""
        exponent = ast.unparse(self.exponent).strip("{}")
        if exponent == "T":
            return TRANSPOSE
        is_inverse = exponent == "-1" and not is_number(self.base)
        return INVERSE if is_inverse else POWER

    @property
    def looks_like_maths(self) -> bool:
        """Says whether it has a number beside it, or a T after it."""
        return is_number(self.base) or is_number(self.exponent) or self.finding is TRANSPOSE


def is_number(term: ast.expr) -> bool:
    """Says whether a term is a number, perhaps with a sign or in LaTeX's braces."""
    if isinstance(term, ast.UnaryOp) and isinstance(term.op, ast.USub | ast.UAdd):
        return is_number(term.operand)
    if isinstance(term, ast.Set) and len(term.elts) == 1:  # as Python reads the `{2}` of `x^{2}`
        return is_number(term.elts[0])
    return isinstance(term, ast.Constant) and type(term.value) in (int, float)


class Operation(NamedTuple):
    """Holds one use of a binary operator, as in `left + right` or `left += right`."""

    node: ast.BinOp | ast.AugAssign
    left: ast.expr
    right: ast.expr


def operations_in(exam: Examination) -> Iterator[Operation]:
    """Yields each use of a binary operator in the answer."""
    for node in exam.code.nodes(ast.AST):
        if isinstance(node, ast.BinOp):
            yield Operation(node, node.left, node.right)
        elif isinstance(node, ast.AugAssign):
            yield Operation(node, node.target, node.value)


def carets_in(exam: Examination) -> Iterator[Caret]:
    """Yields each `^` and `^=` of the answer."""
    for node, base, exponent in operations_in(exam):
        if not isinstance(node.op, ast.BitXor):
            continue
        while isinstance(base, ast.BinOp):
            base = base.right
        while isinstance(exponent, ast.BinOp):
            exponent = exponent.left
        yield Caret(node, base, exponent)


def works_on_bits(exam: Examination) -> bool:
    """Says whether the code shifts or masks by a number, so that it may well mean `^` as it is."""
    for operation in operations_in(exam):
        if isinstance(operation.node.op, BIT_OPERATORS) and is_number(operation.right):
            return True
    return False


def caret_faults(exam: Examination) -> Iterator[Finding]:
    """Yields a finding for each `^` that is written as on paper."""
    if works_on_bits(exam):
        return
    for caret in carets_in(exam):
        if caret.looks_like_maths:
            yield replace(caret.finding, line=exam.code.quote(caret.node.lineno))


def caret_remarks(exam: Examination) -> Iterator[Finding]:
    """Yields a remark on a `^` between two variables, which may be meant either way."""
    caret = next(carets_in(exam), None)
    has_run = not any(trial.error for trial in exam.trials)
    if caret and has_run and not works_on_bits(exam):
        advice = f"The `^` in line {caret.node.lineno} is an exclusive or. A power is written `**`."
        yield Finding("", advice)


def cause_of(raised: RaisedError) -> Finding | None:
    """Returns a finding if the error comes from a `^`, or from what was meant as its exponent."""
    step = raised.node
    if step is None:
        return None
    for caret in carets_in(raised.exam):
        if step is caret.node and re.search(REFUSES_FLOATS, raised.text):
            return caret.finding
        is_in_exponent = step in ast.walk(caret.node) and caret.exponent in ast.walk(step)
        if is_in_exponent and caret.looks_like_maths and not works_on_bits(raised.exam):
            return caret.finding
    return None
