"""Shows a warning once in each run of a cell, however often a student's code causes it.

That is Python's own habit. But it forgets what it has shown whenever a library changes the filters,
which scikit-learn does at every fit.
"""

import sys
import warnings
from typing import Any


def show_each_warning_once() -> None:
    """Drops repeats of a warning in this notebook from now on. Outside one it does nothing."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    show = warnings.showwarning
    if not shell or getattr(show, "__module__", None) == __name__:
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
