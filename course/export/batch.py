"""Exporting an assignment's grades or the term's."""

from pathlib import Path

from course.export.people import recipients
from course.export.saving import check_target, save
from course.export.table import grade_table
from course.export.term import read_term
from course.export.upload import ExportSummary, make_upload
from course.feedback.freshness import refresh_reports
from course.lms.groups import read_groups_file
from course.lms.systems import read_sheet
from course.lms.tables import BOM, encoding_of
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.roster import known_people, learn_from_sheet, main_lms, store_groups
from course.store.record import ClassRecord

TEXT_ENDINGS = (".csv", ".tsv", ".txt")


def export(
    assignment: Assignment,
    to: Path,
    into: Path | None = None,
    column: str | None = None,
    groups: Path | None = None,
    drafts: bool = False,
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
        lms = main_lms(assignment)
        sheet = read_sheet(into) if into else None
        if groups and not store_groups(assignment, read_groups_file(groups), lms):
            raise CourseError(f"No group in {groups.name} has handed anything in.")
        advice = learn_from_sheet(assignment, sheet) if sheet else []
        record = ClassRecord(assignment)
        refresh_reports(assignment, record.refresh_tables())
        record.warn_of_strangers()
        everyone, known = recipients(assignment), known_people(assignment)
    statuses = [one.status for one in everyone]
    if sheet:
        people = {one.status.student: known[one.status.student] for one in everyone if one.has_work}
        by_student = {status.student: status for status in statuses}
        content, outcome = make_upload(sheet, assignment, people, by_student, column, drafts)
        outcome.remarks += advice
    else:
        content = (BOM + grade_table(assignment, statuses)).encode()  # Excel needs it for accents
        blank = [(one.name, str(one.state), one.reason) for one in statuses if one.grade is None]
        outcome = ExportSummary(len(statuses) - len(blank), lms.name, blank=blank)
    save(to, content)
    outcome.concerns = [
        (one.name, text) for one in statuses for text in one.concerns if text not in one.reason
    ]
    return outcome


def export_term(course: Course, to: Path) -> ExportSummary:
    """Write every assignment's grades and the totals to `to`, as plain CSV."""
    check_target(course, to, *TEXT_ENDINGS)
    with course.lock():
        term = read_term(course)
    save(to, BOM + term.as_csv())
    blank = [(row.name, "no total", note) for row in term.rows if (note := term.note(row))]
    return ExportSummary(len(term.rows) - len(blank), blank=blank, remarks=term.remarks())
