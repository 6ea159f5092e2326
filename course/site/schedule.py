"""The cells' `slides` metadata, and which class meetings it starts."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.notebook import Cell, Json, Notebook
from course.site.cells import is_on_site


class SlideSettings(BaseModel):
    """One entry of a cell's `slides` metadata. docs/site.md describes each field."""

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
class Place:
    """Where in the course a slide is declared."""

    assignment: str
    notebook: str
    cell: str
    position: int  # among the cell's slides


MeetingNumbers = dict[Place, int]  # by each meeting's first slide


def slide_settings(metadata: Json) -> list[SlideSettings]:
    """Returns a cell's slides. Raises CourseError if its `slides` metadata is not valid."""
    try:
        return TypeAdapter(list[SlideSettings]).validate_python(metadata.get("slides", []))
    except ValidationError as error:
        first = error.errors()[0]
        raise CourseError(
            f"{'.'.join(map(str, ('slides', *first['loc'])))}: {first['msg']}"
        ) from None


def slides_by_cell(notebook: Notebook) -> Iterator[tuple[Cell, list[SlideSettings]]]:
    """Yields every cell that a page would show, with its slides if they are valid."""
    for cell, raw in zip(notebook.cells, notebook.content["cells"], strict=True):
        if not is_on_site(cell):
            continue
        try:
            slides = slide_settings(raw["metadata"])
        except CourseError:
            slides = []  # A draft must not hold the site up. Making its deck names the fault.
        yield cell, slides


def first_slides(assignment: Assignment) -> dict[Place, SlideSettings]:
    """Returns the slides that start a meeting: each notebook's first, and any that names one."""
    found = {}
    for notebook in assignment.notebooks:
        has_begun = False
        for cell, slides in slides_by_cell(notebook):
            for position, slide in enumerate(slides):
                if slide.meeting or slide.number is not None or not has_begun:
                    found[Place(assignment.name, notebook.name, cell.name, position)] = slide
                has_begun = True
    return found


def teaching_order(names: Sequence[str], listed: Sequence[str]) -> list[str]:
    """Returns the listed assignments in their order, with the others among them by name."""
    order = list(dict.fromkeys(listed))
    for name in sorted(set(names) - set(order)):
        later = [place for place, other in enumerate(order) if other > name]
        order.insert(min(later, default=len(order)), name)
    return order


def meeting_numbers(assignments: dict[str, Assignment], listed: Sequence[str]) -> MeetingNumbers:
    """Numbers the meetings of the whole course, whether or not they are on the site.

    A meeting that states no number takes the next one that no other meeting states.
    """
    starts: dict[Place, SlideSettings] = {}
    for name in teaching_order(list(assignments), listed):
        starts |= first_slides(assignments[name])
    stated = {slide.number for slide in starts.values()}
    numbers: MeetingNumbers = {}
    number = 0
    for place, slide in starts.items():
        if slide.number is None:
            taken = stated | set(numbers.values())
            number = next(free for free in itertools.count(number + 1) if free not in taken)
        else:
            number = slide.number
        numbers[place] = number
    return numbers
