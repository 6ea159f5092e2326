"""The text and syntax of the cell in which a student wrote their function."""

import ast
import contextlib
import inspect
import linecache
from collections.abc import Iterator
from functools import cached_property
from types import FunctionType
from typing import Any, TypeVar

import numpy as np

Node = TypeVar("Node", bound=ast.AST)


def names_read(node: ast.AST) -> list[str]:
    """The variables that this piece of code reads, in order and once each."""
    found = (n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
    return list(dict.fromkeys(name.id for name in found))


def names_bound(node: ast.AST) -> list[str]:
    """The parameters and variables that this piece of code makes."""
    names = [
        n.arg if isinstance(n, ast.arg) else n.id
        for n in ast.walk(node)
        if isinstance(n, ast.arg) or (isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    ]
    return list(dict.fromkeys(names))


def called_name(call: ast.Call) -> str:
    """`mean` for `np.mean(x)`, `x.mean()` and `mean(x)`."""
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def without_docstring(definition: ast.FunctionDef) -> list[ast.stmt]:
    """The statements of the function's body, less its docstring."""
    return definition.body[ast.get_docstring(definition) is not None :]


class StudentCode:
    """`definitions` holds the answer's function and the helpers in its cell that it uses. It is
    empty if the source cannot be had, and then only the function's behaviour is evidence."""

    def __init__(self, function: Any, name: str) -> None:
        self.file, self.lines, self.tree = "", [""], ast.Module([], [])
        self.notebook: dict[str, Any] = {}
        self.definitions: list[ast.FunctionDef] = []
        with contextlib.suppress(Exception):  # not every callable has code to read
            function = inspect.unwrap(function)
            if isinstance(function, FunctionType):
                self.notebook, self.file = function.__globals__, function.__code__.co_filename
                self.lines = linecache.getlines(self.file)
                self.tree = ast.parse("".join(self.lines))
                self._find_definitions(function, name)

    def _find_definitions(self, function: FunctionType, name: str) -> None:
        top = {node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)}
        own = top.get(function.__qualname__)
        if own is None and function.__name__ != name and "<locals>" in function.__qualname__:
            own = top.get(name)  # `function` is the wrapper of a decorator
        self.definitions = [own] if own else []
        for definition in self.definitions:
            helpers = (top[used] for used in names_read(definition) if used in top)
            self.definitions += [helper for helper in helpers if helper not in self.definitions]

    @cached_property
    def _all_nodes(self) -> list[ast.AST]:
        return [node for definition in self.definitions for node in ast.walk(definition)]

    def nodes(self, kind: type[Node]) -> Iterator[Node]:
        """The nodes of this kind in the definitions."""
        return (node for node in self._all_nodes if isinstance(node, kind))

    def quote(self, line: int) -> str:
        """A line of the cell, with its number."""
        known = 0 < line <= len(self.lines)
        return f"Line {line}:  {self.lines[line - 1].strip()[:300]}" if known else ""

    @cached_property
    def parameters(self) -> list[str]:
        """As the student named them."""
        return [a.arg for definition in self.definitions[:1] for a in definition.args.args]

    @cached_property
    def words(self) -> set[str]:
        """Every variable, attribute and keyword that the definitions name."""
        fields = ("id", "attr", "arg")
        return {getattr(node, field, "") for node in self.nodes(ast.AST) for field in fields}

    @cached_property
    def _from_notebook(self) -> dict[str, Any]:
        scopes = [(names_read(d), names_bound(d)) for d in self.definitions]
        free = [name for read, bound in scopes for name in read if name not in bound]
        return {name: self.notebook[name] for name in free if name in self.notebook}

    @cached_property
    def notebook_data(self) -> list[str]:
        """The arrays, lists and numbers that the definitions read from the notebook."""
        kinds = np.ndarray | np.number | int | float | list
        return [name for name, value in self._from_notebook.items() if isinstance(value, kinds)]
