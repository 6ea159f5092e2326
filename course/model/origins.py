"""Says whose code a file holds: Python's, a library's, the grader's, or the course's own."""

import os
import site
import sysconfig
from pathlib import Path

GRADER = f"{Path(__file__).parents[1]}{os.sep}"
STANDARD_LIBRARY = (sysconfig.get_path("stdlib"), "<frozen ")
PACKAGES = (*site.getsitepackages(), site.getusersitepackages(), GRADER)


def in_package(filename: str) -> bool:
    """Says whether this file belongs to an installed package, the grader's included."""
    return filename.startswith(PACKAGES) or "site-packages" in filename


def in_standard_library(filename: str) -> bool:
    """Says whether this file came with Python."""
    return filename.startswith(STANDARD_LIBRARY) and not in_package(filename)


def in_library(filename: str) -> bool:
    """Says whether this is not a notebook's cell, a module beside it or code that they made up."""
    return filename.startswith(STANDARD_LIBRARY) or in_package(filename)
