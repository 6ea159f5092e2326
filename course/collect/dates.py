"""Sets times of handing in, and extensions, for many students at once: `course deadlines`.

They come from a CSV file with a row for each student. A time is stored with an attempt, and an
extension is written into `course.toml`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from course.lms.base import CollectRemark
from course.lms.dates import day_comes_first, read_clock
from course.lms.moodle_worksheet import SUBMISSION_TIME
from course.lms.people import STUDENT_HEADINGS, Directory
from course.lms.systems import recognise_lms_gradebook
from course.lms.tables import CsvTable, normalize_id, normalize_words, read_table
from course.model.assignment import Assignment
from course.model.attempts import Attempt
from course.model.deadlines import MissingFact
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE
from course.model.policy import WAIVED, DeadlinePolicy, as_extension
from course.model.settings_text import TomlExtension, write_extensions
from course.namesakes import separate_namesakes_in_gradebook
from course.roster.lms_gradebook import store_groups_and_extensions
from course.roster.students import known_people
from course.store.attempts import StudentFolder
from course.store.groups import load_groups
from course.store.record import ClassRecord

TIME_HEADINGS = (
    "submitted", "submitted at", "submission time", "submission date", "date submitted",
    "handed in", "time", "timestamp", SUBMISSION_TIME,
)  # fmt: skip
EXTENSION_HEADINGS = ("extension", "extension days", "extension (days)", "days", "new due date")
# It is not "attempt", because an LMS's report has such a column, and counts attempts we never saw.
ATTEMPT_HEADING = "collected attempt"
NUMBER_OF_DAYS = re.compile(r"\+?(?P<days>\d{1,4}(?:[.,]\d\d?)?)(?: ?days?)?")
Value = TypeVar("Value")


@dataclass
class DatesSummary:
    """Counts the times and extensions that a file has set, and lists the rows passed over."""

    times: int = 0
    extensions: int = 0
    remarks: list[CollectRemark] = field(default_factory=list)


class _RowSubject(NamedTuple):
    """Says whom, and which of their attempts, a row's value is for."""

    student: str
    attempt_number: str = ""  # as the file has it; "" for the latest attempt, or an extension


def import_dates(assignment: Assignment, path: Path) -> DatesSummary:
    """Gives attempts the times in the file, and writes its extensions into `course.toml`.

    Raises CourseError, and changes nothing, if the file or one of its values cannot be read.
    """
    description = "'student', and 'submitted' or 'extension'"
    table = read_table(path, description, STUDENT_HEADINGS, TIME_HEADINGS + EXTENSION_HEADINGS)
    zone = DeadlinePolicy.load(assignment.course).timezone
    time_heading = table.first_heading_among(TIME_HEADINGS)
    extension_heading = table.first_heading_among(EXTENSION_HEADINGS)
    date_texts = []
    filled_rows = []
    for row in table.data_rows:
        date_texts += [table.cell(row, time_heading), table.cell(row, extension_heading)]
        if _has_value(table, row, time_heading) or _has_value(table, row, extension_heading):
            filled_rows.append(row)
    day_first = day_comes_first(date_texts)  # one 25/03 settles every 05/03 in the file
    read_time = partial(read_clock, zone=zone, day_first=day_first)
    read_extension = partial(_parse_extension, zone=zone, day_first=day_first)
    # The file may be an LMS's own gradebook file, which can state extensions in its own way.
    lms_gradebook = recognise_lms_gradebook(table, assignment.course)

    summary = DatesSummary()
    with assignment.course.lock():
        students = _students_by_row(assignment, table, filled_rows, summary)
        # A time is the group's. An extension stays the member's, and the longest of them holds.
        attempts = _attempts_by_row(assignment, table, students)
        members = {row: _RowSubject(student) for row, student in students.items()}
        times = _read_column(table, time_heading, attempts, read_time)
        extensions = _read_column(table, extension_heading, members, read_extension)

        _store_extensions(assignment, extensions, summary)
        _store_times(assignment, times, summary)
        if lms_gradebook and lms_gradebook.states_extensions:
            separate_namesakes_in_gradebook(assignment, lms_gradebook)
            store_groups_and_extensions(assignment, lms_gradebook)
        ClassRecord(assignment).sync()
    return summary


def count_as_on_time(assignment: Assignment) -> int:
    """Declares on time all work that has no grade only because it has no time.

    Returns the number of students who had such work.
    """
    students = set()
    with assignment.course.lock():
        record = ClassRecord(assignment)
        for status in record.sync():
            folder = record.students[status.student].submitted
            for version_grade in status.versions:
                if version_grade.lateness.doubt is MissingFact.WHETHER_LATE and folder.is_writable:
                    attempt = version_grade.version.timed_attempt
                    attempt.on_time = True
                    folder.amend(attempt)
                    students.add(status.student)
        record.sync()
    return len(students)


def _has_value(table: CsvTable, row: int, heading: str | None) -> bool:
    """Tells whether a cell holds more than dashes."""
    return bool(table.cell(row, heading).strip("-"))


