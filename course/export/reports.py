"""Packing the students' reports into a zip for the LMS."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from course.export.saving import check_target, save
from course.model.assignment import Assignment
from course.model.folder import REPORT_FILE
from course.roster import dropped_students
from course.store.attempts import receipts_of
from course.store.groups import load_groups
from course.text.terminal import say


def pack_feedback(assignment: Assignment, to: Path) -> int:
    """Zip each report under the name by which the LMS knows its student. Gives how many."""
    from course.feedback.write import write_feedback  # slow to import

    check_target(assignment.course, to, ".zip")
    course, packed = assignment.course, io.BytesIO()
    with course.lock(), ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        write_feedback(assignment)
        groups = load_groups(course, assignment.name)
        left_out = groups.idle_folders(dropped_students(course))
        for student, receipt in receipts_of(assignment).items():
            if student in left_out:
                continue
            report = course.feedback(student, assignment.name) / REPORT_FILE
            if student in groups.clashing:
                say(
                    f"Upload {report.relative_to(course.root)} by hand. From the zip, an older "
                    f"Moodle would give it to Participant {receipt.lms_id}."
                )
            elif report.exists() and groups.members.get(student) != []:  # a group's earlier work
                name = f"{receipt.label or f'{student}_'}feedback.html"
                archive.writestr(name, report.read_bytes())
        count = len(archive.namelist())
    save(to, packed.getvalue())
    return count
