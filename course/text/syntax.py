"""Which names a piece of notebook code binds and uses. Nothing here runs it."""

import ast
import builtins
import warnings
from functools import lru_cache
from importlib.util import resolve_name

from course.text.names import DEFINITIONS, bindings

BUILT_IN = frozenset([*vars(builtins), "get_ipython"])
LONGEST_CELL = 500_000
MOST_TRANSFORMED = 2_000_000  # characters read, as IPython reads a cell once for each magic
REMEMBERED = 4096  # cells: more than one notebook may have


def python_tree(text: str) -> ast.Module | None:
    """None if it is not plain Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=REMEMBERED)
def as_python(source: str) -> tuple[ast.Module | None, list[str]]:
    """The cell's tree, or None, and the lines that the tree's line numbers refer to."""
    if len(source) > LONGEST_CELL:
        return None, []
    tree, lines = python_tree(source), source.split("\n")
    if tree:
        return tree, lines
    marked = [line for line in lines if "%" in line or "!" in line or "?" in line]
    if not marked or len(marked) * len(source) > MOST_TRANSFORMED:
        return None, lines
    from course.text.magics import without_magics

    try:
        python = without_magics(source)
    except Exception:  # IPython raises what it likes on text that is not code
        return None, []
    changed = python.split("\n")
    return python_tree(python), lines if len(lines) == len(changed) else changed


def parse(source: str) -> ast.Module | None:
    """None if it is not Python. Magics and shell lines read as the calls that IPython makes."""
    return as_python(source)[0]


def statements(source: str) -> list[ast.stmt]:
    """A cell's top-level statements; none if it is not Python."""
    tree = parse(source)
    return tree.body if tree else []


@lru_cache(maxsize=REMEMBERED)
def nodes_of(source: str) -> tuple[ast.AST, ...]:
    """Every node of the code's syntax tree."""
    return tuple(node for statement in statements(source) for node in ast.walk(statement))


def text_of(statement: ast.stmt, source: str) -> str:
    """A top-level statement as it was written, decorators included."""
    decorators = getattr(statement, "decorator_list", [])
    first = min(node.lineno for node in (statement, *decorators))
    return "\n".join(as_python(source)[1][first - 1 : statement.end_lineno])


def final_expression(body: list[ast.stmt], source: str) -> ast.expr | None:
    """The expression whose value Jupyter shows: a cell's last, unless a semicolon follows it."""
    if not body or not isinstance(last := body[-1], ast.Expr):
        return None
    rest = source.split("\n")[(last.end_lineno or 0) - 1].encode()[last.end_col_offset :]
    return None if rest.lstrip().startswith(b";") else last.value


@lru_cache(maxsize=REMEMBERED)
def bound_names(source: str) -> frozenset[str]:
    """The names that a cell assigns, imports or defines."""
    return frozenset(bindings(statements(source)))


@lru_cache(maxsize=REMEMBERED)
def binding_statements(source: str) -> dict[str, list[ast.stmt]]:
    """For each of the `bound_names`, the top-level statements that bind it."""
    found: dict[str, list[ast.stmt]] = {}
    for statement in statements(source):
        for name in set(bindings([statement])):
            found.setdefault(name, []).append(statement)
    return found


def defined_names(source: str) -> set[str]:
    """The functions and classes among the bound names."""
    return {node.name for node in statements(source) if isinstance(node, DEFINITIONS)}


@lru_cache(maxsize=REMEMBERED)
def needed_names(source: str) -> frozenset[str]:
    """The names that the code reads and does not itself provide, built-in ones included."""
    nodes = list(nodes_of(source))
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own = bindings(n for n in nodes if isinstance(n, (ast.Name, ast.alias, *DEFINITIONS)))
    return frozenset(read - parameters - set(own))


def import_targets(node: ast.AST, package: str = "") -> list[str]:
    """The dotted names that an import statement may load; none for any other node.

    `from a import b` gives `a` and `a.b`. A relative import starts from `package`.
    """
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if not isinstance(node, ast.ImportFrom):
        return []
    try:
        module = resolve_name("." * node.level + (node.module or ""), package)
    except ImportError:  # it leads out of every package
        return []
    return [module, *(f"{module}.{alias.name}" for alias in node.names if alias.name != "*")]


@lru_cache(maxsize=REMEMBERED)
def imported_modules(source: str, package: str = "") -> tuple[str, ...]:
    """The `import_targets` of every import in the code, those inside functions included."""
    found: list[str] = []
    pending: list[ast.AST] = list(reversed(statements(source)))
    while pending:  # expressions are most of a tree, and hold no import
        node = pending.pop()
        found += import_targets(node, package)
        children = [n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr)]
        pending += reversed(children)
    return tuple(found)
