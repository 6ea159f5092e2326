"""Which rows of the LMS's gradebook file get a grade."""

from dataclasses import dataclass, field

from course.export.people import Recipient
from course.lms.sheet import Sheet, read_number
from course.lms.tables import number, plain
from course.model.status import State
from course.roster import known_people
from course.store.decisions import exported_row, read_exported, save_decisions
from course.store.gradebook import open_gradebook, transaction
from course.store.record import ClassRecord

EXCUSED = ("ex", "excused", "exempt")


@dataclass
class ExportSummary:
    """What an export wrote, and whom it left out."""

    written: int = 0
    lms: str = ""  # the one that the file is for
    column: str = ""
    blank: list[tuple[str, str, str]] = field(default_factory=list)  # who, their state, and why
    unmatched: list[tuple[str, str, str]] = field(default_factory=list)  # id, name, and why
    concerns: list[tuple[str, str]] = field(default_factory=list)  # who, and what else to know
    remarks: list[str] = field(default_factory=list)


def make_upload(
    sheet: Sheet,
    record: ClassRecord,
    everyone: list[Recipient],
    wanted: str | None,
    with_drafts: bool,
    overwrite: bool,
) -> tuple[bytes, ExportSummary]:
    """The file to upload, with the grades in the column `wanted` or the assignment's.

    They are noted as exported. Raises CourseError if that column or its points are unclear.
    """
    assignment = record.assignment
    column = sheet.grade_column(assignment.name, wanted)
    outcome = ExportSummary(lms=sheet.lms, column=sheet.headings[column])
    points, total = sheet.points(column), assignment.points
    if points is None:
        outcome.remarks.append(
            f"The file gives no points, so the grades are out of {number(total)}."
        )
    elif points != total:
        outcome.remarks.append(f"Scaled from {number(total)} points to {number(points)}.")
    people = {one.person.student: one.person for one in everyone if one.has_work}
    statuses = {one.person.student: one.status for one in everyone}
    matching = sheet.match(people)
    outcome.unmatched = [(one, people[one].name, why) for one, why in matching.unmatched.items()]
    if not matching.owners and not any(listed.name for listed in sheet.people.values()):
        outcome.remarks.append("The file has no names to match by. Export it with them.")
    with open_gradebook(record.course) as db:
        exported = read_exported(db, assignment.name)

    def scaled(grade: float) -> float:
        if points and total:
            grade = grade * points / total
        return round(grade, 2)

    grades, passed_over = {}, _rows_of_dropped(sheet, record) - matching.doubtful
    for row, listed in sheet.people.items():
        if row in passed_over:
            continue
        who, old = listed.name or listed.lms_id or max(listed.other_ids), sheet.grade(row, column)
        student = matching.owners.get(row, "")
        status = statuses.get(student)
        if status is None and row in matching.doubtful:
            state, why = "not matched", "Whose row this is, is not certain."
        elif sheet.is_draft(row) and not with_drafts:
            state, why = "draft", "It was not handed in. To count it, add --drafts."
        elif status is None:
            state, why = State.MISSING, "No work was found for this row."
        elif status.grade is None or plain(old) in EXCUSED:
            state, why = status.state, status.reason
        elif sheet.is_locked(row):
            state, why = "locked", f"{sheet.lms} would pass over a new grade. Unlock it there."
        else:
            grade, theirs = scaled(status.grade), read_number(old)
            if sheet.caps_grades and points and grade > points:
                outcome.remarks.append(
                    f"{who} gets {number(points)}: {sheet.lms} skips anything above."
                )
                grade = points
            if overwrite or not old or theirs == grade or (student, theirs) in exported:
                grades[row] = grade
                continue
            state, why = "changed in the LMS", f"To send {number(grade)} instead, add --overwrite."
        if old:
            why = f"The LMS's '{old}' stays. {why}".strip()
        outcome.blank.append((who, state, why))
    outcome.written = len(grades)
    with open_gradebook(record.course) as db, transaction(db):
        rows = [exported_row(matching.owners[row], grade) for row, grade in grades.items()]
        save_decisions(db, assignment.name, rows)
    return sheet.upload(column, grades), outcome


def _rows_of_dropped(sheet: Sheet, record: ClassRecord) -> set[int]:
    if not record.dropped:
        return set()
    owners = sheet.match(known_people(record.assignment)).owners
    return {row for row, student in owners.items() if student in record.dropped}
