"""Holds what all the pages of `course review` share: a base class, state and addresses."""

from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from course.feedback.pages import templates
from course.feedback.refresh import BackgroundRefresher
from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.policy import DeadlinePolicy
from course.review.answers import ClassAnswers, answer_id_for
from course.review.marking_order import MarkingOrder
from course.review.saving import EditConflict, item_version
from course.store.record import ClassRecord
from course.wrong_answers import BehaviourSorter


class ServerState:
    """Keeps the class in memory between requests, so that a page need not read everyone again."""

    def __init__(self, assignment: Assignment) -> None:
        self.course = assignment.course
        self.assignment_name = assignment.name
        self.marking_order = MarkingOrder()
        self.refresher = BackgroundRefresher(self.course, self.assignment_name)
        self.class_answers = ClassAnswers(ClassRecord(assignment))
        self.sorter = BehaviourSorter()

    def current_record(self, reread_everyone: bool) -> ClassRecord:
        """Returns the class's record, brought up to date.

        Usually only the students with new decisions or grades are read again. Everyone is, on
        request, or if the source notebooks or the deadlines have been edited.
        """
        assignment = Assignment.load(self.course, self.assignment_name)
        policy = DeadlinePolicy.load(self.course)
        record = self.class_answers.record
        is_course_unchanged = assignment == record.assignment and policy == record.policy
        if is_course_unchanged and not reread_everyone:
            record.catch_up()
            return record

        record = ClassRecord(assignment)
        self.class_answers.record = record
        statuses = record.read()
        self.refresher.refresh_if_outdated(statuses)
        return record


def question_url(notebook: str, cell: str, /, **query: object) -> str:
    """Returns the address of a question's marking page. Empty query arguments are left out."""
    path = f"/question/{quote(notebook, safe='')}/{quote(cell, safe='')}"
    arguments = {name: value for name, value in query.items() if value}
    if not arguments:
        return path
    return f"{path}?{urlencode(arguments)}"


def groups_url(notebook: str, cell: str, group: str = "") -> str:
    """Returns the address of a test's groups of wrong answers, or of the one with this id."""
    return f"/groups/{quote(notebook, safe='')}/{quote(cell, safe='')}/{group}"


def student_alias(student: str) -> str:
    """Returns the code that stands for a student in addresses, and on pages that hide names."""
    return digest([student])[:16]


def submission_url(student: str) -> str:
    """Returns the address of the page about one student's work."""
    return f"/submission/{student_alias(student)}"


def http_status_for(problem: CourseError | None) -> int:
    """Returns the HTTP status of a page that reports this problem with a save, or none."""
    if problem is None:
        return 200
    if isinstance(problem, EditConflict):
        return 409
    return 422


class ReviewPage(JupyterHandler):
    """Is the base of the handlers of `course review`, each of which serves one kind of page."""

    # Reading the whole class is slow, but only that notices files which were changed by hand.
    rereads_everyone = False

    def initialize(self, state: ServerState) -> None:
        """Takes the server's state. Tornado calls this for each request."""
        self.state = state

    @property
    def content_security_policy(self) -> str:
        """Returns a policy under which nothing that a student wrote can run or load anything."""
        return (
            "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
            "script-src 'self'; connect-src 'self'; form-action 'self'; "
            "base-uri 'none'; frame-ancestors 'none'"
        )

    @cached_property
    def record(self) -> ClassRecord:
        """Returns the class's record, which is brought up to date once in each request."""
        return self.state.current_record(self.rereads_everyone)

    def students_with_alias(self, alias: str) -> list[str]:
        """Returns the id of the student who has this alias, in a list that is empty if none has."""
        return [student for student in self.record.students if student_alias(student) == alias]

    def send_page(self, template: str, problem: CourseError | None = None, **values: Any) -> None:
        """Renders a template and sends it. A `problem` says at the top why nothing was saved."""
        self.set_status(http_status_for(problem))
        self.set_header("Cache-Control", "no-store")
        page_template = templates("course.review").get_template(template)
        page = page_template.render(
            assignment=self.record.assignment,
            problem=problem,
            is_conflict=isinstance(problem, EditConflict),
            names_shown=self.get_cookie("review-names") == "shown",
            xsrf=self.xsrf_token.decode(),
            question_url=question_url,
            groups_url=groups_url,
            submission_url=submission_url,
            student_alias=student_alias,
            answer_id_of=answer_id_for,
            version_of_item=item_version,
            **values,
        )
        self.finish(page)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        """Sends an error as plain text. Only a message that was meant for the user is shown."""
        _, error, _ = kwargs.get("exc_info", (None, None, None))
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        if isinstance(error, CourseError | web.HTTPError):
            self.finish(str(error))
        else:
            self.finish(self._reason)

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        """Logs a traceback, except for a CourseError, which the user has read on the page."""
        if not isinstance(error, CourseError):
            super().log_exception(kind, error, traceback)


class ScriptHandler(ReviewPage):
    """Serves `review.js`, since the pages' security policy allows no script inside a page."""

    @web.authenticated
    def get(self) -> None:
        """Sends the script."""
        self.set_header("Content-Type", "text/javascript")
        self.finish(templates("course.review").get_template("review.js").render())
