"""Reads Moodle's grading worksheet, which is its gradebook file for one assignment.

Its headings, statuses and dates may be in any language. In English, a column is found by its
heading. In a translated worksheet, it is found by its place and by what it holds. These are the
columns that matter, in Moodle's order. Some are optional, and others may come between them:

    Identifier, Full name, Email address, Status, three dates of which the second is Due date,
    Grade, Maximum grade, Grade can be changed, Last modified (submission), Last modified (grade).
"""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

from course.lms.dates import read_clock
from course.lms.gradebook import LmsGradebook, parse_gradebook_number
from course.lms.moodle_words import (
    STATUSES,
    InstructorWords,
    Meaning,
    ask_for_meanings,
    meanings_by_key,
    word_key,
)
from course.lms.people import (
    WORD_AND_NUMBER,
    Person,
    comparable_names,
    letters_without_accents,
    words_of,
)
from course.lms.tables import NOT_UTF8, CsvTable, normalize_words
from course.model.errors import CourseError
from course.model.folder import Course

SUBMISSION_TIME = "last modified (submission)"
GRADE_TIME = "last modified (grade)"
CAN_BE_CHANGED = "grade can be changed"
SECOND_COLUMN = 1
# This matches a year and a time of day in any language, or the dash that stands for no time.
TIME_OR_DASH = re.compile(r"-|(?=.*\d{4}).{0,60}\d ?[:.h時时시] ?\d\d.{0,12}")
EMAIL_ADDRESS = re.compile(r"\S+@\S+")
# This dash stands between the status and each note on it. A spreadsheet may lengthen it.
STATUS_SEPARATOR = re.compile(r" [-–—](?: |$)")
YEAR_OR_TIME_OF_DAY = re.compile(r"\d{4}|\d:\d\d")
MOVED_COLUMNS = (
    "{} looks like a translated Moodle worksheet whose columns have been moved or removed. Only "
    "their order tells them apart, so download it again and leave it as it is."
)


def has_moodles_columns(table: CsvTable) -> bool:
    """Tells whether a table has, in any order, ids like `Participant 501` and a column of times."""
    if not table.data_rows:
        return False
    has_ids = False
    has_times = False
    for column in range(len(table.headings)):
        texts = [table.cell(row, column) for row in table.data_rows]
        if _are_participant_ids(texts):
            has_ids = True
        if _are_times(texts):
            has_times = True
    return has_ids and has_times


def _are_participant_ids(texts: list[str]) -> bool:
    """Tells whether the texts are all the same word, each followed by a number of its own."""
    words = set()
    for text in texts:
        match = WORD_AND_NUMBER.fullmatch(text)
        if not match or not match["word"]:
            return False
        words.add(match["word"])
    return len(words) == 1 and len(set(texts)) == len(texts)


def _are_times(texts: list[str]) -> bool:
    """Tells whether each of the texts is a time, or the dash that stands for none."""
    return all(TIME_OR_DASH.fullmatch(text) for text in texts)


