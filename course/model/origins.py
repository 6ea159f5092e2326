"""Says whose code a file holds: Python's, a library's, the grader's, or the course's own.

The recorder and the students' processes ask this about the file names in a stack of calls.
"""

import os
import site
import sysconfig
from pathlib import Path

GRADER_FOLDER = f"{Path(__file__).parents[1]}{os.sep}"
STANDARD_LIBRARY_PREFIXES = (sysconfig.get_path("stdlib"), "<frozen ")
PACKAGE_FOLDERS = (*site.getsitepackages(), site.getusersitepackages(), GRADER_FOLDER)


def in_package(filename: str) -> bool:
    """Says whether this file belongs to an installed package, the grader's included."""
    return filename.startswith(PACKAGE_FOLDERS) or "site-packages" in filename


def in_standard_library(filename: str) -> bool:
    """Says whether this file came with Python."""
    return filename.startswith(STANDARD_LIBRARY_PREFIXES) and not in_package(filename)


def in_library(filename: str) -> bool:
    """Says whether this file came with Python or with an installed package.

    That leaves out a notebook's cells, the modules in its folder, and code that those generate.
    """
    return filename.startswith(STANDARD_LIBRARY_PREFIXES) or in_package(filename)
