"""Keeps a page of nbgrader's formgrader from saving over a change that it has not shown.

The formgrader's page fetches each score and comment as a row of JSON, and sends the whole row back
to save it. So we add a field `seen` to each row, with a digest of the row as it was sent, and
refuse a save whose digest no longer holds. `formgrader.repair` installs this.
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

WATCHED_FIELDS = (
    "auto_score",
    "manual_score",
    "extra_credit",
    "needs_manual_grade",
    "manual_comment",
)
# These handlers save one row. Each is given with the Gradebook method that finds its row by id.
ROW_FINDERS = {
    apihandlers.GradeHandler: "find_grade_by_id",
    apihandlers.CommentHandler: "find_comment_by_id",
}
ROW_LIST_HANDLERS = (apihandlers.GradeCollectionHandler, apihandlers.CommentCollectionHandler)
ORIGINAL_PUT = {handler_class: handler_class.put for handler_class in ROW_FINDERS}

# A page may save a row twice before it has the first reply, and so send the same `seen` twice.
# This has the version that each save led to, by its `seen`, so that the second one is accepted.
version_after_own_save: dict[str, str] = {}


def course_of_handler(handler: BaseHandler) -> Course:
    """Returns the course folder that the formgrader is showing."""
    return Course(Path(handler.coursedir.root))


def row_version(handler: BaseHandler, row: dict[str, Any]) -> str:
    """Returns a digest of a score or comment, and of the submitted files that it is for."""
    with open_gradebook(course_of_handler(handler)) as db:
        files_digest = files_in_tables(db, row["assignment"], row["student"])
    values = [row.get(name) for name in WATCHED_FIELDS]
    return digest([files_digest, *values])[:16]


def add_seen_field(handler: BaseHandler, row: dict[str, Any]) -> None:
    """Adds `seen` to a row that is about to be sent, and notes its version if it was just saved."""
    version = row_version(handler, row)
    row["seen"] = f"{version} {token_hex(8)}"  # the random part tells one page from another
    if handler.request.method == "PUT":
        seen_before_save = handler.get_json_body().get("seen")
        if seen_before_save:
            version_after_own_save[seen_before_save] = version


def write_with_seen_fields(handler: BaseHandler, chunk: str) -> None:
    """Replaces a handler's `write`, and adds `seen` to the row or the list of rows in `chunk`."""
    if handler.get_status() == 200:
        reply = json.loads(chunk)
        rows = reply if isinstance(reply, list) else [reply]
        for row in rows:
            add_seen_field(handler, row)
        chunk = json.dumps(reply)
    BaseHandler.write(handler, chunk)


@web.authenticated
def put_unless_changed(handler: BaseHandler, row_id: str) -> Any:
    """Replaces a handler's `put`, and answers 409 if the row has changed since the page got it."""
    seen = handler.get_json_body().get("seen")
    if seen:
        find_row = getattr(handler.gradebook, ROW_FINDERS[type(handler)])
        try:
            row = find_row(row_id).to_dict()
        except MissingEntry:
            raise web.HTTPError(404) from None
        version_seen = seen.split()[0]
        accepted_versions = (version_seen, version_after_own_save.get(seen))
        if row_version(handler, row) not in accepted_versions:
            raise web.HTTPError(409, "This was changed elsewhere after the page was loaded.")
    original_put = ORIGINAL_PUT[type(handler)]
    return original_put(handler, row_id)


def refuse_stale_saves() -> None:
    """Puts this file's `write` and `put` into the formgrader's handlers, for good."""
    for handler_class in ROW_LIST_HANDLERS:
        handler_class.write = write_with_seen_fields
    for handler_class in ROW_FINDERS:
        handler_class.write = write_with_seen_fields
        handler_class.put = put_unless_changed
