"""Makes digests of files and of an assignment's tests, so that a change is seen by its content.

Digests are stored, and are taken of the values' `repr`. So changing the type or the order of any
part, even from a tuple to a named tuple, would make graded work look ungraded.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

from course.model.assignment import Assignment
from course.model.files import is_plain_file
from course.model.notebook import Role
from course.model.regions import Markers

NEVER_READ = "never read"
MOST_BYTES_READ = 200 * 2**20


def digest(parts: Iterable[object]) -> str:
    """Returns the SHA-256 of some plain values, in hexadecimal."""
    text = ascii(list(parts))
    return hashlib.sha256(text.encode()).hexdigest()


def file_digest(path: Path) -> str:
    """Returns the SHA-256 of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def handed_in_digest(path: Path) -> str:
    """Returns the digest of a student's file.

    A link, a special file or a huge one is not opened, and gives NEVER_READ and its size.
    """
    size = path.lstat().st_size
    if is_plain_file(path) and size <= MOST_BYTES_READ:
        return file_digest(path)
    return f"{NEVER_READ} {size}"


def cells_that_count(assignment: Assignment) -> list[object]:
    """Returns the parts of the notebooks that can change a score. Prose and positions cannot."""
    parts: list[object] = []
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if cell.role is not Role.GIVEN:  # a given cell may be named after its position
                parts.append((notebook.name, cell.name, cell.role.name, cell.points))
            if cell.is_code:
                parts.append((notebook.name, cell.source, sorted(cell.tags)))
    return parts


def changed_limits(assignment: Assignment) -> dict[str, object]:
    """Returns the limits on student code that differ from their defaults.

    The others are left out so that a version which adds a limit makes no work look ungraded.
    """
    return assignment.limits.model_dump(exclude_defaults=True, exclude={"confine"})


def changed_settings(assignment: Assignment) -> list[object]:
    """Returns nbgrader's settings that can change a score, where they are not its defaults."""
    settings = assignment.settings
    parts: list[object] = []
    if settings.markers != Markers():
        parts.append(astuple(settings.markers))
    templates = assignment.autotest_templates
    if templates:
        parts.append(file_digest(templates))
    parts.extend(settings.files_edited_in(assignment.name))
    return parts


def tests_digest(assignment: Assignment) -> str:
    """Returns a digest of what the grader is given: cells, side files, limits and settings.

    What that code reads in turn is observed while it runs, and is kept as `reads.Reads`.
    """
    parts = cells_that_count(assignment)
    for name, path in assignment.side_files.items():
        parts.append((name, file_digest(path)))
    parts.append(changed_limits(assignment))
    parts.extend(changed_settings(assignment))
    return digest(parts)
