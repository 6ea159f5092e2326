"""Defines the error that every command shows as a plain message."""


class CourseError(Exception):
    """Reports something that the user can put right. Only its message is shown."""
