"""Reads a student's file as a list of cells, and finds the source notebook that it is a copy of.

`course.collect` uses this to recognise files, and `course.rebuild` to find the answers in them. The
file may hold anything, so no part of its JSON is assumed to have the right type. Its outputs and
tags are never read, and its points count for nothing.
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
LEAST_COVERAGE = 0.5  # out of 3, for a file to be a copy of a notebook
CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
DEFINITION = re.compile(r"def (\w+)\(")
BYTE_ORDER_MARK_AND_SPACES = b"\xef\xbb\xbf \t\r\n"
OTHER_FORMATS = {  # by the first bytes of a file, in lower case
    b"%pdf": "is a PDF",
    b"<!doctype": "is a web page",
    b"<html": "is a web page",
    b"pk\x03\x04": "is a zip archive or an office document",
}


class Unreadable(Exception):
    """Says why a file cannot be graded, as the end of a sentence that starts with its name."""


@dataclass(frozen=True, eq=False)
class SubmittedCell:
    """Holds a cell of a student's file. Two are equal only if they are the same object."""

    is_code: bool
    source: str
    labels: tuple[str, ...] = ()  # its grade_id and cell ids, where they survive
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    was_split: bool = False  # it has been joined from several of the student's cells
    has_intact_checksum: bool = False  # it is locked code, as this or an earlier release had it

    @property
    def as_code(self) -> str:
        """Returns its text, without the fences if it is code in a Markdown cell."""
        if self.is_code:
            return self.source
        return CODE_FENCE.sub("", self.source)


@lru_cache(maxsize=1024)
def single_spaced(text: str) -> str:
    """Turns each run of white space into one space, as editors differ in what they save."""
    return " ".join(text.split())


def as_text(value: Any) -> str:
    """Returns a JSON string, or a list of lines, as one string. Anything else gives ""."""
    if isinstance(value, list):
        value = "".join([line for line in value if isinstance(line, str)])
    if isinstance(value, str):
        return valid_text(value)
    return ""


