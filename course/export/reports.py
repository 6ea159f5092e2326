"""Packs the students' feedback reports into a zip for the LMS: `course export --feedback`."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from course.export.saving import check_export_path, write_export
from course.model.assignment import Assignment
from course.model.folder import REPORT_FILE
from course.roster.students import dropped_students
from course.store.attempts import receipts_of
from course.store.groups import load_groups
from course.text.terminal import say


def pack_feedback(assignment: Assignment, to: Path) -> int:
    """Brings the reports up to date and zips them into the file `to`. Returns how many it holds."""
    from course.feedback.write import write_feedback  # slow to import

    check_export_path(assignment.course, to, [".zip"])
    packed = io.BytesIO()
    with assignment.course.lock(), ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        write_feedback(assignment)
        _add_reports(archive, assignment)
        count = len(archive.namelist())
    write_export(to, packed.getvalue())
    return count


def _add_reports(archive: ZipFile, assignment: Assignment) -> None:
    """Adds each report to the zip, under a name from which the LMS can tell whose it is."""
    course = assignment.course
    groups = load_groups(course, assignment.name)
    folders_of_dropped = groups.idle_folders(dropped_students(course))
    for student, receipt in receipts_of(assignment).items():
        if student in folders_of_dropped:
            continue
        report = course.feedback(student, assignment.name) / REPORT_FILE
        if student in groups.clashing:
            # This is a group whose number in Moodle is a participant's too.
            say(
                f"Upload {report.relative_to(course.root)} by hand. From the zip, an older "
                f"Moodle would give it to Participant {receipt.lms_id}."
            )
            continue
        is_group_without_members = groups.members.get(student) == []
        if report.exists() and not is_group_without_members:
            # The label is what the names of the student's files began with in the download.
            label = receipt.label or f"{student}_"
            archive.writestr(f"{label}feedback.html", report.read_bytes())
