"""`^` written for a power, an inverse or a transpose. In Python it is the exclusive or."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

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
    """One `^`, with the terms that are written directly before and after it.

    It binds more loosely than arithmetic, so those are seldom its operands: Python reads
    `3 * x^2 / 2` as `(3 * x) ^ (2 / 2)`.
    """

    node: ast.BinOp | ast.AugAssign
    base: ast.expr
    exponent: ast.expr

    @property
    def slip(self) -> Finding:
        """What it would stand for on paper."""
        exponent = ast.unparse(self.exponent).strip("{}")
        if exponent == "T":
            return TRANSPOSE
        is_inverse = exponent == "-1" and not is_number(self.base)
        return INVERSE if is_inverse else POWER

    @property
    def looks_like_paper(self) -> bool:
        """Whether it has a number beside it, or a T after it."""
        return is_number(self.base) or is_number(self.exponent) or self.slip is TRANSPOSE


def is_number(term: ast.expr) -> bool:
    """Says whether a term is a number, perhaps with a sign or in LaTeX's braces."""
    match term:
        case ast.UnaryOp(ast.USub() | ast.UAdd(), inner) | ast.Set([inner]):
            return is_number(inner)
        case ast.Constant(value):
            return type(value) in (int, float)
    return False


def carets_in(exam: Examination) -> Iterator[Caret]:
    """Yields each `^` and `^=` of the answer."""
    for node in exam.code.nodes(ast.AST):
        match node:
            case ast.BinOp(base, ast.BitXor(), exponent) | ast.AugAssign(
                base, ast.BitXor(), exponent
            ):
                while isinstance(base, ast.BinOp):
                    base = base.right
                while isinstance(exponent, ast.BinOp):
                    exponent = exponent.left
                yield Caret(node, base, exponent)


def works_on_bits(exam: Examination) -> bool:
    """Says whether the code shifts or masks by a number, so that it may well mean `^` as it is."""
    for node in exam.code.nodes(ast.AST):
        match node:
            case ast.BinOp(_, operator, by) | ast.AugAssign(_, operator, by):
                if isinstance(operator, BIT_OPERATORS) and is_number(by):
                    return True
    return False


def faults(exam: Examination) -> Iterator[Finding]:
    """Yields a finding for each `^` that is written as on paper."""
    if works_on_bits(exam):
        return
    for caret in carets_in(exam):
        if caret.looks_like_paper:
            yield replace(caret.slip, line=exam.code.quote(caret.node.lineno))


def remarks(exam: Examination) -> Iterator[Finding]:
    """Yields a remark on a `^` between two variables, which may be meant either way."""
    caret = next(carets_in(exam), None)
    has_run = not any(trial.error for trial in exam.trials)
    if caret and has_run and not works_on_bits(exam):
        advice = f"The `^` in line {caret.node.lineno} is an exclusive or. A power is written `**`."
        yield Finding("", advice)


def cause_of(failure: RaisedError) -> Finding | None:
    """Returns the slip that raised the error, at the `^` or in what was taken for its exponent."""
    step = failure.node
    if step is None:
        return None
    for caret in carets_in(failure.exam):
        if step is caret.node and re.search(REFUSES_FLOATS, failure.text):
            return caret.slip
        is_inside = step in ast.walk(caret.node) and caret.exponent in ast.walk(step)
        if is_inside and caret.looks_like_paper and not works_on_bits(failure.exam):
            return caret.slip
    return None
