"""Writing a file that holds students' grades."""

from pathlib import Path

from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.folder import Course


def check_target(course: Course, path: Path, *endings: str) -> None:
    """So that a slip of the hand cannot overwrite course files, or hand out the grades."""
    course.check_private(path, "students' grades")
    if path.suffix.lower() not in endings:
        raise CourseError(f"The name of the file to write, {path}, should end in {endings[0]}.")


def save(path: Path, content: str | bytes) -> None:
    """Write the whole file or none of it. Raises CourseError with the system's reason."""
    try:
        write_atomically(path, content)
    except OSError as error:
        raise CourseError(f"{path} cannot be written: {error.strerror}.") from None
