"""Starts the web server of `course review`: Jupyter's login, the marking pages and nothing else."""

import gc
import logging

from jupyter_server.serverapp import ServerApp
from threadpoolctl import threadpool_limits
from traitlets.config import Config

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.review.groups_page import GroupsPage
from course.review.overview_page import OverviewPage
from course.review.page import ScriptHandler, ServerState
from course.review.question_page import QuestionPage
from course.review.submission_page import SubmissionPage
from course.text.terminal import say

HANDLERS_BY_PATH = {
    "/overview": OverviewPage,
    "/question/([^/]+)/([^/]+)": QuestionPage,  # notebook, cell
    "/groups/([^/]+)/([^/]+)/([^/]*)": GroupsPage,  # notebook, cell, group
    "/submission/([^/]+)": SubmissionPage,  # the student's alias
    "/review.js": ScriptHandler,
}


class ReviewServer(ServerApp):
    """Cuts Jupyter Server down to its login."""

    default_services = ("auth",)  # type: ignore[assignment]  # no kernels, files or contents

    def load_config_file(self, *args: object, **kwargs: object) -> None:
        """Ignores the user's Jupyter settings, which may drop the login or open other addresses."""


def load_server_state(assignment: Assignment) -> ServerState:
    """Reads the whole class into memory. Raises CourseError if none of its work is graded."""
    state = ServerState(assignment)
    record = state.current_record(reread_everyone=True)
    statuses = record.statuses.values()
    is_any_handed_in = any(status.handed_in for status in statuses)
    is_any_graded = any(status.facts.runs for status in statuses)
    if is_any_handed_in and not is_any_graded:
        raise CourseError(f"Nothing is graded yet. Run `{assignment.command('grade')}` first.")

    # These calls fill the caches now, so that the first page is as fast as the rest.
    for status in statuses:
        state.class_answers.cell_texts(status)
    for key in record.questions:
        state.sorter.groups(record, key)
    return state


def jupyter_config(assignment: Assignment, port: int, open_browser: bool) -> Config:
    """Returns the settings of a server that only this machine can reach, and only with a login."""
    server_settings = {
        "ip": "127.0.0.1",
        "port": port,
        "default_url": "/overview",
        "root_dir": str(assignment.course.source(assignment.name)),
        "allow_root": True,  # no student's code runs in this process
        "allow_unauthenticated_access": False,
        "open_browser": open_browser,
        "log_level": "ERROR",
        "answer_yes": True,
    }
    return Config(ServerApp=server_settings, ContentsManager={"files_handler_class": None})


def is_worth_logging(record: logging.LogRecord) -> bool:
    """Returns False for Jupyter's own message with its address, since we print ours."""
    return "To access the server" not in record.getMessage()


def serve(assignment: Assignment, port: int, open_browser: bool) -> None:
    """Serves the marking pages on `port`, or the next free one, until Ctrl-C.

    Raises CourseError if work has been handed in and none of it is graded.
    """
    state = load_server_state(assignment)
    server = ReviewServer.instance(config=jupyter_config(assignment, port, open_browser))
    server.initialize([], find_extensions=False)
    routes = [(path, handler, {"state": state}) for path, handler in HANDLERS_BY_PATH.items()]
    server.web_app.add_handlers(".*$", routes)

    address = f"http://127.0.0.1:{server.port}/overview?token={server.identity_provider.token}"
    greeting = f"Marking {assignment.name} at {address}\nMarks are saved at once. Ctrl-C stops."
    server.io_loop.add_callback(say, greeting)  # once the port is open
    server.log.addFilter(is_worth_logging)

    # With a large class, a garbage collection of all that is loaded by now would hold up a page,
    # and so would numerical threads that compete with the browser.
    gc.freeze()
    with threadpool_limits(1):
        server.start()
