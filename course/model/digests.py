"""Digests of everything a score depends on, so that a change is judged by content."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

from course.model.assignment import Assignment
from course.model.files import files_in, is_plain_file
from course.model.folder import TIMESTAMP_FILE
from course.model.modules import local_modules
from course.model.notebook import Role
from course.model.regions import Markers

# Any other limit counts only where it is changed, so that a new one makes no work look ungraded.
FIRST_LIMITS = {
    "seconds",
    "memory_mb",
    "output_characters",
    "value_mb",
    "scratch_mb",
    "notebook_mb",
}


def digest(parts: Iterable[object]) -> str:
    """The SHA-256 of plain values, in hexadecimal."""
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def submission_digest(folder: Path, limit_mb: int) -> str:
    """Of a student's files. A link, or a file over the limit, counts by its name alone."""

    def content(path: Path) -> str:
        if not is_plain_file(path) or path.stat().st_size > limit_mb * 2**20:
            return "never read"
        return file_digest(path)

    try:
        files = files_in(folder)
        return digest((name, content(files[name])) for name in files if name != TIMESTAMP_FILE)
    except (OSError, RecursionError) as error:
        return f"unreadable: {type(error).__name__}"


def tests_digest(assignment: Assignment) -> str:
    """Prose, rubrics and the assignment's deadline can change without a regrade."""
    course = assignment.course
    cells = [
        (nb.name, cell.name, cell.role.name, cell.points, sorted(cell.tags), cell.is_code)
        + (cell.source if cell.is_code else "",)
        for nb in assignment.notebooks
        for cell in nb.cells
        if cell.is_code or cell.role is not Role.GIVEN
    ]
    # Parsing a cell with magics imports IPython, so only cells that name something here are read.
    own = {path.name.removesuffix(".py") for path in course.root.iterdir()}
    sources = [cell[-1] for cell in cells if own.intersection(re.findall(r"\w+", cell[-1]))]
    modules = [file_digest(module.path) for module in local_modules(course.root, sources)]
    side_files = [(name, file_digest(path)) for name, path in assignment.side_files.items()]
    limits = assignment.limits
    counted = FIRST_LIMITS | limits.model_dump(exclude_defaults=True).keys() - {"confine"}
    parts = [cells, modules, side_files, limits.model_dump(include=counted)]
    return digest([*parts, *changed_settings(assignment)])


def changed_settings(assignment: Assignment) -> list[object]:
    """nbgrader's settings that bear on a score. With its defaults there are none."""
    settings, templates = assignment.settings, assignment.autotest_templates
    return [
        *([astuple(settings.markers)] if settings.markers != Markers() else []),
        *([file_digest(templates)] if templates else []),
        *(file for name, file in settings.students_edit if name == assignment.name),
    ]
