"""Finds nbgrader's marked regions, such as the lines between BEGIN SOLUTION and END SOLUTION.

nbgrader's preprocessors only delete a region. Grading, marking and the release's checks need its
text too.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from course.model.errors import CourseError

SOLUTION = "SOLUTION"
HIDDEN_TESTS = "HIDDEN TESTS"
MARK_SCHEME = "MARK SCHEME"
KINDS = (SOLUTION, HIDDEN_TESTS, MARK_SCHEME)
# A starter line holds code that students get to start from, and is no part of the model answer.
STARTER = re.compile(r"^(\s*)### STARTER ?(.*)$")


# The names of this class and its fields are part of `digests.tests_digest`, which is stored.
class Delimiters(NamedTuple):
    """Holds the texts that open and close one kind of region, anywhere in a line."""

    kind: str
    begin: str
    end: str
    any_cell: bool = False  # a cell needs no nbgrader type for it, as `enforce_metadata` is off


DEFAULT_DELIMITERS = tuple(Delimiters(kind, f"BEGIN {kind}", f"END {kind}") for kind in KINDS)


@dataclass(frozen=True)
class Markers:
    """Says how a course marks regions, and what students get in place of a solution."""

    delimiters: tuple[Delimiters, ...] = DEFAULT_DELIMITERS  # in the order of KINDS
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = "YOUR ANSWER HERE"

    def of(self, kind: str) -> Delimiters:
        """Returns the delimiters of one of the `KINDS`."""
        return self.delimiters[KINDS.index(kind)]


class Line(NamedTuple):
    """Holds a line of a cell or a file, and the kinds of the regions that it is in."""

    text: str
    kinds: tuple[str, ...]  # outermost first
    opens: bool = False  # it is the marker that begins the last of its `kinds`


def _delimiters_in(text: str, markers: Markers) -> Delimiters | None:
    """Returns the delimiters of the region that this line opens or closes, if it does either."""
    for delimiters in markers.delimiters:
        if delimiters.begin in text or delimiters.end in text:
            return delimiters
    return None


def marked_lines(source: str, markers: Markers, place: str) -> list[Line]:
    """Returns every line but the closing markers, each with the regions that it is in.

    Raises CourseError if a marker lacks its partner. The message calls the source `place`.
    """
    lines: list[Line] = []
    open_kinds: tuple[str, ...] = ()
    for text in source.split("\n"):
        delimiters = _delimiters_in(text, markers)
        if delimiters is None:
            lines.append(Line(text, open_kinds))
        elif delimiters.begin in text:
            open_kinds = (*open_kinds, delimiters.kind)
            lines.append(Line(text, open_kinds, opens=True))
        elif open_kinds and open_kinds[-1] == delimiters.kind:
            open_kinds = open_kinds[:-1]
        else:
            raise CourseError(f"{place} has {delimiters.end} with no {delimiters.begin}.")
    if open_kinds:
        raise CourseError(f"{place} has no {markers.of(open_kinds[-1]).end}.")
    return lines


def texts_outside(kind: str, lines: list[Line]) -> list[str]:
    """Returns the lines outside regions of this kind, with no markers and no starter lines."""
    texts = []
    for line in lines:
        if kind in line.kinds or line.opens or STARTER.match(line.text):
            continue
        texts.append(line.text)
    return texts


def line_numbers_in(source: str, region: Delimiters) -> set[int]:
    """Returns the numbers, from 1, of the lines in this kind of region and its opening markers."""
    numbers = set()
    is_inside = False
    for number, line in enumerate(source.split("\n"), start=1):
        if region.begin in line:
            is_inside = True
        elif region.end in line:
            is_inside = False
        if is_inside:
            numbers.add(number)
    return numbers
