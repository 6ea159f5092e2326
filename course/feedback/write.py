"""Writes the students' reports into `feedback/`, and the class report. This is `course feedback`.

nbgrader's exchange is the shared folder through which it can collect work and return feedback.
If the class uses it, each report also gets the files that the exchange looks for.
"""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from secrets import token_hex
from urllib.parse import quote

from course.feedback.exercises import EMPTY_RESULT, ExerciseWork, work_by_exercise
from course.feedback.freshness import class_report_digest, class_report_path, student_report_digest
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


def class_uses_exchange(assignment: Assignment, statuses: Sequence[StudentStatus]) -> bool:
    """Returns whether any student's work came in through nbgrader's exchange."""
    for status in statuses:
        submitted = assignment.course.submitted(status.student, assignment.name)
        if (submitted / EXCHANGE_SECRET).exists():
            return True
    return False


def files_for_exchange(submitted: Path, page: str) -> dict[str, str | bytes]:
    """Returns, by name, the files that the exchange needs to return a report to a student.

    It looks for a page named after each notebook, and for the submission's secret and time.
    """
    files: dict[str, str | bytes] = {}
    for notebook in submitted.glob("*.ipynb"):
        files[f"{notebook.stem}.html"] = page

    # Work that was put in by hand lacks these, and that would stop `nbgrader release_feedback`.
    defaults = {EXCHANGE_SECRET: token_hex(), TIMESTAMP_FILE: ""}
    for name, default in defaults.items():
        path = submitted / name
        files[name] = path.read_bytes() if is_plain_file(path) else default
    return files


def delete_pages(folder: Path, keep: Collection[str] = ()) -> None:
    """Deletes the HTML files in a student's feedback folder, except those named in `keep`."""
    for page in folder.glob("*.html"):
        if page.name not in keep:
            page.unlink(missing_ok=True)


def save_report(assignment: Assignment, student: str, page: str, uses_exchange: bool) -> None:
    """Writes a student's report in place of any earlier pages, with the files for the exchange."""
    files: dict[str, str | bytes] = {}
    if uses_exchange:
        submitted = assignment.course.submitted(student, assignment.name)
        files = files_for_exchange(submitted, page)
    files[REPORT_FILE] = page

    folder = assignment.course.feedback(student, assignment.name)
    delete_pages(folder, keep=files)
    for name, content in files.items():
        write_atomically(folder / name, content)


def current_result(status: StudentStatus) -> Result:
    """Returns the grader's result, or an empty one if the work or the tests have changed since."""
    if status.run is None:  # `status.result` would still give that of an outdated run
        return EMPTY_RESULT
    return status.result or EMPTY_RESULT


def exercises_to_show(
    assignment: Assignment, status: StudentStatus, result: Result
) -> list[ExerciseWork]:
    """Returns the student's work by exercise, or nothing if there are no current scores.

    A student can have a grade although nothing was graded, as when a TA gave 0 for missing work.
    """
    has_current_scores = status.run is not None and bool(status.assessment.scores)
    if status.grade is None and not has_current_scores:
        return []
    return work_by_exercise(assignment, status.assessment, result, status.rules.rubrics)


def link_from_class_report(report: Path, course_root: Path) -> str:
    """Returns the relative address of a student's report, or "" if there is no such file."""
    if not report.exists():
        return ""
    return "../" + quote(report.relative_to(course_root).as_posix())


def write_reports(
    assignment: Assignment, statuses: Sequence[StudentStatus], students: Collection[str] | None
) -> list[Path]:
    """Writes the reports of `students` (None means all) and the class report, and returns them.

    `statuses` are those of the whole class. The caller holds the course's lock.
    """
    course = assignment.course
    uses_exchange = class_uses_exchange(assignment, statuses)
    digests = {status.student: student_report_digest(status) for status in statuses}
    report_template = templates().get_template("report.html")
    summary = ClassSummary(assignment)
    written = []

    statuses_to_visit: Iterable[StudentStatus] = statuses
    if students is None:
        statuses_to_visit = with_progress("Reports", statuses)
    for status in statuses_to_visit:
        result = current_result(status)
        exercises = exercises_to_show(assignment, status, result)
        report = course.feedback(status.student, assignment.name) / REPORT_FILE
        if not status.handed_in:
            delete_pages(report.parent)
        elif students is None or status.student in students:
            page = report_template.render(
                assignment=assignment,
                status=status,
                exercises=exercises,
                content_digest=digests[status.student],
            )
            save_report(assignment, status.student, page, uses_exchange)
            written.append(report)
        summary.add_student(status, exercises, result, link_from_class_report(report, course.root))

    class_template = templates().get_template("class.html")
    page = class_template.render(
        assignment=assignment,
        summary=summary,
        content_digest=class_report_digest(statuses, digests),
    )
    class_report = class_report_path(course, assignment.name)
    write_atomically(class_report, page)
    return [*written, class_report]


def write_feedback(assignment: Assignment, students: Collection[str] | None = None) -> list[Path]:
    """Writes a report for each of `students` (by default all) who handed in, and the class report.

    Returns their paths, with the class report last. Raises CourseError if nobody has handed in.
    """
    with assignment.course.lock():
        statuses = student_statuses(assignment)
        if students is None and not any(status.handed_in for status in statuses):
            raise CourseError(f"Nobody has handed in '{assignment.name}' yet.")
        return write_reports(assignment, statuses, students)
