"""A handed-in file as a list of cells, and which source notebook it is a copy of.

Its outputs, tags and points are never read.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.files import is_plain_file, valid_text
from course.model.notebook import Notebook, Role
from course.text.syntax import defined_names

MOST_CELLS = 2_000
LEAST_SHARE = 0.5  # of 3, for a file to be a copy of a notebook
FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
EXPORTS = {
    b"%pdf": "is a PDF",
    b"<!doctype": "is a web page",
    b"<html": "is a web page",
    b"pk\x03\x04": "is a zip archive or an office document",
}


class Unreadable(Exception):
    """The message finishes a sentence that starts with the file's name."""


@dataclass(frozen=True, eq=False)
class SubmittedCell:
    """A cell of a student's file. Two are equal only if they are the same cell."""

    is_code: bool
    source: str
    labels: tuple[str, ...] = ()  # its grade_id and cell ids, where they survive
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    was_split: bool = False
    as_released: bool = False  # by its own checksum, so possibly on an earlier release

    @property
    def as_code(self) -> str:
        """Its text, without the fences if it is code in a Markdown cell."""
        return self.source if self.is_code else FENCE.sub("", self.source)


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Editors differ in the white space they save."""
    return " ".join(text.split())


def as_text(value: Any) -> str:
    """JSON's text, whole or in lines, as one string. Anything else is empty."""
    if isinstance(value, list):
        value = "".join([part for part in value if isinstance(part, str)])
    return valid_text(value) if isinstance(value, str) else ""


def as_dict(value: Any) -> dict[str, Any]:
    """The value if it is a JSON object, and else an empty one."""
    return value if isinstance(value, dict) else {}


def has_checksum(source: str, marks: dict[str, Any]) -> bool:
    """nbgrader's, of a locked code cell. It only decides whether restoring it is worth a note."""
    points = marks.get("points") if marks.get("grade") else None
    worth = str(float(points)) if isinstance(points, int | float) and abs(points) < 1e9 else ""
    summed = f"{source}code{bool(worth)}FalseTrue{as_text(marks.get('grade_id'))}{worth}"
    return hashlib.md5(summed.encode(), usedforsecurity=False).hexdigest() == marks.get("checksum")


def submitted_cell(raw: dict[str, Any]) -> SubmittedCell:
    """What can be read of a cell's JSON, however malformed."""
    metadata = as_dict(raw.get("metadata"))
    marks = as_dict(metadata.get("nbgrader"))
    labels = map(as_text, (marks.get("grade_id"), raw.get("id"), metadata.get("id")))
    attachments = {
        as_text(name): {as_text(kind): as_text(data) for kind, data in as_dict(bundle).items()}
        for name, bundle in as_dict(raw.get("attachments")).items()
    }
    source = as_text(raw.get("source")).replace("\r\n", "\n").replace("\r", "\n")
    return SubmittedCell(
        is_code=raw.get("cell_type") == "code",
        source=source,
        labels=tuple(filter(None, labels)),
        attachments=attachments,
        as_released=has_checksum(source, marks),
    )


