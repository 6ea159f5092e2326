"""What people decided, as rows of `course_decision`: marks, rubrics, exports and who has left."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from sqlite3 import Connection as Database
from typing import Any, Literal, NamedTuple

from course.model.marks import Decisions, Mark
from course.model.named_mistakes import NamedMistake
from course.model.notebook import CellKey
from course.model.rubric import MarkingItem, RubricItem

EVERYONE = ""  # in place of a student
WHOLE_COURSE = ""  # in place of an assignment
# A mark or comment that a later one takes the place of is kept under a kind of its own. Its `about`
# begins with a number that is the same for all that were replaced together, and grows with time.
KEEP_REPLACED = """
    INSERT OR IGNORE INTO course_decision
    SELECT NULL, assignment, student, 'replaced ' || kind, notebook, cell, ? || ' ' || about, value
    FROM course_decision
    WHERE (assignment, student, kind, notebook, cell, about) = (?, ?, ?, ?, ?, ?)
"""


class DecisionRow(NamedTuple):
    """One decision. A later one with the same first five fields takes its place."""

    student: str
    kind: Literal[
        "mark",
        "comment",
        "flag",
        "taken out",
        "rubric",
        "named mistake",
        "export history",
        "dropped",
    ]
    notebook: str
    cell: str
    about: str  # the digest of the answer, the reason for a flag, or the id of a named mistake
    value: Any  # plain data

    def add_to(self, decisions: Decisions) -> None:
        """Enters it among the student's decisions, as the latest."""
        key = self.notebook, self.cell
        if self.kind == "flag":
            decisions.flags[self.notebook, self.about] = self.value
        elif self.kind == "taken out":
            decisions.taken_out_of.discard(self.about)
            if self.value:
                decisions.taken_out_of.add(self.about)
        elif self.kind == "comment":
            comments = decisions.comments.setdefault(key, {})
            comments.pop(self.about, None)
            comments[self.about] = self.value
        else:
            marks = decisions.marks.setdefault(key, {})
            marks.pop(self.about, None)
            marks[self.about] = stored_mark(self.value)


def stored_mark(value: dict[str, Any]) -> Mark:
    """Returns the mark that a row holds."""
    items: dict[str, Any] = {name: tuple(value[name]) for name in ("seen", "missed")}
    return Mark(**value | items)


def mark_row(student: str, key: CellKey, answer: str, mark: Mark) -> DecisionRow:
    """A mark on the answer with this digest."""
    return DecisionRow(student, "mark", *key, answer, mark._asdict())


def comment_row(student: str, key: CellKey, answer: str, text: str) -> DecisionRow:
    """A comment on the answer with this digest. An empty one takes a comment back."""
    return DecisionRow(student, "comment", *key, answer, text)


def flag_row(student: str, notebook: str, reason: str, is_set: bool) -> DecisionRow:
    """Sets or clears the flag for one reason."""
    return DecisionRow(student, "flag", notebook, "", reason, is_set)


def rubric_row(key: CellKey, items: Sequence[MarkingItem]) -> DecisionRow:
    """All the items of a question."""
    return DecisionRow(EVERYONE, "rubric", *key, "", [asdict(item) for item in items])


def named_mistake_row(mistake: NamedMistake) -> DecisionRow:
    """Returns the row that holds a name, as it is now."""
    value = mistake.model_dump(mode="json")
    return DecisionRow(EVERYONE, "named mistake", *mistake.key, mistake.id, value)


def taken_out_row(student: str, mistake: NamedMistake, is_taken_out: bool) -> DecisionRow:
    """Returns the row that takes a student out of a named group, or puts them back."""
    return DecisionRow(student, "taken out", *mistake.key, mistake.id, is_taken_out)


def save_decisions(db: Database, assignment: str, rows: Sequence[DecisionRow]) -> None:
    """Stores them, and keeps the marks and comments that they replace.

    The caller holds the transaction.
    """
    moment = latest_decision(db)
    places = [(moment, assignment, *row[:-1]) for row in rows if row.kind in ("mark", "comment")]
    db.executemany(KEEP_REPLACED, places)
    values = [(assignment, *row[:-1], json.dumps(row.value)) for row in rows]
    db.executemany("REPLACE INTO course_decision VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)


def _rows(db: Database, assignment: str, student: str | None) -> list[DecisionRow]:
    whose = "student != ''" if student is None else "student = :student"
    found = db.execute(
        "SELECT student, kind, notebook, cell, about, value FROM course_decision"
        f" WHERE assignment = :assignment AND {whose}"
        " AND kind NOT IN ('replaced mark', 'replaced comment')"
        " AND kind NOT IN ('exported', 'export history', 'named mistake') ORDER BY id",
        {"assignment": assignment, "student": student},
    )
    return [DecisionRow._make([*row[:-1], json.loads(row[-1])]) for row in found]


def read_decisions(db: Database, assignment: str, student: str | None) -> dict[str, Decisions]:
    """By student: everyone's, or only this one's."""
    decisions: dict[str, Decisions] = {}
    for row in _rows(db, assignment, student):
        row.add_to(decisions.setdefault(row.student, Decisions()))
    return decisions


def read_rubrics(db: Database, assignment: str) -> dict[CellKey, list[MarkingItem]]:
    """The items of each question, as they were last stored."""
    rubrics: dict[CellKey, list[MarkingItem]] = {}
    for row in _rows(db, assignment, EVERYONE):
        items = rubrics[row.notebook, row.cell] = []
        for item in row.value:
            as_written = item.pop("as_written")
            items.append(MarkingItem(**item, as_written=as_written and RubricItem(**as_written)))
    return rubrics


def read_named_mistakes(db: Database, assignment: str) -> list[NamedMistake]:
    """Returns the names that TAs have given, those that were withdrawn included."""
    found = db.execute(
        "SELECT value FROM course_decision"
        " WHERE assignment = ? AND student = '' AND kind = 'named mistake' ORDER BY about",
        (assignment,),
    )
    return [NamedMistake.model_validate_json(value) for (value,) in found]


def dropped_row(student: str, is_dropped: bool) -> DecisionRow:
    """A student leaves the `WHOLE_COURSE`, or comes back."""
    return DecisionRow(student, "dropped", "", "", "", is_dropped)


def read_dropped(db: Database) -> set[str]:
    """The students who have left the class."""
    return {row.student for row in _rows(db, WHOLE_COURSE, None) if row.value}


def latest_decision(db: Database) -> int:
    """The number of the latest decision. Each gets a higher one than any before it."""
    return db.execute("SELECT coalesce(max(id), 0) FROM course_decision").fetchone()[0]


def decided_since(db: Database, assignment: str, last: int) -> set[str]:
    """Whom the decisions after the one numbered `last` are about."""
    # With the +, SQLite goes by the few new ids and not through all of the assignment's rows.
    query = "SELECT student FROM course_decision WHERE id > ? AND +assignment = ?"
    return {student for (student,) in db.execute(query, (last, assignment))}


def move_decisions(db: Database, assignment: str, old: str, new: str) -> None:
    """Gives one student's decisions to another."""
    statement = "UPDATE OR REPLACE course_decision SET student = ? WHERE assignment = ?"
    db.execute(f"{statement} AND student = ?", (new, assignment, old))


def drop_decisions(db: Database, assignment: str, key: CellKey) -> None:
    """Deletes all that was decided about a cell."""
    statement = "DELETE FROM course_decision WHERE (assignment, notebook, cell) = (?, ?, ?)"
    db.execute(statement, (assignment, *key))
