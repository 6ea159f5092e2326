"""A notebook's opening: its first given cells, if their author has tagged them to run once.

The fork server runs them, and each student's process starts with a copy of their variables.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from course.run.code import CellCode
from course.run.seeding import random_state, seed_random, set_random_state
from course.run.shell import Shell


@dataclass(frozen=True)
class Opening:
    """Cells that have run, and what they left."""

    cells: list[CellCode]
    variables: dict[str, Any]
    random_state: tuple[Any, Any, Any]

    def restore(self, shell: Shell) -> None:
        """Leaves a shell that has run nothing as if it had run these cells."""
        for cell in self.cells:
            shell.begin(cell, is_test=False, is_secret=False)
        shell.namespace.update(self.variables)
        set_random_state(self.random_state)


def run_opening(shell: Shell, sources: Sequence[str]) -> Opening | None:
    """None if the cells cannot run here. Each student's process then runs them as usual."""
    variables = dict(shell.namespace)
    seed_random()
    try:
        cells = list(map(shell.parse, sources))
        if any(cell.is_asynchronous or "__future__" in cell.source for cell in cells):
            return None  # they change how the cells after them run
        for cell in cells:
            for number in range(len(cell.trees)):
                eval(cell.statement(number, 0), shell.namespace)
        return Opening(cells, dict(shell.namespace), random_state())
    except (Exception, SystemExit):
        return None
    finally:
        shell.show()
        shell.namespace.clear()
        shell.namespace.update(variables)
