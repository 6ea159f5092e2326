"""Finds the text and syntax tree of the cell in which a student wrote their answer.

The modules of `evidence` read the code through `StudentCode`. Which names a piece of code reads and
binds is worked out in `course.text.names`.
"""

import ast
import contextlib
import inspect
import linecache
from collections.abc import Iterator
from functools import cached_property
from types import FunctionType
from typing import Any, TypeVar

from course.text.names import identifiers_in, names_read

Node = TypeVar("Node", bound=ast.AST)
Definition = ast.FunctionDef | ast.ClassDef


def called_name(call: ast.Call) -> str:
    """Returns the last name of what is called: `mean` for `np.mean(x)` and for `mean(x)`."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr
    if isinstance(call.func, ast.Name):
        return call.func.id
    return ""


def without_docstring(definition: Definition) -> list[ast.stmt]:
    """Returns the statements of a function or class, less its docstring."""
    if ast.get_docstring(definition) is None:
        return definition.body
    return definition.body[1:]


def always_returns(body: list[ast.stmt]) -> ast.Return | None:
    """Returns the last `return` of a block that ends on one in every branch, and else None."""
    last = body[-1] if body else None
    if isinstance(last, ast.Return):
        return last
    if isinstance(last, ast.If) and always_returns(last.body):
        return always_returns(last.orelse)
    return None


def variable_assigned(node: ast.AST) -> str | None:
    """Returns the `name` of a statement `name = ...`, and None for any other node."""
    match node:
        case ast.Assign(targets=[ast.Name(name)]):
            return name
    return None


def nodes_under(tree: ast.AST, kind: type[Node]) -> list[Node]:
    """Returns the nodes of this kind in a tree, at any depth."""
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def definitions_in(text: str) -> dict[str, Definition]:
    """Returns the functions and classes at the top of a cell, by name. Raises SyntaxError."""
    return {node.name: node for node in ast.parse(text).body if isinstance(node, Definition)}


def without_layout(definition: Definition) -> list[str]:
    """Returns a definition in a form that ignores its name, comments, docstring and layout."""
    nodes: list[ast.AST] = list(without_docstring(definition))
    if isinstance(definition, ast.FunctionDef):
        nodes.insert(0, definition.args)
    return [ast.dump(node) for node in nodes]


def function_written_for(answer: Any) -> FunctionType | None:
    """Returns the answer's function without its decorators, or the first method of its class."""
    members = vars(answer).values() if isinstance(answer, type) else [inspect.unwrap(answer)]
    for member in members:
        # The methods that `dataclass` generates come from "<string>".
        if isinstance(member, FunctionType) and member.__code__.co_filename != "<string>":
            return member
    return None


class StudentCode:
    """Holds the source of an answer, which is called `name` in its notebook.

    If the source cannot be had, there are no `definitions`, and only behaviour is evidence.
    """

    def __init__(self, answer: Any, name: str) -> None:
        self.file = ""  # the name under which Python knows the answer's cell
        self.lines = [""]  # of that cell
        self.notebook: dict[str, Any] = {}  # the answer's global variables
        self.cell_definitions: dict[str, Definition] = {}  # all the cell's functions and classes
        self.definitions: list[Definition] = []  # the answer's, and then those that it uses
        with contextlib.suppress(Exception):  # not every answer has code to read
            function = function_written_for(answer)
            if function:
                self._read_cell(function, name)

    def _read_cell(self, function: FunctionType, name: str) -> None:
        """Parses the cell that defines this function, and finds the answer and its helpers."""
        self.notebook = function.__globals__
        self.file = function.__code__.co_filename
        self.lines = linecache.getlines(self.file)
        self.cell_definitions = definitions_in("".join(self.lines))

        is_wrapper = "<locals>" in function.__qualname__  # which a decorator has made
        defined_as = name if is_wrapper else function.__qualname__.partition(".")[0]
        if defined_as not in self.cell_definitions:
            return
        self.definitions = [self.cell_definitions[defined_as]]
        for definition in self.definitions:  # the list grows, so helpers of helpers are found
            for used in names_read(definition):
                helper = self.cell_definitions.get(used)
                if helper and helper not in self.definitions:
                    self.definitions.append(helper)

    @property
    def function(self) -> ast.FunctionDef | None:
        """Returns the answer's own definition, if it is a function."""
        if self.definitions and isinstance(self.definitions[0], ast.FunctionDef):
            return self.definitions[0]
        return None

    @cached_property
    def _all_nodes(self) -> list[ast.AST]:
        nodes: list[ast.AST] = []
        for definition in self.definitions:
            nodes.extend(ast.walk(definition))
        return nodes

    def nodes(self, kind: type[Node]) -> Iterator[Node]:
        """Yields the nodes of this kind in the answer and its helpers."""
        return (node for node in self._all_nodes if isinstance(node, kind))

    def quote(self, line: int) -> str:
        """Returns a line of the cell with its number, or nothing if there is no such line."""
        if not 0 < line <= len(self.lines):
            return ""
        return f"Line {line}:  {self.lines[line - 1].strip()[:300]}"

    @cached_property
    def identifiers(self) -> set[str]:
        """Returns every variable, attribute and keyword that the answer and its helpers name."""
        return identifiers_in(*self.definitions)
