"""A Jupyter Server that offers its login, the marking pages, and nothing else."""

import gc

from jupyter_server.serverapp import ServerApp
from threadpoolctl import threadpool_limits
from traitlets.config import Config

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.review.class_pages import Overview, SubmissionPage
from course.review.group_pages import GroupsPage
from course.review.page import Script, ServerState
from course.review.question_page import QuestionPage
from course.text.terminal import say


class ReviewServer(ServerApp):
    """Jupyter Server, cut down to its login."""

    default_services = ("auth",)  # type: ignore[assignment]  # no kernels, files or contents

    def load_config_file(self, *args: object, **kwargs: object) -> None:
        """A user's own Jupyter settings may turn the login off or listen on every address."""


def serve(assignment: Assignment, port: int, open_browser: bool) -> None:
    """Serves on `port`, or the next free one, until Ctrl-C. Raises CourseError if ungraded."""
    course = assignment.course
    state = ServerState(assignment)
    everyone = state.current_record(afresh=True).statuses.values()
    has_runs = any(status.facts.runs for status in everyone)
    if not has_runs and any(status.handed_in for status in everyone):
        raise CourseError(f"Nothing is graded yet. Run `{assignment.command('grade')}` first.")
    for status in everyone:  # now, so that the first answer is as fast as the rest
        state.answers.texts(status)
    for key in state.answers.record.questions:
        state.sorter.groups(state.answers.record, key)

    settings = {
        "ip": "127.0.0.1",
        "port": port,
        "default_url": "/overview",
        "root_dir": str(course.source(assignment.name)),
        "allow_root": True,  # no student's code runs in this process
        "allow_unauthenticated_access": False,
        "open_browser": open_browser,
        "log_level": "ERROR",
        "answer_yes": True,
    }
    no_files = {"files_handler_class": None}
    server = ReviewServer.instance(config=Config(ServerApp=settings, ContentsManager=no_files))
    server.initialize([], find_extensions=False)
    shared = {"state": state}
    pages = {
        "/overview": Overview,
        "/question/([^/]+)/([^/]+)": QuestionPage,
        "/groups/([^/]+)/([^/]+)/([^/]*)": GroupsPage,
        "/submission/([^/]+)": SubmissionPage,
        "/review.js": Script,
    }
    server.web_app.add_handlers(".*$", [(path, page, shared) for path, page in pages.items()])
    address = f"http://127.0.0.1:{server.port}/overview?token={server.identity_provider.token}"
    news = f"Marking {assignment.name} at {address}\nMarks are saved at once. Ctrl-C stops."
    server.io_loop.add_callback(say, news)  # once the port is open
    server.log.addFilter(lambda record: "To access the server" not in record.getMessage())
    # With a large class, a sweep of all that is loaded by now would hold up an answer, and so
    # would numerical threads that compete with the browser.
    gc.freeze()
    with threadpool_limits(1):
        server.start()
