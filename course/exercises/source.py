"""The text and syntax of the cell in which a student wrote their answer."""

import ast
import contextlib
import inspect
import linecache
from collections.abc import Iterator
from functools import cached_property
from types import FunctionType
from typing import Any, TypeVar

from course.text.names import names_read

Node = TypeVar("Node", bound=ast.AST)
Definition = ast.FunctionDef | ast.ClassDef


def called_name(call: ast.Call) -> str:
    """`mean` for `np.mean(x)`, `x.mean()` and `mean(x)`."""
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def without_docstring(definition: Definition) -> list[ast.stmt]:
    """The statements of the body, less its docstring."""
    return definition.body[ast.get_docstring(definition) is not None :]


def always_returns(body: list[ast.stmt]) -> ast.Return | None:
    """The last `return` of a block that cannot be left in any other way."""
    match body:
        case [*_, ast.Return() as last]:
            return last
        case [*_, ast.If(body=yes, orelse=no)] if always_returns(yes):
            return always_returns(no)
    return None


def definitions_in(text: str) -> dict[str, Definition]:
    """The functions and classes at the top of a cell, by name. Raises SyntaxError."""
    return {node.name: node for node in ast.parse(text).body if isinstance(node, Definition)}


def gist(definition: Definition) -> list[str]:
    """What is left of a definition without its comments, docstring and layout."""
    head = [definition.args] if isinstance(definition, ast.FunctionDef) else []
    return [ast.dump(node) for node in [*head, *without_docstring(definition)]]


class StudentCode:
    """`definitions` holds the answer's function or class, and the helpers in its cell that it
    uses. It is empty if the source cannot be had, and then only behaviour is evidence."""

    def __init__(self, answer: Any, name: str) -> None:
        self.file, self.lines = "", [""]
        self.notebook: dict[str, Any] = {}
        self.top: dict[str, Definition] = {}
        self.definitions: list[Definition] = []
        with contextlib.suppress(Exception):  # not every answer has code to read
            members = (
                vars(answer).values() if isinstance(answer, type) else [inspect.unwrap(answer)]
            )
            written = (m for m in members if isinstance(m, FunctionType))
            function = next(f for f in written if f.__code__.co_filename != "<string>")
            self.notebook, self.file = function.__globals__, function.__code__.co_filename
            self.lines = linecache.getlines(self.file)
            self.top = definitions_in("".join(self.lines))
            self._find_definitions(function, name)

    def _find_definitions(self, function: FunctionType, name: str) -> None:
        is_wrapper = "<locals>" in function.__qualname__  # of a decorator
        own = self.top.get(name if is_wrapper else function.__qualname__.partition(".")[0])
        self.definitions = [own] if own else []
        for definition in self.definitions:
            helpers = (self.top[used] for used in names_read(definition) if used in self.top)
            self.definitions += [helper for helper in helpers if helper not in self.definitions]

    @property
    def function(self) -> ast.FunctionDef | None:
        """The answer's own definition, if it is a function."""
        own = self.definitions[0] if self.definitions else None
        return own if isinstance(own, ast.FunctionDef) else None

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
    def words(self) -> set[str]:
        """Every variable, attribute and keyword that the definitions name."""
        fields = ("id", "attr", "arg")
        return {getattr(node, field, "") for node in self.nodes(ast.AST) for field in fields}
