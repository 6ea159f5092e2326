"""Exports one assignment's grades or the whole term's, which is what `course export` does.

An assignment's grades go into a plain CSV file (`table.py`), or into a file for the LMS to import
(`upload.py`). That one is made from the LMS's own gradebook, which is a CSV file.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from course.export.people import Recipient, recipients
from course.export.saving import check_export_path, write_export
from course.export.summary import ExportSummary, StudentConcern, UngradedStudent
from course.export.table import format_grade_table
from course.export.term import read_term
from course.export.upload import GradeUpload
from course.feedback.refresh import refresh_reports
from course.lms.base import Lms
from course.lms.groups import read_groups_file
from course.lms.systems import lms_named, read_lms_gradebook
from course.lms.tables import BYTE_ORDER_MARK, encoding_of
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import StudentStatus
from course.namesakes import separate_namesakes_in_gradebook
from course.roster.groups import store_groups_from_file
from course.roster.lms_gradebook import store_groups_and_extensions
from course.roster.students import find_students
from course.store.attempts import receipts_of
from course.store.record import ClassRecord

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")


def export(
    assignment: Assignment,
    to: Path,
    into: Path | None = None,
    column: str | None = None,
    groups: Path | None = None,
    drafts: bool = False,
    overwrite: bool = False,
    students: Sequence[str] = (),
) -> ExportSummary:
    """Writes the grades to `to`: as plain CSV, or for the LMS whose gradebook file is `into`.

    `column` names the LMS's column, and `groups` is a CSV of who is in which group. With `drafts`,
    work that was uploaded but not handed in gets its grade too. `overwrite` also replaces grades
    that people gave in the LMS: all of them, or those of `students`.

    Raises CourseError, and writes nothing, if one of the files cannot be used.
    """
    course = assignment.course
    if column and not into:
        raise CourseError("--column names a column of the file given with --into.")
    if students and not (overwrite and into):
        raise CourseError(
            f"'{students[0]}' is one word too many. Students can be named only after --overwrite, "
            "in an export with --into."
        )
    _check_file_to_write(course, to, into, groups)

    with course.lock():
        lms = _commonest_lms(assignment)
        lms_gradebook = read_lms_gradebook(into, course) if into else None
        if groups and not store_groups_from_file(assignment, read_groups_file(groups), lms):
            raise CourseError(f"No group in {groups.name} has handed anything in.")
        advice = []
        if lms_gradebook:
            separate_namesakes_in_gradebook(assignment, lms_gradebook)
            advice = store_groups_and_extensions(assignment, lms_gradebook)
        record = ClassRecord(assignment)
        refresh_reports(assignment, record.refresh_tables())
        record.warn_of_mistyped_ids()
        everyone = recipients(record)
        statuses = [recipient.status for recipient in everyone]
        if lms_gradebook:
            to_overwrite = set()
            if overwrite:
                to_overwrite = _students_to_overwrite(record, everyone, students)
            upload = GradeUpload(lms_gradebook, record, everyone, column, drafts, to_overwrite)
            upload.write(to)
            summary = upload.summary
            summary.remarks += advice
        else:
            summary = _export_plain_table(assignment, statuses, lms, to)
    summary.concerns = _list_concerns(statuses)
    return summary


def export_term(course: Course, to: Path) -> ExportSummary:
    """Writes every assignment's grades and the totals to `to`, as plain CSV."""
    check_export_path(course, to, TEXT_SUFFIXES)
    with course.lock():
        term = read_term(course)
    _write_for_spreadsheet(to, term.to_csv())
    without_total = []
    for row in term.rows:
        reason = term.why_no_total(row)
        if reason:
            without_total.append(UngradedStudent(row.name, "no total", reason))
    written = len(term.rows) - len(without_total)
    return ExportSummary(written, blank=without_total, remarks=term.remarks())


def _check_file_to_write(course: Course, to: Path, into: Path | None, groups: Path | None) -> None:
    """Raises CourseError unless `to` is a fit name for the export, and neither file to read."""
    # The upload has the encoding of the LMS's file, and only an .xls file is read as UTF-16.
    if into and encoding_of(into) == "utf-16":
        check_export_path(course, to, [".xls"])
    else:
        check_export_path(course, to, TEXT_SUFFIXES)
    for path in (into, groups):
        if path and path.resolve() == to.resolve():
            raise CourseError(f"{to.name} is also a file to read. Give --to another name.")


def _commonest_lms(assignment: Assignment) -> Lms:
    """Returns the LMS that most of the assignment's work was collected from."""
    counts = Counter(receipt.lms for receipt in receipts_of(assignment).values())
    name = max(counts, key=lambda name: counts[name], default="")
    return lms_named(name)


def _students_to_overwrite(
    record: ClassRecord, everyone: list[Recipient], named: Sequence[str]
) -> set[str]:
    """Returns the students who are named, or everyone if nobody is.

    A group's id stands for its members.
    """
    if not named:
        return {recipient.person.student for recipient in everyone}
    students = set(find_students([record.assignment], named))
    # A member stands only for themselves, even if the group's work is in their folder.
    possible_groups = students - record.groups.member_ids
    for group in possible_groups:
        members = record.groups.members.get(group, [])
        students.update(member.student for member in members)
    return students


def _export_plain_table(
    assignment: Assignment, statuses: list[StudentStatus], lms: Lms, to: Path
) -> ExportSummary:
    """Writes the assignment's grades to `to` as plain CSV, and lists who has none."""
    _write_for_spreadsheet(to, format_grade_table(assignment, statuses))
    ungraded = []
    for status in statuses:
        if status.grade is None:
            ungraded.append(UngradedStudent(status.name, status.state, status.reason))
    return ExportSummary(len(statuses) - len(ungraded), lms.name, blank=ungraded)


def _write_for_spreadsheet(to: Path, csv_text: str) -> None:
    """Writes CSV text with the byte order mark that Excel needs to read accents."""
    write_export(to, BYTE_ORDER_MARK + csv_text)


def _list_concerns(statuses: list[StudentStatus]) -> list[StudentConcern]:
    """Lists what a person should look at, except what the reason for a student's state has said."""
    concerns = []
    for status in statuses:
        for text in status.concerns:
            if text not in status.reason:
                concerns.append(StudentConcern(status.name, text))
    return concerns
