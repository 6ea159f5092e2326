"""Exporting an assignment's grades or the term's."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from course.export.people import Recipient, recipients
from course.export.saving import check_target, save
from course.export.summary import ExportSummary, LeftOut
from course.export.table import grade_table
from course.export.term import read_term
from course.export.upload import GradeUpload
from course.feedback.refresh import refresh_reports
from course.lms.groups import read_groups_file
from course.lms.systems import lms_named, read_sheet
from course.lms.tables import BOM, encoding_of
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.namesakes import learn_who_is_who
from course.roster import find_students, learn_from_sheet, store_groups
from course.store.attempts import receipts_of
from course.store.record import ClassRecord

TEXT_ENDINGS = (".csv", ".tsv", ".txt")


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
    """Write the grades to `to`: as plain CSV, or for the LMS whose gradebook file is `into`.

    `column` names the LMS's column, and `groups` is a CSV of who is in which group.
    `overwrite` also replaces grades that people gave in the LMS: all, or those of `students`.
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
    is_xls = into and encoding_of(into) == "utf-16"
    check_target(course, to, *([".xls"] if is_xls else TEXT_ENDINGS))
    if to.resolve() in (path.resolve() for path in (into, groups) if path):
        raise CourseError(f"{to.name} is also a file to read. Give --to another name.")
    with course.lock():
        sources = Counter(receipt.lms for receipt in receipts_of(assignment).values())
        lms = lms_named(max(sources, key=sources.__getitem__, default=""))
        sheet = read_sheet(into, course) if into else None
        if groups and not store_groups(assignment, read_groups_file(groups), lms):
            raise CourseError(f"No group in {groups.name} has handed anything in.")
        advice = []
        if sheet:
            learn_who_is_who(assignment, sheet)
            advice = learn_from_sheet(assignment, sheet)
        record = ClassRecord(assignment)
        refresh_reports(assignment, record.refresh_tables())
        record.warn_of_strangers()
        everyone = recipients(record)
        statuses = [one.status for one in everyone]
        if sheet:
            overwritten = _overwritten(record, everyone, students) if overwrite else set()
            upload = GradeUpload(sheet, record, everyone, column, drafts, overwritten)
            upload.write(to)
            outcome = upload.summary
            outcome.remarks += advice
        else:
            save(to, BOM + grade_table(assignment, statuses))  # Excel needs the mark for accents
            blank = [
                LeftOut(one.name, one.state, one.reason) for one in statuses if one.grade is None
            ]
            outcome = ExportSummary(len(statuses) - len(blank), lms.name, blank=blank)
    outcome.concerns = [
        (one.name, text) for one in statuses for text in one.concerns if text not in one.reason
    ]
    return outcome


def _overwritten(record: ClassRecord, everyone: list[Recipient], named: Sequence[str]) -> set[str]:
    """Gives the students who are named, or everyone if nobody is. A team stands for its members."""
    if not named:
        return {one.person.student for one in everyone}
    students = set(find_students([record.assignment], named))
    for team in students - record.holders.keys():
        students.update(member.student for member in record.groups.members.get(team, []))
    return students


def export_term(course: Course, to: Path) -> ExportSummary:
    """Write every assignment's grades and the totals to `to`, as plain CSV."""
    check_target(course, to, *TEXT_ENDINGS)
    with course.lock():
        term = read_term(course)
    save(to, BOM + term.as_csv())
    blank = [LeftOut(row.name, "no total", note) for row in term.rows if (note := term.note(row))]
    return ExportSummary(len(term.rows) - len(blank), blank=blank, remarks=term.remarks())
