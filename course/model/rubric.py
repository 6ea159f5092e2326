"""Reads a mark scheme as a rubric, and merges its items with the changes that TAs have made.

An item is a bullet with its points and an `If missed:` line:

    - 0.5: Links the swings to high variance.
      If missed: Say how the curve would change with a fresh sample.

Whatever else the mark scheme holds is guidance for the teaching assistant (TA) who marks it.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from course.model.digests import digest
from course.model.errors import CourseError
from course.model.notebook import Cell, CellKey

LEAST_SHARE_OF_WORDS = 0.7  # that a reworded text keeps, for it to be the same item
COMMENT_START = re.compile(r"^[ \t]*#+ ?", re.MULTILINE)
# A bullet runs on until an empty line or the next bullet.
BULLET = re.compile(r"^[ \t]*[-*+] .*(?:\n(?![ \t]*[-*+] )[ \t]*\S.*)*", re.MULTILINE)
IF_MISSED = re.compile(r"^[ \t]*(?:[-*+] )?if missed:", re.MULTILINE | re.IGNORECASE)
BULLET_POINTS = re.compile(r"\s*[-*+] +(?P<number>\d*[.,]?\d+)(?: *(?:points?|pts?))? *:")


# The names of this class and its fields are part of the ids of items, which are stored.
@dataclass(frozen=True)
class RubricItem:
    """Describes one thing that an answer either has or misses."""

    points: float  # lost by an answer that misses it
    criterion: str  # for staff
    advice: str  # for a student who missed it


@dataclass(frozen=True)
class MarkingItem(RubricItem):
    """Describes an item as TAs use it: the author's or their own, with any change they made."""

    id: str
    as_written: RubricItem | None  # as last seen in source/; None if a TA added it


Rubrics = Mapping[CellKey, Sequence[MarkingItem]]


@dataclass(frozen=True)
class Rubric:
    """Holds the items of a mark scheme, and the rest of its text."""

    items: tuple[RubricItem, ...]
    guidance: str  # Markdown


def _parse_bullet(bullet: str, most_points: float) -> RubricItem | None:
    """Returns the item in a bullet, or None if it lacks a part or is worth too much."""
    parts = [" ".join(part.split()) for part in IF_MISSED.split(bullet)]
    if len(parts) != 2:
        return None
    head, advice = parts
    found = BULLET_POINTS.match(head)
    if found is None:
        return None
    points = float(found["number"].replace(",", "."))
    criterion = head[found.end() :].strip()
    if not criterion or not advice or points > most_points:
        return None
    return RubricItem(points, criterion, advice)


def rubric_of(cell: Cell) -> Rubric:
    """Returns the rubric in a cell's mark scheme. Raises CourseError for an incomplete item."""
    text = cell.rubric
    if cell.is_code:
        text = COMMENT_START.sub("", text)
    text = IF_MISSED.sub("  If missed:", text)  # so that it is never a bullet of its own
    items = []

    def cut_out_item(bullet: re.Match[str]) -> str:
        """Moves a bullet that is an item into `items`, and leaves any other in the text."""
        item = _parse_bullet(bullet.group(), cell.points)
        if item is None:
            return bullet.group()
        items.append(item)
        return ""

    guidance = BULLET.sub(cut_out_item, text).strip()
    if IF_MISSED.search(guidance):
        raise CourseError(
            f"The mark scheme of cell '{cell.name}' has an item that cannot be read. Write "
            f"`- POINTS: what earns them`, with at most {cell.points:g} points, and right below it "
            "one line `If missed: a sentence for the student`."
        )
    if cell.is_code:
        # Comment lines were not written as Markdown, which would run them together.
        guidance = guidance.replace("\n", "  \n")
    return Rubric(tuple(items), guidance)


def score_for(cell: Cell, items: Sequence[MarkingItem], missed: Collection[str]) -> float:
    """Returns the score of an answer that missed the items with these ids. It is never below 0."""
    lost = sum(item.points for item in items if item.id in missed)
    return max(0.0, round(cell.points - lost, 6))


def _normalised_words(text: str) -> list[str]:
    """Returns the words of a text, without its capitals and its closing punctuation."""
    return text.casefold().rstrip(" .!;,").split()


def has_same_criterion(one: RubricItem, other: RubricItem) -> bool:
    """Says whether two items ask for the same thing in the same words."""
    return _normalised_words(one.criterion) == _normalised_words(other.criterion)


def _share_of_common_words(old: str, new: str) -> float:
    return SequenceMatcher(None, _normalised_words(old), _normalised_words(new)).ratio()


class _Similarity(NamedTuple):
    """Holds the shares of words that two items' criteria and their advice have in common."""

    higher: float
    lower: float  # only breaks ties


def _item_similarity(old: RubricItem, new: RubricItem) -> _Similarity:
    """Compares the criteria of two items, and their advice."""
    of_criteria = _share_of_common_words(old.criterion, new.criterion)
    of_advice = _share_of_common_words(old.advice, new.advice)
    return _Similarity(max(of_criteria, of_advice), min(of_criteria, of_advice))


class _PossiblePair(NamedTuple):
    """Holds a stored item, and the position in the source of an item that may be the same one."""

    similarity: _Similarity
    position: int
    stored: MarkingItem


def _pair_with_stored(
    stored: Sequence[MarkingItem], written: Sequence[RubricItem]
) -> dict[int, MarkingItem]:
    """Returns the stored item that each written one continues, by the written one's position.

    The author's item is the same one while its criterion or its advice is much as they wrote it.
    What a TA wrote is never matched by similarity. It is the same item only if its criterion is
    copied into the source, so that it then counts once.
    """
    pairs = []
    for position, new in enumerate(written):
        for old in stored:
            if old.as_written:
                pairs.append(_PossiblePair(_item_similarity(old.as_written, new), position, old))
            if has_same_criterion(old, new):
                pairs.append(_PossiblePair(_item_similarity(old, new), position, old))

    paired: dict[int, MarkingItem] = {}
    for pair in sorted(pairs, key=lambda pair: pair.similarity, reverse=True):
        both_are_free = pair.position not in paired and pair.stored not in paired.values()
        if both_are_free and pair.similarity.higher >= LEAST_SHARE_OF_WORDS:
            paired[pair.position] = pair.stored
    return paired


def _with_authors_changes(stored: MarkingItem, now: RubricItem) -> MarkingItem:
    """Returns the stored item with each field that the author has changed. TAs' others stay."""
    before = stored.as_written or stored
    points = stored.points if now.points == before.points else now.points
    criterion = stored.criterion if now.criterion == before.criterion else now.criterion
    advice = stored.advice if now.advice == before.advice else now.advice
    return MarkingItem(points, criterion, advice, stored.id, as_written=now)


def items_in_force(
    stored: Sequence[MarkingItem], written: Sequence[RubricItem]
) -> list[MarkingItem]:
    """Returns the items to mark with, given those in the gradebook and those in the source.

    The source's items come first, with TAs' changes, and then the items that TAs have added.
    """
    last_seen = [item.as_written for item in stored if item.as_written]
    if last_seen == list(written):
        return list(stored)

    paired = _pair_with_stored(stored, written)
    stored_ids = [item.id for item in stored]
    items = []
    for position, new in enumerate(written):
        if position in paired:
            items.append(_with_authors_changes(paired[position], new))
        else:
            # The id is not random, as every process must come to the same one before it is stored.
            item_id = digest([new, position, stored_ids])[:32]
            items.append(MarkingItem(new.points, new.criterion, new.advice, item_id, new))
    for old in stored:
        if old.as_written is None and old not in paired.values():
            items.append(old)
    return items
