"""Two repairs to nbgrader's formgrader, which loads this module through `nbgrader_config.py`.

It writes names and ids into its pages unescaped, and its marks would leave written reports stale.
It has a setting only for the notebook page, so its handlers are patched for the rest.
"""

import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbconvert.preprocessors import Preprocessor
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseHandler

from course.feedback.refresh import Refresher
from course.folder import Course

SHOWN = ("student", "first_name", "last_name", "notebook_path")
stock_render = BaseHandler.render
refresher = cache(Refresher)


def render(handler: BaseHandler, name: str, **values: Any) -> str:
    if "student_id" in values:  # it lands in HTML and in a script that builds addresses from it
        values["student_id"] = re.sub(r'[<>&"\\\s]', lambda c: quote(c[0]), values["student_id"])
    return stock_render(handler, name, **values)


def refresh_report(handler: BaseHandler) -> None:
    if handler.request.method != "GET" and handler.get_status() == 200:
        finder = MARKING[type(handler)]
        submission = getattr(handler.gradebook, finder)(*handler.path_args).assignment
        course = Course(Path(handler.coursedir.root))
        refresher(course, submission.name).marks_changed([submission.student_id])


MARKING = {
    apihandlers.GradeHandler: "find_grade_by_id",
    apihandlers.CommentHandler: "find_comment_by_id",
    apihandlers.FlagSubmissionHandler: "find_submission_notebook_by_id",
}


class Guard(Preprocessor):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        BaseHandler.render = render
        for handler in MARKING:
            handler.on_finish = refresh_report

    def preprocess(self, nb: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        return nb, resources | {key: escape(resources[key]) for key in SHOWN if resources.get(key)}
