"""Blackboard. A file is named like `Week 1_alima_attempt_2027-03-05-13-20-00_work.ipynb`."""

import re
from contextlib import suppress
from os.path import commonprefix

from course.lms.base import Expected, Lms, NamedFile
from course.lms.sheet import Sheet
from course.model.errors import CourseError

FIRST_LINE = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<username>[^()\n]+)\)")
WAITING = r"(?i)(needs (grading|marking)|in progress) ?(\((?P<grade>.*)\))?"


class BlackboardSheet(Sheet):
    """The Grade Center's download."""

    lms = "Blackboard"
    known_by = "Username"
    signs = ("username",)
    id_heading = "username"
    other_id_headings = ("student id",)
    grade_heading = r"(?P<title>.+?)( \[total pts: (?P<points>[\d.,]+)( score)?\]|(?<![] ])) ?\|\d+"
    kept_headings = "last name|first name|username|student id"
    quotes_all = True

    def grade(self, row: int, column: int) -> str:
        # An attempt that waits is shown in words, with any earlier grade in brackets.
        waiting = re.fullmatch(WAITING, self.cell(row, column))
        if waiting:
            return waiting["grade"] or ""
        return super().grade(row, column)


class Blackboard(Lms):
    """The zip from Assignment File Download, which has a `.txt` file for each attempt."""

    name = "Blackboard"
    # The word before the time is "attempt", or its translation.
    pattern = r"(?P<lms_id>[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<own_name>.+))"
    sheet = BlackboardSheet

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        """So far `lms_id` is `{title}_{username}`, and both parts may hold underscores."""
        title = commonprefix([one.lms_id for one in named]).rpartition("_")[0]
        people = {}
        for one in named:
            if one.own_name:
                continue
            with suppress(CourseError):
                line = FIRST_LINE.match(one.file.read()[:1000].decode(errors="replace"))
                if line and one.lms_id.endswith(f"_{line['username']}"):
                    people[one.lms_id] = line["username"], line["name"]
                    title = one.lms_id.removesuffix(f"_{line['username']}")
        for one in named:
            username = one.lms_id.removeprefix(f"{title}_")
            one.lms_id, one.name = people.get(one.lms_id, (username, ""))
            one.time = "{}-{}-{} {}:{}:{}".format(*one.time.split("-"))
