"""Repairs to nbgrader's formgrader, applied from `nbgrader_config.py`.

It writes names and ids into its pages unescaped, goes on showing marks that have since changed and
saves them back, shows missing work as blank, and would leave written reports stale. It has no
setting for any of this.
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
from course.feedback.refresh import Refresher
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.status import State, StudentStatus
from course.review.stale_pages import FINDERS, course_of, refuse_stale_saves
from course.store.record import ClassRecord

SHOWN = ("student", "first_name", "last_name", "notebook_path")
MARKING = FINDERS | {apihandlers.FlagSubmissionHandler: "find_submission_notebook_by_id"}
LISTS = (apihandlers.SubmissionCollectionHandler, apihandlers.SubmittedNotebookCollectionHandler)
stock_render = BaseHandler.render
refresher = cache(Refresher)


def statuses(handler: BaseHandler, name: str, only: list[str] | None) -> dict[str, StudentStatus]:
    """By student. There are none for an assignment that `course` cannot read."""
    with suppress(CourseError):
        assignment = Assignment.load(course_of(handler), name)
        return {status.student: status for status in ClassRecord(assignment).refresh_tables(only)}
    return {}


def remark(status: StudentStatus) -> str:
    """What nbgrader's bare score does not tell."""
    said = []
    if status.outdated:
        said.append("changed since grading")
    elif status.state not in (State.GRADED, State.UNMARKED):
        said.append(f"{status.state}, so no grade")
    if status.lateness.remark:
        said.append(status.lateness.remark)
    if status.grade is not None and status.penalty:
        said.append(f"late penalty {status.penalty:g}, final grade {status.grade:g}")
    elif status.grade is None and status.lateness.cost:
        said.append(f"late penalty up to {status.lateness.cost:g}")
    return "; ".join(said)


def with_additions(page: str, **values: Any) -> str:
    """A page of the formgrader's, with our script and notice."""
    additions = templates("course.review").get_template("formgrader.html").render(**values)
    before, end, after = page.rpartition("</body>")
    return f"{before}{additions}{end}{after}"


class EscapingExporter:
    """Stands in for the exporter that makes a submission's page."""

    def __init__(self, handler: BaseHandler) -> None:
        self.handler, self.stock = handler, handler.settings["nbgrader_exporter"]

    def from_filename(self, filename: str, resources: dict[str, Any]) -> Any:
        """As nbconvert's: the page and its resources."""
        escaped = {key: escape(resources[key]) for key in SHOWN if resources[key]}
        page, made = self.stock.from_filename(filename, resources=resources | escaped)
        student, notebook = resources["student"], resources["notebook_id"]
        status = statuses(self.handler, resources["assignment_id"], [student]).get(student)
        said = remark(status) if status else ""
        return with_additions(page, status=status, notebook=notebook, remark=said), made


def render(handler: BaseHandler, name: str, **values: Any) -> str:
    """Stands in for the method that makes the other pages."""
    if "student_id" in values:  # it lands in HTML and in a script that builds addresses from it
        values["student_id"] = re.sub(r'[<>&"\\\s]', lambda c: quote(c[0]), values["student_id"])
    return with_additions(stock_render(handler, name, **values), status=None)


def write_list(handler: BaseHandler, chunk: str) -> None:
    """Adds a `remark` to each row of a list of submissions."""
    if handler.get_status() == 200:
        rows, known = json.loads(chunk), statuses(handler, handler.path_args[0], None)
        for row in rows:
            row["remark"] = remark(known[row["student"]]) if row["student"] in known else ""
        chunk = json.dumps(rows)
    BaseHandler.write(handler, chunk)


def on_finish(handler: BaseHandler) -> None:
    """Puts a saved mark on record, and has the reports rewritten after that or a new due date."""
    if (gradebook := handler.settings["nbgrader_gradebook"]) is None:
        return
    if handler.request.method != "GET" and handler.get_status() == 200:
        if type(handler) in MARKING:
            submission = getattr(gradebook, MARKING[type(handler)])(*handler.path_args).assignment
            with suppress(CourseError):  # the next command that can read the source does it
                record = ClassRecord(Assignment.load(course_of(handler), submission.name))
                with record.deciding([submission.student_id]):
                    pass
            refresher(course_of(handler), submission.name).marks_changed([submission.student_id])
        elif type(handler) is apihandlers.AssignmentHandler:
            refresher(course_of(handler), handler.path_args[0]).marks_changed([])
    gradebook.db.expire_all()


def repair() -> None:
    """Applies the repairs to this process. Calling it again changes nothing."""
    BaseHandler.render, BaseHandler.on_finish = render, on_finish
    BaseHandler.exporter = property(EscapingExporter)
    for handler in LISTS:
        handler.write = write_list
    refuse_stale_saves()
