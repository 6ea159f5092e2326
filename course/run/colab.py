"""Lets a notebook import `google.colab` without an error, and without claiming to be Colab.

An import is *bare* if no `try` is around it. Code that catches the error is asking where it runs.
"""

import ast
import builtins
import linecache
import sys
import traceback
from types import FrameType
from typing import Any
from unittest.mock import DEFAULT, MagicMock

from course.model.origins import in_library
from course.run.messages import Obstacle
from course.text.names import nodes_in_scope
from course.text.syntax import python_tree


def is_colab_import(name: str, members: Any) -> bool:
    """Says whether `from name import members`, or `import name`, asks for `google.colab`."""
    if name == "google":
        return "colab" in (members or ())
    return f"{name}.".startswith("google.colab.")


def catches_errors(node: ast.AST) -> bool:
    """Says whether this is a `try` with an `except`, or a `with suppress(...)`."""
    if isinstance(node, ast.With):
        return any("suppress" in ast.unparse(item) for item in node.items)
    return isinstance(node, ast.Try) and bool(node.handlers)


def expects_failure(frame: FrameType) -> bool:
    """Says whether the notebook's code in this frame, or in one that called it, catches errors."""
    for caller, line in traceback.walk_stack(frame):
        filename = caller.f_code.co_filename
        tree = None if in_library(filename) else python_tree("".join(linecache.getlines(filename)))
        for node in filter(catches_errors, ast.walk(tree)) if tree else ():
            body: list[ast.stmt] = node.body  # type: ignore[attr-defined]
            if any(getattr(inner, "lineno", 0) == line for inner in nodes_in_scope(body)):
                return True
    return False


def colab_stand_in(obstacles: list[Obstacle]) -> MagicMock:
    """Returns what stands for Colab's modules. It does nothing, and notes any request for data."""

    def giving_data(name: str) -> MagicMock:
        """Returns a function that does nothing but note that the code asked it for data."""

        def call(*_: object, **__: object) -> Any:
            obstacles.append(Obstacle("file", f"get data with Colab's `{name}`"))
            return DEFAULT

        return MagicMock(side_effect=call)

    colab = MagicMock(upload=giving_data("files.upload"), get=giving_data("userdata.get"))
    colab.colab = colab.files = colab.userdata = colab  # however far the import reaches
    return colab


def pass_over_bare_colab_imports(obstacles: list[Obstacle]) -> None:
    """Makes such an import give an object that does nothing.

    Code that is ready for it to fail is asking where it runs, and gets the error as in Jupyter.
    """
    real_import = builtins.__import__

    def import_or_pass_over(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """Imports a module as usual, or returns the stand-in for a bare import of Colab's."""
        is_colab = name[:6] == "google" and not level and is_colab_import(name, fromlist)
        if is_colab and not expects_failure(sys._getframe(1)):
            return colab_stand_in(obstacles)
        return real_import(name, globals, locals, fromlist, level)

    vars(builtins)["__import__"] = import_or_pass_over
