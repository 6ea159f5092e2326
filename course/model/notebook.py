"""Reads a notebook in `source/` into the `Notebook` and `Cell` records that every stage uses.

A source notebook is the instructor's, with its solutions and hidden tests. `handed_in.py` reads
students' files.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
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
    texts_outside,
)

HEADING = re.compile(r"^#{1,6} +(.+?)[ #]*$", re.MULTILINE)
FENCED_CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
DEFAULT_MARKERS = Markers()

# These are the tags that authors give to cells. docs/authors.md and docs/site.md explain them.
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
    """Says what a cell is for, by its nbgrader type. The names are part of a stored digest."""

    GIVEN = auto()  # students only read it or run it
    ANSWER = auto()  # scored by the tests that follow
    TEST = auto()
    WRITTEN = auto()  # an answer, in prose or code, that a person marks
    TASK = auto()  # a person marks it, but it has no answer cell


@dataclass(frozen=True)
class DeclaredExercise:
    """Names the exercise that a test cell declares by calling `Exercise.here`."""

    name: str  # of the function or variable that students are asked for
    key: str  # what messages call the exercise, such as "2.5a"
    heading: str  # the nearest one above, if there is any


@dataclass(frozen=True)
class NotebookCode:
    """Holds all that it takes to run a notebook as its author wrote it."""

    file: str
    cells: tuple["Cell", ...]
    side_files: tuple[tuple[str, Path], ...]  # the items of `Assignment.side_files`


@dataclass(frozen=True)
class Cell:
    """Holds a cell as its author wrote it, with its solutions and hidden tests."""

    name: str  # the grade_id where there is one
    role: Role
    is_code: bool
    source: str
    points: float
    tags: frozenset[str]
    exercise: str  # the nearest heading above, or else the cell's name
    question: str  # the nearest given prose above
    id: str = ""  # Jupyter's, where the notebook has them
    markers: Markers = field(default=DEFAULT_MARKERS, compare=False, repr=False)
    # `declared_cells.py` sets these two in a cell that calls `Exercise.here`.
    declares: DeclaredExercise | None = None
    notebook_code: NotebookCode | None = field(default=None, hash=False, repr=False)

    @property
    def is_answer(self) -> bool:
        """Says whether the student writes in it."""
        return self.role in (Role.ANSWER, Role.WRITTEN)

    @property
    def is_graded(self) -> bool:
        """Says whether it has a score."""
        return self.role in (Role.TEST, Role.WRITTEN, Role.TASK)

    @property
    def lines(self) -> list[Line]:
        """Returns its lines, each with its regions. Raises CourseError for a stray marker."""
        return marked_lines(self.source, self.markers, f"Cell '{self.name}'")

    @property
    def model_answer(self) -> str:
        """Returns the cell as a student who got it right would hand it in."""
        return "\n".join(texts_outside(MARK_SCHEME, self.lines)).strip()

    @property
    def rubric(self) -> str:
        """Returns the lines of its mark scheme, as written."""
        inside = (line for line in self.lines if MARK_SCHEME in line.kinds and not line.opens)
        return "\n".join(line.text for line in inside).strip()


@dataclass(frozen=True)
class Notebook:
    """Holds a source notebook. `content` is its JSON, with one entry for each of `cells`."""

    name: str
    path: Path
    cells: tuple[Cell, ...]
    content: Json = field(default_factory=dict, compare=False, repr=False)


def headings(markdown: str) -> list[str]:
    """Returns the text of each heading, in order."""
    return HEADING.findall(FENCED_CODE.sub("", markdown))


def read_json(path: Path) -> Json:
    """Returns a notebook's JSON. Raises CourseError if the file is not a notebook."""
    try:
        content = json.loads(path.read_bytes())
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not saved as UTF-8, as a notebook has to be.") from None
    except ValueError as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
    if not isinstance(content, dict) or not isinstance(content.get("cells"), list):
        raise CourseError(f"{path} is not a notebook in format 4. Open it in Jupyter and save it.")
    return content


def repeated_name(cells: Iterable[Cell]) -> str | None:
    """Returns the first name that several of the cells have, if there is one."""
    uses = Counter(cell.name for cell in cells)
    for name, count in uses.items():
        if count > 1:
            return name
    return None


def _nbgrader_metadata(raw: Json) -> Json:
    return raw["metadata"].get("nbgrader", {})


