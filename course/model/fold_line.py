"""Says how the *fold line* is written, and takes it out of a cell again.

A release adds that line to a notebook, to fold the output of its `spoiler` cells. It is no part of
the source, and no work of a student's, so no other stage sees it. Every release's must be known.
"""

import re

COMMENT = "  # folds the results that you are to predict"  # it ends the line
TITLE = "# @title Set-up: run this cell to fold the results"  # of a cell that only holds the line
FOLD_LINE = re.compile(rf"(?:\A{TITLE}\n|\n|\A)exec\(.*{COMMENT}$", re.MULTILINE)


def fold_line(code: str) -> str:
    """Returns one line that runs the code, and defines no name in the notebook."""
    return f"exec({code!r}, {{}}){COMMENT}"


def without_fold_line(source: str) -> str:
    """Returns a cell's text as it would be if the release had added no fold line."""
    if COMMENT not in source:
        return source
    return FOLD_LINE.sub("", source)
