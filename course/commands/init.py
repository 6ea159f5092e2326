"""A new course folder, copied from the lesson that came with this package."""

from pathlib import Path

from course.model.errors import CourseError
from course.model.folder import Course
from course.release.prose_record import RECORD
from course.update.template import (
    MERGED_PARTS,
    VERSION_FILE,
    Baseline,
    lesson_root,
    read_files,
    write_text,
)

PARTS = (*MERGED_PARTS, "release")


def copy_template(folder: Path) -> None:
    """Makes `folder` a course. Raises CourseError rather than overwrite anything."""
    if taken := [part for part in (*PARTS, VERSION_FILE) if (folder / part).exists()]:
        raise CourseError(f"{folder} already has {taken[0]}. Nothing was changed.")
    lesson = read_files(lesson_root())
    prose = map(RECORD.format, Course(lesson_root()).assignments())
    released = read_files(lesson_root(), ("release", *prose))
    record = {VERSION_FILE: Baseline.of_lesson(lesson).as_text()}
    for path, text in (lesson | released | record).items():
        write_text(folder / path, text)
