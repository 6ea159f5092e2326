"""Checks where an export is to be written, and writes it. Every kind of export uses this."""

from collections.abc import Sequence
from pathlib import Path

from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import Course


def check_export_path(course: Course, path: Path, suffixes: Sequence[str]) -> None:
    """Raises CourseError if students could get a file at `path`, or it has none of the suffixes.

    This keeps a slip of the hand from handing out the grades, or overwriting the course's files.
    """
    course.check_private(path, "students' grades")
    if path.suffix.lower() not in suffixes:
        raise CourseError(f"The name of the file to write, {path}, should end in {suffixes[0]}.")


def write_export(path: Path, content: str | bytes) -> None:
    """Writes the whole file or none of it. Raises CourseError with the system's reason."""
    try:
        write_atomically(path, content)
    except OSError as error:
        raise CourseError(f"{path} cannot be written: {error.strerror}.") from None
