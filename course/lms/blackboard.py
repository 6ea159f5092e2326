"""Reads Blackboard's download of students' work, and its gradebook file.

A file of the download is named like `Week 1_alima_attempt_2027-03-05-13-20-00_work.ipynb`. That is
the assignment's title, the student's username, the time and the student's own name for the file.
"""

import re
from os.path import commonprefix

from course.lms.archive import DownloadedFile
from course.lms.base import DownloadContext, Lms, ParsedFile
from course.lms.gradebook import LmsGradebook
from course.lms.people import Person
from course.model.errors import CourseError

# Each attempt comes with a text file that begins like "Name: Ana Lima (alima)".
NAME_LINE = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<username>[^()\n]+)\)")
# An attempt that waits for a grade is shown in words, with any earlier grade in brackets.
WAITING_FOR_GRADE = re.compile(r"(?i)(needs (grading|marking)|in progress) ?(\((?P<grade>.*)\))?")


class BlackboardGradebook(LmsGradebook):
    """Reads the file that Blackboard's Grade Center gives."""

    lms = "Blackboard"
    required_headings = ("username",)
    required_headings_in_words = "Username"
    id_heading = "username"
    other_id_headings = ("student id",)
    # A heading is like "Week 1 [Total Pts: 10 Score] |1234", or only "Week 1 |1234".
    grade_heading = r"(?P<title>.+?)( \[total pts: (?P<points>[\d.,]+)( score)?\]|(?<![] ])) ?\|\d+"
    upload_headings = "last name|first name|username|student id"
    quotes_every_cell = True

    def grade_text(self, row: int, column: int) -> str:
        """Returns the grade that Blackboard has, also where a later attempt waits for one."""
        waiting = WAITING_FOR_GRADE.fullmatch(self.cell(row, column))
        if waiting:
            return waiting["grade"] or ""
        return super().grade_text(row, column)


class Blackboard(Lms):
    """Reads the zip from Assignment File Download, which has a `.txt` file for each attempt."""

    name = "Blackboard"
    pattern = (
        r"(?P<lms_id>[^/]+?)"  # the title and the username, which `finish_parsing` separates
        r"_[^\W\d_]+"  # "attempt", or its translation
        r"_(?P<time>\d{4}(-\d\d){5})"
        r"(\.txt|_(?P<original_name>.+))"
    )
    gradebook_class = BlackboardGradebook

    def finish_parsing(self, parsed_files: list[ParsedFile], context: DownloadContext) -> None:
        """Cuts each `lms_id` down to the username, adds the student's name and respells the time.

        So far `lms_id` is `{title}_{username}`, and both parts may hold underscores.
        """
        # Unless a text file shows where the title ends, it is what all of the files begin with.
        common_start = commonprefix([parsed.lms_id for parsed in parsed_files])
        title = common_start.rpartition("_")[0]
        people = {}  # by title and username
        for parsed in parsed_files:
            if parsed.original_name:
                continue
            person = _person_in_text_file(parsed.file)
            if person and parsed.lms_id.endswith(f"_{person.lms_id}"):
                people[parsed.lms_id] = person
                title = parsed.lms_id.removesuffix(f"_{person.lms_id}")

        for parsed in parsed_files:
            person = people.get(parsed.lms_id)
            if person:
                parsed.lms_id = person.lms_id
                parsed.name = person.name
            else:
                parsed.lms_id = parsed.lms_id.removeprefix(f"{title}_")
            year, month, day, hour, minute, second = parsed.time.split("-")
            parsed.time = f"{year}-{month}-{day} {hour}:{minute}:{second}"


def _person_in_text_file(file: DownloadedFile) -> Person | None:
    """Returns the student in the first line of an attempt's text file, if that can be read."""
    try:
        beginning = file.read()[:1000].decode(errors="replace")
    except CourseError:
        return None
    line = NAME_LINE.match(beginning)
    if not line:
        return None
    return Person(name=line["name"], lms_id=line["username"])
