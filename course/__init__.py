"""Releases, grades and returns notebook assignments, on top of nbgrader.

Each stage that a notebook goes through has a sub-package. docs/architecture.md lists them.
"""

__version__ = "0.4.0"
