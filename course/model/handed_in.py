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
from typing import Any

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.files import is_plain_file, valid_text
from course.model.notebook import Notebook, Role
from course.text.syntax import defined_names

MOST_CELLS = 2_000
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


def likeness(notebook: Notebook, cells: Sequence[SubmittedCell]) -> float:
    """How much of the notebook's given text, graded cells and functions is there: 0 to 3."""

    def share(ours: set[str], theirs: set[str]) -> float:
        return len(ours & theirs) / len(ours) if ours else 0

    given = {plain(cell.source) for cell in notebook.cells if cell.role is Role.GIVEN}
    graded = {cell.name for cell in notebook.cells if cell.role is not Role.GIVEN}
    return (
        share(given, {plain(cell.source) for cell in cells})
        + share(graded, {label for cell in cells for label in cell.labels})
        + share(functions_asked_for(notebook), functions_found(notebook, cells))
    )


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
    candidates = [
        (likeness(notebook, cells), owner, notebook)
        for owner in (assignment, *other_assignments(assignment))
        for notebook in owner.notebooks
    ]
    score, owner, notebook = max(candidates, key=lambda candidate: candidate[0])
    if score < 0.5:
        raise Unreadable("is a notebook, but not one of this assignment's")
    if owner is not assignment:
        raise Unreadable(f"is a notebook of another assignment, '{owner.name}'")
    return notebook


def identify(assignment: Assignment, path: Path) -> str | None:
    """The name of the assignment's notebook that the file is a copy of, if it is one."""
    try:
        return original_of(assignment, read_cells(path, assignment.course.grading.notebook_mb)).name
    except Unreadable:
        return None
