"""The extensions that an LMS has stated, as opposed to those in `course.toml`."""

from datetime import datetime

from pydantic import BaseModel


class LmsExtension(BaseModel):
    """What the LMS's files have said about one student's due date. Its times name no zone."""

    until: datetime | None = None  # by the last file that could be read
    longest: datetime | None = None  # by any file
    unread: str = ""  # the LMS's words for a date that could not be read

    def after_reading(self, until: datetime | None, unread: str) -> "LmsExtension":
        """Gives what is known once another file has stated this date, these words or neither."""
        if unread:
            return self.model_copy(update={"unread": unread})
        if until is None:
            return self.model_copy(update={"until": None})
        return LmsExtension(until=until, longest=max(until, self.longest or until))

    @property
    def doubt(self) -> str:
        """Why the student may have longer than `until`; nothing if they do not."""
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
    """An assignment's extensions from the LMS, by student id."""

    students: dict[str, LmsExtension] = {}
