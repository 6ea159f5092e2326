"""Folds the output of some cells away until the reader opens it, so Run All answers no question.

JupyterLab unfolds a collapsed output whenever its cell runs, so the fold is itself an output. It
comes first, and its style hides those that follow. The cell's code runs and shows things as usual.

A released notebook holds this file as text, so it may import nothing of ours.
"""

import sys
from collections.abc import Iterable
from typing import Any

from IPython.display import DisplayHandle

# The first selector is for JupyterLab and Notebook, where `input()` has to stay in view. The second
# is for Colab. A widget that clears its own output gets a fold too, which must do nothing.
FOLD = (
    "<style>"
    ".jp-OutputArea-child:has(> * > .result-fold:not([open], .jupyter-widgets *))"
    " ~ :not(.jp-OutputArea-stdin-item),"
    "#output-body .display_data:has(> * > .result-fold:not([open], .jupyter-widgets *)) ~ *,"
    ".jupyter-widgets .result-fold"
    "{ display: none !important }"
    "</style>"
    '<details class="result-fold"><summary style="cursor: pointer">'
    "<b>Predict first, then open the result.</b>"
    "</summary></details>"
)


def last_error() -> BaseException | None:
    """Returns the last error that IPython has shown, if there is one."""
    return getattr(sys, "last_value", None)


class OutputFolding:
    """Watches an IPython shell, and folds the output of each cell that has one of these texts."""

    def __init__(self, shell: Any, cell_texts: Iterable[str]) -> None:
        self.shell = shell
        self.cell_words = [text.split() for text in cell_texts]  # editors differ in white space
        self.fold: Any = None  # the `DisplayHandle` of the running cell's fold, if it has one
        self.earlier_error: BaseException | None = None  # the last one before that cell began
        self.clear_output: Any = None  # the shell's own

    def start(self) -> None:
        """Starts to watch, in place of any earlier watcher, as a set-up cell may be run twice."""
        if hasattr(self.shell, "output_folding"):
            self.shell.output_folding.stop()
        self.shell.output_folding = self
        self.shell.events.register("pre_run_cell", self.before_cell)
        self.shell.events.register("post_run_cell", self.after_cell)
        self.clear_output = self.shell.display_pub.clear_output
        self.shell.display_pub.clear_output = self.clear_all_but_fold

    def stop(self) -> None:
        """Leaves the shell as it was."""
        self.shell.events.unregister("pre_run_cell", self.before_cell)
        self.shell.events.unregister("post_run_cell", self.after_cell)
        self.shell.display_pub.clear_output = self.clear_output

    def is_folded(self, info: Any) -> bool:
        """Says whether the cell that IPython describes in `info` is one of ours."""
        return info.raw_cell.split() in self.cell_words

    def show_fold(self) -> None:
        """Displays a closed fold."""
        self.fold = DisplayHandle()
        self.fold.display({"text/html": FOLD}, raw=True)

    def before_cell(self, info: Any) -> None:
        """Gives a cell its fold, if it is to have one."""
        if self.is_folded(info):
            self.earlier_error = last_error()
            self.show_fold()

    def clear_all_but_fold(self, wait: bool = False) -> None:
        """Clears the running cell's output, and puts its fold back."""
        self.clear_output(wait)
        if self.fold:
            self.show_fold()

    def after_cell(self, result: Any) -> None:
        """Takes the fold away from a cell that has shown an error, so that the error is in view."""
        if not self.fold:
            return
        # A magic such as `%run` can run other cells inside ours. A cancelled cell has no result.
        if result is not None and not self.is_folded(result.info):
            return
        # `result.success` would miss an error that `interact` or a magic has caught and shown.
        if last_error() is not self.earlier_error:
            self.fold.update({"text/html": ""}, raw=True)
        self.fold = None
