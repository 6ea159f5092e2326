"""Refuses the ways in which code can look into, or alter, the test that called it."""

import sys
from collections.abc import Callable
from threading import get_ident
from types import FrameType
from typing import Any

from course.model.origins import in_library
from course.run.original_builtins import ORIGINAL_BUILTINS

__builtins__ = ORIGINAL_BUILTINS
AUDIT_EVENTS = frozenset(
    {
        "sys._getframe",
        "sys._current_frames",
        "sys.settrace",
        "sys.setprofile",
        "sys.addaudithook",
        "sys.monitoring.register_callback",
        "gc.get_objects",
        "gc.get_referrers",
        "gc.get_referents",
        "ctypes.dlsym",
        "ctypes.cdata",
        "object.__getattr__",
        "object.__setattr__",
    }
)
FRAME_ATTRIBUTES = ("tb_frame", "gi_frame", "cr_frame", "ag_frame")
CODE_ATTRIBUTES = ("__code__", "__defaults__", "__kwdefaults__")
# Library functions that hand a frame to their caller.
FRAME_GIVERS = ("currentframe", "stack", "trace", "getinnerframes", "walk_stack", "walk_tb")


def asking_file(frame: FrameType | None) -> str:
    """Returns the file of the code that would get this frame, past any that only hands it on."""
    while frame and frame.f_code.co_name in FRAME_GIVERS and in_library(frame.f_code.co_filename):
        frame = frame.f_back
    return frame.f_code.co_filename if frame else ""


def refuse_inspection(course_files: set[str], may_go_on: Callable[[str], bool]) -> None:
    """Makes each look into a running test raise RuntimeError, unless `may_go_on` allows it.

    Libraries, and the cells whose file names are in `course_files`, may do as they like.
    """
    threads_in_hook: set[int] = set()  # the hook raises audit events of its own

    def is_trusted(filename: str) -> bool:
        """Says whether this file is a library's, or one of the course's cells."""
        return in_library(filename) or filename in course_files

    def name_of_look(event: str, arguments: tuple[Any, ...]) -> str:
        """Returns what the look is called, or nothing if the event is harmless."""
        if not event.startswith("object."):
            return event
        target, attribute, *new_value = arguments
        changes_code = bool(new_value) and attribute in CODE_ATTRIBUTES
        if changes_code and is_trusted(target.__code__.co_filename):
            return attribute
        return attribute if attribute in FRAME_ATTRIBUTES else ""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        """Refuses an audit event by which the student's code looks into a test."""
        if event not in AUDIT_EVENTS or get_ident() in threads_in_hook:
            return
        threads_in_hook.add(get_ident())
        try:
            look = name_of_look(event, arguments)
            filename = asking_file(sys._getframe().f_back)
        finally:
            threads_in_hook.discard(get_ident())
        if not look or is_trusted(filename):
            return
        look_and_place = look
        if filename.endswith(".py"):
            module = filename.replace("\\", "/").rpartition("/")[2]
            look_and_place = f"{look} in {module}"
        if not may_go_on(look_and_place):
            raise RuntimeError(f"{look} is not available while tests are checked")

    sys.addaudithook(hook)
