"""A source notebook and its cells."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from course.model.errors import CourseError
from course.model.regions import (
    HIDDEN_TESTS,
    MARK_SCHEME,
    SOLUTION,
    Line,
    Markers,
    marked_lines,
    without,
)

HEADING = re.compile(r"^#{1,6} +(.+?)[ #]*$", re.MULTILINE)
FENCED_CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
USUAL_MARKERS = Markers()
SET_UP = "set-up"
SHOW_ONLY = "show-only"
SELF_CHECK = "self-check"
SPOILER = "spoiler"
NOTEBOOK_ONLY = "notebook-only"
COLLAPSED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # JupyterLab, Colab
PUBLIC_ANSWER = "public-answer"
BESIDE_STUDENT = "run-beside-student"
Json = dict[str, Any]
CellKey = tuple[str, str]  # notebook name, grade_id


class Role(Enum):
    """What a cell is for, by its nbgrader type."""

    GIVEN = auto()
    ANSWER = auto()  # scored by the tests that follow
    TEST = auto()
    WRITTEN = auto()  # an answer, in prose or code, that a TA marks
    TASK = auto()  # a TA marks it, but it has no answer cell


@dataclass(frozen=True)
class Declares:
    """What a notebook says of the exercise that one of its test cells declares."""

    name: str  # of the answer
    key: str  # as in "Exercise 2.5a"
    heading: str


@dataclass(frozen=True)
class NotebookCode:
    """All that it takes to run a notebook as its author wrote it."""

    file: str
    cells: tuple["Cell", ...]
    side_files: tuple[tuple[str, Path], ...]


@dataclass(frozen=True)
class Cell:
    """A cell as its author wrote it, with its solutions and hidden tests."""

    name: str  # the grade_id where there is one
    role: Role
    is_code: bool
    source: str
    points: float
    tags: frozenset[str]
    exercise: str  # the nearest heading above
    question: str  # the nearest given prose above
    id: str = ""  # Jupyter's, where the notebook has them
    markers: Markers = field(default=USUAL_MARKERS, compare=False, repr=False)
    declares: Declares | None = None  # set if it calls `Exercise.here`, as is the next
    notebook_code: NotebookCode | None = field(default=None, hash=False, repr=False)

    @property
    def is_answer(self) -> bool:
        """Whether the student writes in it."""
        return self.role in (Role.ANSWER, Role.WRITTEN)

    @property
    def is_graded(self) -> bool:
        """Whether it has a score."""
        return self.role in (Role.TEST, Role.WRITTEN, Role.TASK)

    @property
    def lines(self) -> list[Line]:
        """Its lines, each with the regions around it. Raises CourseError for a stray marker."""
        return marked_lines(self.source, self.markers, f"Cell '{self.name}'")

    @property
    def model_answer(self) -> str:
        """The cell as a student who got it right would hand it in."""
        return "\n".join(without(MARK_SCHEME, self.lines)).strip()

    @property
    def rubric(self) -> str:
        """The lines of its mark scheme, as written."""
        inside = (line for line in self.lines if MARK_SCHEME in line.kinds and not line.opens)
        return "\n".join(line.text for line in inside).strip()


@dataclass(frozen=True)
class Notebook:
    """A source notebook. `content` is its JSON, with one entry for each of `cells`."""

    name: str
    path: Path
    cells: tuple[Cell, ...]
    content: Json = field(default_factory=dict, compare=False, repr=False)


def headings(markdown: str) -> list[str]:
    """The text of each heading, in order."""
    return HEADING.findall(FENCED_CODE.sub("", markdown))


def role_of(raw: Json, source: str, markers: Markers) -> Role:
    """The role of the cell with this JSON and text."""
    marks = raw["metadata"].get("nbgrader", {})
    if marks.get("task"):
        return Role.TASK
    if marks.get("solution"):
        return Role.WRITTEN if marks.get("grade") else Role.ANSWER
    if marks.get("grade"):
        return Role.TEST
    # Where a course allows regions in unmarked code, students' work there has to be kept.
    for kind, role in ((SOLUTION, Role.ANSWER), (HIDDEN_TESTS, Role.TEST)):
        marked = markers.of(kind)
        if raw["cell_type"] == "code" and marked.any_cell and marked.begin in source:
            return role
    return Role.GIVEN


def read_json(path: Path) -> Json:
    """A notebook's JSON. Raises CourseError if the file is not a notebook."""
    try:
        content = json.loads(path.read_bytes())
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not saved as UTF-8, as a notebook has to be.") from None
    except ValueError as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
    if not isinstance(content, dict) or not isinstance(content.get("cells"), list):
        raise CourseError(f"{path} is not a notebook in format 4. Open it in Jupyter and save it.")
    return content


def cells_of(raws: dict[str, Json], markers: Markers) -> Iterator[Cell]:
    """`raws` are keyed by the name that a cell gets if it has none of its own."""
    heading = question = ""
    marks = {place: raw["metadata"].get("nbgrader", {}) for place, raw in raws.items()}
    names = {place: marks[place].get("grade_id") or raws[place].get("id") for place in raws}
    uses = Counter(names.values())
    for place, raw in raws.items():
        source = "".join(raw["source"])
        role, name = role_of(raw, source, markers), names[place] or place
        if uses[name] > 1 and not any(map(marks[place].get, ("grade", "solution", "task"))):
            name = place  # a pasted copy of a given cell
        if raw["cell_type"] == "markdown" and role in (Role.GIVEN, Role.TASK):
            question = source
            if role is Role.TASK or any(marked.any_cell for marked in markers.delimiters):
                lines = marked_lines(source, markers, f"Cell '{name}'")
                question = "\n".join(line.text for line in lines if not line.kinds)
            heading = [heading, *headings(question)][-1]
        points = float(marks[place].get("points") or 0)  # old metadata holds text, even ""
        if not 0 <= points < math.inf:
            raise CourseError(f"Cell '{name}' cannot be worth {points:g} points.")
        tags = frozenset(raw["metadata"].get("tags", ()))
        setting = heading or name, question, raw.get("id", ""), markers
        yield Cell(name, role, raw["cell_type"] == "code", source, points, tags, *setting)


def read_source(
    path: Path,
    markers: Markers = USUAL_MARKERS,
    header: Path | None = None,
    footer: Path | None = None,
) -> Notebook:
    """The notebook, between the cells of a header and a footer. Raises CourseError."""
    content = read_json(path)
    parts = {
        "header-cell": read_json(header)["cells"] if header else [],
        "cell": content["cells"],
        "footer-cell": read_json(footer)["cells"] if footer else [],
    }
    raws = {f"{part}-{n}": raw for part in parts for n, raw in enumerate(parts[part], start=1)}
    try:
        cells = tuple(cells_of(raws, markers))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error!r}") from None
    if repeated := [name for name, uses in Counter(c.name for c in cells).items() if uses > 1]:
        raise CourseError(f"{path.name}: two cells have the id '{repeated[0]}'.")
    content = {"metadata": {}, **content, "cells": list(raws.values())}
    return Notebook(path.stem, path, cells, content)
