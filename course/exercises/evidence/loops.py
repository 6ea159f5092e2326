"""Finds faults in how the loops of a wrong answer use their rounds, by reading its code.

Each *finding* is a fact about that code, and quotes the line at fault. `code.faults` asks for them.
The `exam` is the record of the answer's run on the self-check's inputs.
"""

import ast
import itertools
import re
import traceback
from collections.abc import Iterator
from typing import NamedTuple

from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.source import always_returns, nodes_under, variable_assigned
from course.text.names import name_bound_by, name_read_by, names_read, variables_bound

Loop = ast.For | ast.While
GROWING_METHODS = ("append", "extend", "add")
ORDER_OPERATORS = (ast.Lt, ast.Gt, ast.LtE, ast.GtE)
EXTREME_VALUE = re.compile(r"\binf\b|^\d{5}|e\+\d\d")
NAME_OF_A_BEST = re.compile("best|(low|high|small|larg)est")


class LoopFault(NamedTuple):
    """Holds a finding about a loop, with the number of the line that it should quote."""

    name: str
    advice: str
    line: int


def variables_grown(tree: ast.AST) -> set[str]:
    """Returns the variables that this code adds to, with `+=`, `a = a + ...` or `a.append(...)`."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(target=ast.Name(name), op=ast.Add()):
                names.add(name)
            case ast.Assign(value=ast.BinOp(left=ast.Name(name), op=ast.Add())):
                if variable_assigned(node) == name:
                    names.add(name)
            case ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(name), attr=method))):
                if method in GROWING_METHODS:
                    names.add(name)
    return names


def is_reset_in(tree: ast.AST, name: str) -> bool:
    """Says whether the code gives the variable a value that does not build on its old one."""
    for assignment in nodes_under(tree, ast.Assign):
        if name in variables_bound(assignment) and name not in names_read(assignment.value):
            return True
    return False


def indexes_and_arguments(tree: ast.AST) -> list[str]:
    """Returns the variables that this code uses in an index, or passes to a call by position."""
    expressions = [subscript.slice for subscript in nodes_under(tree, ast.Subscript)]
    for call in nodes_under(tree, ast.Call):
        expressions += call.args
    return names_read(*expressions)


def uses_after(loop: Loop, function: ast.FunctionDef) -> list[ast.Name]:
    """Returns each use of a variable below the loop, in order. In one line, reading comes first."""
    end = loop.end_lineno or 0
    later = [node for node in nodes_under(function, ast.Name) if node.lineno > end]
    return sorted(later, key=lambda node: (node.lineno, bool(name_bound_by(node))))


def bests_so_far(function: ast.FunctionDef) -> set[str]:
    """Returns the variables that seem to hold a best value so far, by their start or their name."""
    names = set()
    for statement in function.body:
        name = variable_assigned(statement)
        if not isinstance(statement, ast.Assign) or name is None:
            continue
        starts_extreme = EXTREME_VALUE.search(ast.unparse(statement.value))
        if starts_extreme or NAME_OF_A_BEST.match(name):
            names.add(name)
    return names


def returns_in_first_round(loop: Loop) -> Iterator[LoopFault]:
    """Yields a fault if every path through the loop's body ends on a `return`."""
    last_return = always_returns(loop.body)
    if last_return and not nodes_under(loop, ast.Continue):
        advice = (
            f"Every path through the loop in line {loop.lineno} ends on a `return`, so there "
            "is never a second round."
        )
        yield LoopFault("Returns inside the loop", advice, last_return.lineno)


def overwritten(position: int, loop: Loop, function: ast.FunctionDef) -> Iterator[LoopFault]:
    """Yields a fault if the loop's statement at this position forgets what earlier rounds gave.

    That is so if it sets a variable afresh, and the code below the loop reads that variable.
    """
    statement = loop.body[position]
    name = variable_assigned(statement)
    if name is None or name in names_read(*loop.body[: position + 1]):
        return
    is_used_in_its_round = name in names_read(*loop.body[position + 1 :])
    if is_used_in_its_round and name not in variables_grown(loop):
        return
    later_uses = [node for node in uses_after(loop, function) if node.id == name]
    if later_uses and name_read_by(later_uses[0]):
        advice = (
            f"`{name}` is set afresh in every round, so line {later_uses[0].lineno} "
            "gets only what the last round put there."
        )
        yield LoopFault("Overwritten in each round", advice, statement.lineno)


