"""Reads what a code cell does from its text alone, for the other modules of the rebuild.

Code *binds* a name if it assigns, imports or defines it. A *stub* is what students are given in an
answer cell, such as a function whose body is `raise NotImplementedError()`.
"""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache

from course.model.notebook import Cell
from course.text.names import bindings
from course.text.syntax import (
    CACHED_CELLS,
    binding_statements,
    bound_names,
    defined_names,
    parse,
    statements,
    text_of,
)

STUB_LINE = re.compile(r"def .*:|raise NotImplementedError(\(.*\))?|pass|\.\.\.|#.*")
DOCSTRING = re.compile(r'""".*?"""', re.DOTALL)
FEWEST_WORDS = 4  # for text in a code cell to be taken for a written answer

SourcesByName = dict[str, list[str]]  # for each name, the texts of the cells that bind it


@lru_cache(maxsize=CACHED_CELLS)
def normalised_lines(source: str) -> tuple[str, ...]:
    """Returns the code's lines in one standard layout, without comments and docstrings.

    Code that cannot be parsed keeps its layout and its comments.
    """
    try:
        tree = parse(source)
        code = ast.unparse(tree) if tree else source
    except RecursionError:
        code = source
    lines = DOCSTRING.sub("", code).split("\n")
    return tuple(line for line in lines if line.strip())


def is_stub(source: str, stub: str) -> bool:
    """Says whether the code is the given stub, or does nothing, as an earlier release's stub."""
    lines = normalised_lines(source)
    if lines == normalised_lines(stub):
        return True
    return all(STUB_LINE.fullmatch(line.strip()) for line in lines)


def names_asked_for(cell: Cell) -> frozenset[str]:
    """Returns the functions and classes that a model answer defines, or else its variables."""
    definitions = defined_names(cell.source)
    if definitions:
        return frozenset(definitions)
    assignments = []
    for statement in statements(cell.source):
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            assignments.append(statement)
    return frozenset(bindings(assignments))


def code_that_binds(source: str, names: Iterable[str]) -> str:
    """Returns the text of a cell's statements that bind any of the names, in their order."""
    statements_by_name = binding_statements(source)
    found: set[ast.stmt] = set()
    for name in names:
        found.update(statements_by_name.get(name, ()))
    ordered = sorted(found, key=lambda statement: (statement.lineno, statement.col_offset))
    return "\n".join(text_of(statement, source) for statement in ordered)


def group_by_bound_name(sources: Iterable[str]) -> SourcesByName:
    """Returns, for each name, the texts of the cells that bind it, in their order."""
    found: SourcesByName = {}
    for source in sources:
        for name in bound_names(source):
            found.setdefault(name, []).append(source)
    return found


def is_prose(code: str) -> bool:
    """Says whether a code cell holds several words, as comments or bare, and no valid code."""
    return not statements(code) and len(code.split()) >= FEWEST_WORDS
