"""Reads the cells' `slides` metadata, and numbers the class meetings that it starts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.notebook import Cell, Json, Notebook
from course.site.cells import is_on_site


class SlideSettings(BaseModel):
    """Holds one entry of a cell's `slides` metadata. docs/site.md describes each field."""

    model_config = ConfigDict(extra="forbid")

    title: str
    minutes: int = Field(default=0, ge=0)
    meeting: str = ""
    number: int | None = Field(default=None, ge=0)
    ask: str = ""
    point: str = ""
    show: list[str] | None = None
    also: list[str] = []
    printed: dict[str, bool | float | str] = {}


@dataclass(frozen=True)
class SlideKey:
    """Identifies a slide by where in the course it is declared."""

    assignment: str
    notebook: str
    cell: str
    position: int  # among the cell's slides


class CellWithSlides(NamedTuple):
    """Holds a cell, its JSON, and the slides that its metadata declares."""

    cell: Cell
    raw: Json
    slides: list[SlideSettings]


MeetingNumbers = dict[SlideKey, int]  # by each meeting's first slide
SLIDE_LIST = TypeAdapter(list[SlideSettings])


def slide_settings(metadata: Json) -> list[SlideSettings]:
    """Returns a cell's slides. Raises CourseError if its `slides` metadata is not valid."""
    try:
        return SLIDE_LIST.validate_python(metadata.get("slides", []))
    except ValidationError as error:
        first = error.errors()[0]
        path = ".".join(str(part) for part in ("slides", *first["loc"]))
        raise CourseError(f"{path}: {first['msg']}") from None


def slides_by_cell(notebook: Notebook) -> Iterator[CellWithSlides]:
    """Yields every cell that a page would show, with its slides if they are valid."""
    for cell, raw in zip(notebook.cells, notebook.content["cells"], strict=True):
        if not is_on_site(cell):
            continue
        try:
            slides = slide_settings(raw["metadata"])
        except CourseError:
            slides = []  # A draft must not hold the site up. Making its deck names the fault.
        yield CellWithSlides(cell, raw, slides)


def _first_slides(assignment: Assignment) -> dict[SlideKey, SlideSettings]:
    """Returns the slides that start a meeting: each notebook's first, and any that names one."""
    first_slides = {}
    for notebook in assignment.notebooks:
        is_first_in_notebook = True
        for cell, _, slides in slides_by_cell(notebook):
            for position, slide in enumerate(slides):
                if is_first_in_notebook or slide.meeting or slide.number is not None:
                    key = SlideKey(assignment.name, notebook.name, cell.name, position)
                    first_slides[key] = slide
                is_first_in_notebook = False
    return first_slides


def _teaching_order(names: Sequence[str], listed: Sequence[str]) -> list[str]:
    """Returns the listed assignments in their order, with the others put among them by name."""
    order = list(dict.fromkeys(listed))  # each only once
    unlisted = set(names) - set(order)
    for name in sorted(unlisted):
        # It goes before the first one whose name is later in the alphabet.
        later_positions = [position for position, other in enumerate(order) if other > name]
        order.insert(min(later_positions, default=len(order)), name)
    return order


def meeting_numbers(assignments: dict[str, Assignment], listed: Sequence[str]) -> MeetingNumbers:
    """Numbers the meetings of the whole course, whether or not they are `listed` for the site.

    A meeting that states no number takes the next one that no other meeting has.
    """
    first_slides: dict[SlideKey, SlideSettings] = {}
    for name in _teaching_order(list(assignments), listed):
        first_slides.update(_first_slides(assignments[name]))
    taken = {slide.number for slide in first_slides.values()}
    numbers: MeetingNumbers = {}
    number = 0
    for key, slide in first_slides.items():
        if slide.number is None:
            number += 1
            while number in taken:
                number += 1
        else:
            number = slide.number
        numbers[key] = number
        taken.add(number)
    return numbers
