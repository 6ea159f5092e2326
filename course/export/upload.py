"""Which rows of the LMS's gradebook file get a grade."""

from dataclasses import dataclass, field

from course.lms.people import Person
from course.lms.sheet import Sheet
from course.lms.tables import number, plain
from course.model.assignment import Assignment
from course.model.status import State, StudentStatus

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
    assignment: Assignment,
    people: dict[str, Person],
    statuses: dict[str, StudentStatus],
    wanted: str | None,
    with_drafts: bool,
) -> tuple[bytes, ExportSummary]:
    """The file to upload, with the grades of `people` in the column `wanted` or the assignment's.

    Raises CourseError if that column or its points are unclear.
    """
    column = sheet.grade_column(assignment.name, wanted)
    outcome = ExportSummary(lms=sheet.lms, column=sheet.headings[column])
    points, total = sheet.points(column), assignment.points
    if points is None:
        outcome.remarks.append(
            f"The file gives no points, so the grades are out of {number(total)}."
        )
    elif points != total:
        outcome.remarks.append(f"Scaled from {number(total)} points to {number(points)}.")
    matching = sheet.match(people)
    outcome.unmatched = [(one, people[one].name, why) for one, why in matching.unmatched.items()]
    if not matching.owners and not any(listed.name for listed in sheet.people.values()):
        outcome.remarks.append("The file has no names to match by. Export it with them.")
    grades = {}
    for row, listed in sheet.people.items():
        who = listed.name or listed.lms_id or max(listed.other_ids)
        old = sheet.cell(row, column)
        status = statuses.get(matching.owners.get(row, ""))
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
            grades[row] = status.grade * points / total if points and total else status.grade
            if sheet.caps_grades and points and round(grades[row], 2) > points:
                outcome.remarks.append(
                    f"{who} gets {number(points)}: {sheet.lms} skips anything above."
                )
                grades[row] = points
            continue
        if old:
            why = f"{why} The LMS's '{old}' stays.".strip()
        outcome.blank.append((who, state, why))
    outcome.written = len(grades)
    return sheet.upload(column, grades), outcome
