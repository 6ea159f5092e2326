"""Tells `Exercise.here` where in its notebook it stands. Staff only.

A release says so itself. In Jupyter, the cell that is running is looked up in the saved notebook.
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
class Setting:
    """Holds what a notebook says about the exercise that one of its test cells declares."""

    name: str  # of the answer
    key: str
    heading: str
    points: float
    is_in_jupyter: bool = False  # and not in a release
    declared: list[Any] = field(default_factory=list)  # `Exercise.here` adds each exercise to it

    @classmethod
    def of(cls, cell: "Cell") -> "Setting":
        """Returns the setting of a test cell that declares an exercise."""
        assert cell.declares
        return cls(cell.declares.name, cell.declares.key, cell.declares.heading, cell.points)


open_settings: list[Setting] = []


@contextmanager
def standing_in(setting: Setting) -> Iterator[None]:
    """Makes `Exercise.here` mean this setting for the length of a `with` block."""
    open_settings.append(setting)
    try:
        yield
    finally:
        open_settings.pop()


def saved_setting(source: str, cell_id: str | None) -> Setting | None:
    """Returns the setting of the running cell, if a notebook in this folder has been saved with it.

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
                    return Setting.of(cell)
    return None


def setting_in_jupyter(shell: Any) -> Setting:
    """Returns the running cell's setting. A new cell belongs to the answer that was run last."""
    from course.model.declared_cells import answer_name, named_answer
    from course.model.errors import CourseError
    from course.model.regions import SOLUTION

    *earlier_cells, source = shell.history_manager.input_hist_raw
    request = getattr(shell, "parent_header", {})
    setting = saved_setting(source, request.get("metadata", {}).get("cellId"))
    name = named_answer(source)
    # If the cell has not been saved, or names another answer since, its heading is not known.
    if setting is None or name not in (None, setting.name):
        answers = [text for text in earlier_cells if f"BEGIN {SOLUTION}" in text]
        if not (name or answers):
            raise DeclarationError("Run the answer cell, save the notebook, and run this again.")
        try:
            name = name or answer_name(answers[-1])
        except CourseError as error:
            raise DeclarationError(str(error)) from None
        setting = Setting(name, key=name, heading="", points=1)
    setting.is_in_jupyter = True
    return setting


def current_setting() -> Setting:
    """Returns the place of the code that is running. Raises DeclarationError outside a notebook."""
    if open_settings:
        return open_settings[-1]
    shell = running_shell()
    if not shell:
        raise DeclarationError("`Exercise.here` works only in a notebook's test cell.")
    return setting_in_jupyter(shell)
