"""What a code cell does, as far as its text tells."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache

from course.model.notebook import Cell
from course.text.names import bindings
from course.text.syntax import (
    REMEMBERED,
    binding_statements,
    bound_names,
    defined_names,
    parse,
    statements,
    text_of,
)

EMPTY_LINE = re.compile(r"def .*:|raise NotImplementedError(\(.*\))?|pass|\.\.\.|#.*")


@lru_cache(maxsize=REMEMBERED)
def gist(source: str) -> tuple[str, ...]:
    """The lines that do something: no comments, docstrings or layout."""
    try:
        code = ast.unparse(tree) if (tree := parse(source)) else source
    except RecursionError:
        code = source
    return tuple(filter(str.strip, re.sub(r'(?s)""".*?"""', "", code).split("\n")))


def is_stub(source: str, stub: str) -> bool:
    """Also true of an earlier release's stub."""
    lines = gist(source)
    return lines == gist(stub) or all(EMPTY_LINE.fullmatch(line.strip()) for line in lines)


def names_asked_for(cell: Cell) -> frozenset[str]:
    """The functions and classes that the model answer defines, or else its variables."""
    variables = (s for s in statements(cell.source) if isinstance(s, ast.Assign | ast.AnnAssign))
    return frozenset(defined_names(cell.source) or bindings(variables))


def part_binding(source: str, names: Iterable[str]) -> str:
    """The statements of a cell that bind any of the names, in their order."""
    by_name = binding_statements(source)
    found = {statement for name in names for statement in by_name.get(name, ())}
    in_order = sorted(found, key=lambda statement: (statement.lineno, statement.col_offset))
    return "\n".join(text_of(statement, source) for statement in in_order)


def by_bound_name(sources: Iterable[str]) -> dict[str, list[str]]:
    """For each name, the cells that bind it, in their order."""
    found: dict[str, list[str]] = {}
    for source in sources:
        for name in bound_names(source):
            found.setdefault(name, []).append(source)
    return found


def is_prose(code: str) -> bool:
    """Whether a code cell holds words, as comments or bare, and no code."""
    return not statements(code) and len(code.split()) > 3
