"""Reads Brightspace's download of students' work, and its gradebook file.

A folder of the download is named like `1042-77 - Ana Lima - Mar 5, 2027 120 PM`. That is the
student's number, the assignment's number, the student's name and the time.
"""

from functools import cached_property

from course.lms.base import DownloadContext, Lms, ParsedFile
from course.lms.gradebook import LmsGradebook
from course.lms.people import Person

TIME_IN_ANY_LANGUAGE = (
    r"((?!- )[^/_]){0,30}?"  # perhaps the day and month
    r"(?<!\d)20\d\d(?!\d)"  # the year
    r"((?! - )[^/_]){1,30}?\d(_\d\d)?"  # anything up to the last digit of the minutes
    r"[^\d/_]{0,8}?"  # perhaps a word such as PM
)


class BrightspaceGradebook(LmsGradebook):
    """Reads Brightspace's export of grades, which lacks the number that the download gives."""

    lms = "Brightspace"
    required_headings = ("orgdefinedid|username", "end.of.line indicator")
    required_headings_in_words = "End-of-Line Indicator"
    other_id_headings = ("username", "orgdefinedid", "email")
    # A heading is like "Week 1 Points Grade <Numeric MaxPoints:10>".
    grade_heading = r"(?P<title>.+) points grade( <numeric maxpoints:(?P<points>[\d.,]+).*>)?"
    upload_headings = "orgdefinedid|username|end.of.line indicator"

    def person_in_row(self, row: int) -> Person | None:
        """Returns the row's student, or None for a row that someone added, such as a total."""
        # Brightspace starts each id with #, and ends each of its own rows with one.
        if self._rows_end_in_hash and not any(text.startswith("#") for text in self.rows[row]):
            return None
        return super().person_in_row(row)

    @cached_property
    def _rows_end_in_hash(self) -> bool:
        """Tells whether the rows have kept the # at their end."""
        last_heading = self.first_heading_among(("end-of-line indicator", "end of line indicator"))
        return any(self.cell(row, last_heading) == "#" for row in self.data_rows)


class Brightspace(Lms):
    """Reads the zip of an assignment's submissions."""

    name = "Brightspace"
    pattern = (
        r"index\.html|"  # Brightspace's own list of the files
        r"(?P<label>"
        r"(?P<lms_id>\d+)-\d+ - "
        r"((?P<login>[^\s/_]*\d[^\s/_]*)( - |_))?"  # only some sites have this
        r"(?P<name>[^/]+?)( ?- |_)"
        rf"(?P<time>{TIME_IN_ANY_LANGUAGE})(/| - |_)"
        r")"
        r"(?P<original_name>.+)"
    )
    prefix = "brightspace-"
    gradebook_class = BrightspaceGradebook

    def finish_parsing(self, parsed_files: list[ParsedFile], context: DownloadContext) -> None:
        """Puts back the spaces in names, which some sites turn into underscores."""
        for parsed in parsed_files:
            parsed.name = parsed.name.replace("_", " ")
