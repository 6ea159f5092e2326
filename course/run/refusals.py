"""Noticing what confinement or a library's version refuses, so that a person sees the loss."""

import errno
import os
import re
import sys
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from course.exercises.reach import is_library
from course.run.origins import in_library, in_standard_library

START_A_PROCESS = "start another process"
USE_THE_NETWORK = "use the network"
SHELL_COMMAND = "run the shell command"  # which is passed over even without confinement
DEEDS = {
    **dict.fromkeys(("os.fork", "os.system", "os.exec", "subprocess.Popen"), START_A_PROCESS),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), USE_THE_NETWORK),
}
OTHER_VERSION = "use what another version of a library may have:"
UNKNOWN_KEYWORD = re.compile(r"([\w.]+)\(\) got an unexpected keyword argument '(\w+)'")
UNKNOWN_OPTION = re.compile(r"The '(\w+)' parameter of (\w+) must be a str among|Invalid parameter")
LONGEST_PATH = 100


def outside(path: object) -> str:
    """The deed of using this path, to follow "tried to"."""
    return f"use {str(path)[:LONGEST_PATH]!r}, which is outside its own folder"


def refusal_behind(error: BaseException | None) -> str:
    """What the system refused, if that led to this exception; otherwise empty."""
    for _ in range(10):  # causes can form a circle
        if error is None:
            break
        if isinstance(error, OSError) and error.errno in (errno.EPERM, errno.EACCES):
            unnamed = f"{START_A_PROCESS} or {USE_THE_NETWORK}"
            return outside(error.filename) if error.filename else unnamed
        error = error.__cause__ or error.__context__
    return ""


def other_version_behind(error: BaseException, notebook: dict[str, Any]) -> str:
    """The name or option that a library lacks, if that is this exception; otherwise empty.

    It may be misspelt. But the student's version may have it, and only a person can tell.
    """
    try:
        text = str(error)
    except Exception:  # a student's exception class may have a faulty `__str__`
        return ""
    if keyword := UNKNOWN_KEYWORD.search(text):
        callee = notebook.get(keyword[1].partition(".")[0])
        is_lacking = is_library(getattr(callee, "__module__", "numpy")) and "<" not in text
    elif isinstance(error, AttributeError):
        is_lacking = isinstance(error.obj, ModuleType) and is_library(error.obj.__name__)
        is_lacking |= "was removed in" in text
    elif isinstance(error, ImportError):
        is_lacking = not isinstance(error, ModuleNotFoundError) and is_library(error.name)
    else:
        is_lacking = bool(UNKNOWN_OPTION.search(text))
    return f"{OTHER_VERSION} {text.splitlines()[0][:120].rstrip('.')}" if is_lacking else ""


def asked_by_notebook(frame: FrameType | None) -> bool:
    """Packages try such things by themselves, to count processors for example, and do without."""
    while frame and in_standard_library(frame.f_code.co_filename):
        frame = frame.f_back
    return frame is not None and not in_library(frame.f_code.co_filename)


def watch_for_refusals(refused: list[str]) -> None:
    """From now on, adds to `refused` each attempt at what confinement forbids.

    This also sees an attempt whose error is caught, or which fails without one as `os.system`
    does. Call it in the scratch folder.
    """
    scratch = Path.cwd()

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            if isinstance(path, int) or not flags & (os.O_WRONLY | os.O_RDWR):
                return
            name = os.fsdecode(path)
            place = Path(os.path.realpath(name))
            harmless = name == os.devnull or "__pycache__" in place.parts
            if not harmless and not place.is_relative_to(scratch):
                refused.append(outside(name))
        elif event in DEEDS and asked_by_notebook(sys._getframe().f_back):
            refused.append(DEEDS[event])

    sys.addaudithook(hear)