def _role_of(raw: Json, source: str, markers: Markers) -> Role:
    """Returns the role of the cell with this JSON and text."""
    metadata = _nbgrader_metadata(raw)
    if metadata.get("task"):
        return Role.TASK
    if metadata.get("solution"):
        return Role.WRITTEN if metadata.get("grade") else Role.ANSWER
    if metadata.get("grade"):
        return Role.TEST
    # Where a course allows regions in unmarked code, students' work there has to be kept.
    for kind, role in ((SOLUTION, Role.ANSWER), (HIDDEN_TESTS, Role.TEST)):
        delimiters = markers.of(kind)
        if raw["cell_type"] == "code" and delimiters.any_cell and delimiters.begin in source:
            return role
    return Role.GIVEN


def _choose_cell_names(raw_cells: dict[str, Json]) -> dict[str, str]:
    """Returns each cell's grade_id, or else its id, or else its position, by that position."""
    ids = {}
    for position, raw in raw_cells.items():
        ids[position] = _nbgrader_metadata(raw).get("grade_id") or raw.get("id")
    uses = Counter(ids.values())

    names = {}
    for position, raw in raw_cells.items():
        name = ids[position] or position
        metadata = _nbgrader_metadata(raw)
        is_given = not any(metadata.get(kind) for kind in ("grade", "solution", "task"))
        if is_given and uses[name] > 1:  # the author has pasted a copy of it
            name = position
        names[position] = name
    return names


def _question_text(name: str, role: Role, source: str, markers: Markers) -> str:
    """Returns the text of a given Markdown cell or a task, without the regions that it marks."""
    regions_are_allowed_anywhere = any(delimiters.any_cell for delimiters in markers.delimiters)
    if role is not Role.TASK and not regions_are_allowed_anywhere:
        return source
    lines = marked_lines(source, markers, f"Cell '{name}'")
    return "\n".join(line.text for line in lines if not line.kinds)


def _points_of(name: str, raw: Json) -> float:
    """Returns what a cell is worth. Raises CourseError if that is negative or not finite."""
    points = float(_nbgrader_metadata(raw).get("points") or 0)  # old metadata holds text, even ""
    if not 0 <= points < math.inf:
        raise CourseError(f"Cell '{name}' cannot be worth {points:g} points.")
    return points


def _parse_cells(raw_cells: dict[str, Json], markers: Markers) -> tuple[Cell, ...]:
    """Makes a `Cell` from the JSON of each cell, which is keyed by a position such as `cell-3`."""
    names = _choose_cell_names(raw_cells)
    heading = ""
    question = ""
    cells = []
    for position, raw in raw_cells.items():
        name = names[position]
        source = "".join(raw["source"])
        role = _role_of(raw, source, markers)
        if raw["cell_type"] == "markdown" and role in (Role.GIVEN, Role.TASK):
            question = _question_text(name, role, source, markers)
            own_headings = headings(question)
            if own_headings:
                heading = own_headings[-1]
        cell = Cell(
            name=name,
            role=role,
            is_code=raw["cell_type"] == "code",
            source=source,
            points=_points_of(name, raw),
            tags=frozenset(raw["metadata"].get("tags", ())),
            exercise=heading or name,
            question=question,
            id=raw.get("id", ""),
            markers=markers,
        )
        cells.append(cell)
    return tuple(cells)


def _by_position(prefix: str, notebook: Json) -> dict[str, Json]:
    """Returns the JSON of a notebook's cells, keyed by `prefix-1`, `prefix-2` and so on."""
    return {f"{prefix}-{number}": raw for number, raw in enumerate(notebook["cells"], start=1)}


def read_source(
    path: Path,
    markers: Markers = DEFAULT_MARKERS,
    header: Path | None = None,
    footer: Path | None = None,
) -> Notebook:
    """Reads a source notebook, and puts the cells of a header and a footer around its own.

    Raises CourseError if one of the files cannot be read, or if two cells have the same id.
    """
    content = read_json(path)
    raw_cells: dict[str, Json] = {}
    if header:
        raw_cells.update(_by_position("header-cell", read_json(header)))
    raw_cells.update(_by_position("cell", content))
    if footer:
        raw_cells.update(_by_position("footer-cell", read_json(footer)))
    try:
        cells = _parse_cells(raw_cells, markers)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error!r}") from None
    repeated = repeated_name(cells)
    if repeated is not None:
        raise CourseError(f"{path.name}: two cells have the id '{repeated}'.")
    content = {"metadata": {}, **content, "cells": list(raw_cells.values())}
    return Notebook(path.stem, path, cells, content)