def _students_by_row(
    assignment: Assignment, table: CsvTable, rows: list[int], summary: DatesSummary
) -> dict[int, str]:
    """Maps each of the rows to its student, and adds a remark on each that fits none or several.

    Raises CourseError if no row is left.
    """
    directory = Directory(known_people(assignment).values())
    heading = directory.best_student_heading(table)
    students = {}
    for row in rows:
        found = [person.student for person in directory.find_by_cell(table, row, heading)]
        if len(found) == 1:
            students[row] = found[0]
            continue
        reason = "No student is known by that."
        if found:
            reason = f"It could be {' or '.join(found)}."
        summary.remarks.append(CollectRemark(f"{table.cell(row, heading)} (row {row + 1})", reason))
    if not students:
        raise CourseError(
            f"No row of {table.path.name} has both a value and a known student. Collect the work "
            "first, and use the ids that `course status ASSIGNMENT --all` shows."
        )
    return students


def _attempts_by_row(
    assignment: Assignment, table: CsvTable, students: dict[int, str]
) -> dict[int, _RowSubject]:
    """Maps each row to the attempt that its time is for, which may be in a group's folder."""
    folder_by_member = load_groups(assignment.course, assignment.name).folder_by_member
    attempts = {}
    for row, student in students.items():
        attempt_number = normalize_id(table.cell(row, ATTEMPT_HEADING))
        attempts[row] = _RowSubject(folder_by_member.get(student, student), attempt_number)
    return attempts


def _read_column(
    table: CsvTable,
    heading: str | None,
    subjects: dict[int, _RowSubject],
    read_value: Callable[[str], Value],
) -> dict[_RowSubject, Value]:
    """Returns the column's value for the subject of each row that has one.

    Raises CourseError if a value cannot be read, or two rows disagree about one subject.
    """
    values: dict[_RowSubject, Value] = {}
    for row, subject in subjects.items():
        if not _has_value(table, row, heading):
            continue
        try:
            value = read_value(table.cell(row, heading))
        except CourseError as error:
            raise CourseError(f"{table.describe_row(row)}: {error}") from None
        if subject not in values:
            values[subject] = value
        elif values[subject] != value:
            raise CourseError(
                f"{table.describe_row(row)} gives {subject.student} a second, different value."
            )
    return values


def _parse_extension(text: str, zone: ZoneInfo, day_first: bool | None) -> TomlExtension:
    """Reads a number of days, the word "waived" or a new due date, or raises CourseError."""
    words = normalize_words(text)
    match = NUMBER_OF_DAYS.fullmatch(words)
    if match:
        days = float(match["days"].replace(",", "."))
        return int(days) if days.is_integer() else days
    if words == WAIVED:
        return WAIVED
    try:
        return read_clock(text, zone, day_first, whole_day=True)
    except CourseError as error:
        raise CourseError(f"{error} A number of days or '{WAIVED}' will also do.") from None


def _store_extensions(
    assignment: Assignment, extensions: dict[_RowSubject, TomlExtension], summary: DatesSummary
) -> None:
    """Writes the extensions into `course.toml`, except any that could shorten one in there."""
    deadlines = ClassRecord(assignment).rules.deadlines
    stored = deadlines.policy.extensions.get(assignment.name, {})
    to_write = {}
    for subject, extension in extensions.items():
        student = subject.student
        if student in stored and deadlines.could_shorten(as_extension(extension), stored[student]):
            remark = f"Their extension in {SETTINGS_FILE} stays. To shorten it, change it there."
            summary.remarks.append(CollectRemark(student, remark))
        else:
            to_write[student] = extension
    if to_write:
        write_extensions(assignment.course.root / SETTINGS_FILE, assignment.name, to_write)
    summary.extensions = len(to_write)


def _store_times(
    assignment: Assignment, times: dict[_RowSubject, datetime], summary: DatesSummary
) -> None:
    """Gives each attempt its time, or adds a remark on why it cannot be done."""
    record = ClassRecord(assignment)
    for subject, time in times.items():
        try:
            folder = record.open_folder(subject.student)
            attempt = _find_attempt_to_time(folder, subject.attempt_number, time)
            folder.set_time(attempt, time)
        except CourseError as error:
            summary.remarks.append(CollectRemark(subject.student, str(error)))
        else:
            summary.times += 1


def _find_attempt_to_time(folder: StudentFolder, number: str, time: datetime) -> Attempt:
    """Returns the attempt of this number, or the latest if `number` is "".

    Raises CourseError if there is no such attempt. With no number, it also does so if it is unknown
    which attempt is the latest, or if an earlier attempt already has this `time`.
    """
    if number:
        for attempt in reversed(folder.attempts):
            if str(attempt.number) == number:
                return attempt
        raise CourseError(f"They have no attempt {number}.")

    latest = folder.attempts[-1]
    is_order_unknown = any(version.timed_attempt.order_unknown for version in folder.versions)
    if len(folder.versions) > 1 and is_order_unknown:
        raise CourseError(f"They have several attempts. Say which in a column '{ATTEMPT_HEADING}'.")
    # Files that staff mended by hand share the time of the attempt that `time_of` names.
    sharing_its_time = (latest.name, latest.time_of)
    other_times = [one.clock for one in folder.attempts if one.name not in sharing_its_time]
    if time in other_times and time != latest.clock:
        raise CourseError("That is the time of an earlier attempt. The file may be out of date.")
    return latest
