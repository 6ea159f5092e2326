"""Reads Canvas's download of students' work, its gradebook file and its file of groups.

A file of the download is named like `limaana_LATE_1042_5001_work.ipynb`, which is upload number
5001, by user 1042. A group's work has the group's name and the user number of one member.
"""

import re
from pathlib import Path

from course.lms.base import DownloadContext, Lms, ParsedFile
from course.lms.gradebook import LmsGradebook
from course.lms.people import Person, comparable_names, letters_without_accents
from course.lms.tables import CsvTable, normalize_id, normalize_words
from course.model.errors import CourseError

DATE_IN_FILE_NAME = r"20\d\d_[01]?\d_[0-3]?\d(?!\d)"
# The user's number is followed by the upload's number and a file's name. Text or a link that was
# typed into Canvas has no upload number.
AFTER_USER_NUMBER = re.compile(r"(?P<upload_number>\d+)_(?P<original_name>.+)|(text|link)\.html")
ORDER_DIGITS = 30  # upload numbers are padded to this length, so that they sort as text


class CanvasGradebook(LmsGradebook):
    """Reads the export of Canvas's gradebook."""

    lms = "Canvas"
    required_headings = ("student|lastname", "id", "section")
    required_headings_in_words = "Student, ID and Section"
    id_heading = "id"
    other_id_headings = ("sis user id", "sis login id")
    # A heading is like "Week 1 (1234)".
    grade_heading = r"(?P<title>.+) \(\d+\)"
    upload_headings = (
        "student|lastname|firstname|id|sis (user|login) id|integration id|root account|section"
    )
    lists_whole_class = True

    def person_in_row(self, row: int) -> Person | None:
        """Returns the row's student, unless it is the one that Canvas's Student View makes up."""
        person = super().person_in_row(row)
        if person and not self.cell(row, "sis user id"):
            # The made-up student's name may be translated, but the login is always a hash.
            login = self.cell(row, "sis login id")
            if person.name == "Test Student" or re.fullmatch(r"[0-9a-f]{40}", login):
                return None
        return person

    def max_points_text(self, column: int) -> str:
        """Returns the column's cell in the row "Points Possible", or "" if there is no such row."""
        for row, cells in enumerate(self.rows):
            if row in self.people:
                continue
            if any(normalize_words(text) == "points possible" for text in cells):
                # The word goes into the message that refuses the column.
                return self.cell(row, column) or "nothing"
        return ""

    def upload_delimiter(self) -> str:
        """Returns this file's delimiter, unless that is a tab, which Canvas does not import."""
        if self.delimiter == "\t":
            return ","
        return self.delimiter

    def upload_decimal_mark(self, column: int) -> str:
        """Returns this file's decimal mark, or a point where commas have replaced its tabs."""
        if self.delimiter == "\t":
            return "."
        return super().upload_decimal_mark(column)

    def advice_about_senders(self, senders: list[Person]) -> list[str]:
        """Asks for a file of groups if some work is not named after the user whose id it has."""
        listed_names = {listed.lms_id: listed.name for listed in self.people.values()}
        misnamed = []
        for sender in senders:
            is_listed = sender.lms == self.lms and sender.lms_id in listed_names
            if not is_listed or not sender.name_on_files:
                continue
            listed_name = listed_names[sender.lms_id]
            on_files, in_gradebook = comparable_names(sender.name_on_files, listed_name)
            if not _have_same_letters(on_files, in_gradebook):
                misnamed.append(f"'{on_files}', which came under the id of {listed_name}")
        if not misnamed:
            return []
        return [
            f"Uploads not named after their student: {len(misnamed)}, such as {misnamed[0]}. "
            "If this is group work, only one member of each group gets the grade. Add --groups "
            "with the CSV of the group set, which has the columns canvas_user_id and group_name."
        ]


def _have_same_letters(name: str, other: str) -> bool:
    """Tells whether two names have the same letters, as "limaana" and "Ana Lima" do."""
    return sorted(letters_without_accents(name)) == sorted(letters_without_accents(other))


