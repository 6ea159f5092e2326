"""Tells `Exercise.here` its *placement*: its answer, heading and points. Staff only.

A release supplies them. In Jupyter, the cell that is running is looked up in the saved notebook.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course.exercises.declaration import DeclarationError
from course.exercises.running_notebook import running_shell

if TYPE_CHECKING:
    from course.model.notebook import Cell


@dataclass
class Placement:
    """Holds what a notebook says about the exercise that one of its test cells declares."""

    name: str  # of the answer
    key: str
    heading: str
    points: float
    is_in_jupyter: bool = False  # and not in a release
    declared: list[Any] = field(default_factory=list)  # `Exercise.here` adds each exercise to it

    @classmethod
    def of(cls, cell: "Cell") -> "Placement":
        """Returns the placement of a test cell that declares an exercise."""
        assert cell.declares
        return cls(cell.declares.name, cell.declares.key, cell.declares.heading, cell.points)


open_placements: list[Placement] = []


@contextmanager
def declaring_at(placement: Placement) -> Iterator[None]:
    """Makes `Exercise.here` use this placement for the length of a `with` block."""
    open_placements.append(placement)
    try:
        yield
    finally:
        open_placements.pop()


def saved_placement(source: str, cell_id: str | None) -> Placement | None:
    """Returns the running cell's placement, if a saved notebook in this folder has the cell.

    Jupyter tells a cell's id, which still holds while its text is being changed.
    """
    # Not at the top: students' processes load this package, and nothing else of the grader's.
    from course.model.declared_cells import with_exercises_found
    from course.model.errors import CourseError
    from course.model.notebook import read_source

    for path in sorted(Path().glob("*.ipynb")):
        with suppress(CourseError):
            for cell in with_exercises_found(read_source(path)).cells:
                is_running = cell.id == cell_id or cell.source.strip() == source.strip()
                if cell.declares and is_running:
                    return Placement.of(cell)
    return None


def placement_in_jupyter(shell: Any) -> Placement:
    """Returns the running cell's placement. A new cell belongs to the answer that was run last."""
    from course.model.declared_cells import answer_name, named_answer
    from course.model.errors import CourseError
    from course.model.regions import SOLUTION

    *earlier_cells, source = shell.history_manager.input_hist_raw
    request = getattr(shell, "parent_header", {})
    placement = saved_placement(source, request.get("metadata", {}).get("cellId"))
    name = named_answer(source)
    # If the cell has not been saved, or names another answer since, its heading is not known.
    if placement is None or name not in (None, placement.name):
        answers = [text for text in earlier_cells if f"BEGIN {SOLUTION}" in text]
        if not (name or answers):
            raise DeclarationError("Run the answer cell, save the notebook, and run this again.")
        try:
            name = name or answer_name(answers[-1])
        except CourseError as error:
            raise DeclarationError(str(error)) from None
        placement = Placement(name, key=name, heading="", points=1)
    placement.is_in_jupyter = True
    return placement


def current_placement() -> Placement:
    """Returns the running code's placement. Raises DeclarationError outside a notebook."""
    if open_placements:
        return open_placements[-1]
    shell = running_shell()
    if not shell:
        raise DeclarationError("`Exercise.here` works only in a notebook's test cell.")
    return placement_in_jupyter(shell)
