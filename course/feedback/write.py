"""Writing the reports, and keeping those already written in step with the gradebook."""

from collections.abc import Collection, Sequence
from pathlib import Path
from secrets import token_hex
from urllib.parse import quote

from course.feedback.exercises import exercises
from course.feedback.freshness import class_digest, class_report, report_digest
from course.feedback.pages import templates
from course.feedback.summary import ClassSummary
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.files import is_plain_file, write_atomically
from course.model.folder import EXCHANGE_SECRET, REPORT_FILE, TIMESTAMP_FILE
from course.model.status import StudentStatus
from course.records import Result
from course.store.record import student_statuses
from course.text.terminal import with_progress


def exchange_files(submitted: Path, page: str) -> dict[str, str | bytes]:
    """nbgrader's exchange finds feedback by a submission's secret and its notebooks' names."""
    files: dict[str, str | bytes] = {f"{nb.stem}.html": page for nb in submitted.glob("*.ipynb")}
    # One submission that was put in by hand, with no receipts, would stop `release_feedback`.
    for name, stand_in in {EXCHANGE_SECRET: token_hex(), TIMESTAMP_FILE: ""}.items():
        path = submitted / name
        files[name] = path.read_bytes() if is_plain_file(path) else stand_in
    return files


def save_report(assignment: Assignment, student: str, page: str, uses_exchange: bool) -> Path:
    """Writes a student's page, with the copies that the exchange needs, and gives its path."""
    folder = assignment.course.feedback(student, assignment.name)
    submitted = assignment.course.submitted(student, assignment.name)
    files = exchange_files(submitted, page) if uses_exchange else {}
    files[REPORT_FILE] = page
    for earlier in folder.glob("*.html"):
        if earlier.name not in files:
            earlier.unlink(missing_ok=True)
    for name, content in files.items():
        write_atomically(folder / name, content)
    return folder / REPORT_FILE


def write_reports(
    assignment: Assignment, everyone: Sequence[StudentStatus], students: Collection[str] | None
) -> list[Path]:
    """As `write_feedback`, from statuses at hand. The caller holds the course's lock."""
    course, summary, written = assignment.course, ClassSummary(assignment), []
    secrets = (course.submitted(one.student, assignment.name) / EXCHANGE_SECRET for one in everyone)
    uses_exchange = any(secret.exists() for secret in secrets)
    digests = {status.student: report_digest(status) for status in everyone}
    template = templates().get_template("report.html")
    for status in with_progress("Reports", everyone) if students is None else everyone:
        student, work = status.student, []
        result = (status.run and status.result) or Result(submission_digest="", tests_digest="")
        if status.grade is not None or (status.run and status.sheet.scores):
            work = exercises(assignment, status.sheet, result, status.rules.rubrics)
        report = course.feedback(student, assignment.name) / REPORT_FILE
        if not status.handed_in:
            for page in report.parent.glob("*.html"):
                page.unlink(missing_ok=True)
        elif students is None or student in students:
            shown = {"status": status, "exercises": work, "shows": digests[student]}
            text = template.render(assignment=assignment, **shown)
            written.append(save_report(assignment, student, text, uses_exchange))
        link = f"../{quote(report.relative_to(course.root).as_posix())}"
        summary.add(status, work, result, link if report.exists() else "")
    shown = {"summary": summary, "shows": class_digest(everyone, digests)}
    text = templates().get_template("class.html").render(assignment=assignment, **shown)
    write_atomically(class_report(course, assignment.name), text)
    return [*written, class_report(course, assignment.name)]


def write_feedback(assignment: Assignment, students: Collection[str] | None = None) -> list[Path]:
    """The report of each of `students` (by default all) who handed in, then the class report.

    Raises CourseError if nobody has handed in.
    """
    with assignment.course.lock():
        everyone = student_statuses(assignment)
        if students is None and not any(status.handed_in for status in everyone):
            raise CourseError(f"Nobody has handed in '{assignment.name}' yet.")
        return write_reports(assignment, everyone, students)
