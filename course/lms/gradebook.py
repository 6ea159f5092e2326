"""Defines `LmsGradebook`, the base class for each LMS's gradebook file.

That is a CSV file with a row for each student. `course collect --roster` takes names and times
from it. `course export --into` reads its grades, and makes from it the *upload*, which is the file
that the LMS imports. `matching.py` works out whose each row is.
"""

import csv
import io
import re
from datetime import UTC, datetime
from functools import cached_property

from course.lms.people import Person, first_name_first, words_of
from course.lms.tables import (
    BYTE_ORDER_MARK,
    CsvTable,
    encoding_of,
    escape_formulas,
    format_decimal,
    normalize_id,
    normalize_words,
)
from course.model.errors import CourseError
from course.model.exports import EXPORTED_DECIMALS, LmsGrade
from course.model.folder import Course

NAME_HEADINGS = ("full name", "first name", "firstname", "last name", "lastname")
# People type what is in these columns, so it could look like a formula.
FREE_TEXT_HEADINGS = ("student", "section", *NAME_HEADINGS)
GRADEBOOK_NUMBER = re.compile(
    r"(?P<whole>\d+|\d{1,3}(?:[., ]\d{3})+)"  # perhaps with separators between the thousands
    r"(?:[.,](?P<fraction>\d+))?"
    r"(?P<exponent>e[+-]?\d\d?)?"
)
AMBIGUOUS_NUMBER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1.000 is either one or a thousand
NUMBER_WITH_DECIMALS = re.compile(r"[\d.,]+(?P<decimal_mark>[.,])\d\d?")


