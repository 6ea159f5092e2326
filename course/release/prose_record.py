"""The prose of all releases. A student's copy may hold some, but the student did not write it."""

from contextlib import suppress
from pathlib import Path

from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.files import write_atomically
from course.model.handed_in import Unreadable, plain, read_cells
from course.release.regions import student_text

RECORD = "release/.{}.prose"  # by assignment: a line for each Markdown cell ever released


def prose_digest(text: str) -> str:
    """What a Markdown cell is remembered by."""
    return digest([plain(text)])[:16]


def record_of(assignment: Assignment) -> Path:
    """The assignment's record, which need not exist."""
    return assignment.course.root / RECORD.format(assignment.name)


def released_prose(assignment: Assignment) -> frozenset[str]:
    """The digests of every Markdown cell that students are known to have been given."""
    if (record := record_of(assignment)).exists():
        return frozenset(record.read_text("ascii", "replace").split())
    # Stock nbgrader and version 0.1.0 keep no record, so their release has to stand in for one.
    found = set()
    for path in assignment.course.release(assignment.name).glob("*.ipynb"):
        with suppress(Unreadable):
            cells = read_cells(path, assignment.course.grading.notebook_mb)
            found |= {prose_digest(cell.source) for cell in cells if not cell.is_code}
    return frozenset(found)


def record_text(assignment: Assignment) -> str:
    """The record, with the prose that source/ has now."""
    cells = (cell for notebook in assignment.notebooks for cell in notebook.cells)
    now = {prose_digest(student_text(cell)) for cell in cells if not cell.is_code}
    return "".join(f"{line}\n" for line in sorted(now | released_prose(assignment)))


def record_prose(assignment: Assignment) -> None:
    """Brings the record up to date. Call it before writing a release."""
    write_atomically(record_of(assignment), record_text(assignment))
