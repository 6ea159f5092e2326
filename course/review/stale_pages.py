"""Keeps a formgrader page from saving over a mark, or onto an answer, that it has not shown.

The page sends back every field of a score or comment that it was sent, so each gets a `seen` field.
"""

import json
from pathlib import Path
from secrets import token_hex
from typing import Any

from nbgrader.api import MissingEntry
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseHandler
from tornado import web

from course.model.digests import digest
from course.model.folder import Course
from course.store.gradebook import open_gradebook
from course.store.tables import files_in_tables

FIELDS = ("auto_score", "manual_score", "extra_credit", "needs_manual_grade", "manual_comment")
FINDERS = {
    apihandlers.GradeHandler: "find_grade_by_id",
    apihandlers.CommentHandler: "find_comment_by_id",
}
LISTS = (apihandlers.GradeCollectionHandler, apihandlers.CommentCollectionHandler)
STOCK_PUT = {handler: handler.put for handler in FINDERS}
own_saves: dict[str, str] = {}  # by `seen`: a page may save twice before it has the first reply


def course_of(handler: BaseHandler) -> Course:
    """The folder that the formgrader is showing."""
    return Course(Path(handler.coursedir.root))


def version(handler: BaseHandler, row: dict[str, Any]) -> str:
    """Changes with the score or comment, and with the submission that it is for."""
    with open_gradebook(course_of(handler)) as db:
        files = files_in_tables(db, row["assignment"], row["student"])
    return digest([files, *map(row.get, FIELDS)])[:16]


def write(handler: BaseHandler, chunk: str) -> None:
    """Sends scores or comments, each with its `seen`."""
    if handler.get_status() == 200:
        sent = json.loads(chunk)
        for row in sent if isinstance(sent, list) else [sent]:
            now = version(handler, row)
            row["seen"] = f"{now} {token_hex(8)}"
            if handler.request.method == "PUT" and (seen := handler.get_json_body().get("seen")):
                own_saves[seen] = now
        chunk = json.dumps(sent)
    BaseHandler.write(handler, chunk)


@web.authenticated
def put(handler: BaseHandler, row_id: str) -> Any:
    """Saves as nbgrader does, or answers 409 if the row has changed since it was sent."""
    if seen := handler.get_json_body().get("seen"):
        try:
            row = getattr(handler.gradebook, FINDERS[type(handler)])(row_id).to_dict()
        except MissingEntry:
            raise web.HTTPError(404) from None
        if version(handler, row) not in (seen.split()[0], own_saves.get(seen)):
            raise web.HTTPError(409, "This was changed elsewhere after the page was loaded.")
    return STOCK_PUT[type(handler)](handler, row_id)


def refuse_stale_saves() -> None:
    """Applies this to the formgrader's handlers."""
    for handler in (*FINDERS, *LISTS):
        handler.write = write
    for handler in FINDERS:
        handler.put = put
