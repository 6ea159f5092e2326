"""Rubric items as they stand: the author's, with whatever TAs have changed or added.

An answer scores its question's points, less those of the items that it missed.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from uuid import uuid4

from course.gradebook.database import Database, transaction, update
from course.gradebook.entries import CellKey, read_entries
from course.gradebook.marks import write_mark
from course.model.assignment import Assignment
from course.model.notebook import Cell, Role
from course.model.rubric import RubricItem, pair_up, rubric_of
from course.text.terminal import say

SCORED_CELLS = """
    SELECT notebook.name, cell.name, cell.id FROM assignment
    JOIN notebook ON notebook.assignment_id = assignment.id
    JOIN base_cell cell ON cell.notebook_id = notebook.id AND cell.type != 'SolutionCell'
    WHERE assignment.name = ?
"""
ITEMS = "SELECT * FROM course_item WHERE cell_id = ? ORDER BY as_written IS NULL, position"


@dataclass(frozen=True)
class StoredItem(RubricItem):
    """An item that marks can refer to."""

    id: str
    as_written: RubricItem | None  # as last seen in source/; None if a TA added it


Rubrics = Mapping[CellKey, Sequence[StoredItem]]


@dataclass(frozen=True)
class RubricChange:
    """The students whom a change to a rubric reached."""

    reached: list[str]  # their answer missed an item that changed
    moved: list[str]  # and so has another score

    def __str__(self) -> str:
        return f"Answers updated: {len(self.reached)}. Scores that moved: {len(self.moved)}."


def cell_ids(db: Database, assignment: str) -> dict[CellKey, str]:
    """The row in `base_cell` of each graded cell."""
    return {(nb, cell): row for nb, cell, row in db.execute(SCORED_CELLS, (assignment,))}


def read_items(db: Database, assignment: str) -> dict[CellKey, list[StoredItem]]:
    """The items of each graded cell in the gradebook, the author's first."""
    return {
        key: [
            StoredItem(
                **{column: row[column] for column in ("points", "criterion", "advice", "id")},
                as_written=row["as_written"] and RubricItem(**json.loads(row["as_written"])),
            )
            for row in db.execute(ITEMS, (cell_id,))
        ]
        for key, cell_id in cell_ids(db, assignment).items()
    }


def score_for(cell: Cell, items: Sequence[StoredItem], missed: Collection[str]) -> float:
    """The score of an answer that missed the items with these ids. It is never below 0."""
    return max(0.0, round(cell.points - sum(item.points for item in items if item.id in missed), 6))


def add_item(db: Database, assignment: str, key: CellKey, item: RubricItem) -> str:
    """Adds an item after the others, and gives its id. No score moves."""
    row = {"id": uuid4().hex, "cell": cell_ids(db, assignment)[key], **asdict(item)}
    last = "SELECT coalesce(max(position), 0) + 1 FROM course_item WHERE cell_id = :cell"
    values = f":id, :cell, ({last}), :points, :criterion, :advice, NULL"
    db.execute(f"INSERT INTO course_item VALUES ({values})", row)
    return row["id"]


def change_items(
    db: Database, assignment: str, key: CellKey, cell: Cell, changes: dict[str, RubricItem | None]
) -> RubricChange:
    """Rewrites the items with these ids, and the scores that follow from them.

    None deletes an item. The answers that missed it go back to a TA.
    """
    for item_id, item in changes.items():
        if item:
            update(db, "course_item", item_id, **asdict(item))
        else:
            db.execute("DELETE FROM course_item WHERE id = ?", (item_id,))
    items, change = read_items(db, assignment)[key], RubricChange([], [])
    for student, entry in read_entries(db, assignment, cells={key}).items():
        if (mark := entry.marks.get(key)) and changes.keys() & mark.missed:
            missed = [item.id for item in items if item.id in mark.missed]
            score = mark.manual if mark.is_free else score_for(cell, items, missed)
            needs_ta = mark.needs_ta or len(missed) < len(mark.missed)
            changed = mark._replace(manual=score, needs_ta=needs_ta, items=" ".join(missed))
            write_mark(db, changed)
            change.reached.append(student)
            if changed.score != mark.score:
                change.moved.append(student)
    return change


def take_from_source(db: Database, assignment: str, key: CellKey, cell: Cell) -> RubricChange:
    """What the author changed replaces the stored text or points. A TA's other edits stay."""
    stored = [item for item in read_items(db, assignment)[key] if item.as_written]
    written = rubric_of(cell).items
    pairs = pair_up([item.as_written for item in stored if item.as_written], written)
    changes: dict[str, RubricItem | None] = {
        item.id: None for place, item in enumerate(stored) if place not in pairs.values()
    }
    for position, item in enumerate(written):
        if position in pairs:
            old = stored[pairs[position]]
            item_id = old.id
            if item != old.as_written:
                fields = {
                    name: getattr(old, name) if value == getattr(old.as_written, name) else value
                    for name, value in asdict(item).items()
                }
                changes[item_id] = RubricItem(**fields)
        else:
            item_id = add_item(db, assignment, key, item)
        update(db, "course_item", item_id, position=position, as_written=json.dumps(asdict(item)))
    return change_items(db, assignment, key, cell, changes)


def follow_source(db: Database, assignment: Assignment) -> list[str]:
    """Takes up edits to the rubrics in `source/`, says what they moved, and gives the students."""
    stored, reached = read_items(db, assignment.name), []
    for notebook, cell in assignment.graded_cells:
        key = notebook.name, cell.name
        if cell.role is Role.TEST or key not in stored:
            continue
        if tuple(filter(None, (item.as_written for item in stored[key]))) != rubric_of(cell).items:
            with transaction(db):
                change = take_from_source(db, assignment.name, key, cell)
            if change.reached:
                say(f"{cell.exercise}: the rubric has changed. {change}")
                reached += change.reached
    return reached
