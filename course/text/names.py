"""Finds the names that syntax trees read, bind and depend on.

To *bind* a name is to assign, import or define it. This is the one place that knows which nodes
read or bind a name. `syntax` applies it to the text of a cell. A released notebook carries this
module in its set-up cell, so it imports only the standard library.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def name_read_by(node: ast.AST) -> str | None:
    """Returns the name that this very node reads, if any. `total += 1` reads `total`."""
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Load) else None
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        return node.target.id
    return None


def name_bound_by(node: ast.AST) -> str | None:
    """Returns the name that this very node assigns, imports, defines or takes as a parameter."""
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    if isinstance(node, DEFINITIONS):
        return node.name
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]  # `import os.path` binds `os`
    return None


def names_read(*trees: ast.AST) -> list[str]:
    """Returns the variables that this code reads in any scope, once each."""
    names = []
    for tree in trees:
        for node in ast.walk(tree):
            if name := name_read_by(node):
                names.append(name)
    return list(dict.fromkeys(names))


def variables_bound(*trees: ast.AST) -> list[str]:
    """Returns the parameters, variables and imports that this code binds in any scope, once each.

    The names of the functions and classes that it defines are not among them.
    """
    names = []
    for tree in trees:
        for node in ast.walk(tree):
            name = name_bound_by(node)
            if name and not isinstance(node, DEFINITIONS):
                names.append(name)
    return list(dict.fromkeys(names))


def identifiers_in(*trees: ast.AST) -> set[str]:
    """Returns every variable, attribute and keyword that this code names."""
    names = set()
    for tree in trees:
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                names.add(node.id)
            elif isinstance(node, ast.Attribute):
                names.add(node.attr)
            elif isinstance(node, ast.arg | ast.keyword) and node.arg:
                names.add(node.arg)
    return names


def names_never_bound(nodes: Iterable[ast.AST]) -> set[str]:
    """Returns the names that one of these nodes reads and none binds, whatever their scopes.

    It does not look inside the nodes, so give it all the nodes of a tree.
    """
    read = set()
    bound = set()
    for node in nodes:
        if name := name_read_by(node):
            read.add(name)
        elif name := name_bound_by(node):
            bound.add(name)
    return read - bound


def nodes_in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yields these nodes and those inside them, but for the insides of functions and classes."""
    pending = list(nodes)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (*DEFINITIONS, *OWN_SCOPE)):
            pending.extend(ast.iter_child_nodes(node))


def bindings(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yields the names that these nodes assign, import or define in their own scope."""
    for node in nodes_in_scope(nodes):
        if name := name_bound_by(node):
            yield name


def object_altered_by(node: ast.AST) -> ast.expr | None:
    """Returns the `a` of `a.b = 1`, of `a[0] = 1` or of a statement such as `a.sort()`."""
    if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
        return node.value
    match node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
            return owner
    return None


def names_altered(statement: ast.stmt) -> set[str]:
    """Returns the variables that a statement changes in place, as `a[0] = 1` and `a.sort()` do."""
    names = set()
    for node in nodes_in_scope([statement]):
        target = object_altered_by(node)
        while isinstance(target, ast.Attribute | ast.Subscript):  # `a.b[0].sort()` changes `a`
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def globals_read(node: ast.AST) -> set[str]:
    """Returns the notebook's names that a top-level statement reads, now or when it is called."""
    if isinstance(node, ast.ClassDef):  # each method has variables of its own
        names = set()
        for child in ast.iter_child_nodes(node):
            names |= globals_read(child)
        return names
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        local = {*variables_bound(node), *bindings(node.body)}  # with its inner functions
        not_local = set(names_read(node)) - local
        return not_local | globals_read_at_once(node)
    return set(names_read(node))


def globals_read_at_once(node: ast.AST) -> set[str]:
    """Returns those of the `globals_read` that are read as the statement runs, and not later."""
    if isinstance(node, ast.ClassDef):
        names = set()
        for child in ast.iter_child_nodes(node):
            names |= globals_read_at_once(child)
        return names
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        # Defaults and decorators are read outside the function, as in `def f(mean=mean)`.
        return set(names_read(node.args, *node.decorator_list))
    return set(names_read(node))


class NameUse(NamedTuple):
    """Holds the notebook's names that one top-level statement reads, binds and changes in place."""

    read: frozenset[str]
    read_at_once: frozenset[str]  # and not only when a function that it defines is called
    bound: frozenset[str]
    altered: frozenset[str]


@lru_cache(maxsize=4096)  # the grader meets the same given statements for every student
def name_use(statement: ast.stmt) -> NameUse:
    """Returns what a top-level statement does with the notebook's names."""
    return NameUse(
        read=frozenset(globals_read(statement)),
        read_at_once=frozenset(globals_read_at_once(statement)),
        bound=frozenset(bindings([statement])),
        altered=frozenset(names_altered(statement)),
    )


class Dependencies:
    """Knows what each name of a notebook depends on, after these statements have run."""

    def __init__(self, statements: Iterable[ast.stmt]) -> None:
        # A value depends on what it was made from, as that was at the time. A function or class
        # looks its names up when it is called, so it depends on their latest values.
        self._made_from: dict[str, set[str]] = {}
        self._looks_up: dict[str, frozenset[str]] = {}
        self.imported: set[str] = set()
        for statement in statements:
            self._add(statement)

    def _add(self, statement: ast.stmt) -> None:
        """Records the effect of running one more statement."""
        use = name_use(statement)
        sources = self.behind(use.read_at_once)
        for name in use.bound:
            self._made_from.pop(name, None)
            self._looks_up.pop(name, None)
            self.imported.discard(name)
            if isinstance(statement, IMPORTS):
                self.imported.add(name)
                continue
            self._made_from[name] = set(sources)
            if isinstance(statement, DEFINITIONS):
                self._looks_up[name] = use.read
        for name in use.altered - self.imported:
            self._made_from.setdefault(name, set()).update(sources)

    def made_from(self, name: str) -> set[str]:
        """Returns what went into a name's value, but not what that looks up when it is called."""
        return set(self._made_from.get(name, ()))

    def behind(self, names: Iterable[str]) -> set[str]:
        """Returns these names, and all that they depend on, directly or not."""
        visited: set[str] = set()
        sources: set[str] = set()
        pending = list(names)
        while pending:
            name = pending.pop()
            if name not in visited:
                visited.add(name)
                sources |= self._made_from.get(name, set())
                pending.extend(self._looks_up.get(name, ()))
        return visited | sources
