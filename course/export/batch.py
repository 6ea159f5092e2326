"""Exporting an assignment's grades or the term's."""

from pathlib import Path

from course.collect.groups import read_groups_file, store_groups
from course.collect.layouts import MOODLE
from course.collect.roster import ask_for_groups, learn_from_worksheet
from course.collect.sheet import Sheet, read_sheet
from course.collect.students import main_lms, receipts_of
from course.collect.table import BOM, encoding_of
from course.export.fill import ExportSummary, fill
from course.export.matching import match
from course.export.people import Recipient, recipients
from course.export.saving import check_target, save
from course.export.table import grade_table
from course.export.term import read_term
from course.feedback.freshness import refresh_reports
from course.gradebook.database import open_gradebook
from course.model.assignment import Assignment
from course.model.deadline_copies import record_deadlines
from course.model.errors import CourseError
from course.model.folder import Course

TEXT_ENDINGS = (".csv", ".tsv", ".txt")


def export(
    assignment: Assignment,
    to: Path,
    into: Path | None = None,
    column: str | None = None,
    groups: Path | None = None,
) -> ExportSummary:
    """Write the grades to `to`: as plain CSV, or for the LMS whose gradebook file is `into`.

    `column` names the LMS's column, and `groups` is a CSV of who is in which group.
    Raises CourseError, and writes nothing, if one of the files cannot be used.
    """
    course = assignment.course
    if column and not into:
        raise CourseError("--column names a column of the file given with --into.")
    is_xls = into and encoding_of(into) == "utf-16"
    check_target(course, to, *([".xls"] if is_xls else TEXT_ENDINGS))
    if to.resolve() in (path.resolve() for path in (into, groups) if path):
        raise CourseError(f"{to.name} is also a file to read. Give --to another name.")
    with course.lock():
        receipts = receipts_of(assignment)
        sheet = read_sheet(into, main_lms(receipts)) if into else None
        if groups and not store_groups(assignment, read_groups_file(groups)):
            raise CourseError(f"No group in {groups.name} has handed anything in.")
        if sheet and sheet.format.lms == MOODLE:
            learn_from_worksheet(assignment, sheet)
        with open_gradebook(course) as db:
            record_deadlines(db, assignment)
        refresh_reports(assignment)
        everyone = recipients(assignment)
    statuses = [one.status for one in everyone]
    if sheet:
        content, outcome = _for_lms(assignment, everyone, sheet, column)
        outcome.remarks += ask_for_groups(assignment, sheet, receipts)
    else:
        content = (BOM + grade_table(assignment, statuses)).encode()  # Excel needs it for accents
        blank = [(one.name, str(one.state), one.reason) for one in statuses if one.grade is None]
        outcome = ExportSummary(len(statuses) - len(blank), main_lms(receipts), blank=blank)
    save(to, content)
    outcome.concerns = [
        (one.name, text) for one in statuses for text in one.concerns if text not in one.reason
    ]
    return outcome


def _for_lms(
    assignment: Assignment, everyone: list[Recipient], sheet: Sheet, column: str | None
) -> tuple[bytes, ExportSummary]:
    statuses = {one.status.student: one.status for one in everyone}
    found = match(sheet, everyone)
    owners = {ids: statuses[student] for ids, student in found.owners.items()}
    content, outcome = fill(sheet, assignment, owners, found.doubtful, column)
    if not owners and not any(map(sheet.name, sheet.people)):
        outcome.remarks.append("The file has no names to match by. Export it with them.")
    outcome.unmatched = [(who, statuses[who].name, why) for who, why in found.unmatched.items()]
    return content, outcome


def export_term(course: Course, to: Path) -> ExportSummary:
    """Write every assignment's grades and the totals to `to`, as plain CSV."""
    check_target(course, to, *TEXT_ENDINGS)
    with course.lock():
        term = read_term(course)
    save(to, BOM + term.as_csv())
    blank = [(row.name, "no total", note) for row in term.rows if (note := term.note(row))]
    return ExportSummary(len(term.rows) - len(blank), blank=blank, remarks=term.remarks())
