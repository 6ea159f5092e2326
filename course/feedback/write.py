"""Writing the reports, and keeping those already written in step with the gradebook."""

from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from course.assignment import Assignment
from course.digests import TIMESTAMP_FILE
from course.errors import CourseError
from course.feedback.exercises import exercises
from course.feedback.pages import templates
from course.feedback.summary import Summary
from course.files import write_atomically
from course.folder import Course
from course.standing import standings

REPORT_FILE = "report.html"
SECRET_FILE = "submission_secret.txt"


def class_report(course: Course, assignment: str) -> Path:
    """Outside `feedback/`, all of which may be handed to students."""
    return course.root / "autograded" / f"{assignment}-class-report.html"


def exchange_files(submitted: Path, page: str) -> dict[str, str | bytes]:
    """nbgrader's exchange finds feedback by a submission's secret and its notebooks' names."""
    receipts = [submitted / SECRET_FILE, submitted / TIMESTAMP_FILE]
    if not all(path.is_file() and not path.is_symlink() for path in receipts):
        return {}
    copies = {f"{notebook.stem}.html": page for notebook in submitted.glob("*.ipynb")}
    return {**copies, **{path.name: path.read_bytes() for path in receipts}}


def save_report(assignment: Assignment, student: str, page: str) -> Path:
    folder = assignment.course.feedback(student, assignment.name)
    files = exchange_files(assignment.course.submitted(student, assignment.name), page)
    files[REPORT_FILE] = page
    for earlier in folder.glob("*.html"):
        if earlier.name not in files:
            earlier.unlink(missing_ok=True)
    for name, content in files.items():
        write_atomically(folder / name, content)
    return folder / REPORT_FILE


def write_feedback(assignment: Assignment, students: Collection[str] | None = None) -> list[Path]:
    """The report of each of `students` (by default all) who handed in, then the class report."""
    course, summary, written = assignment.course, Summary(assignment), []
    with course.lock():
        for standing in standings(assignment):
            student, entry, result = standing.student, standing.entry, standing.result
            current = entry and result and not standing.outdated
            work = exercises(assignment, entry, result) if entry and result and current else []
            if (current or standing.outdated) and (students is None or student in students):
                template = templates().get_template("report.html")
                page = template.render(assignment=assignment, standing=standing, exercises=work)
                written.append(save_report(assignment, student, page))
            report = course.feedback(student, assignment.name) / REPORT_FILE
            link = f"../{quote(report.relative_to(course.root).as_posix())}"
            summary.add(standing, work, link if report.exists() else "")
        if students is None and not written:
            raise CourseError(f"Nobody has handed in '{assignment.name}' yet.")
        page = templates().get_template("class.html").render(assignment=assignment, summary=summary)
        write_atomically(class_report(course, assignment.name), page)
    return [*written, class_report(course, assignment.name)]


def refresh_feedback(assignment: Assignment, students: Collection[str] | None = None) -> None:
    """Writes again the reports that had been written before, and no others."""
    course = assignment.course
    if class_report(course, assignment.name).exists():
        students = course.submitters(assignment.name) if students is None else students
        write_feedback(
            assignment,
            {name for name in students if course.feedback(name, assignment.name).is_dir()},
        )