def why_not_json(path: Path, content: bytes, error: Exception) -> str:
    """The end of a sentence on what the file is instead."""
    start = content[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not start:
        return "is empty"
    for magic, kind in EXPORTS.items():
        if start.startswith(magic):
            return f"{kind}, not a notebook"
    if start.startswith(b"{"):
        # A file cut in the middle of a character fails to decode too, but only at its very end.
        if isinstance(error, UnicodeDecodeError) and error.end < len(error.object):
            return "is not saved as UTF-8, as a notebook has to be"
        return "is cut off or damaged"
    if path.suffix.lower() == ".py" or start.startswith((b"#", b"import ")):
        return "is a Python script, not a notebook"
    return "is not a notebook"


def read_cells(path: Path, limit_mb: int) -> list[SubmittedCell]:
    """The cells of a notebook file. Raises Unreadable, with the cause, for any other file."""
    if not is_plain_file(path):
        raise Unreadable("is a link or a special file, not a notebook")
    if path.stat().st_size > limit_mb * 2**20:
        raise Unreadable(f"is larger than the limit of {limit_mb} MB")
    try:
        content = path.read_bytes()
        cells = as_dict(json.loads(content)).get("cells")
    except PermissionError:
        raise Unreadable("cannot be opened: permission denied") from None
    except (ValueError, RecursionError) as error:
        raise Unreadable(why_not_json(path, content, error)) from None
    if not isinstance(cells, list):
        raise Unreadable("is not a notebook in format 4")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has more than {MOST_CELLS} cells")
    return [submitted_cell(as_dict(raw)) for raw in cells]


def functions_asked_for(notebook: Notebook) -> set[str]:
    """The functions and classes that the model answers define."""
    return {name for c in notebook.cells if c.is_answer for name in defined_names(c.source)}


def functions_found(notebook: Notebook, cells: Sequence[SubmittedCell]) -> set[str]:
    """Those of the notebook's answers that these cells define."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    return {name for name in functions_asked_for(notebook) if f"def {name}(" in code}


class Features(NamedTuple):
    """What tells one notebook from another."""

    given: set[str]  # the texts of cells
    labels: set[str]  # those of the graded cells
    functions: set[str]

    @classmethod
    def of(cls, notebook: Notebook) -> "Features":
        """Returns those of a source notebook."""
        given = {plain(cell.source) for cell in notebook.cells if cell.role is Role.GIVEN}
        labels = {cell.name for cell in notebook.cells if cell.role is not Role.GIVEN}
        return cls(given, labels, functions_asked_for(notebook))

    @classmethod
    def found(cls, cells: Sequence[SubmittedCell], among: Sequence["Features"]) -> "Features":
        """Returns those features of any of the source notebooks that these cells have."""
        texts = {plain(cell.source) for cell in cells}
        labels = {label for cell in cells for label in cell.labels}
        code = "\n".join(cell.source for cell in cells if cell.is_code)
        found = cls(set(), set(), set())
        for one in among:
            found.given.update(one.given & texts)
            found.labels.update(one.labels & labels)
            found.functions.update(name for name in one.functions if f"def {name}(" in code)
        return found

    def share_in(self, found: "Features") -> float:
        """Returns how much of this notebook is in a file, from 0 to 3."""
        pairs = zip(self, found, strict=True)
        return sum(len(ours & theirs) / len(ours) for ours, theirs in pairs if ours)

    def likeness_to(self, found: "Features") -> float:
        """Returns a number from 0 to 3, which falls with all that belongs to another notebook.

        A function that is lacking says nothing, since the student may not have written it.
        """
        given = len(self.given & found.given) / (len(self.given | found.given) or 1)
        labels = len(self.labels & found.labels) / (len(self.labels | found.labels) or 1)
        functions = len(self.functions & found.functions) / (len(found.functions) or 1)
        return given + labels + functions


@cache
def other_assignments(assignment: Assignment) -> list[Assignment]:
    """The course's other assignments, but for those that cannot be read."""
    others = []
    for name in assignment.course.assignments():
        if name == assignment.name:
            continue
        try:
            others.append(Assignment.load(assignment.course, name, assignment.settings))
        except CourseError:  # a draft of next week's must not stop this week's
            continue
    return others


def original_of(assignment: Assignment, cells: Sequence[SubmittedCell]) -> Notebook:
    """The source notebook that the cells are a copy of. Raises Unreadable if there is none."""
    owners = (assignment, *other_assignments(assignment))
    sources = [(owner, notebook) for owner in owners for notebook in owner.notebooks]
    features = [Features.of(notebook) for _, notebook in sources]
    found = Features.found(cells, features)
    possible = [place for place, one in enumerate(features) if one.share_in(found) >= LEAST_SHARE]
    if not possible:
        raise Unreadable("is a notebook, but not one of this assignment's")
    owner, notebook = sources[max(possible, key=lambda place: features[place].likeness_to(found))]
    if owner is not assignment:
        raise Unreadable(f"is a notebook of another assignment, '{owner.name}'")
    return notebook


def identify(assignment: Assignment, path: Path) -> str | None:
    """The name of the assignment's notebook that the file is a copy of, if it is one."""
    try:
        return original_of(assignment, read_cells(path, assignment.course.grading.notebook_mb)).name
    except Unreadable:
        return None
