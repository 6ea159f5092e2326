"""Which edits of a student's code are worth trying, and in what order."""

import ast
import itertools
from collections.abc import Iterator

import numpy as np

from course.exercises.evidence.edit import LIKELY, Edit
from course.exercises.evidence.expression_edits import expression_edits
from course.exercises.evidence.failure import Failure
from course.exercises.evidence.pruning import without_cycles, without_hopeless, worth_a_slow_call
from course.exercises.evidence.statement_edits import block_edits
from course.exercises.evidence.tracing import Trace
from course.exercises.evidence.unfinished import released
from course.exercises.examination import Examination
from course.exercises.source import names_bound
from course.exercises.wording import listed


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


def all_edits(exam: Examination, failure: Failure | None, trace: Trace) -> list[Edit]:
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
    if trace.is_slow:
        edits = worth_a_slow_call(exam, edits, trace, failure)
    if not exam.raising and not any(exam.outcomes):  # the wrong thing was handed back
        return sorted(edits, key=lambda edit: (edit.line != trace.last_line, edit.rank))
    failing_line = failure.line if failure else 0
    return sorted(edits, key=lambda edit: (edit.rank, edit.line != failing_line))
