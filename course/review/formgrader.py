"""Repairs nbgrader's own marking pages, the formgrader. `nbgrader_config.py` calls `repair`.

The formgrader writes names and ids into its pages unescaped, goes on showing marks that have since
changed and saves them back, shows missing work as blank, and would leave our reports out of date.
It has no setting for any of this, so some methods of its request handlers are replaced.
"""

import json
import re
from contextlib import suppress
from functools import cache
from html import escape
from typing import Any
from urllib.parse import quote

from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseHandler

from course.feedback.pages import templates
from course.feedback.refresh import BackgroundRefresher
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import State, StudentStatus
from course.review.formgrader_saves import ROW_FINDERS, course_of_handler, refuse_stale_saves
from course.store.record import ClassRecord

RESOURCES_TO_ESCAPE = ("student", "first_name", "last_name", "notebook_path")
UNSAFE_IN_ID = re.compile(r'[<>&"\\\s]')
# These handlers save a score, a comment or a flag. Each is given with the Gradebook method that
# finds, by its id, the row that was saved.
MARKING_HANDLERS = ROW_FINDERS | {
    apihandlers.FlagSubmissionHandler: "find_submission_notebook_by_id"
}
SUBMISSION_LIST_HANDLERS = (
    apihandlers.SubmissionCollectionHandler,
    apihandlers.SubmittedNotebookCollectionHandler,
)
original_render = BaseHandler.render


@cache
def refresher_for(course: Course, assignment_name: str) -> BackgroundRefresher:
    """Returns the one object in this process that rewrites the assignment's reports."""
    return BackgroundRefresher(course, assignment_name)


def current_statuses(
    handler: BaseHandler, assignment_name: str, students: list[str] | None
) -> dict[str, StudentStatus]:
    """Returns the statuses of these students (None means all), and updates nbgrader's tables.

    There are none for an assignment that `course` cannot read.
    """
    try:
        assignment = Assignment.load(course_of_handler(handler), assignment_name)
        statuses = ClassRecord(assignment).refresh_tables(students)
    except CourseError:
        return {}
    return {status.student: status for status in statuses}


def remark_on_score(status: StudentStatus | None) -> str:
    """Returns what nbgrader's bare score does not tell, such as that the work is late."""
    if status is None:
        return ""
    remarks = []
    if status.outdated:
        remarks.append("changed since grading")
    elif status.state not in (State.GRADED, State.UNMARKED):
        remarks.append(f"{status.state}, so no grade")  # formgrader.js looks for "no grade"
    if status.lateness.remark:
        remarks.append(status.lateness.remark)
    if status.grade is not None and status.penalty:
        remarks.append(f"late penalty {status.penalty:g}, final grade {status.grade:g}")
    elif status.grade is None and status.lateness.cost:
        remarks.append(f"late penalty up to {status.lateness.cost:g}")
    return "; ".join(remarks)


def with_our_additions(page: str, status: StudentStatus | None = None, notebook: str = "") -> str:
    """Adds our script to a formgrader page, and our notices if it shows a student's notebook."""
    template = templates("course.review").get_template("formgrader.html")
    additions = template.render(status=status, notebook=notebook, remark=remark_on_score(status))
    before, closing_tag, after = page.rpartition("</body>")
    return f"{before}{additions}{closing_tag}{after}"


class EscapingExporter:
    """Wraps the nbconvert exporter with which the formgrader turns a notebook into a page."""

    def __init__(self, handler: BaseHandler) -> None:
        self.handler = handler
        self.original_exporter = handler.settings["nbgrader_exporter"]

    def from_filename(self, filename: str, resources: dict[str, Any]) -> Any:
        """Returns the page and its resources as nbconvert does, with names escaped and notices."""
        escaped = dict(resources)
        for key in RESOURCES_TO_ESCAPE:
            if resources[key]:
                escaped[key] = escape(resources[key])
        page, page_resources = self.original_exporter.from_filename(filename, resources=escaped)

        student = resources["student"]
        statuses = current_statuses(self.handler, resources["assignment_id"], [student])
        page = with_our_additions(page, statuses.get(student), resources["notebook_id"])
        return page, page_resources


def render_with_safe_id(handler: BaseHandler, name: str, **values: Any) -> str:
    """Replaces the handlers' `render`, which makes every page that does not show a notebook."""
    if "student_id" in values:
        # The id lands in HTML and in a script that builds addresses, and %-escapes suit both.
        values["student_id"] = UNSAFE_IN_ID.sub(lambda match: quote(match[0]), values["student_id"])
    page = original_render(handler, name, **values)
    return with_our_additions(page)


def write_with_remarks(handler: BaseHandler, chunk: str) -> None:
    """Replaces a handler's `write`, and adds a `remark` to each row in a list of submissions."""
    if handler.get_status() == 200:
        rows = json.loads(chunk)
        assignment_name = handler.path_args[0]
        statuses = current_statuses(handler, assignment_name, None)
        for row in rows:
            row["remark"] = remark_on_score(statuses.get(row["student"]))
        chunk = json.dumps(rows)
    BaseHandler.write(handler, chunk)


def import_saved_mark(handler: BaseHandler, gradebook: Any) -> None:
    """Copies the mark that this request saved from nbgrader's tables into our own record."""
    find_row = getattr(gradebook, MARKING_HANDLERS[type(handler)])
    submission = find_row(*handler.path_args).assignment  # nbgrader's SubmittedAssignment
    course = course_of_handler(handler)
    with suppress(CourseError):  # the next command that can read the source imports it
        record = ClassRecord(Assignment.load(course, submission.name))
        with record.deciding([submission.student_id]):
            pass  # opening this transaction imports whatever has changed in nbgrader's tables
    refresher_for(course, submission.name).marks_changed([submission.student_id])


def after_each_request(handler: BaseHandler) -> None:
    """Replaces the handlers' `on_finish`, and follows up a saved mark or a new due date."""
    gradebook = handler.settings["nbgrader_gradebook"]
    if gradebook is None:
        return
    has_saved = handler.request.method != "GET" and handler.get_status() == 200
    if has_saved and type(handler) in MARKING_HANDLERS:
        import_saved_mark(handler, gradebook)
    elif has_saved and type(handler) is apihandlers.AssignmentHandler:
        assignment_name = handler.path_args[0]
        refresher_for(course_of_handler(handler), assignment_name).marks_changed([])
    # SQLAlchemy would otherwise go on showing rows that another process has changed since.
    gradebook.db.expire_all()


def repair() -> None:
    """Applies the repairs to this process, for good. Calling it again changes nothing."""
    BaseHandler.render = render_with_safe_id
    BaseHandler.on_finish = after_each_request
    BaseHandler.exporter = property(EscapingExporter)
    for handler_class in SUBMISSION_LIST_HANDLERS:
        handler_class.write = write_with_remarks
    refuse_stale_saves()
