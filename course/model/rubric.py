"""A mark scheme read as a rubric. An item is a bullet with its points and an `If missed:` line.

    - 0.5: Links the swings to high variance.
      If missed: Say how the curve would change with a fresh sample.

Whatever else the mark scheme holds is guidance for the marker.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass
from difflib import SequenceMatcher

from course.model.digests import digest
from course.model.errors import CourseError
from course.model.notebook import Cell, CellKey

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
class MarkingItem(RubricItem):
    """An item as TAs use it: the author's or one of their own, with any change that they made."""

    id: str
    as_written: RubricItem | None  # as last seen in source/; None if a TA added it


Rubrics = Mapping[CellKey, Sequence[MarkingItem]]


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


def score_for(cell: Cell, items: Sequence[MarkingItem], missed: Collection[str]) -> float:
    """The score of an answer that missed the items with these ids. It is never below 0."""
    return max(0.0, round(cell.points - sum(item.points for item in items if item.id in missed), 6))


def wording(text: str) -> list[str]:
    """Returns the words of a text, without its capitals and its closing punctuation."""
    return text.casefold().rstrip(" .!;,").split()


def has_same_criterion(one: RubricItem, other: RubricItem) -> bool:
    """Returns whether two items ask for the same thing in the same words."""
    return wording(one.criterion) == wording(other.criterion)


def likeness(old: RubricItem, new: RubricItem) -> list[float]:
    """The shares of their words that the criteria and the advice have in common, higher first."""
    texts = (old.criterion, new.criterion), (old.advice, new.advice)
    return sorted((SequenceMatcher(None, wording(a), wording(b)).ratio() for a, b in texts))[::-1]


def items_in_force(
    stored: Sequence[MarkingItem], written: Sequence[RubricItem]
) -> list[MarkingItem]:
    """The items that are `written` in the source, with what TAs have changed, and then added.

    The author's item is the same one while its criterion or its advice is much as they wrote it.
    What a TA wrote is never matched by likeness. It is the same item only if its criterion is
    copied into the source, so that it then counts once.
    """
    if [item.as_written for item in stored if item.as_written] == list(written):
        return list(stored)
    candidates = []
    for place, new in enumerate(written):
        for old in stored:
            if old.as_written:
                candidates.append((likeness(old.as_written, new), place, old))
            if has_same_criterion(old, new):
                candidates.append((likeness(old, new), place, old))
    same: dict[int, MarkingItem] = {}
    for ratios, place, old in sorted(candidates, key=lambda pair: pair[0], reverse=True):
        if ratios[0] >= SAME_ITEM and place not in same and old not in same.values():
            same[place] = old
    items = []
    for place, new in enumerate(written):
        if place not in same:  # every reader must come to the same id, stored or not
            item_id = digest([new, place, [item.id for item in stored]])[:32]
            items.append(MarkingItem(new.points, new.criterion, new.advice, item_id, new))
            continue
        # What the author has changed replaces the stored text or points. A TA's other edits stay.
        old = same[place]
        values = zip(astuple(new), astuple(old.as_written or old), astuple(old), strict=False)
        points, criterion, advice = (kept if now == was else now for now, was, kept in values)
        items.append(MarkingItem(points, criterion, advice, old.id, new))
    return items + [old for old in stored if not old.as_written and old not in same.values()]