def best_never_updated(
    branch: ast.If, loop: Loop, function: ast.FunctionDef
) -> Iterator[LoopFault]:
    """Yields a fault if this `if` compares with a best value so far that the loop never sets."""
    test = branch.test
    if not isinstance(test, ast.Compare) or len(test.ops) != 1:
        return
    if not isinstance(test.ops[0], ORDER_OPERATORS):
        return
    sides = [test.left, *test.comparators]
    compared = {side.id for side in sides if isinstance(side, ast.Name)}
    for name in sorted(compared & bests_so_far(function)):
        if name not in variables_bound(loop):
            advice = f"Every round compares with `{name}`, but none ever updates it."
            yield LoopFault("Best so far never updated", advice, branch.lineno)


def not_reset_each_round(
    inner: Loop, outer: Loop, function: ast.FunctionDef
) -> Iterator[LoopFault]:
    """Yields a fault for a total that an inner loop builds, and no round of the outer one resets.

    The total has to be used in the same round and nowhere later, or it may be meant to run on.
    """
    rest_of_round = outer.body[outer.body.index(inner) + 1 :]
    totals = variables_grown(inner) & set(names_read(*rest_of_round))
    totals -= {node.id for node in uses_after(outer, function)}
    for statement in outer.body:
        if statement is not inner:
            totals -= set(variables_bound(statement))
            totals -= variables_grown(statement)
    for name in sorted(totals):
        # A variable that the inner loop hands to something is a counter that is meant to run on.
        if is_reset_in(inner, name) or name in indexes_and_arguments(inner):
            continue
        advice = (
            f"`{name}` is not set back when a round of the loop in line {outer.lineno} begins, "
            "so it still holds what earlier rounds added."
        )
        yield LoopFault("Never reset", advice, inner.lineno)


def not_reset_between_loops(function: ast.FunctionDef) -> Iterator[LoopFault]:
    """Yields a fault for a total that one loop builds, that is used, and that the next adds to."""
    body = function.body
    positions = [position for position, node in enumerate(body) if isinstance(node, Loop)]
    for start, end in itertools.pairwise(positions):
        first, *between, second = body[start : end + 1]
        totals = variables_grown(first) & variables_grown(second) & set(names_read(*between))
        totals -= set(variables_bound(*between))
        for name in sorted(totals):
            if is_reset_in(second, name):
                continue
            advice = (
                f"`{name}` is not set back before the loop in line {second.lineno}, so it "
                f"still holds what the loop in line {first.lineno} added."
            )
            yield LoopFault("Never reset", advice, second.lineno)


def faults_of_loop(loop: Loop, function: ast.FunctionDef) -> Iterator[LoopFault]:
    """Yields the faults of one loop of this function."""
    yield from returns_in_first_round(loop)
    can_end_early = any(isinstance(node, ast.Break | ast.Return) for node in ast.walk(loop))
    if isinstance(loop, ast.While) or can_end_early:
        return  # it may be searching, and then the last round's value is the one that it wants
    for position, statement in enumerate(loop.body):
        if isinstance(statement, ast.Assign):
            yield from overwritten(position, loop, function)
        elif isinstance(statement, ast.If):
            yield from best_never_updated(statement, loop, function)
        elif isinstance(statement, Loop):
            yield from not_reset_each_round(statement, loop, function)


def loop_faults(exam: Examination) -> Iterator[Finding]:
    """Yields a finding for each fault in the loops of the answer and its helpers."""
    # A loop that is at fault spoils more than the odd input.
    if len(exam.wrong_cases) <= len(exam.trials) / 3:
        return
    for function in exam.code.nodes(ast.FunctionDef):
        found = list(not_reset_between_loops(function))
        for node in ast.walk(function):
            if isinstance(node, Loop):
                found += faults_of_loop(node, function)
        for fault in found:
            yield Finding(fault.name, fault.advice, line=exam.code.quote(fault.line))


def loop_around(exam: Examination, line: int) -> int:
    """Returns the first line of the outermost `while`, or else `for`, that holds this line.

    If no loop holds it, it returns that line itself.
    """
    for kind in (ast.While, ast.For):
        for loop in exam.code.nodes(kind):
            if loop.lineno <= line <= (loop.end_lineno or 0):
                return loop.lineno
    return line


def other_function_running(exam: Examination, error: BaseException) -> str:
    """Returns the function from another cell that the answer was in when it was stopped, if any."""
    has_entered_answer = False
    innermost = ""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        if code.co_filename == exam.code.file:
            has_entered_answer = True
            innermost = ""
        elif has_entered_answer and frame.f_globals is exam.code.notebook:
            innermost = code.co_qualname.partition(".<")[0]  # without a comprehension's own name
    return innermost
