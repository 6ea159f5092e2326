"""What a name means in a test that runs in the grader."""

import ast
import builtins
from contextlib import suppress
from typing import Any

from course.judge.stand_in import StudentConnection
from course.model.notebook import Cell
from course.text.syntax import IMPORTS, bindings, bound_names, statements


class BuiltIns(dict[str, Any]):
    """A class body skips the `__missing__` of its globals, but not that of its builtins."""

    def __init__(self, names: "Names") -> None:
        super().__init__(vars(builtins))
        self.names = names

    def __missing__(self, name: str) -> Any:
        return self.names[name]


class Names(dict[str, Any]):
    """In order: the tests' own names, the source's imports and given functions, the student's.

    Imports and given functions are run again here, since the student can replace their own.
    """

    def __init__(self) -> None:
        super().__init__(__name__="__main__", __builtins__=BuiltIns(self))
        self.ours: dict[str, ast.stmt] = {}
        self.notebooks: set[str] = set()
        self.fetched: set[str] = set()
        self.connection: StudentConnection | None = None

    def pass_by(self, cell: Cell) -> None:
        """Takes note of what a cell of the source notebook binds in the student's process."""
        for statement in statements(cell.source):
            given_function = not cell.is_answer and isinstance(statement, ast.FunctionDef)
            for name in bindings([statement]):
                self.pop(name, None)
                self.ours.pop(name, None)
                if given_function or isinstance(statement, IMPORTS):
                    self.ours[name] = statement
        self.notebooks |= bound_names(cell.source)
        if star_import := self.ours.pop("*", None):
            with suppress(ImportError):
                self.run(star_import)

    def connect(self, connection: StudentConnection) -> None:
        """Starts a test, which looks the student's names up afresh."""
        for name in self.fetched:
            self.pop(name, None)
        self.connection, self.fetched = connection, set()

    def run(self, statement: ast.stmt) -> None:
        """Runs a statement of the source notebook here."""
        exec(compile(ast.Module([statement], []), "<given>", "exec"), self)

    def __missing__(self, name: str) -> Any:
        if name in self.ours:
            self.run(self.ours[name])
        elif self.connection is None or (hasattr(builtins, name) and name not in self.notebooks):
            raise KeyError(name)
        else:
            self[name], _ = self.connection.exchange("look_up", name)
            self.fetched.add(name)
        return self[name]
