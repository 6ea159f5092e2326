"""Lists the LMSs that we know, and tells which of them wrote a gradebook file.

`download.py` tells which of them wrote a download of students' work.
"""

from pathlib import Path

from course.lms.base import Lms
from course.lms.blackboard import Blackboard
from course.lms.brightspace import Brightspace
from course.lms.canvas import Canvas
from course.lms.exchange import Exchange
from course.lms.gradebook import LmsGradebook
from course.lms.gradescope import Gradescope
from course.lms.ilias import Ilias
from course.lms.moodle import Moodle
from course.lms.moodle_worksheet import MOVED_COLUMNS, has_moodles_columns
from course.lms.plain import Plain
from course.lms.tables import CsvTable, candidate_tables
from course.model.errors import CourseError
from course.model.folder import Course

# Where two fit the same files, the earlier is taken.
SYSTEMS = [Exchange(), Brightspace(), Moodle(), Blackboard(), Gradescope(), Ilias(), Canvas()]
# This stands in where there is no LMS.
PLAIN = Plain()
# A file is likeliest to have a few headings by chance, so the kinds that require more come first.
GRADEBOOK_CLASSES = sorted(
    (lms.gradebook_class for lms in SYSTEMS if lms.gradebook_class),
    key=lambda gradebook_class: len(gradebook_class.required_headings),
    reverse=True,
)


def lms_named(name: str) -> Lms:
    """Returns the LMS whose name is stored with an attempt, or `PLAIN` if there is none."""
    if not name:
        return PLAIN
    for lms in SYSTEMS:
        if lms.name == name:
            return lms
    return PLAIN


def read_lms_gradebook(path: Path, course: Course) -> LmsGradebook:
    """Reads an LMS's gradebook file. Raises CourseError, with the cause, for any other file."""
    for table in candidate_tables(path):
        gradebook = recognise_lms_gradebook(table, course)
        if gradebook:
            if not gradebook.people:
                raise CourseError(f"{path.name} lists no students. Export it again.")
            gradebook.check_row_lengths(gradebook.people)
            gradebook.check_column_order()
            return gradebook

    # No LMS's headings are there, so all that is left is to name the cause.
    for table in candidate_tables(path):
        if "identifier" not in table.columns and has_moodles_columns(table):
            raise CourseError(MOVED_COLUMNS.format(path.name))
    expected = [f"{kind.required_headings_in_words} ({kind.lms})" for kind in GRADEBOOK_CLASSES]
    raise CourseError(
        f"{path.name} has no row of headings from a gradebook: {'; '.join(expected)}."
    )


def recognise_lms_gradebook(table: CsvTable, course: Course) -> LmsGradebook | None:
    """Returns the table as an LMS's gradebook file, or None if it is not one."""
    for gradebook_class in GRADEBOOK_CLASSES:
        gradebook = gradebook_class(
            table.path, table.text, table.delimiter, table.rows, table.heading_row
        )
        if gradebook.has_required_headings():
            gradebook.use_settings(course)
            return gradebook
    return None
