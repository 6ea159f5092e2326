"""Says how the *fold line* is written, and takes it out of a cell again.

A release adds that line to a notebook, to fold the output of its `spoiler` cells. It is no part of
the source, and no work of a student's, so no other stage sees it. Every release's must be known.
"""

COMMENT = "  # folds the results that you are to predict"  # it ends the line
TITLE = "# @title Set-up: run this cell to fold the results"  # of a cell that only holds the line


def fold_line(code: str) -> str:
    """Returns one line that runs the code, and defines no name in the notebook."""
    return f"exec({code!r}, {{}}){COMMENT}"


def without_fold_line(source: str) -> str:
    """Returns a cell's text as it would be if the release had added no fold line."""
    if COMMENT not in source:
        return source
    kept = []
    for line in source.split("\n"):  # a pattern would be slow on a set-up cell's long line
        if not (line.startswith("exec(") and line.endswith(COMMENT)):
            kept.append(line)
        elif kept == [TITLE]:
            kept = []
    return "\n".join(kept)
