"""Holds what `course site` and the pictures in its kernels have to agree on.

It imports no library, so that the command itself need not load Matplotlib.
"""

import os

FOR_SITE = "COURSE_SITE"  # the environment variable that `course site` sets in its kernels
FRAMES_TYPE = "application/vnd.course.explorer+json"  # the MIME type of `Explorer.frames`


def is_building_site() -> bool:
    """Says whether this process is a kernel that `course site` has started."""
    return bool(os.environ.get(FOR_SITE))


def readout_of(value: bool | float | str) -> str:
    """Returns a control's value as the reader sees it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str):
        return value
    return f"{value:g}"