class Canvas(Lms):
    """Reads the zip from Download Submissions."""

    name = "Canvas"
    pattern = (
        r"(?P<label>"
        r"((?P<name>[^/\s]*?)_)??"  # anonymous marking leaves the name out
        r"(?P<late>LATE_)?"
        # A student's own `ridge_2027_03_05.ipynb` is neither from user 2027 nor from user 03.
        rf"(?!{DATE_IN_FILE_NAME})(?<!20\d\d_(?=\d\d?_\d\d?\D))"
        r"(?P<lms_id>\d+|anon_[A-Za-z0-9]+)_"
        r"((?P<order>\d+)_|(?=(text|link)\.html$))"  # the upload's number, if it has one
        r")"
        r"(?P<original_name>[^/]+)"
    )
    prefix = "canvas-"
    gradebook_class = CanvasGradebook
    has_distinctive_names = False
    marks_all_late_work = True
    puts_group_work_under_member = True

    def finish_parsing(self, parsed_files: list[ParsedFile], context: DownloadContext) -> None:
        """Corrects the files whose sender's name ends in a number, and pads the upload numbers.

        In `team_1_101_5001_a.ipynb`, the pattern takes the 1 of "Team 1" for the user's number.
        """
        ids_by_name: dict[str, set[str]] = {}
        for parsed in parsed_files:
            ids_by_name.setdefault(parsed.name, set()).add(parsed.lms_id)
        for parsed in parsed_files:
            rest = AFTER_USER_NUMBER.fullmatch(parsed.original_name)
            if rest and parsed.order:
                is_name_shared = len(ids_by_name[parsed.name]) > 1
                if self._name_ends_in_number(parsed, is_name_shared, context):
                    _move_number_into_name(parsed, rest)
            if parsed.order:
                # Canvas numbers uploads as they arrive.
                parsed.order = parsed.order.zfill(ORDER_DIGITS)

    def _name_ends_in_number(
        self, parsed: ParsedFile, is_name_shared: bool, context: DownloadContext
    ) -> bool:
        """Tells whether the first of three numbers in a row is the end of a group's name.

        If it is not, the third begins the student's own name for the file. `is_name_shared` says
        that the same name stands before other first numbers too. Raises CourseError if it is in
        doubt.
        """
        first = parsed.lms_id
        second = parsed.order
        third = parsed.original_name.partition("_")[0]
        if parsed.late or not parsed.name or not first.isdecimal():
            return False
        first_is_student = self.prefix + first in context.students
        second_is_student = self.prefix + second in context.students
        if first_is_student != second_is_student:
            return second_is_student

        # Groups have small numbers, and a site has more uploads than users.
        first_is_small = len(first) <= 2
        third_could_be_upload = not third.isdecimal() or int(third) > int(second)
        if first_is_small and third_could_be_upload:
            return True
        could_be_numbered_groups = third_could_be_upload and is_name_shared
        if not first_is_small and not could_be_numbered_groups:
            return False
        raise CourseError(
            f"In {parsed.file.path}, either {first} or {second} could be the student's id. Add "
            "--roster with Canvas's gradebook file."
        )

    def sender_name_in_label(self, label: str, lms_id: str) -> str:
        """Returns the `limaana` of a label such as `limaana_LATE_1042_5001_`."""
        before_id = label.rpartition(f"_{lms_id}_")[0]
        return before_id.removesuffix("_LATE")

    def restore_file_names(self, folder: Path, names: list[str]) -> None:
        """Renames `utils-1.py` to `utils.py` if the notebooks look for it under that name.

        Canvas adds such a number when a student uploads a file of the same name again.
        """
        for name in names:
            path = folder / name
            stem = re.sub(r"(?<=.)-\d+$", "", path.stem)
            if path.suffix == ".ipynb" or path.with_stem(stem).exists():
                continue
            code = b"".join(notebook.read_bytes() for notebook in folder.glob("*.ipynb"))
            uses_plain_name = stem.encode() in code
            uses_numbered_name = f"{stem}-".encode() in code
            if uses_plain_name and not uses_numbered_name:
                path.rename(path.with_stem(stem))

    def group_member(self, table: CsvTable, row: int) -> Person:
        """Returns the student in a row of a group set's CSV file, or raises CourseError."""
        heading = table.first_heading_among(("canvas user id", "id", "student"))
        lms_id = normalize_id(table.cell(row, heading)).removeprefix(self.prefix)
        if not lms_id.isdecimal():
            raise CourseError(f"{table.describe_row(row)} needs the number in canvas_user_id.")
        return Person(lms=self.name, lms_id=lms_id, student=self.prefix + lms_id)


def _move_number_into_name(parsed: ParsedFile, rest: re.Match[str]) -> None:
    """Adds the number that was taken for the user's to the name, and moves the later parts up.

    `rest` is the match of `AFTER_USER_NUMBER` on what was taken for the file's original name.
    """
    parsed.name = f"{parsed.name}_{parsed.lms_id}"
    parsed.lms_id = parsed.order
    parsed.order = rest["upload_number"] or ""
    if parsed.order:
        parsed.label += f"{parsed.order}_"
        parsed.original_name = rest["original_name"]
