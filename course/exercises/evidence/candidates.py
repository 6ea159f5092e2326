"""Which edits of a student's code are worth trying, and in what order."""

import ast
import itertools
from collections.abc import Iterator

import numpy as np

from course.exercises.evidence.edit import LIKELY, REMOTE, Edit, text
from course.exercises.evidence.expression_edits import expression_edits
from course.exercises.evidence.statement_edits import block_edits
from course.exercises.evidence.tracing import Trace
from course.exercises.evidence.unfinished import released
from course.exercises.examination import Examination
from course.exercises.source import called_name, names_bound, names_read
from course.exercises.wording import listed

STORING = ("append", "extend", "insert")


def sizes_in_code(exam: Examination) -> list[str]:
    """Code for each count or number that the arguments hold."""
    sizes = []
    for name, value in zip(exam.code.parameters, exam.cases[0], strict=False):
        sizes += [name if np.isscalar(value) else f"len({name})"]
        sizes += [f"{name}.shape[1]"] * (getattr(value, "ndim", 0) > 1)
    return sizes


def notebook_edits(exam: Examination) -> Iterator[Edit]:
    """Arguments in place of the variables that the code takes from the notebook."""
    code = exam.code
    names = [node for node in code.nodes(ast.Name) if node.id in code.notebook_data]
    for count in (1, 2):
        for outer in itertools.combinations(code.notebook_data[:4], count):
            for own in itertools.permutations(code.parameters, count):
                new = dict(zip(outer, own, strict=True))
                theirs, ours = (listed([f"`{name}`" for name in group]) for group in (outer, own))
                advice = f"`{exam.name}` reads {theirs} from elsewhere in the notebook, where it "
                advice += f"should use its own {ours}."
                changes = tuple((node, new[node.id]) for node in names if node.id in new)
                yield Edit("Uses a notebook variable", LIKELY, changes, advice)


def given_lines(exam: Examination) -> set[int]:
    """The lines that are still as they were released, which need no mending."""
    given = {line.strip() for cell in exam.spec["untouched"] for line in cell.splitlines()}
    return {number for number, line in enumerate(exam.code.lines, 1) if line.strip() in given}


def restoring_edits(exam: Examination) -> Iterator[Edit]:
    """An assignment that the student was given, put back as it was."""
    given = {
        ast.unparse(node.targets[0]): ast.unparse(node)
        for definition in released(exam)
        for node in definition.body
        if isinstance(node, ast.Assign)
    }
    for node in exam.code.nodes(ast.Assign):
        original = given.get(ast.unparse(node.targets[0]))
        if original and original != ast.unparse(node):
            advice = f"Line {node.lineno} replaces what you were given, which was `{original}`."
            yield Edit("Given code changed", LIKELY, ((node, original),), advice)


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


def all_edits(exam: Examination, failing_line: int, trace: Trace) -> list[Edit]:
    """The edits worth trying, the likeliest first."""
    edits, sizes = [*restoring_edits(exam), *notebook_edits(exam)], sizes_in_code(exam)
    for definition in exam.code.definitions:
        variables = names_bound(definition)
        for node in ast.walk(definition):
            if isinstance(node, ast.expr):
                edits += expression_edits(node, variables, sizes)
            for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
                if isinstance(block, list):
                    edits += block_edits(block, exam.code.parameters)
    given = given_lines(exam)
    edits = without_cycles(exam, [edit for edit in edits if edit.line not in given])
    edits = without_hopeless(exam, edits, trace)
    if trace.is_slow:  # most edits are remote ones of an expression, and they seldom mend anything
        edits = [e for e in edits if e.rank < REMOTE or isinstance(e.changes[0][0], ast.stmt)]
    # An argument that plays no part in the right result cannot be what a line needs.
    idle = [
        n
        for n, moves in zip(exam.code.parameters, exam.spec["influence"], strict=False)
        if moves == []
    ]
    edits = [edit for edit in edits if edit.changes[0][1] not in idle]
    if not exam.raising:  # `//` could only help by turning some term into 0
        edits = [edit for edit in edits if edit.name != "Not a whole number"]
    if not exam.spec["show_expected"]:  # unseen, only an edit that explains itself is any help
        edits = [edit for edit in edits if edit.rank == LIKELY and edit.advice]
    groups: dict[tuple, list[Edit]] = {}
    for edit in edits:
        if edit.group:
            for where in (edit.line, "anywhere"):
                groups.setdefault((edit.name, edit.group, where), []).append(edit)
    edits += dict.fromkeys(first.joined(rest) for first, *rest in groups.values() if rest)
    if not exam.raising and not any(exam.outcomes):  # the wrong thing was handed back
        return sorted(edits, key=lambda edit: (edit.line != trace.last_line, edit.rank))
    return sorted(edits, key=lambda edit: (edit.rank, edit.line != failing_line))
