"""Looks at the notebook that this process is running, and keeps its warnings from repeating.

Outside a notebook, as in the grader's workers, there are no cells and no variables.
"""

import ast
import contextlib
import sys
import warnings
from typing import Any

from course.text.names import DEFINITIONS, IMPORTS, Dependencies, bindings, globals_read


def running_shell() -> Any:
    """Returns the notebook's IPython shell, or None. It never imports IPython, which is slow."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def notebook_variables() -> dict[str, Any]:
    """Returns the global variables of the notebook."""
    shell = running_shell()
    return shell.user_ns if shell else {}


def cells_run() -> list[str]:
    """Returns the text of each cell that has been run, with its magics turned into Python."""
    shell = running_shell()
    return list(shell.history_manager.input_hist_parsed) if shell else []


def statements_in(cell: str) -> list[ast.stmt]:
    """Returns a cell's top-level statements, or those under a magic such as `%%time`."""
    statements = []
    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        statements = ast.parse(cell).body
    match statements:
        # IPython has turned such a cell into `get_ipython().run_cell_magic(name, line, body)`.
        case [ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), args=[*_, body]))]:
            if isinstance(body, ast.Constant) and isinstance(body.value, str):
                return statements_in(body.value)
    return statements


def statements_run(start: int = 0) -> list[ast.stmt]:
    """Returns the top-level statements of the cells that have been run, from this one on."""
    statements = []
    for cell in cells_run()[start:]:
        statements += statements_in(cell)
    return statements


def notebook_dependencies() -> Dependencies:
    """Returns what each name of the notebook now depends on."""
    return Dependencies(statements_run())


def is_rewritten(name: str, since: int) -> bool:
    """Says whether an answer, or code that it calls, was made anew after so many cells had run."""
    used = notebook_dependencies().behind([name])
    for statement in statements_run(since):
        bound = set(bindings([statement]))
        if isinstance(statement, DEFINITIONS + IMPORTS) and bound & used:
            return True
        if name in bound and name not in globals_read(statement):  # unlike `total = total + 1`
            return True
    return False


def show_each_warning_once() -> None:
    """Shows a warning once in each run of a cell from now on, however often code causes it.

    That is Python's own habit. But it forgets what it has shown whenever a library changes the
    filters, which scikit-learn does at every fit.
    """
    shell = running_shell()
    show = warnings.showwarning
    is_installed = getattr(show, "__module__", None) == __name__
    if not shell or is_installed:
        return
    shown: set[tuple[str, type, str, int]] = set()

    def show_if_new(
        message: Any, category: type[Warning], filename: str, lineno: int, *rest: Any, **named: Any
    ) -> None:
        warning = (str(message), category, filename, lineno)
        if warning not in shown:
            shown.add(warning)
            show(message, category, filename, lineno, *rest, **named)

    shell.events.register("pre_run_cell", lambda *_: shown.clear())
    warnings.showwarning = show_if_new
