"""What the instructor chose when the autograder was built. It travels in the zip."""

from pydantic import BaseModel

from course.gradescope.visibility import Visibility

OPTIONS_FILE = "options.json"
COURSE_FOLDER = "folder"


class Options(BaseModel):
    """The content of `OPTIONS_FILE`."""

    assignment: str
    visibility: Visibility = Visibility.VISIBLE
