"""The extensions that an LMS has stated, kept in `submitted/<assignment>.extensions.json`."""

from pathlib import Path

from course.model.extensions import LmsExtension, LmsExtensions
from course.model.files import write_atomically
from course.model.folder import Course
from course.store import formats


def _path(course: Course, assignment: str) -> Path:
    return course.root / "submitted" / f"{assignment}.extensions.json"


def load_extensions(course: Course, assignment: str) -> dict[str, LmsExtension]:
    """Reads them, by student id. Raises CourseError if the file cannot be read."""
    stored = formats.load(_path(course, assignment), LmsExtensions, formats.EXTENSIONS_FORMAT)
    return stored.students if stored else {}


def save_extensions(course: Course, assignment: str, students: dict[str, LmsExtension]) -> None:
    """Replaces the stored extensions, if they differ."""
    if students != load_extensions(course, assignment):
        text = formats.as_line(LmsExtensions(students=students), formats.EXTENSIONS_FORMAT)
        write_atomically(_path(course, assignment), text)
