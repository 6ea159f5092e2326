"""Refusing the ways in which code can look into, or alter, the test that called it."""

import sys
from collections.abc import Callable
from threading import get_ident
from types import FrameType
from typing import Any

from course.model.origins import in_library
from course.run.original_builtins import ORIGINAL_BUILTINS

__builtins__ = ORIGINAL_BUILTINS
EVENTS = frozenset(
    {
        *("sys._getframe", "sys._current_frames", "sys.settrace", "sys.setprofile"),
        *("sys.addaudithook", "sys.monitoring.register_callback"),
        *("gc.get_objects", "gc.get_referrers", "gc.get_referents"),
        *("ctypes.dlsym", "ctypes.cdata", "object.__getattr__", "object.__setattr__"),
    }
)
FRAME_ATTRIBUTES = ("tb_frame", "gi_frame", "cr_frame", "ag_frame")
CODE_ATTRIBUTES = ("__code__", "__defaults__", "__kwdefaults__")
# Library functions that hand a frame to their caller.
FRAME_GIVERS = ("currentframe", "stack", "trace", "getinnerframes", "walk_stack", "walk_tb")


def asking_file(frame: FrameType | None) -> str:
    """The file of the code that would get the frame."""
    while frame and frame.f_code.co_name in FRAME_GIVERS and in_library(frame.f_code.co_filename):
        frame = frame.f_back
    return frame.f_code.co_filename if frame else ""


def refuse_inspection(course_files: set[str], may_go_on: Callable[[str], bool]) -> None:
    """From now on, such a look raises RuntimeError, unless `may_go_on`, given its name, allows it.

    Libraries, and the cells whose file names are in `course_files`, may do as they like.
    """
    busy: set[int] = set()

    def is_trusted(filename: str) -> bool:
        return in_library(filename) or filename in course_files

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in EVENTS or get_ident() in busy:
            return
        busy.add(get_ident())
        try:
            if event.startswith("object."):
                target, event = arguments[:2]
                rewrites = len(arguments) > 2 and event in CODE_ATTRIBUTES
                rewrites = rewrites and is_trusted(target.__code__.co_filename)
                if not rewrites and event not in FRAME_ATTRIBUTES:
                    return
            filename = asking_file(sys._getframe().f_back)
        finally:
            busy.discard(get_ident())
        module = filename.replace("\\", "/").rpartition("/")[2] if filename.endswith(".py") else ""
        if not is_trusted(filename) and not may_go_on(f"{event} in {module}" if module else event):
            raise RuntimeError(f"{event} is not available while tests are checked")

    sys.addaudithook(hear)