class MoodleWorksheet(LmsGradebook):
    """Reads an assignment's grading worksheet, in any language."""

    lms = "Moodle"
    required_headings = ("identifier", f"grade|{re.escape(GRADE_TIME)}")
    required_headings_in_words = "Identifier and Grade"
    id_heading = "identifier"
    other_id_headings = ("email address", "username", "id number")
    grade_heading = r"(?P<title>grade)"
    upload_headings = f"identifier|full name|{re.escape(GRADE_TIME)}"
    lists_whole_class = True
    skips_grades_above_maximum = True
    states_extensions = True
    meanings: dict[str, Meaning]  # of the words for a status, "yes" and "no", by `word_key`

    def use_settings(self, course: Course) -> None:
        """Takes in the words that the instructor has explained in `course.toml`."""
        self.meanings = meanings_by_key(course.settings("moodle", InstructorWords))

    # Finding the columns

    @cached_property
    def is_translated(self) -> bool:
        """Tells whether the headings are in another language than English."""
        return all(normalize_words(heading) != "identifier" for heading in self.headings)

    @cached_property
    def columns(self) -> dict[str, int]:
        """Maps each normalized heading to its column, and adds English ones if it is translated."""
        columns = super().columns
        participant_rows = []
        for row in self.data_rows:
            if WORD_AND_NUMBER.fullmatch(self.cell(row, 0)):
                participant_rows.append(row)
        begins_with_participant = participant_rows and participant_rows[0] == self.data_rows[0]
        if "identifier" not in columns and begins_with_participant:
            self._add_english_headings(columns, participant_rows)
        return columns

    def _add_english_headings(self, columns: dict[str, int], rows: list[int]) -> None:
        """Adds to `columns` the English headings that we need, going by what these rows hold."""
        time_columns = []
        for column in range(len(self.headings)):
            texts = [self.cell(row, column) for row in rows]
            if _are_times(texts):
                time_columns.append(column)
            elif all(EMAIL_ADDRESS.fullmatch(text) for text in texts):
                columns.setdefault("email address", column)
            elif column == SECOND_COLUMN and len(set(texts)) * 2 > len(rows):
                # Names mostly differ. Under anonymous marking, this column is the status instead.
                columns["full name"] = column
        if time_columns:
            columns["identifier"] = 0
            columns[GRADE_TIME] = time_columns[-1]
        if len(time_columns) > 1:
            columns[SUBMISSION_TIME] = time_columns[-2]
            column_before = time_columns[-2] - 1
            is_maximum_grade = parse_gradebook_number(self.cell(rows[0], column_before)) is not None
            if not is_maximum_grade:
                columns[CAN_BE_CHANGED] = column_before

    @cached_property
    def status_column(self) -> int | None:
        """Returns the number of the column Status, or None if it has been taken out."""
        if "status" in self.columns or not self.is_translated:
            return self.columns.get("status")
        # The status comes before the time, and a student's own text comes after that.
        first_time_column = self.columns.get(SUBMISSION_TIME, self.columns[GRADE_TIME])
        other_headings = ("full name", "email address", CAN_BE_CHANGED)
        other_columns = {self.columns.get(heading) for heading in other_headings}
        text_lengths = {}  # of the columns that could hold statuses in words that we do not know
        for column in range(SECOND_COLUMN, first_time_column):
            texts = [self._status_text(row, column) for row in self.people]
            if any(self._meaning_of(text) in STATUSES for text in texts):
                return column
            all_text = "".join(texts)
            has_only_words = all(texts) and not re.search(r"\d", all_text)
            if has_only_words and column not in other_columns:
                text_lengths[column] = len(all_text)
        # Which column is taken here decides only which words the instructor is asked about.
        if not text_lengths:
            # Under anonymous marking, there are no names before the status.
            return SECOND_COLUMN
        return max(text_lengths, key=lambda column: text_lengths[column])

    @cached_property
    def due_date_column(self) -> int | None:
        """Returns the number of the column Due date, if there is one.

        A worksheet has it only if some student's dates override the assignment's.
        """
        if not self.is_translated or self.status_column is None:
            return self.columns.get("due date")
        # It is the second of three dates that follow the status. Any of them can be blank.
        date_columns = range(self.status_column + 1, self.status_column + 4)
        if date_columns[-1] >= self.columns.get(SUBMISSION_TIME, 0):
            return None
        texts: set[str] = set()
        for row in self.people:
            texts.update(self.cell(row, column) for column in date_columns)
        if _are_times([text for text in texts if text]):
            return date_columns[1]
        return None

    def check_column_order(self) -> None:
        """Raises CourseError for a translated worksheet whose columns are seen to have moved."""
        if not self.is_translated or not self.has_submission_times:
            return
        for row in self.people:
            if self._shows_moved_columns(row):
                raise CourseError(MOVED_COLUMNS.format(self.path.name))

    def _shows_moved_columns(self, row: int) -> bool:
        """Tells whether the row's work was handed in, yet its time or status is out of place."""
        columns = range(len(self.rows[row]))
        meanings = [self._meaning_of(self._status_text(row, column)) for column in columns]
        if "submitted" not in meanings:
            return False
        if self.cell(row, SUBMISSION_TIME) == "-":
            # Work that was handed in has a time, so this is some other column.
            return True
        # The word may stand after the time as a student's own text, but then a status precedes it.
        is_after_time = meanings.index("submitted") > self.columns[SUBMISSION_TIME]
        return is_after_time and self._status_meaning(row) not in STATUSES

    # The students

    def person_in_row(self, row: int) -> Person | None:
        """Returns the row's student, whose LMS id is the number in `Participant 501`."""
        person = super().person_in_row(row)
        participant = WORD_AND_NUMBER.fullmatch(self.cell(row, "identifier"))
        if not person or not participant:
            return None
        return replace(person, lms_id=participant["number"])

    def group_rows(self, senders: dict[str, Person]) -> dict[str, list[int]]:
        """Returns the members' rows for each sender whose files have the name of a group."""
        names = {}
        for key, sender in senders.items():
            if sender.lms == self.lms:
                names[key] = letters_without_accents(sender.name_on_files)
        is_english = "grade" in self.columns
        if is_english:
            return self._group_rows_in_column(self.columns.get("group"), names)
        # In a translated worksheet, the column of groups is the one that has most of the names.
        best: dict[str, list[int]] = {}
        for column in range(SECOND_COLUMN + 1, len(self.headings)):
            found = self._group_rows_in_column(column, names)
            if len(found) > len(best):
                best = found
        return best

    def _group_rows_in_column(
        self, column: int | None, names: dict[str, str]
    ) -> dict[str, list[int]]:
        """Returns, for each key of `names`, the rows that have its name in the column.

        A name is left out if two senders share it, or if it fits two groups' names.
        """
        uses = Counter(names.values())
        rows_by_name: dict[str, list[int]] = {}
        for row in self.people:
            name = letters_without_accents(self.cell(row, column))
            rows_by_name.setdefault(name, []).append(row)
        found = {}
        for key, name in names.items():
            rows = rows_by_name.get(name, [])
            spellings = {self.cell(row, column) for row in rows}
            if name and uses[name] == 1 and len(spellings) == 1:
                found[key] = rows
        return found

    def reason_to_doubt_row(self, row: int, person: Person) -> str:
        """Returns a reason unless the person's files are named after the row's participant.

        The number alone proves nothing, because a group can have the same one as a participant.
        """
        if person.lms != self.lms or not person.name_on_files:
            return ""
        full_name = self.people[row].name
        # Under anonymous marking, the files have the word "Participant" in place of a name.
        anonymous_name = self.cell(row, "identifier").rstrip("0123456789")
        for name in (full_name, anonymous_name):
            if name and _has_every_word_of(person.name_on_files, name):
                return ""
        if not full_name:
            return (
                f"Participant {person.lms_id} has no name in the worksheet, so may not be "
                f"'{person.name_on_files}'. Download it again, with its column of full names."
            )
        return (
            f"Participant {person.lms_id} is not named '{person.name_on_files}', and no one group "
            "in the worksheet's Group column is."
        )

    # The state of each student's work

    def _meaning_of(self, word: str) -> Meaning | None:
        """Returns what a status or a word for yes or no means, or None if we do not know it."""
        return self.meanings.get(word_key(word))

    def _status_text(self, row: int, column: int | None) -> str:
        """Returns the status in a cell, without the notes that follow it."""
        return STATUS_SEPARATOR.split(self.cell(row, column))[0]

    def _status_meaning(self, row: int) -> Meaning | None:
        """Returns what the row's status means, or None if we do not know its words."""
        return self._meaning_of(self._status_text(row, self.status_column))

    @property
    def has_submission_times(self) -> bool:
        """Tells whether the worksheet has the column Last modified (submission)."""
        return SUBMISSION_TIME in self.columns

    def submission_time(self, row: int) -> str:
        """Returns Moodle's words for when the work was handed in, or "" if it does not say.

        Raises CourseError if the column has been taken out.
        """
        if not self.has_submission_times:
            raise CourseError(f"{self.path.name} has no column 'Last modified (submission)'.")
        if self._status_meaning(row) == "reopened":
            # The time is then that of the reopening.
            return ""
        return self.cell(row, SUBMISSION_TIME).strip("-")

    def is_draft(self, row: int) -> bool:
        """Tells whether the row's status is that of a draft."""
        return self._status_meaning(row) == "draft"

    def is_locked(self, row: int) -> bool:
        """Tells whether the row says that its grade cannot be changed."""
        return self._meaning_of(self.cell(row, CAN_BE_CHANGED)) == "no"

    def unknown_status_word(self, row: int) -> str | None:
        """Returns the row's status if the student has work, and we do not know the words."""
        is_known = self._status_meaning(row) in STATUSES
        has_no_work = self.cell(row, SUBMISSION_TIME) == "-"
        if self.status_column is None or is_known or has_no_work:
            return None
        return self._status_text(row, self.status_column)

    def unknown_lock_word(self, row: int) -> str | None:
        """Returns the word under Grade can be changed, if we know it as neither yes nor no."""
        word = self.cell(row, CAN_BE_CHANGED)
        if CAN_BE_CHANGED not in self.columns or self._meaning_of(word) in ("yes", "no"):
            return None
        return word

    def ask_about_words(self, words: list[str]) -> str:
        """Returns a message that asks what the words mean, or for a copy that has its accents."""
        if any(NOT_UTF8.search(word) for word in words):
            return "The worksheet has lost its accents. Download it again, or save it as UTF-8."
        return ask_for_meanings(words)

    def extension(self, row: int) -> str:
        """Returns the date of an extension in the status, or else of an overridden due date.

        Returns "" if the student has neither.
        """
        # In any language, an extension is the status's last note, and the only one with a date.
        _status, *notes = STATUS_SEPARATOR.split(self.cell(row, self.status_column))
        for position, note in enumerate(notes):
            if YEAR_OR_TIME_OF_DAY.search(note):
                # The date may itself have been split at a dash.
                pieces = [piece for piece in notes[position:] if piece]
                sentence = " - ".join(pieces)
                after_colon = sentence.partition(": ")[2]
                return after_colon or sentence
        due_date = self.cell(row, self.due_date_column)
        if due_date == self._usual_due_date:
            return ""
        return due_date

    @cached_property
    def _usual_due_date(self) -> str:
        """Returns the due date of those who have no override, or "" if that cannot be told.

        It is the earliest one. If the dates cannot be compared, it is the commonest.
        """
        counts = Counter(self.cell(row, self.due_date_column) for row in self.people)
        del counts[""]
        try:
            return min(counts, key=read_clock, default="")
        except (CourseError, TypeError):
            # One of them cannot be read, or only some name a time zone.
            highest_count = max(counts.values())
        commonest = [date for date, count in counts.items() if count == highest_count]
        if len(commonest) > 1:
            return ""
        return commonest[0]

    # The grades

    def grade_column(self, assignment: str, wanted: str | None) -> int:
        """Returns the column named `wanted`, or else the column Grade. Raises CourseError."""
        if GRADE_TIME not in self.columns:
            raise CourseError(
                f"{self.path.name} has no column 'Last modified (grade)', which Moodle requires. "
                "Download the grading worksheet again."
            )
        # A translated heading fits no pattern, so any is accepted here. `max_points` refuses a
        # column that is not followed by a maximum.
        return self.column_named(wanted or "Grade")

    def max_points_text(self, column: int) -> str:
        """Returns the first entry under Maximum grade, which follows the column of grades."""
        maximum_column = column + 1
        if self.parse_grade_heading(column):
            # English columns may have been moved.
            maximum_column = self.columns.get("maximum grade", maximum_column)
        for row in self.people:
            text = self.cell(row, maximum_column)
            if text:
                return text
        # The word goes into the message that refuses the column.
        return "nothing"

    def max_points(self, column: int) -> float | None:
        """Returns the maximum grade. Raises CourseError if it is unclear."""
        # Moodle's maximum is a whole number with no separator between thousands, so 6.000 is 6.
        with_three_zeros = re.fullmatch(r"(?P<whole>[1-9]\d*)[.,]000", self.max_points_text(column))
        if with_three_zeros:
            return float(with_three_zeros["whole"])
        return super().max_points(column)

    def grade_decimals(self, column: int) -> int:
        """Returns the most decimals that the maximum or any of the grades has."""
        # The maximum has as many as the grades, unless a spreadsheet has dropped its zeros.
        texts = [self.max_points_text(column)]
        texts += [self.cell(row, column) for row in self.people]
        most = 0
        for text in texts:
            fraction = re.search(r"[.,](?P<digits>\d+)$", text)
            if fraction:
                most = max(most, len(fraction["digits"]))
        return most

    def grade_time(self, row: int) -> str:
        """Returns Moodle's words for when the row's grade was last changed, or ""."""
        return self.cell(row, GRADE_TIME).strip("-")

    def upload_delimiter(self) -> str:
        """Returns a comma, whatever a spreadsheet has saved this file with."""
        return ","

    def upload_decimal_mark(self, column: int) -> str:
        """Returns a point, whatever the worksheet's language."""
        return "."


def _has_every_word_of(name_on_files: str, name_in_gradebook: str) -> bool:
    """Tells whether the name on someone's files has every word of a name in the worksheet."""
    on_files, in_gradebook = comparable_names(name_on_files, name_in_gradebook.replace("_", " "))
    return set(words_of(in_gradebook)) <= set(words_of(on_files))