def _dict_or_empty(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _matches_own_checksum(source: str, nbgrader_metadata: dict[str, Any]) -> bool:
    """Says whether a locked code cell still has the checksum that nbgrader would give it.

    A student could forge that. It only decides whether restoring the cell is worth a note.
    """
    if "checksum" not in nbgrader_metadata:
        return False
    points = nbgrader_metadata.get("points")
    has_usable_points = isinstance(points, int | float) and abs(points) < 1e9
    is_graded = bool(nbgrader_metadata.get("grade")) and has_usable_points
    grade_id = as_text(nbgrader_metadata.get("grade_id"))

    # These are the parts of `nbgrader.utils.compute_checksum`, which is slow to import.
    cell_type = "code"
    is_solution = False
    is_locked = True
    text = f"{source}{cell_type}{is_graded}{is_solution}{is_locked}{grade_id}"
    if is_graded:
        text += str(float(nbgrader_metadata["points"]))
    checksum = hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
    return checksum == nbgrader_metadata.get("checksum")


def _read_attachments(raw: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Returns the pictures pasted into a cell, by file name and then by media type."""
    attachments = {}
    for name, bundle in _dict_or_empty(raw.get("attachments")).items():
        by_media_type = {}
        for media_type, data in _dict_or_empty(bundle).items():
            by_media_type[as_text(media_type)] = as_text(data)
        attachments[as_text(name)] = by_media_type
    return attachments


def submitted_cell(raw: dict[str, Any]) -> SubmittedCell:
    """Returns whatever can be read of a cell's JSON, however malformed it is."""
    metadata = _dict_or_empty(raw.get("metadata"))
    nbgrader_metadata = _dict_or_empty(metadata.get("nbgrader"))
    grade_id = as_text(nbgrader_metadata.get("grade_id"))
    jupyter_id = as_text(raw.get("id"))
    colab_id = as_text(metadata.get("id"))
    labels = [label for label in (grade_id, jupyter_id, colab_id) if label]
    source = as_text(raw.get("source"))
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    return SubmittedCell(
        is_code=raw.get("cell_type") == "code",
        source=source,
        labels=tuple(labels),
        attachments=_read_attachments(raw),
        has_intact_checksum=_matches_own_checksum(source, nbgrader_metadata),
    )


def _why_not_json(path: Path, content: bytes, error: Exception) -> str:
    """Returns the end of a sentence that says what a file is, given that it is not JSON."""
    start = content[:200].lstrip(BYTE_ORDER_MARK_AND_SPACES).lower()
    if not start:
        return "is empty"
    for first_bytes, description in OTHER_FORMATS.items():
        if start.startswith(first_bytes):
            return f"{description}, not a notebook"
    if start.startswith(b"{"):
        # A file cut in the middle of a character fails to decode too, but only at its very end.
        if isinstance(error, UnicodeDecodeError) and error.end < len(error.object):
            return "is not saved as UTF-8, as a notebook has to be"
        return "is cut off or damaged"
    if path.suffix.lower() == ".py" or start.startswith((b"#", b"import ")):
        return "is a Python script, not a notebook"
    return "is not a notebook"


def read_cells(path: Path, limit_mb: int) -> list[SubmittedCell]:
    """Returns the cells of a student's notebook file. Raises Unreadable for any other file."""
    if not is_plain_file(path):
        raise Unreadable("is a link or a special file, not a notebook")
    if path.stat().st_size > limit_mb * 2**20:
        raise Unreadable(f"is larger than the limit of {limit_mb} MB")
    try:
        content = path.read_bytes()
        notebook = json.loads(content)
    except PermissionError:
        raise Unreadable("cannot be opened: permission denied") from None
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(path, content, error)) from None
    cells = _dict_or_empty(notebook).get("cells")
    if not isinstance(cells, list):
        raise Unreadable("is not a notebook in format 4")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has more than {MOST_CELLS} cells")
    return [submitted_cell(_dict_or_empty(raw)) for raw in cells]


def functions_asked_for(notebook: Notebook) -> set[str]:
    """Returns the names of the functions and classes that a notebook's model answers define."""
    names = set()
    for cell in notebook.cells:
        if cell.is_answer:
            names.update(defined_names(cell.source))
    return names


def functions_defined_in(cells: Sequence[SubmittedCell], names: set[str]) -> set[str]:
    """Returns those of the names that have a `def` in the cells, even in code with an error."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    return names.intersection(DEFINITION.findall(code))


def _share_of_set(part: set[str], whole: set[str]) -> float:
    """Returns how much of `whole` is in `part`, from 0 to 1. An empty whole gives 0."""
    if not whole:
        return 0
    return len(part & whole) / len(whole)


class NotebookFeatures(NamedTuple):
    """Holds three sets of things that tell one notebook from another."""

    given_texts: set[str]  # of the cells that students are only meant to read or run
    labels: set[str]  # the grade_ids of all the other cells
    functions: set[str]  # the names that the answers define

    @classmethod
    def of_source(cls, notebook: Notebook) -> "NotebookFeatures":
        """Returns the features of a source notebook."""
        given_texts = {
            single_spaced(cell.source) for cell in notebook.cells if cell.role is Role.GIVEN
        }
        labels = {cell.name for cell in notebook.cells if cell.role is not Role.GIVEN}
        return cls(given_texts, labels, functions_asked_for(notebook))

    @classmethod
    def of_submitted(
        cls, cells: Sequence[SubmittedCell], sources: Sequence["NotebookFeatures"]
    ) -> "NotebookFeatures":
        """Returns those features of any of the source notebooks that a student's cells have."""
        known = cls(set(), set(), set())
        for source in sources:
            known.given_texts.update(source.given_texts)
            known.labels.update(source.labels)
            known.functions.update(source.functions)
        texts = {single_spaced(cell.source) for cell in cells}
        labels: set[str] = set()
        for cell in cells:
            labels.update(cell.labels)
        functions = functions_defined_in(cells, known.functions)
        return cls(texts & known.given_texts, labels & known.labels, functions)

    def coverage_by(self, file: "NotebookFeatures") -> float:
        """Returns how much of this source notebook is in a student's file, from 0 to 3."""
        texts = _share_of_set(file.given_texts, whole=self.given_texts)
        labels = _share_of_set(file.labels, whole=self.labels)
        functions = _share_of_set(file.functions, whole=self.functions)
        return sum([texts, labels, functions])

    def similarity_to(self, file: "NotebookFeatures") -> float:
        """Returns a number from 0 to 3, which is lower if the file has parts of another notebook.

        A function that the file lacks says nothing, since the student may not have written it.
        """
        shared_texts = self.given_texts & file.given_texts
        texts = _share_of_set(shared_texts, whole=self.given_texts | file.given_texts)
        labels = _share_of_set(self.labels & file.labels, whole=self.labels | file.labels)
        functions = _share_of_set(self.functions, whole=file.functions)
        return texts + labels + functions


class _SourceNotebook(NamedTuple):
    """Holds a notebook of the course that a student's file may be a copy of."""

    assignment: Assignment
    notebook: Notebook
    features: NotebookFeatures


@cache
def other_assignments(assignment: Assignment) -> list[Assignment]:
    """Returns the course's other assignments, without those that cannot be read."""
    others = []
    for name in assignment.course.assignments():
        if name == assignment.name:
            continue
        try:
            others.append(Assignment.load(assignment.course, name, assignment.settings))
        except CourseError:  # a draft of next week's must not stop this week's
            continue
    return others


@cache
def _notebooks_of_course(assignment: Assignment) -> list[_SourceNotebook]:
    """Returns this assignment's notebooks and then the others', each with its features."""
    sources = []
    for owner in (assignment, *other_assignments(assignment)):
        for notebook in owner.notebooks:
            sources.append(_SourceNotebook(owner, notebook, NotebookFeatures.of_source(notebook)))
    return sources


def original_of(assignment: Assignment, cells: Sequence[SubmittedCell]) -> Notebook:
    """Returns the assignment's notebook that a student's cells are a copy of.

    Raises Unreadable if they are like none, or more like one of another assignment.
    """
    sources = _notebooks_of_course(assignment)
    file = NotebookFeatures.of_submitted(cells, [source.features for source in sources])
    possible = [source for source in sources if source.features.coverage_by(file) >= LEAST_COVERAGE]
    if not possible:
        raise Unreadable("is a notebook, but not one of this assignment's")
    best = max(possible, key=lambda source: source.features.similarity_to(file))
    if best.assignment.name != assignment.name:
        raise Unreadable(f"is a notebook of another assignment, '{best.assignment.name}'")
    return best.notebook


def identify(assignment: Assignment, path: Path) -> str | None:
    """Returns the name of the assignment's notebook that the file is a copy of, if it is one."""
    try:
        cells = read_cells(path, assignment.course.grading.notebook_mb)
        return original_of(assignment, cells).name
    except Unreadable:
        return None
