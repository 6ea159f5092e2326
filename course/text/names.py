"""Finds the names that syntax trees read, bind and depend on. The set-up cell carries it."""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def names_read(*nodes: ast.AST) -> list[str]:
    """Returns the variables that this code reads in any scope, once each."""
    names = []
    for outer in nodes:
        for node in ast.walk(outer):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                names.append(node.id)
            elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                names.append(node.target.id)
    return list(dict.fromkeys(names))


def names_bound(*nodes: ast.AST) -> list[str]:
    """Returns the parameters and variables that this code makes in any scope, once each."""
    names = []
    for outer in nodes:
        for node in ast.walk(outer):
            if isinstance(node, ast.arg):
                names.append(node.arg)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.append(node.id)
            elif isinstance(node, ast.alias):
                names.append(node.asname or node.name)
    return list(dict.fromkeys(names))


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
        if isinstance(node, DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def names_altered(statement: ast.stmt) -> set[str]:
    """Returns the variables that a statement changes in place, as `a[0] = 1` and `a.sort()` do."""
    names = set()
    for node in nodes_in_scope([statement]):
        match node:
            case ast.Attribute(target, ctx=ast.Store()) | ast.Subscript(target, ctx=ast.Store()):
                pass
            case ast.Expr(ast.Call(ast.Attribute(target))):
                pass
            case _:
                continue
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def globals_read(node: ast.AST) -> set[str]:
    """Returns the notebook's names that a top-level statement reads, now or when it is called."""
    if isinstance(node, ast.ClassDef):  # each method has variables of its own
        return set().union(*map(globals_read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        outside = names_read(node.args, *node.decorator_list)  # as in `def f(mean=mean)`
        return set(names_read(node)) - set(names_bound(node)) | set(outside)
    return set(names_read(node))


class NameUse(NamedTuple):
    """The notebook's names that one top-level statement reads, binds and changes in place."""

    read: frozenset[str]
    bound: frozenset[str]
    altered: frozenset[str]


@lru_cache(maxsize=4096)  # the grader meets the same given statements for every student
def name_use(statement: ast.stmt) -> NameUse:
    """Returns what a top-level statement does with the notebook's names."""
    return NameUse(
        read=frozenset(globals_read(statement)),
        bound=frozenset(bindings([statement])),
        altered=frozenset(names_altered(statement)),
    )


class Dependencies:
    """Knows which names each name of a notebook rests on, after these statements have run."""

    def __init__(self, statements: Iterable[ast.stmt]) -> None:
        # A value rests on what it was made from. A function looks its names up when it is called.
        self._made_from: dict[str, set[str]] = {}
        self._looks_up: dict[str, frozenset[str]] = {}
        self.imported: set[str] = set()
        for statement in statements:
            self._add(statement)

    def _add(self, statement: ast.stmt) -> None:
        use = name_use(statement)
        sources = self.behind(use.read)
        for name in use.bound:
            self._made_from.pop(name, None)
            self._looks_up.pop(name, None)
            self.imported.discard(name)
            if isinstance(statement, IMPORTS):
                self.imported.add(name)
            elif isinstance(statement, DEFINITIONS):
                self._looks_up[name] = use.read
            else:
                self._made_from[name] = set(sources)
        for name in use.altered - self.imported:
            self._made_from.setdefault(name, set()).update(sources)

    def behind(self, names: Iterable[str]) -> set[str]:
        """Returns these names, and all that they rest on."""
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
