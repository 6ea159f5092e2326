"""Defines the instructor's choices, which `build.py` puts in the zip and `run.py` reads."""

from enum import StrEnum

from pydantic import BaseModel

# These are paths inside the zip.
OPTIONS_FILE = "options.json"
COURSE_FOLDER = "folder"


class Visibility(StrEnum):
    """Says when students see their results, in Gradescope's words."""

    VISIBLE = "visible"
    AFTER_DUE_DATE = "after_due_date"
    AFTER_PUBLISHED = "after_published"
    HIDDEN = "hidden"


class Options(BaseModel):
    """Holds the content of `OPTIONS_FILE`."""

    assignment: str
    visibility: Visibility = Visibility.VISIBLE
