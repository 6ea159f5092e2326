"""Edits of a student's code that need not be run, since they are unsafe or cannot mend it."""

import ast

from course.exercises.evidence.edit import REMOTE, Edit, last, lies_in, text
from course.exercises.evidence.failure import Failure
from course.exercises.evidence.tracing import Trace
from course.exercises.examination import Examination
from course.exercises.source import StudentCode, called_name, names_bound, names_read

STORING = ("append", "extend", "insert")
OUT_OF_ORDER = ast.For, ast.While, ast.comprehension, ast.Lambda, ast.NamedExpr


def without_cycles(exam: Examination, edits: list[Edit]) -> list[Edit]:
    """Leaves out the edits that could put a list inside itself. NumPy would take for ever to read
    such a list, and cannot be interrupted while it does."""
    code = exam.code
    calls = [call for call in code.nodes(ast.Call) if called_name(call) in STORING]
    receivers = {node for call in calls for node in ast.walk(call.func)}
    lists = {name for call in calls for name in names_read(call.func)}
    for node in code.nodes(ast.Assign):
        if any(isinstance(inner, ast.List | ast.ListComp) for inner in ast.walk(node.value)):
            lists |= set(names_bound(node))
    stores = [node for node in code.nodes(ast.Subscript) if isinstance(node.ctx, ast.Store)]
    stores = [node for node in stores if lists & set(names_read(node.value))]
    receivers |= {inner for node in stores for inner in ast.walk(node.value)}

    def is_safe(node: ast.AST, new: str) -> bool:
        return not receivers or not (
            new in lists or isinstance(node, ast.Name) and node in receivers
        )

    return [edit for edit in edits if all(is_safe(*change) for change in edit.changes)]


def without_hopeless(exam: Examination, edits: list[Edit], trace: Trace) -> list[Edit]:
    """Leaves out edits that put an object such as a model in place of data, ask data for that
    object's methods, or compute an unused value."""
    owners = {node.value for node in exam.code.nodes(ast.Attribute)}
    returned = {node.value for node in exam.code.nodes(ast.Return)}
    unused = {node.value for node in exam.code.nodes(ast.Expr)}

    def is_hopeless(edit: Edit) -> bool:
        node, new = edit.changes[0]
        if isinstance(node, ast.Name) and node not in returned:
            swap = trace.is_data.get(node.id), trace.is_data.get(new)
            return swap == (True, False) or (swap == (False, True) and node in owners)
        return node in unused and text(node) in new

    return [edit for edit in edits if not is_hopeless(edit)]


def runs_line_by_line(code: StudentCode) -> bool:
    """Whether the code runs from top to bottom, with at most one statement on a line."""
    lines = [statement.lineno for statement in code.nodes(ast.stmt)]
    jumps = any(any(code.nodes(kind)) for kind in OUT_OF_ORDER)
    return len(list(code.nodes(ast.FunctionDef))) == 1 and len({*lines}) == len(lines) and not jumps


def handed_to_objects(code: StudentCode, trace: Trace) -> set[ast.AST]:
    """The calls of a method of an object such as a model, and their arguments."""
    calls = (call for call in code.nodes(ast.Call) if isinstance(call.func, ast.Attribute))
    owners = ((call, ast.unparse(call.func).rpartition(".")[0]) for call in calls)
    return {n for c, owner in owners if not trace.is_data.get(owner, True) for n in (c, *c.args)}


def mixes_dimensions(node: ast.AST, new: str, trace: Trace) -> bool:
    """Whether the change puts a table where a single column was, or the other way round."""
    changed = ast.parse(new, mode="eval").body
    pairs = zip(getattr(node, "args", [node]), getattr(changed, "args", [changed]), strict=False)
    found = ([trace.dimensions.get(ast.unparse(one)) for one in pair] for pair in pairs)
    return any(before and after and before != after for before, after in found)


def may_avert(node: ast.expr | ast.stmt, new: str, failing: ast.expr | ast.stmt) -> bool:
    """Whether the change could keep a step from failing, in code that `runs_line_by_line`."""
    if lies_in(failing, node):
        return isinstance(node, ast.stmt) or ast.unparse(failing) not in new
    return lies_in(node, failing) or node.lineno < failing.lineno


def worth_a_slow_call(
    exam: Examination, edits: list[Edit], trace: Trace, failure: Failure | None
) -> list[Edit]:
    """For a function that fits or draws, the edits that have a fair chance of mending it."""
    code, failing = exam.code, failure.node if failure else None
    is_straight, handed = runs_line_by_line(code), handed_to_objects(code, trace)

    def stores_in_vain(edit: Edit) -> bool:
        node, new = edit.changes[0]
        name = new.partition(" = ")[0]
        is_read = any(n.id == name and n.lineno > last(node) for n in code.nodes(ast.Name))
        return not trace.is_data.get(name, True) or (is_straight and not is_read)

    def has_a_chance(edit: Edit) -> bool:
        if edit.rank == REMOTE and isinstance(edit.changes[0][0], ast.expr):
            return False  # these are most of the edits, and they seldom mend anything
        if edit.name == "Result thrown away" and stores_in_vain(edit):
            return False
        if not exam.raising:  # a model would have refused a table in place of a column
            return not any(
                n in handed and mixes_dimensions(n, new, trace) for n, new in edit.changes
            )
        if is_straight and isinstance(failing, ast.expr | ast.stmt):
            return any(may_avert(*change, failing) for change in edit.changes)
        return True

    return list(filter(has_a_chance, edits))
