"""Moodle's grading worksheet, whose headings, statuses and dates may be in any language."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from course.lms.dates import read_clock
from course.lms.moodle_words import (
    STATUSES,
    Meaning,
    OwnWords,
    meanings_with,
    question_about,
    spelling,
)
from course.lms.people import (
    NUMBERED,
    Person,
    comparable,
    squashed,
    words_of,
)
from course.lms.sheet import Sheet, read_number
from course.lms.tables import NOT_UTF8, Table, plain
from course.model.errors import CourseError
from course.model.folder import Course

SUBMISSION_TIME, GRADE_TIME = "last modified (submission)", "last modified (grade)"
TIME_OR_DASH = re.compile(r"-|(?=.*\d{4}).{0,60}\d ?[:.h時时시] ?\d\d.{0,12}")
CHANGEABLE = "grade can be changed"
# It stands between the status and each note, such as an extension. A spreadsheet may lengthen it.
STATUS_SEPARATOR = re.compile(r" [-–—](?: |$)")
YEAR_OR_CLOCK = re.compile(r"\d{4}|\d:\d\d")
MOVED_COLUMNS = (
    "{} looks like a translated Moodle worksheet whose columns have been moved or removed. Only "
    "their order tells them apart, so download it again and leave it as it is."
)


def has_moodles_columns(table: Table) -> bool:
    """Tells whether a table has, in any order, ids like `Participant 501` and a column of times."""
    has_ids = has_times = False
    for column in range(len(table.headings) if table.body else 0):
        texts = [table.cell(row, column) for row in table.body]
        words = {found and found["word"] for found in map(NUMBERED.fullmatch, texts)}
        has_ids |= len(words) == 1 and all(words) and len(set(texts)) == len(texts)
        has_times |= all(map(TIME_OR_DASH.fullmatch, texts))
    return has_ids and has_times


class MoodleSheet(Sheet):
    """The assignment's grading worksheet, in any language."""

    lms = "Moodle"
    known_by = "Identifier and Grade"
    signs = ("identifier", f"grade|{re.escape(GRADE_TIME)}")
    id_heading = "identifier"
    other_id_headings = ("email address", "username", "id number")
    grade_heading = r"(?P<title>grade)"
    kept_headings = f"identifier|full name|{re.escape(GRADE_TIME)}"
    lists_class = True
    caps_grades = True
    states_extensions = True
    meanings: dict[str, Meaning]  # by `spelling`

    def use_settings(self, course: Course) -> None:
        self.meanings = meanings_with(course.settings("moodle", OwnWords))

    def check_order(self) -> None:
        """Raises CourseError for a translated worksheet whose columns are seen to have moved."""
        if not self.is_translated or not self.has_times:
            return
        for row in self.people:
            # Work that was handed in has a time, and its status stands before that.
            meanings = [self._meaning(self._status_in(row, n)) for n in range(len(self.rows[row]))]
            if "submitted" not in meanings:
                continue
            is_status_late = meanings.index("submitted") > self.columns[SUBMISSION_TIME]
            is_time_late = self.cell(row, SUBMISSION_TIME) == "-"
            if is_time_late or (is_status_late and self._meaning_of_status(row) not in STATUSES):
                raise CourseError(MOVED_COLUMNS.format(self.path.name))

    @cached_property
    def columns(self) -> dict[str, int]:
        """A translated worksheet gets the English headings that we need.

        Moodle's order is fixed, but some columns are optional, so this goes by what they hold.
        """
        columns = super().columns
        rows = [row for row in self.body if NUMBERED.fullmatch(self.cell(row, 0))]
        if "identifier" in columns or not rows or rows[0] != self.body[0]:
            return columns
        times = []
        for column in range(len(self.headings)):
            texts = [self.cell(row, column) for row in rows]
            if all(map(TIME_OR_DASH.fullmatch, texts)):
                times.append(column)
            elif all(re.fullmatch(r"\S+@\S+", text) for text in texts):
                columns.setdefault("email address", column)
            elif column == 1 and len(set(texts)) * 2 > len(rows):
                columns["full name"] = 1  # under anonymous marking, this is the status
        if times:
            columns |= {"identifier": 0, GRADE_TIME: times[-1]}
        if len(times) > 1:
            columns[SUBMISSION_TIME] = times[-2]
            if read_number(self.cell(rows[0], times[-2] - 1)) is None:  # else it is the maximum
                columns[CHANGEABLE] = times[-2] - 1
        return columns

    @cached_property
    def is_translated(self) -> bool:
        """Whether the headings are in another language than English."""
        return "identifier" not in map(plain, self.headings)

    @cached_property
    def status_column(self) -> int | None:
        """The column Status, unless it has been taken out."""
        if "status" in self.columns or not self.is_translated:
            return self.columns.get("status")
        # It comes before the time, and a student's own text comes after that.
        end = self.columns.get(SUBMISSION_TIME, self.columns[GRADE_TIME])
        taken = {self.columns.get(name) for name in ("full name", "email address", CHANGEABLE)}
        lengths = {}
        for column in range(1, end):
            texts = [self._status_in(row, column) for row in self.people]
            if any(self._meaning(text) in STATUSES for text in texts):
                return column
            has_only_words = all(texts) and not re.search(r"\d", "".join(texts))
            if has_only_words and column not in taken:
                lengths[column] = sum(map(len, texts))
        # Which column is taken here decides only which words the instructor is asked about.
        # With no other, it is the second: under anonymous marking, there are no names before it.
        return max(lengths, key=lengths.__getitem__, default=1)

    @cached_property
    def due_column(self) -> int | None:
        """The column Due date, which a worksheet has if the assignment has any override."""
        if not self.is_translated or self.status_column is None:
            return self.columns.get("due date")
        # It is the second of three dates that follow the status. Any of them can be blank.
        dates = range(self.status_column + 1, self.status_column + 4)
        if dates[-1] >= self.columns.get(SUBMISSION_TIME, 0):
            return None
        texts = {self.cell(row, column) for row in self.people for column in dates}
        return dates[1] if all(map(TIME_OR_DASH.fullmatch, texts - {""})) else None

    @cached_property
    def usual_due(self) -> str:
        """The due date of those who have no override: the earliest, or else the commonest."""
        counts = Counter(self.cell(row, self.due_column) for row in self.people)
        del counts[""]
        with suppress(CourseError, TypeError):  # one cannot be read, or only some name a zone
            return min(counts, key=read_clock, default="")
        [(commonest, count), *others] = counts.most_common()
        return "" if others and others[0][1] == count else commonest

    def person(self, row: int) -> Person | None:
        person = super().person(row)
        participant = NUMBERED.fullmatch(self.cell(row, "identifier"))
        if not (person and participant):
            return None
        return replace(person, lms_id=participant["number"])

    @property
    def has_times(self) -> bool:
        return SUBMISSION_TIME in self.columns

    def time(self, row: int) -> str:
        if not self.has_times:
            raise CourseError(f"{self.path.name} has no column 'Last modified (submission)'.")
        if self._meaning_of_status(row) == "reopened":  # the time is then that of the reopening
            return ""
        return self.cell(row, SUBMISSION_TIME).strip("-")

    def _meaning(self, word: str) -> Meaning | None:
        return self.meanings.get(spelling(word))

    def _status_in(self, row: int, column: int | None) -> str:
        return STATUS_SEPARATOR.split(self.cell(row, column))[0]

    def _meaning_of_status(self, row: int) -> Meaning | None:
        return self._meaning(self._status_in(row, self.status_column))

    def is_draft(self, row: int) -> bool:
        return self._meaning_of_status(row) == "draft"

    def is_locked(self, row: int) -> bool:
        return self._meaning(self.cell(row, CHANGEABLE)) == "no"

    def unread_status(self, row: int) -> str | None:
        is_known = self._meaning_of_status(row) in STATUSES
        has_no_work = self.cell(row, SUBMISSION_TIME) == "-"
        if self.status_column is None or is_known or has_no_work:
            return None
        return self._status_in(row, self.status_column)

    def unread_lock(self, row: int) -> str | None:
        word = self.cell(row, CHANGEABLE)
        if CHANGEABLE not in self.columns or self._meaning(word) in ("yes", "no"):
            return None
        return word

    def question_about(self, words: list[str]) -> str:
        if any(map(NOT_UTF8.search, words)):
            return "The worksheet has lost its accents. Download it again, or save it as UTF-8."
        return question_about(words)

    def extension(self, row: int) -> str:
        # In any language, an extension is the status's last note, and the only one with a date.
        notes = STATUS_SEPARATOR.split(self.cell(row, self.status_column))[1:]
        for place, note in enumerate(notes):
            if YEAR_OR_CLOCK.search(note):
                sentence = " - ".join(filter(None, notes[place:]))
                return sentence.partition(": ")[2] or sentence
        due = self.cell(row, self.due_column)
        return "" if due == self.usual_due else due

    def teams(self, people: dict[str, Person]) -> dict[str, list[int]]:
        names = {key: squashed(one.sent_as) for key, one in people.items() if one.lms == self.lms}
        uses = Counter(names.values())
        # In a translated worksheet, the column of groups is the one that holds the folders' names.
        is_english = "grade" in self.columns
        columns = [self.columns.get("group")] if is_english else [*range(2, len(self.headings))]
        best: dict[str, list[int]] = {}
        for column in columns:
            rows_by_name: dict[str, list[int]] = {}
            for row in self.people:
                rows_by_name.setdefault(squashed(self.cell(row, column)), []).append(row)
            found = {}
            for key, name in names.items():
                rows = rows_by_name.get(name, [])
                spellings = {self.cell(row, column) for row in rows}
                if name and uses[name] == 1 and len(spellings) == 1:
                    found[key] = rows
            best = max(best, found, key=len)
        return best

    def doubt(self, row: int, person: Person) -> str:
        """A group can have the same number as a participant."""
        if person.lms != self.lms or not person.sent_as:
            return ""
        anonymous = self.cell(row, "identifier").rstrip("0123456789")
        for name in filter(None, (self.people[row].name, anonymous)):
            whole, part = comparable(person.sent_as, name.replace("_", " "))
            if set(words_of(part)) <= set(words_of(whole)):
                return ""
        if not self.people[row].name:
            return (
                f"Participant {person.lms_id} has no name in the worksheet, so may not be "
                f"'{person.sent_as}'. Download it again, with its column of full names."
            )
        return (
            f"Participant {person.lms_id} is not named '{person.sent_as}', and no one group in "
            "the worksheet's Group column is."
        )

    def grade_column(self, assignment: str, wanted: str | None) -> int:
        if GRADE_TIME not in self.columns:
            raise CourseError(
                f"{self.path.name} has no column 'Last modified (grade)', which Moodle requires. "
                "Download the grading worksheet again."
            )
        # A translated heading fits no pattern. There, the maximum beside it is the test.
        return self.column_named(wanted or "Grade")

    def points_text(self, column: int) -> str:
        maximum = column + 1
        if self.as_grade_heading(column):
            maximum = self.columns.get("maximum grade", maximum)
        return next(filter(None, (self.cell(row, maximum) for row in self.people)), "nothing")

    def points(self, column: int) -> float | None:
        # Moodle's maximum is a whole number, and it writes no separator between thousands.
        if whole := re.fullmatch(r"([1-9]\d*)[.,]000", self.points_text(column)):
            return float(whole[1])
        return super().points(column)

    def decimals(self, column: int) -> int:
        # The maximum has as many as the grades, unless a spreadsheet has dropped its zeros.
        most = 0
        for text in [self.points_text(column), *(self.cell(row, column) for row in self.people)]:
            if fraction := re.search(r"[.,](\d+)$", text):
                most = max(most, len(fraction[1]))
        return most

    def grade_time(self, row: int) -> str:
        return self.cell(row, GRADE_TIME).strip("-")

    def separators(self, column: int) -> tuple[str, str]:
        return ",", "."
