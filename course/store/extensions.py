"""Stores the extensions that an LMS has stated, in `submitted/<assignment>.extensions.json`."""

from pathlib import Path

from course.format_numbers import EXTENSIONS_FORMAT
from course.model.extensions import LmsExtension, LmsExtensions
from course.model.files import write_atomically
from course.model.folder import Course
from course.store.formats import load_record, record_as_line


def _extensions_path(course: Course, assignment: str) -> Path:
    return course.root / "submitted" / f"{assignment}.extensions.json"


def load_extensions(course: Course, assignment: str) -> dict[str, LmsExtension]:
    """Returns the extensions by student id. Raises CourseError if the file cannot be read."""
    stored = load_record(_extensions_path(course, assignment), LmsExtensions, EXTENSIONS_FORMAT)
    return stored.students if stored else {}


def save_extensions(course: Course, assignment: str, students: dict[str, LmsExtension]) -> None:
    """Replaces the stored extensions, if they differ."""
    if students != load_extensions(course, assignment):
        text = record_as_line(LmsExtensions(students=students), EXTENSIONS_FORMAT)
        write_atomically(_extensions_path(course, assignment), text)
