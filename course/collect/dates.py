"""Times of handing in, and extensions, for many students from one CSV file."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

from course.collect.unpack import Remarks
from course.lms.dates import day_comes_first, read_clock
from course.lms.moodle_sheet import SUBMISSION_TIME
from course.lms.people import STUDENT_HEADINGS, Directory
from course.lms.systems import as_sheet
from course.lms.tables import Table, plain, plain_id, read_table
from course.model.assignment import Assignment
from course.model.deadlines import Doubt
from course.model.errors import CourseError
from course.model.folder import SETTINGS_FILE
from course.model.policy import WAIVED, DeadlinePolicy, as_extension
from course.model.settings_text import TomlExtension, write_extensions
from course.namesakes import learn_who_is_who
from course.roster import known_people, learn_from_sheet
from course.store.attempts import StudentFolder
from course.store.groups import load_groups
from course.store.record import ClassRecord

TIME_HEADINGS = (
    *("submitted", "submitted at", "submission time", "submission date", "date submitted"),
    *("handed in", "time", "timestamp", SUBMISSION_TIME),
)
EXTENSION_HEADINGS = ("extension", "extension days", "extension (days)", "days", "new due date")
# Not "attempt": an LMS's report has such a column, and counts attempts that we never saw.
ATTEMPT_HEADING = "collected attempt"
DAYS = re.compile(r"\+?(\d{1,4}(?:[.,]\d\d?)?)(?: ?days?)?")
Value = TypeVar("Value")


@dataclass
class DatesSummary:
    """What a file of times and extensions has set."""

    times: int = 0
    extensions: int = 0
    remarks: Remarks = field(default_factory=list)  # rows that were passed over


def import_dates(assignment: Assignment, path: Path) -> DatesSummary:
    """Give attempts their times, and write extensions into `course.toml`.

    Raises CourseError, and changes nothing, if the file or one of its values cannot be read.
    """
    wanted = "'student', and 'submitted' or 'extension'"
    table = read_table(path, wanted, STUDENT_HEADINGS, TIME_HEADINGS + EXTENSION_HEADINGS)
    zone, summary = DeadlinePolicy.load(assignment.course).timezone, DatesSummary()
    time_column, extension_column = map(table.column_among, (TIME_HEADINGS, EXTENSION_HEADINGS))
    cells = (table.cell(row, c) for row in table.body for c in (time_column, extension_column))
    day_first = day_comes_first(cells)
    sheet = as_sheet(table, assignment.course)
    with assignment.course.lock():
        rows = [row for row in table.body if _filled(table, row, time_column, extension_column)]
        students = _students(assignment, table, rows, summary.remarks)
        # A time is the group's. An extension stays the member's, and the longest of them holds.
        holders, attempts = load_groups(assignment.course, assignment.name).holders, {}
        for row, student in students.items():
            attempts[row] = (
                holders.get(student, student),
                plain_id(table.cell(row, ATTEMPT_HEADING)),
            )
        times = _values(
            table, time_column, attempts, lambda text: read_clock(text, zone, day_first)
        )
        extensions = _values(
            table,
            extension_column,
            {row: (student, "") for row, student in students.items()},
            lambda text: _read_extension(text, zone, day_first),
        )
        by_student = {student: value for (student, _), value in extensions.items()}
        for student in _with_longer_extensions(assignment, by_student):
            why = f"Their extension in {SETTINGS_FILE} stays. To shorten it, change it there."
            summary.remarks.append((student, why))
            del by_student[student]
        if by_student:
            write_extensions(assignment.course.root / SETTINGS_FILE, assignment.name, by_student)
        summary.extensions = len(by_student)
        record = ClassRecord(assignment)
        for (student, number), clock in times.items():
            try:
                _record_time(record.open_folder(student), number, clock)
                summary.times += 1
            except CourseError as why_not:
                summary.remarks.append((student, str(why_not)))
        if sheet and sheet.states_extensions:
            learn_who_is_who(assignment, sheet)
            learn_from_sheet(assignment, sheet)
        ClassRecord(assignment).sync()
    return summary


def count_as_on_time(assignment: Assignment) -> int:
    """Settle all work that is held only because it has no time. Gives how many students'."""
    with assignment.course.lock():
        record, settled = ClassRecord(assignment), set()
        for status in record.sync():
            folder = record.students[status.student].submitted
            for one in status.versions:
                if one.lateness.doubt is Doubt.WHETHER_LATE and folder.is_ours:
                    one.version.timed.on_time = True
                    folder.amend(one.version.timed)
                    settled.add(status.student)
        record.sync()
    return len(settled)


