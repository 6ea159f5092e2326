"""A mark scheme read as a rubric. An item is a bullet with its points and an `If missed:` line.

    - 0.5: Links the swings to high variance.
      If missed: Say how the curve would change with a fresh sample.

Whatever else the mark scheme holds is guidance for the marker.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from course.model.errors import CourseError
from course.model.notebook import Cell

SAME_ITEM = 0.7  # the share of its words that a reworded text keeps
COMMENT_SIGN = re.compile(r"^[ \t]*#+ ?", re.MULTILINE)
BULLET = re.compile(r"^[ \t]*[-*+] .*(?:\n(?![ \t]*[-*+] )[ \t]*\S.*)*", re.MULTILINE)
IF_MISSED = re.compile(r"^[ \t]*(?:[-*+] )?if missed:", re.MULTILINE | re.IGNORECASE)
POINTS = re.compile(r"\s*[-*+] +(\d*[.,]?\d+)(?: *(?:points?|pts?))? *:")


@dataclass(frozen=True)
class RubricItem:
    """One thing that an answer either has or misses."""

    points: float  # lost by an answer that misses it
    criterion: str  # for staff
    advice: str  # for a student who missed it


@dataclass(frozen=True)
class Rubric:
    """A plain mark scheme has no items, and is all guidance."""

    items: tuple[RubricItem, ...]
    guidance: str  # Markdown


def rubric_of(cell: Cell) -> Rubric:
    """The rubric in a cell's mark scheme. Raises CourseError for an item that is not whole."""
    text = COMMENT_SIGN.sub("", cell.rubric) if cell.is_code else cell.rubric
    text = IF_MISSED.sub("  If missed:", text)
    items = []

    def take(bullet: re.Match[str]) -> str:
        head, *advice = (" ".join(part.split()) for part in IF_MISSED.split(bullet[0]))
        if len(advice) != 1 or not (points := POINTS.match(head)):
            return bullet[0]
        item = RubricItem(
            float(points[1].replace(",", ".")), head[points.end() :].strip(), advice[0]
        )
        if not (item.criterion and item.advice and item.points <= cell.points):
            return bullet[0]
        items.append(item)
        return ""

    guidance = BULLET.sub(take, text).strip()
    if IF_MISSED.search(guidance):
        raise CourseError(
            f"The mark scheme of cell '{cell.name}' has an item that cannot be read. Write "
            f"`- POINTS: what earns them`, with at most {cell.points:g} points, and right below it "
            "one line `If missed: a sentence for the student`."
        )
    # Comment lines were not written as Markdown, which would run them together.
    return Rubric(tuple(items), guidance.replace("\n", "  \n") if cell.is_code else guidance)


def pair_up(before: Sequence[RubricItem], after: Sequence[RubricItem]) -> dict[int, int]:
    """For each place in `after` that holds an item of `before`, reworded or not, its place there.

    An item is the same one while either its criterion or its advice is much as it was.
    """

    def likeness(old: RubricItem, new: RubricItem) -> list[float]:
        texts = (old.criterion, new.criterion), (old.advice, new.advice)
        return sorted((SequenceMatcher(None, a.split(), b.split()).ratio() for a, b in texts))[::-1]

    scored = [
        (likeness(old, new), now, then)
        for now, new in enumerate(after)
        for then, old in enumerate(before)
    ]
    pairs: dict[int, int] = {}
    for ratios, now, then in sorted(scored, key=lambda pair: pair[0], reverse=True):
        if ratios[0] >= SAME_ITEM and now not in pairs and then not in pairs.values():
            pairs[now] = then
    return pairs
