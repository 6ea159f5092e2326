"""Run a source notebook in this process, to compare what its prose says with what happens."""

import ast
import contextlib
import io
import re
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import nbformat
import pytest

from course.exercises.selfcheck import SelfCheck
from tests.corpus.notebooks import declaring_cells, is_run_before_checking, tasks

SOURCE = Path(__file__).parents[2] / "source"
SOLUTION = re.compile(r"( *)### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL)
# Students never see a ResourceWarning, which comes when an earlier test's garbage is collected.
fails_on_a_warning = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


class Reading:
    """The notebook's variables, as attributes. `answer` replaces every model answer."""

    def __init__(self, notebook, answer=None):
        self.cells = {cell.id: cell for cell in nbformat.read(SOURCE / notebook, 4).cells}
        self.names = {"__name__": "__main__"}
        for cell in self.cells.values():
            if is_run_before_checking(cell):
                code = SOLUTION.sub(rf"\1{answer}", cell.source) if answer else cell.source
                exec(code, self.names)
        plt.close("all")
        if declaring_cells(SOURCE / notebook):  # as the release does
            own = [task for task in tasks().values() if task.notebook == SOURCE / notebook]
            self.names["check"] = SelfCheck({task.spec.key: task.spec for task in own})

    def __getattr__(self, name):
        return self.names[name]

    def printed(self, cell_id):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(self.cells[cell_id].source, self.names)
        return output.getvalue()

    def picture(self, cell_id):
        """The picture that is the cell's last statement."""
        code = ast.parse(self.cells[cell_id].source)
        last = code.body.pop()
        exec(ast.unparse(code), self.names)
        return eval(ast.unparse(last), self.names)

    def passed_to(self, function, cell_id):
        """The arguments that a cell hands to one of its drawing functions."""
        spy = mock.Mock()
        exec(self.cells[cell_id].source, self.names | {function: spy})
        return spy.call_args.args

    def says(self, cell_id, phrase):
        """The numbers in `phrase`, which the cell must contain."""
        assert phrase in self.cells[cell_id].source
        numbers = [float(number) for number in re.findall(r"\d+(?:\.\d+)?", phrase)]
        return numbers[0] if len(numbers) == 1 else numbers