class LmsGradebook(CsvTable):
    """Reads an LMS's gradebook file, and makes the upload from it.

    Each LMS has a subclass, which gives its headings as `normalize_words` spells them.
    """

    # This is the LMS's name.
    lms: str
    # A file is this LMS's if each of these patterns matches one of its headings.
    required_headings: tuple[str, ...]
    # This names those headings in a message.
    required_headings_in_words: str
    # This column has the same id as the download of students' work gives. There may be none.
    id_heading = ""
    other_id_headings: tuple[str, ...]
    # This pattern matches the heading of a column of grades. It has the group `title`, and the
    # group `points` if the heading holds the maximum.
    grade_heading: str
    # This pattern matches the headings of the columns that an upload needs besides the grades.
    upload_headings: str
    # True means that the students who handed nothing in are enrolled from this file.
    lists_whole_class = False
    # True means that the LMS skips a grade that is above the maximum.
    skips_grades_above_maximum = False
    # True means that the file gives students' own due dates, which `extension` reads.
    states_extensions = False
    # True means that an upload with commas between its cells has each cell in quotes.
    quotes_every_cell = False

    # Recognising the file

    def has_required_headings(self) -> bool:
        """Tells whether the file is this LMS's."""
        for pattern in self.required_headings:
            if not any(re.fullmatch(pattern, heading) for heading in self.columns):
                return False
        return True

    def use_settings(self, course: Course) -> None:
        """Takes in what `course.toml` says about this LMS's files. Raises CourseError."""

    def check_column_order(self) -> None:
        """Raises CourseError if the columns are known by their order, and it has been changed."""

    @cached_property
    def downloaded_at(self) -> datetime:
        """Returns when the file was saved, or the present if that time is still to come."""
        saved_at = datetime.fromtimestamp(self.path.stat().st_mtime, UTC)
        # A time in the future would make every later file look old.
        return min(saved_at, datetime.now(UTC))

    # The students

    @cached_property
    def people(self) -> dict[int, Person]:
        """Maps each row that is a student's to that student. An LMS may list one twice."""
        people = {}
        for row in self.data_rows:
            person = self.person_in_row(row)
            if person:
                people[row] = person
        return people

    def person_in_row(self, row: int) -> Person | None:
        """Returns the student whom the row describes, or None if it has no id of any kind."""
        lms = ""
        lms_id = ""
        if self.id_heading:
            lms = self.lms
            lms_id = normalize_id(self.cell(row, self.id_heading))
        other_ids = [normalize_id(self.cell(row, heading)) for heading in self.other_id_headings]
        if not lms_id and not any(other_ids):
            return None
        words = first_name_first(self.cell(row, "student")).split()
        for heading in NAME_HEADINGS:
            words += self.cell(row, heading).split()
        email = self.cell(row, "email address")
        return Person(" ".join(words), lms, lms_id, email=email, other_ids=tuple(other_ids))

    def group_rows(self, senders: dict[str, Person]) -> dict[str, list[int]]:
        """Returns the members' rows for each sender of work that the file shows to be a group.

        The result has the same keys as `senders`.
        """
        return {}

    def reason_to_doubt_row(self, row: int, person: Person) -> str:
        """Returns why the row that has a person's id may not be theirs, or "" if it is."""
        return ""

    def advice_about_senders(self, senders: list[Person]) -> list[str]:
        """Returns what to tell the instructor about these senders, who are in no known group."""
        return []

    # The state of each student's work, which only some LMSs give

    @property
    def has_submission_times(self) -> bool:
        """Tells whether the file says when work was handed in."""
        return False

    def submission_time(self, row: int) -> str:
        """Returns the LMS's words for when the row's work was handed in, or ""."""
        return ""

    def extension(self, row: int) -> str:
        """Returns the LMS's words for the student's own due date, or "" if they have none."""
        return ""

    def is_draft(self, row: int) -> bool:
        """Tells whether the student has uploaded files, but not handed them in."""
        return False

    def is_locked(self, row: int) -> bool:
        """Tells whether the LMS would pass over a new grade in this row."""
        return False

    def unknown_status_word(self, row: int) -> str | None:
        """Returns the row's status if we cannot tell from it whether the work is a draft."""
        return None

    def unknown_lock_word(self, row: int) -> str | None:
        """Returns the row's word for whether the grade is locked, if we do not know that word."""
        return None

    def ask_about_words(self, words: list[str]) -> str:
        """Returns a message that asks the instructor what these unknown words mean."""
        raise NotImplementedError

    # The columns of grades

    def grade_column(self, assignment: str, wanted: str | None) -> int:
        """Returns the column named `wanted`, or else the one named after the assignment.

        Raises CourseError unless there is exactly one, and it takes points.
        """
        column = self.column_named(wanted or assignment)
        if not self.parse_grade_heading(column):
            raise CourseError(f"The column '{self.headings[column]}' does not take points.")
        return column

    def parse_grade_heading(self, column: int) -> re.Match[str] | None:
        """Returns the parts of the column's heading, or None if the column takes no points."""
        return re.fullmatch(self.grade_heading, normalize_words(self.headings[column]))

    def column_title(self, column: int) -> str:
        """Returns the name of a column of grades, without the points that its heading may hold."""
        parts = self.parse_grade_heading(column)
        if parts:
            return parts["title"]
        # Only Moodle's column "Grade" fits no pattern, when it is translated.
        return "grade"

    def column_named(self, name: str) -> int:
        """Returns the one column that has this name as its whole heading, or else as its title.

        Raises CourseError, with the choices, if there is none or several. A near miss is not
        accepted, because it could overwrite other grades.
        """
        name_as_heading = normalize_words(name)
        with_that_heading = []
        with_that_title = []
        grade_columns = []
        for column, heading in enumerate(self.headings):
            if normalize_words(heading) == name_as_heading:
                with_that_heading.append(column)
            parts = self.parse_grade_heading(column)
            if parts:
                grade_columns.append(column)
                if words_of(parts["title"]) == words_of(name_as_heading):
                    with_that_title.append(column)
        found = with_that_heading or with_that_title
        if len(found) == 1:
            return found[0]

        if found:
            problem = "several columns"
            choices = found
        else:
            problem = "no grade column"
            choices = grade_columns or list(range(len(self.headings)))
        lines = "".join(f"\n  {self.headings[column]}" for column in choices)
        raise CourseError(
            f"{self.path.name} has {problem} named '{name}'. Choose with --column:{lines}"
        )

    def max_points_text(self, column: int) -> str:
        """Returns the column's full marks as the file spells them, or "" if it never gives any."""
        parts = self.parse_grade_heading(column)
        if not parts:
            return ""
        return parts["points"] or ""

    def max_points(self, column: int) -> float | None:
        """Returns the column's full marks, if any. Raises CourseError if they are unclear."""
        text = normalize_words(self.max_points_text(column))
        if not text:
            return None
        finding = f"{self.path.name} gives '{text}' as the points of '{self.headings[column]}'"
        if AMBIGUOUS_NUMBER.fullmatch(text):
            raise CourseError(
                f"{finding}, which can be read in two ways. Write it with no separator."
            )
        points = parse_gradebook_number(text)
        if not points:
            raise CourseError(
                f"{finding}. Set it to a number above 0 in the LMS, and export again."
            )
        return points

    def grades(self, column: int) -> dict[int, LmsGrade]:
        """Reads the grade that the LMS has in each student's row."""
        decimals = self.grade_decimals(column)
        grades = {}
        for row in self.people:
            text = self.grade_text(row, column)
            # Two files give the same version only if nobody has changed the grade between them.
            time = self.grade_time(row) or self.downloaded_at
            version = f"{text} at {time}"
            grades[row] = LmsGrade(text, parse_gradebook_number(text), decimals, version)
        return grades

    def grade_text(self, row: int, column: int) -> str:
        """Returns the grade that the LMS has as the file spells it, or "" if it has none."""
        text = self.cell(row, column)
        if text == "-":
            return ""
        return text

    def grade_decimals(self, column: int) -> int:
        """Returns the number of decimals to which the LMS has rounded the column's grades."""
        return EXPORTED_DECIMALS

    def grade_time(self, row: int) -> str:
        """Returns the LMS's words for when the row's grade was last changed, or ""."""
        return ""

    # The upload

    def make_upload(self, grade_column: int, grades: dict[int, float]) -> bytes:
        """Returns a file for the LMS to import, which sets the grades of the given rows.

        An importer takes a stale or blank cell for a change. So the file has no other row, and no
        other column of grades.
        """
        delimiter = self.upload_delimiter()
        decimal_mark = self.upload_decimal_mark(grade_column)
        columns = self._upload_columns(grade_column)

        output = io.StringIO(newline="")
        if self.text.startswith(BYTE_ORDER_MARK):
            output.write(BYTE_ORDER_MARK)
        line_end = "\r\n" if "\r" in self.text else "\n"
        dialect = "excel"  # quotes a cell only where it has to
        if self.quotes_every_cell and delimiter == ",":
            dialect = "unix"
        writer = csv.writer(output, dialect, delimiter=delimiter, lineterminator=line_end)

        writer.writerow([self.cell(self.heading_row, column) for column in columns])
        for row, grade in grades.items():
            cells = []
            for column, heading in columns.items():
                if column == grade_column:
                    text = format_decimal(grade, EXPORTED_DECIMALS).replace(".", decimal_mark)
                elif heading in FREE_TEXT_HEADINGS:
                    text = escape_formulas(self.cell(row, column))
                else:
                    text = self.cell(row, column)
                cells.append(text)
            writer.writerow(cells)
        return output.getvalue().encode(encoding_of(self.path), "surrogateescape")

    def _upload_columns(self, grade_column: int) -> dict[int, str]:
        """Maps the number of each column that the upload needs, in order, to its heading."""
        headings = {grade_column: ""}
        for heading, column in self.columns.items():
            if re.fullmatch(self.upload_headings, heading):
                headings[column] = heading
        return dict(sorted(headings.items()))

    def upload_delimiter(self) -> str:
        """Returns the character that separates the upload's cells."""
        return self.delimiter

    def upload_decimal_mark(self, column: int) -> str:
        """Returns the upload's decimal mark, which is the one that this file uses."""
        # The column's full marks are looked at first, since they are surely a number.
        for cells in [[self.max_points_text(column)], *self.rows]:
            for text in cells:
                number = NUMBER_WITH_DECIMALS.fullmatch(text.strip())
                if number:
                    return number["decimal_mark"]
        # A spreadsheet separates cells by semicolons in the countries that have a decimal comma.
        if self.delimiter == ";":
            return ","
        return "."


def parse_gradebook_number(text: str) -> float | None:
    """Reads a number with either decimal mark, such as 7,5 or 1.000,00. Other text gives None."""
    match = GRADEBOOK_NUMBER.fullmatch(normalize_words(text))
    if not match:
        return None
    whole = re.sub("[., ]", "", match["whole"])
    fraction = match["fraction"] or ""
    exponent = match["exponent"] or ""
    return float(f"{whole}.{fraction}{exponent}")
