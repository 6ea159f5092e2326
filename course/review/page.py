"""What the marking pages share."""

from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from course.feedback.pages import templates
from course.feedback.refresh import Refresher
from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.policy import DeadlinePolicy
from course.review.answers import ClassAnswers, response_id
from course.review.order import MarkingOrder
from course.review.saving import Clash, item_version
from course.store.record import ClassRecord
from course.wrong_answers import Sorter


class ServerState:
    """What a server keeps between requests, so that an answer need not wait for the whole class."""

    def __init__(self, assignment: Assignment) -> None:
        self.course, self.name = assignment.course, assignment.name
        self.order, self.refresher = MarkingOrder(), Refresher(self.course, self.name)
        self.answers = ClassAnswers(ClassRecord(assignment))
        self.sorter = Sorter()

    def current_record(self, afresh: bool) -> ClassRecord:
        """The record as it stands. The source may be edited while marking goes on."""
        assignment, record = Assignment.load(self.course, self.name), self.answers.record
        is_same = (assignment, DeadlinePolicy.load(self.course)) == (
            record.assignment,
            record.policy,
        )
        if is_same and not afresh:
            record.catch_up()
            return record
        record = self.answers.record = ClassRecord(assignment)
        self.refresher.catch_up_with(record.read())
        return record


def question_url(notebook: str, cell: str, /, **query: object) -> str:
    """The address of a question, with those of the arguments that are set."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/question/{quote(notebook, safe='')}/{quote(cell, safe='')}?{given}".rstrip("?")


def groups_url(notebook: str, cell: str, group: str = "") -> str:
    """Returns the address of a test's groups of wrong answers, or of one of them."""
    return f"/groups/{quote(notebook, safe='')}/{quote(cell, safe='')}/{group}"


def alias(student: str) -> str:
    """Stands for a student in addresses, and on the page while names are hidden."""
    return digest([student])[:16]


class Page(JupyterHandler):
    """A page behind the login. A CourseError is shown as plain text."""

    reads_everyone = False  # afresh, and so sees what was changed by hand too

    def initialize(self, state: ServerState) -> None:
        self.state, self.course = state, state.course

    @property
    def content_security_policy(self) -> str:
        return (
            "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
            "script-src 'self'; connect-src 'self'; form-action 'self'; "
            "base-uri 'none'; frame-ancestors 'none'"
        )

    @cached_property
    def record(self) -> ClassRecord:
        """The class as it stands at this request."""
        return self.state.current_record(self.reads_everyone)

    def show(self, template: str, problem: CourseError | None = None, **values: Any) -> None:
        """Sends the page, with `problem` at the top if something was not saved."""
        clash = isinstance(problem, Clash)
        self.set_status(409 if clash else 422 if problem else 200)
        self.set_header("Cache-Control", "no-store")
        page = templates("course.review").get_template(template)
        shared = {
            "assignment": self.record.assignment,
            "names_shown": self.get_cookie("review-names") == "shown",
            "xsrf": self.xsrf_token.decode(),
            "question_url": question_url,
            "groups_url": groups_url,
            "alias": alias,
            "response_id": response_id,
            "item_version": item_version,
        }
        self.finish(page.render(problem=problem, clash=clash, **shared, **values))

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs.get("exc_info", (None, None))[1]
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(str(error) if isinstance(error, CourseError | web.HTTPError) else self._reason)

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if not isinstance(error, CourseError):
            super().log_exception(kind, error, traceback)


class Script(Page):
    """`review.js`."""

    @web.authenticated
    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript")
        self.finish(templates("course.review").get_template("review.js").render())
