"""nbgrader's marked regions, such as the lines between BEGIN SOLUTION and END SOLUTION.

nbgrader's preprocessors only delete a region. Grading, marking and the audit need its text too.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from course.model.errors import CourseError

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = KINDS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
STARTER = re.compile(r"^(\s*)### STARTER ?(.*)$")


class Delimiters(NamedTuple):
    """The texts that open and close one kind of region, anywhere in a line."""

    kind: str
    begin: str
    end: str
    any_cell: bool = False  # nbgrader's `enforce_metadata = False`


@dataclass(frozen=True)
class Markers:
    """How a course marks regions, and what students get in place of a solution."""

    delimiters: tuple[Delimiters, ...] = tuple(
        Delimiters(kind, f"BEGIN {kind}", f"END {kind}") for kind in KINDS
    )
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = "YOUR ANSWER HERE"

    def of(self, kind: str) -> Delimiters:
        """The delimiters of one of the `KINDS`."""
        return self.delimiters[KINDS.index(kind)]


class Line(NamedTuple):
    """A line of a cell or file, with the kinds of the regions around it, outermost first."""

    text: str
    kinds: tuple[str, ...]
    opens: bool = False  # it is the marker that begins the last of its `kinds`


def marked_lines(source: str, markers: Markers, place: str) -> list[Line]:
    """Every line but the closing markers. Raises CourseError, naming `place`, if one is astray."""
    lines: list[Line] = []
    kinds: tuple[str, ...] = ()
    for text in source.split("\n"):
        found = next((d for d in markers.delimiters if d.begin in text or d.end in text), None)
        if found is None:
            lines.append(Line(text, kinds))
        elif found.begin in text:
            kinds += (found.kind,)
            lines.append(Line(text, kinds, opens=True))
        elif kinds[-1:] == (found.kind,):
            kinds = kinds[:-1]
        else:
            raise CourseError(f"{place} has {found.end} with no {found.begin}.")
    if kinds:
        raise CourseError(f"{place} has no {markers.of(kinds[-1]).end}.")
    return lines


def without(kind: str, lines: list[Line]) -> list[str]:
    """The text outside regions of this kind, with no markers and no starter lines."""
    kept = (line.text for line in lines if kind not in line.kinds and not line.opens)
    return [text for text in kept if not STARTER.match(text)]


def line_numbers_in(source: str, region: Delimiters) -> set[int]:
    """Returns the numbers, from 1, of the lines inside this kind of region."""
    numbers = set()
    is_inside = False
    for number, line in enumerate(source.split("\n"), start=1):
        is_inside = region.begin in line or (is_inside and region.end not in line)
        if is_inside:
            numbers.add(number)
    return numbers
