"""Keeps a digest of each Markdown cell that an assignment has ever been released with.

A student may have begun on an earlier release. The record keeps that release's wording from being
taken for text that the student wrote.
"""

from collections.abc import Iterator
from pathlib import Path

from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.files import write_atomically
from course.model.handed_in import Unreadable, read_cells, single_spaced
from course.release.regions import student_text

RECORD = "release/.{}.prose"  # the assignment's name goes in the braces


def prose_digest(text: str) -> str:
    """Returns the line that stands for a Markdown cell in the record."""
    return digest([single_spaced(text)])[:16]


def record_of(assignment: Assignment) -> Path:
    """Returns the path of the assignment's record, which need not exist."""
    return assignment.course.root / RECORD.format(assignment.name)


def _prose_in_release_folder(assignment: Assignment) -> Iterator[str]:
    """Yields the text of each Markdown cell of the readable notebooks that are in release/."""
    for path in assignment.course.release(assignment.name).glob("*.ipynb"):
        try:
            cells = read_cells(path, assignment.course.grading.notebook_mb)
        except Unreadable:
            continue
        for cell in cells:
            if not cell.is_code:
                yield cell.source


def released_prose(assignment: Assignment) -> frozenset[str]:
    """Returns the digest of every Markdown cell that students are known to have been given."""
    record = record_of(assignment)
    if record.exists():
        return frozenset(record.read_text("ascii", errors="replace").split())
    # Stock nbgrader and version 0.1.0 keep no record, so their release has to stand in for one.
    return frozenset(prose_digest(text) for text in _prose_in_release_folder(assignment))


def record_text(assignment: Assignment) -> str:
    """Returns the text of the record, with the prose that source/ has now added."""
    digests = set(released_prose(assignment))
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if not cell.is_code:
                digests.add(prose_digest(student_text(cell)))
    return "".join(f"{line}\n" for line in sorted(digests))


def record_prose(assignment: Assignment) -> None:
    """Brings the record up to date. Call it before the last release is replaced."""
    write_atomically(record_of(assignment), record_text(assignment))
