"""What the instructor chose when the autograder was built. It travels in the zip."""

from enum import StrEnum

from pydantic import BaseModel

OPTIONS_FILE = "options.json"
COURSE_FOLDER = "folder"


class Visibility(StrEnum):
    """When students see their results, in Gradescope's words."""

    VISIBLE = "visible"
    AFTER_DUE_DATE = "after_due_date"
    AFTER_PUBLISHED = "after_published"
    HIDDEN = "hidden"


class Options(BaseModel):
    """The content of `OPTIONS_FILE`."""

    assignment: str
    visibility: Visibility = Visibility.VISIBLE
