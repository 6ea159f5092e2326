"""Digests of files and of an assignment's tests, so that a change is judged by content."""

import hashlib
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

from course.model.assignment import Assignment
from course.model.files import is_plain_file
from course.model.notebook import Role
from course.model.regions import Markers

NEVER_READ = "never read"
LARGEST_READ = 200 * 2**20


def digest(parts: Iterable[object]) -> str:
    """The SHA-256 of plain values, in hexadecimal."""
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def handed_in_digest(path: Path) -> str:
    """As `file_digest`. A link, a special file or a huge one gives NEVER_READ and its size."""
    size = path.lstat().st_size
    if is_plain_file(path) and size <= LARGEST_READ:
        return file_digest(path)
    return f"{NEVER_READ} {size}"


def cells_that_count(assignment: Assignment) -> list[object]:
    """Returns what bears on a score in the notebooks. Prose and positions do not."""
    parts: list[object] = []
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if cell.role is not Role.GIVEN:  # a given cell may be named after its position
                parts.append((notebook.name, cell.name, cell.role.name, cell.points))
            if cell.is_code:
                parts.append((notebook.name, cell.source, sorted(cell.tags)))
    return parts


def changed_limits(assignment: Assignment) -> dict[str, object]:
    """Returns the limits that were changed, so that a new one makes no work look ungraded."""
    return assignment.limits.model_dump(exclude_defaults=True, exclude={"confine"})


def tests_digest(assignment: Assignment) -> str:
    """Returns a digest of what the grader is given. What that code reads in turn is in `Reads`."""
    parts = cells_that_count(assignment)
    for name, path in assignment.side_files.items():
        parts.append((name, file_digest(path)))
    return digest([*parts, changed_limits(assignment), *changed_settings(assignment)])


def changed_settings(assignment: Assignment) -> list[object]:
    """nbgrader's settings that bear on a score. With its defaults there are none."""
    settings, templates = assignment.settings, assignment.autotest_templates
    return [
        *([astuple(settings.markers)] if settings.markers != Markers() else []),
        *([file_digest(templates)] if templates else []),
        *(file for name, file in settings.students_edit if name == assignment.name),
    ]
