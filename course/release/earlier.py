"""The prose of earlier releases. A student's copy may hold it, but the student did not write it."""

from contextlib import suppress
from pathlib import Path

from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.files import write_atomically
from course.release.regions import student_text
from course.submissions.cells import Unreadable, read_cells
from course.submissions.identify import plain


def prose_digest(text: str) -> str:
    """What a Markdown cell is remembered by."""
    return digest([plain(text)])[:16]


def record_of(assignment: Assignment) -> Path:
    """The file that has a line for each Markdown cell which a later release replaced."""
    return assignment.course.root / "release" / f".{assignment.name}.earlier"


def prose_in_release(assignment: Assignment) -> set[str]:
    """The digests of the Markdown cells that are in release/ now."""
    found = set()
    for path in assignment.course.release(assignment.name).glob("*.ipynb"):
        with suppress(Unreadable):
            cells = read_cells(path, assignment.course.grading.notebook_mb)
            found |= {prose_digest(cell.source) for cell in cells if not cell.is_code}
    return found


def recorded(assignment: Assignment) -> set[str]:
    """The digests in the record, which need not exist."""
    path = record_of(assignment)
    return set(path.read_text("ascii", "replace").split()) if path.exists() else set()


def released_prose(assignment: Assignment) -> frozenset[str]:
    """The digests of every Markdown cell that students are known to have been given."""
    return frozenset(recorded(assignment) | prose_in_release(assignment))


def record_replaced_prose(assignment: Assignment) -> None:
    """Adds the cells of release/ that source/ no longer has. Call it before writing a release."""
    cells = (cell for notebook in assignment.notebooks for cell in notebook.cells)
    kept = {prose_digest(student_text(cell)) for cell in cells if not cell.is_code}
    if replaced := prose_in_release(assignment) - kept:
        lines = sorted(recorded(assignment) | replaced)
        write_atomically(record_of(assignment), "".join(f"{line}\n" for line in lines))