def _filled(table: Table, row: int, *columns: str | None) -> bool:
    return any(table.cell(row, column).strip("-") for column in columns)


def _students(
    assignment: Assignment, table: Table, rows: list[int], remarks: Remarks
) -> dict[int, str]:
    """The student whom each row is about."""
    directory, students = Directory(known_people(assignment).values()), {}
    column = directory.student_column(table)
    for row in rows:
        found = [person.student for person in directory.in_cell(table, row, column)]
        if len(found) == 1:
            students[row] = found[0]
        else:
            why = f"It could be {' or '.join(found)}." if found else "No student is known by that."
            remarks.append((f"{table.cell(row, column)} (row {row + 1})", why))
    if not students:
        raise CourseError(
            f"No row of {table.path.name} has both a value and a known student. Collect the work "
            "first, and use the ids that `course status ASSIGNMENT --all` shows."
        )
    return students


def _values(
    table: Table, column: str | None, keys: dict[int, tuple[str, str]], read: Callable[[str], Value]
) -> dict[tuple[str, str], Value]:
    values: dict[tuple[str, str], Value] = {}
    for row, key in keys.items():
        if _filled(table, row, column):
            try:
                value = read(table.cell(row, column))
            except CourseError as error:
                raise CourseError(f"{table.where(row)}: {error}") from None
            if values.setdefault(key, value) != value:
                raise CourseError(f"{table.where(row)} gives {key[0]} a second, different value.")
    return values


def _read_extension(text: str, zone: ZoneInfo, day_first: bool | None) -> TomlExtension:
    if days := DAYS.fullmatch(plain(text)):
        number = float(days[1].replace(",", "."))
        return int(number) if number.is_integer() else number
    if plain(text) == WAIVED:
        return WAIVED
    try:
        return read_clock(text, zone, day_first, whole_day=True)
    except CourseError as error:
        raise CourseError(f"{error} A number of days or '{WAIVED}' will also do.") from None


def _with_longer_extensions(assignment: Assignment, given: dict[str, TomlExtension]) -> list[str]:
    """Gives the students to whom the settings may allow more time than the given extension."""
    deadlines = ClassRecord(assignment).rules.deadlines
    stored = deadlines.policy.extensions.get(assignment.name, {})
    students = []
    for student, value in given.items():
        if student in stored and deadlines.could_shorten(as_extension(value), stored[student]):
            students.append(student)
    return students


def _record_time(folder: StudentFolder, number: str, clock: datetime) -> None:
    """For the attempt of this number, or else the latest. Raises CourseError if it is in doubt."""
    chosen = [attempt for attempt in folder.attempts if str(attempt.number) == number]
    if number and not chosen:
        raise CourseError(f"They have no attempt {number}.")
    attempt = (chosen or folder.attempts)[-1]
    if not number and folder.versions[1:] and any(v.timed.order_unknown for v in folder.versions):
        raise CourseError(f"They have several attempts. Say which in a column '{ATTEMPT_HEADING}'.")
    earlier = [
        one.clock for one in folder.attempts if one.name not in (attempt.name, attempt.time_of)
    ]
    if not number and clock in earlier and attempt.clock != clock:
        raise CourseError("That is the time of an earlier attempt. The file may be out of date.")
    folder.set_time(attempt, clock)
