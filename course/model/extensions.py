"""Describes the extensions that a learning management system (LMS) has stated in its files.

`course.store` keeps them, and `deadlines.py` combines them with those in `course.toml`.
"""

from datetime import datetime

from pydantic import BaseModel


class LmsExtension(BaseModel):
    """Holds what the LMS's files have said about one student's due date, in times with no zone."""

    until: datetime | None = None  # the date in the last file that could be read
    longest: datetime | None = None  # the latest date in any file
    unread: str = ""  # the LMS's words for a date that could not be read

    def after_reading(self, until: datetime | None, unread: str) -> "LmsExtension":
        """Returns what is known once another file has stated this date, these words or neither."""
        if unread:
            return self.model_copy(update={"unread": unread})
        if until is None:
            return self.model_copy(update={"until": None})
        longest = until if self.longest is None else max(until, self.longest)
        return LmsExtension(until=until, longest=longest)

    @property
    def why_unclear(self) -> str:
        """Returns why the student may have longer than `until`, or "" if they do not."""
        if self.unread:
            return f"Moodle states an extension, but '{self.unread}' cannot be read as a date"
        # Nothing in a worksheet tells whether it is an older one, or the extension was taken back.
        if self.longest and self.longest != self.until:
            return (
                "one of Moodle's worksheets gave an extension until "
                f"{self.longest:%Y-%m-%d %H:%M}, but the last one that was read does not"
            )
        return ""


class LmsExtensions(BaseModel):
    """Holds an assignment's extensions from the LMS, by student id."""

    students: dict[str, LmsExtension] = {}
