"""Parses the text of a notebook's cell, and says what it binds, needs and imports.

Nothing here runs the code. To *bind* a name is to assign, import or define it, and `names` has the
rules for that. Results are cached by the text, since most cells are the same for a whole class.
"""

import ast
import builtins
import warnings
from functools import lru_cache
from importlib.util import resolve_name
from typing import NamedTuple

from course.text.names import DEFINITIONS, bindings, names_never_bound

BUILT_IN = frozenset([*vars(builtins), "get_ipython"])
LONGEST_CELL = 500_000
MOST_CHARACTERS_READ = 2_000_000  # by IPython, which reads a cell once for each magic
CACHED_CELLS = 4096  # how many cells each cache holds, which is more than a notebook may have


def python_tree(text: str) -> ast.Module | None:
    """Returns the syntax tree of plain Python, or None if the text is anything else."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class ParsedCell(NamedTuple):
    """Holds a cell's syntax tree, which is None if the cell is not Python."""

    tree: ast.Module | None
    lines: list[str]  # the text that the tree's line numbers refer to


@lru_cache(maxsize=CACHED_CELLS)
def parse_cell(source: str) -> ParsedCell:
    """Parses a cell, which may have IPython's magics and shell lines in it."""
    if len(source) > LONGEST_CELL:
        return ParsedCell(None, [])
    tree = python_tree(source)
    lines = source.split("\n")
    if tree:
        return ParsedCell(tree, lines)

    possible_magics = [line for line in lines if "%" in line or "!" in line or "?" in line]
    if not possible_magics or len(possible_magics) * len(source) > MOST_CHARACTERS_READ:
        return ParsedCell(None, lines)
    from course.text.magics import without_magics  # only the rare cell needs it

    try:
        python = without_magics(source)
    except Exception:  # IPython raises what it likes on text that is not code
        return ParsedCell(None, [])
    python_lines = python.split("\n")
    if len(python_lines) != len(lines):  # the line numbers no longer fit the text as written
        lines = python_lines
    return ParsedCell(python_tree(python), lines)


def parse(source: str) -> ast.Module | None:
    """Returns a cell's syntax tree, or None if it is not Python.

    Magics and shell lines appear as the calls that IPython makes for them.
    """
    return parse_cell(source).tree


def statements(source: str) -> list[ast.stmt]:
    """Returns a cell's top-level statements. There are none if it is not Python."""
    tree = parse(source)
    return tree.body if tree else []


@lru_cache(maxsize=CACHED_CELLS)
def nodes_of(source: str) -> tuple[ast.AST, ...]:
    """Returns every node of every statement of a cell."""
    nodes: list[ast.AST] = []
    for statement in statements(source):
        nodes.extend(ast.walk(statement))
    return tuple(nodes)


def text_of(statement: ast.stmt, source: str) -> str:
    """Returns a top-level statement of this cell as it was written, decorators included."""
    decorators = getattr(statement, "decorator_list", [])
    first_line = min(node.lineno for node in (statement, *decorators))
    lines = parse_cell(source).lines
    return "\n".join(lines[first_line - 1 : statement.end_lineno])


def final_expression(body: list[ast.stmt], source: str) -> ast.expr | None:
    """Returns the expression whose value Jupyter would show for a cell with these statements.

    That is the last statement, if it is an expression and no semicolon follows it.
    """
    last = body[-1] if body else None
    if not isinstance(last, ast.Expr):
        return None
    last_line = source.split("\n")[(last.end_lineno or 0) - 1]
    rest_of_line = last_line.encode()[last.end_col_offset :]  # the offset counts bytes
    if rest_of_line.lstrip().startswith(b";"):
        return None
    return last.value


@lru_cache(maxsize=CACHED_CELLS)
def bound_names(source: str) -> frozenset[str]:
    """Returns the names that a cell assigns, imports or defines in the notebook's own scope."""
    return frozenset(bindings(statements(source)))


@lru_cache(maxsize=CACHED_CELLS)
def binding_statements(source: str) -> dict[str, list[ast.stmt]]:
    """Returns, for each of the `bound_names`, the top-level statements that bind it."""
    found: dict[str, list[ast.stmt]] = {}
    for statement in statements(source):
        for name in set(bindings([statement])):
            found.setdefault(name, []).append(statement)
    return found


def defined_names(source: str) -> set[str]:
    """Returns the names of the functions and classes that a cell defines at its top level."""
    return {node.name for node in statements(source) if isinstance(node, DEFINITIONS)}


@lru_cache(maxsize=CACHED_CELLS)
def needed_names(source: str) -> frozenset[str]:
    """Returns the names that a cell reads and binds nowhere, built-in ones included."""
    return frozenset(names_never_bound(nodes_of(source)))


def import_targets(node: ast.AST, package: str = "") -> list[str]:
    """Returns the dotted names that an import statement may load. Any other node gives none.

    `from a import b` gives `a` and `a.b`. A relative import starts from `package`.
    """
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if not isinstance(node, ast.ImportFrom):
        return []
    leading_dots = "." * node.level
    try:
        module = resolve_name(leading_dots + (node.module or ""), package)
    except ImportError:  # it leads out of every package
        return []
    members = [f"{module}.{alias.name}" for alias in node.names if alias.name != "*"]
    return [module, *members]


@lru_cache(maxsize=CACHED_CELLS)
def imported_modules(source: str, package: str = "") -> tuple[str, ...]:
    """Returns the `import_targets` of all the code's imports in order, even those in functions."""
    found: list[str] = []
    pending: list[ast.AST] = list(reversed(statements(source)))
    while pending:
        node = pending.pop()
        found += import_targets(node, package)
        # Expressions are most of a tree, and hold no import.
        children = [n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr)]
        pending += reversed(children)
    return tuple(found)
