"""An LMS's own gradebook file: whose each row is, and the upload that is made from it."""

import csv
import io
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from course.lms.people import Directory, Person, first_name_first, words_of
from course.lms.tables import BOM, Table, as_text, encoding_of, number, plain, plain_id
from course.model.errors import CourseError
from course.model.exports import EXPORTED_DECIMALS, LmsGrade
from course.model.folder import Course

NAME_HEADINGS = ("full name", "first name", "firstname", "last name", "lastname")
FREE_TEXT = ("student", "section", *NAME_HEADINGS)
NO_ROW = "No row is theirs."


@dataclass
class RowMatching:
    """The rows of a gradebook file, and whose they are. People are given by the caller's keys."""

    owners: dict[int, str] = field(default_factory=dict)
    doubtful: set[int] = field(default_factory=set)  # rows that could be somebody's
    unmatched: dict[str, str] = field(default_factory=dict)  # who has no certain row, and why


class Sheet(Table):
    """A gradebook file. A subclass gives its headings in `plain` spelling."""

    lms: str
    known_by: str  # those headings that tell its file, for a person
    signs: tuple[str, ...]  # regular expressions, each of which some heading matches
    id_heading = ""  # of the id that the download gives
    other_id_headings: tuple[str, ...]
    grade_heading: str  # a pattern with the column's `title`, and its `points` if it has them
    kept_headings: str  # a pattern for the columns that an upload needs beside the grade
    lists_class = False  # whether those who handed nothing in are enrolled from it
    caps_grades = False  # whether the LMS skips a grade above the maximum
    states_extensions = False
    quotes_all = False

    def fits(self) -> bool:
        """Whether the file is this LMS's."""
        return all(any(re.fullmatch(sign, name) for name in self.columns) for sign in self.signs)

    def use_settings(self, course: Course) -> None:
        """Takes what `course.toml` says about this LMS's files. Raises CourseError."""

    def check_order(self) -> None:
        """Raises CourseError if the columns are known by their order, and it has been changed."""

    def person(self, row: int) -> Person | None:
        """Whose row it is. None for one that is not a student's."""
        lms_id = plain_id(self.cell(row, self.id_heading)) if self.id_heading else ""
        other_ids = tuple(plain_id(self.cell(row, heading)) for heading in self.other_id_headings)
        if not (lms_id or any(other_ids)):
            return None
        parts = [first_name_first(self.cell(row, "student"))]
        parts += [self.cell(row, heading) for heading in NAME_HEADINGS]
        name = " ".join(" ".join(parts).split())
        lms = self.lms if self.id_heading else ""
        return Person(name, lms, lms_id, email=self.cell(row, "email address"), other_ids=other_ids)

    @cached_property
    def people(self) -> dict[int, Person]:
        """The students, by row. An LMS may list one twice."""
        return {row: person for row in self.body if (person := self.person(row))}

    def grade(self, row: int, column: int) -> str:
        """The grade that the LMS has; nothing if it has none."""
        text = self.cell(row, column)
        return "" if text == "-" else text

    def grades(self, column: int) -> dict[int, LmsGrade]:
        """Reads the grade that the LMS has in each student's row."""
        decimals = self.decimals(column)
        grades = {}
        for row in self.people:
            text = self.grade(row, column)
            version = f"{text} at {self.grade_time(row) or self.downloaded_at}"
            grades[row] = LmsGrade(text, read_number(text), decimals, version)
        return grades

    def decimals(self, column: int) -> int:
        """Gives the number of decimals to which the LMS has rounded the column's grades."""
        return EXPORTED_DECIMALS

    def grade_time(self, row: int) -> str:
        """Gives the LMS's words for when the row's grade was last changed, if the file has them."""
        return ""

    @cached_property
    def downloaded_at(self) -> datetime:
        """When the file was saved. A time in the future would make every later file look old."""
        saved_at = datetime.fromtimestamp(self.path.stat().st_mtime, UTC)
        return min(saved_at, datetime.now(UTC))

    @property
    def has_times(self) -> bool:
        """Whether the file says when work was handed in."""
        return False

    def time(self, row: int) -> str:
        """When the row's work was handed in, if the file says."""
        return ""

    def is_draft(self, row: int) -> bool:
        """Whether the student has uploaded files, but not handed them in."""
        return False

    def is_locked(self, row: int) -> bool:
        """Whether the LMS would pass over a new grade."""
        return False

    def unread_status(self, row: int) -> str | None:
        """Gives the row's status, if it does not tell us whether the work is a draft."""
        return None

    def unread_lock(self, row: int) -> str | None:
        """Gives the row's word for whether the grade is locked, if we do not know it."""
        return None

    def question_about(self, words: list[str]) -> str:
        """Asks the instructor about words from `unread_status` and `unread_lock`."""
        raise NotImplementedError

    def extension(self, row: int) -> str:
        """Gives the LMS's words for the student's own due date, if they have one."""
        return ""

    def teams(self, people: dict[str, Person]) -> dict[str, list[int]]:
        """The members' rows, for each of the senders that the file shows to be a group."""
        return {}

    def doubt(self, row: int, person: Person) -> str:
        """Any reason why the row that has a person's id may not be theirs."""
        return ""

    def advice(self, people: list[Person]) -> list[str]:
        """What to tell the instructor about these senders, who are in no known group."""
        return []

    def match(self, people: dict[str, Person]) -> RowMatching:
        """Give each person their row, where it is certain and nobody else fits it."""
        if not (self.id_heading and any(one.lms == self.lms for one in people.values())):
            self.check_names()
        directory = Directory(self.people.values())
        rows: dict[Person, list[int]] = {}
        for row, listed in self.people.items():
            rows.setdefault(listed, []).append(row)
        has_logins = any(directory.find(Person(login=one.login)) for one in people.values())
        matching = RowMatching()
        claims: dict[Person, list[str]] = {}
        for key, person in people.items():
            # Someone whose id should be in the file, and is not, must not get a namesake's row.
            if person.matched or (person.login and has_logins):
                person = replace(person, name="")
            found = directory.find(Person(lms_id=person.matched))
            doubt = ""
            if not found:
                found = directory.find(person)
                doubt = self.doubt(rows[found[0]][0], person) if found else NO_ROW
            if len(found) > 1:
                doubt = "Someone else has the same name or id."
            if doubt:
                matching.unmatched[key] = doubt
            else:
                claims.setdefault(found[0], []).append(key)
            for listed in found:
                matching.doubtful.update(rows[listed])
        for listed, keys in claims.items():
            if len(keys) == 1:
                matching.owners |= dict.fromkeys(rows[listed], keys[0])
            else:
                matching.unmatched |= dict.fromkeys(keys, f"{' and '.join(keys)} fit the same row.")
        return matching

    def grade_column(self, assignment: str, wanted: str | None) -> int:
        """The column `wanted`, or else the assignment's. Raises CourseError if it is unclear."""
        column = self.column_named(wanted or assignment)
        if not self.as_grade_heading(column):
            raise CourseError(f"The column '{self.headings[column]}' does not take points.")
        return column

    def as_grade_heading(self, column: int) -> re.Match[str] | None:
        """The parts of the column's heading, if it takes points."""
        return re.fullmatch(self.grade_heading, plain(self.headings[column]))

    def title_of(self, column: int) -> str:
        """Gives the name of a column of grades, without the points that its heading may hold."""
        parts = self.as_grade_heading(column)
        return parts["title"] if parts else "grade"  # which Moodle may have translated

    def column_named(self, name: str) -> int:
        """By its whole heading or by its title. A near miss could overwrite other grades."""
        by_heading, by_title, for_grades = [], [], []
        for column, heading in enumerate(self.headings):
            if plain(heading) == plain(name):
                by_heading.append(column)
            if parts := self.as_grade_heading(column):
                for_grades.append(column)
                if words_of(parts["title"]) == words_of(plain(name)):
                    by_title.append(column)
        found = by_heading or by_title
        if len(found) == 1:
            return found[0]
        shown = found or for_grades or range(len(self.headings))
        choices = "".join(f"\n  {self.headings[column]}" for column in shown)
        problem = "several columns" if found else "no grade column"
        raise CourseError(
            f"{self.path.name} has {problem} named '{name}'. Choose with --column:{choices}"
        )

    def points_text(self, column: int) -> str:
        """The column's full marks as the file spells them; nothing if it has no place for them."""
        parts = self.as_grade_heading(column)
        return (parts and parts["points"]) or ""

    def points(self, column: int) -> float | None:
        """The column's full marks, if the file has them. Raises CourseError if they are unclear."""
        text = plain(self.points_text(column))
        if not text:
            return None
        where = f"{self.path.name} gives '{text}' as the points of '{self.headings[column]}'"
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            raise CourseError(
                f"{where}, which can be read in two ways. Write it with no separator."
            )
        points = read_number(text)
        if not points:
            raise CourseError(f"{where}. Set it to a number above 0 in the LMS, and export again.")
        return points

    def separators(self, column: int) -> tuple[str, str]:
        """The upload's separator and decimal mark: by default, those of this file."""
        for cells in [[self.points_text(column)], *self.rows]:
            for text in cells:
                if found := re.fullmatch(r"[\d.,]+([.,])\d\d?", text.strip()):
                    return self.delimiter, found[1]
        return self.delimiter, "," if self.delimiter == ";" else "."

    def upload(self, column: int, grades: dict[int, float]) -> bytes:
        """A file for the LMS to import, which can change nothing but these rows' grades.

        An importer takes a stale or blank cell for a change, so every other grade is left out.
        """
        delimiter, decimal_mark = self.separators(column)
        kept = {column: ""}
        for heading, index in self.columns.items():
            if re.fullmatch(self.kept_headings, heading):
                kept[index] = heading
        out = io.StringIO(newline="")
        if self.text.startswith(BOM):
            out.write(BOM)
        line_end = "\r\n" if "\r" in self.text else "\n"
        dialect = "unix" if self.quotes_all and delimiter == "," else "excel"
        writer = csv.writer(out, dialect, delimiter=delimiter, lineterminator=line_end)
        writer.writerow(self.cell(self.top, index) for index in sorted(kept))
        for row, grade in grades.items():
            cells = {}
            for index, heading in sorted(kept.items()):
                text = self.cell(row, index)
                cells[index] = as_text(text) if heading in FREE_TEXT else text
            cells[column] = number(grade, EXPORTED_DECIMALS).replace(".", decimal_mark)
            writer.writerow(cells.values())
        return out.getvalue().encode(encoding_of(self.path), "surrogateescape")


def read_number(text: str) -> float | None:
    """A number with either decimal mark, such as 7,5 or 1.000,00. None for any other text."""
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[., ]\d{3})+)(?:[.,](\d+))?(e[+-]?\d\d?)?", plain(text))
    if not parts:
        return None
    whole, fraction, exponent = parts.groups("")
    return float(f"{re.sub('[., ]', '', whole)}.{fraction}{exponent}")
