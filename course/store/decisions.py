"""Stores what staff have decided, as rows of the table `course_decision` in `gradebook.db`.

A decision is a mark, a comment, a flag, a question's rubric, a name for a group of wrong answers,
or the dropping of a student. A mark or comment is kept under the digest of the answer that it was
given for, so it counts whenever that answer does.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from sqlite3 import Connection as Database
from typing import Any, Literal, NamedTuple

from course.model.marks import UNKNOWN, Decisions, Mark
from course.model.named_mistakes import NamedMistake
from course.model.notebook import CellKey
from course.model.rubric import MarkingItem, RubricItem

EVERYONE = ""  # in place of a student
WHOLE_COURSE = ""  # in place of an assignment

# This copies a mark or comment to the kind "replaced mark" or "replaced comment". The copy's
# `about` begins with a number that is the same for all that one save replaces, and grows with time.
KEEP_REPLACED = """
    INSERT OR IGNORE INTO course_decision
    SELECT NULL, assignment, student, 'replaced ' || kind, notebook, cell, ? || ' ' || about, value
    FROM course_decision
    WHERE (assignment, student, kind, notebook, cell, about) = (?, ?, ?, ?, ?, ?)
"""
SAVE_DECISION = "REPLACE INTO course_decision VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"

DecisionKind = Literal[
    "mark",
    "comment",
    "flag",
    "taken out",  # of a named mistake's group
    "rubric",
    "named mistake",
    "export history",
    "dropped",
]


class DecisionRow(NamedTuple):
    """Holds one decision. A later one that differs only in its value takes its place."""

    student: str
    kind: DecisionKind
    notebook: str = ""
    cell: str = ""
    about: str = ""  # the digest of the answer, the reason for a flag, or the id of a named mistake
    value: Any = None  # anything that JSON can hold

    def add_to(self, decisions: Decisions) -> None:
        """Enters this decision among one student's decisions, as the latest."""
        key = (self.notebook, self.cell)
        if self.kind == "flag":
            decisions.flags[self.notebook, self.about] = self.value
        elif self.kind == "taken out":
            if self.value is True:  # an earlier version did not record the answer
                decisions.taken_out_of[self.about] = UNKNOWN
            elif self.value:
                decisions.taken_out_of[self.about] = self.value
            else:
                decisions.taken_out_of.pop(self.about, None)
        elif self.kind == "comment":
            comments = decisions.comments.setdefault(key, {})
            comments.pop(self.about, None)  # so that the new one goes last
            comments[self.about] = self.value
        else:
            marks = decisions.marks.setdefault(key, {})
            marks.pop(self.about, None)  # so that the new one goes last
            marks[self.about] = mark_from_json(self.value)


def mark_from_json(value: dict[str, Any]) -> Mark:
    """Returns the mark that a row's value holds."""
    fields = dict(value)
    fields["seen"] = tuple(value["seen"])
    fields["missed"] = tuple(value["missed"])
    return Mark(**fields)


def mark_row(student: str, key: CellKey, answer: str, mark: Mark) -> DecisionRow:
    """Returns the row for a mark on the answer with this digest."""
    return DecisionRow(student, "mark", *key, about=answer, value=mark._asdict())


def comment_row(student: str, key: CellKey, answer: str, text: str) -> DecisionRow:
    """Returns the row for a comment on the answer with this digest. No text takes one back."""
    return DecisionRow(student, "comment", *key, about=answer, value=text)


def flag_row(student: str, notebook: str, reason: str, is_set: bool) -> DecisionRow:
    """Returns the row that sets or clears a notebook's flag for one reason."""
    return DecisionRow(student, "flag", notebook, about=reason, value=is_set)


def rubric_row(key: CellKey, items: Sequence[MarkingItem]) -> DecisionRow:
    """Returns the row that holds all the rubric items of a question."""
    return DecisionRow(EVERYONE, "rubric", *key, value=[asdict(item) for item in items])


def named_mistake_row(mistake: NamedMistake) -> DecisionRow:
    """Returns the row that holds a TA's name and words for a group of wrong answers."""
    value = mistake.model_dump(mode="json")
    return DecisionRow(EVERYONE, "named mistake", *mistake.key, about=mistake.id, value=value)


def taken_out_row(student: str, mistake: NamedMistake, answer: str) -> DecisionRow:
    """Returns the row that takes the answer with this digest out of a named mistake's group.

    An empty `answer` puts the student back.
    """
    return DecisionRow(student, "taken out", *mistake.key, about=mistake.id, value=answer)


def dropped_row(student: str, is_dropped: bool) -> DecisionRow:
    """Returns the row that drops a student, or brings them back. Save it for the WHOLE_COURSE."""
    return DecisionRow(student, "dropped", value=is_dropped)


def save_decisions(db: Database, assignment: str, rows: Sequence[DecisionRow]) -> None:
    """Stores the decisions, and keeps a copy of the marks and comments that they replace.

    The caller holds the transaction.
    """
    save_number = latest_decision(db)
    replaced = []
    saved = []
    for row in rows:
        identity = (assignment, row.student, row.kind, row.notebook, row.cell, row.about)
        if row.kind in ("mark", "comment"):
            replaced.append((save_number, *identity))
        saved.append((*identity, json.dumps(row.value)))
    db.executemany(KEEP_REPLACED, replaced)
    db.executemany(SAVE_DECISION, saved)


def _read_rows(db: Database, assignment: str, student: str | None) -> list[DecisionRow]:
    """Returns the rows about one student, or with None about any student, the latest last.

    The kinds that are left out have readers of their own.
    """
    whose = "student != ''" if student is None else "student = :student"
    found = db.execute(
        "SELECT student, kind, notebook, cell, about, value FROM course_decision"
        f" WHERE assignment = :assignment AND {whose}"
        " AND kind NOT IN ('replaced mark', 'replaced comment')"
        " AND kind NOT IN ('exported', 'export history', 'named mistake') ORDER BY id",
        {"assignment": assignment, "student": student},
    )
    rows = []
    for who, kind, notebook, cell, about, value in found:
        rows.append(DecisionRow(who, kind, notebook, cell, about, json.loads(value)))
    return rows


def read_decisions(db: Database, assignment: str, student: str | None) -> dict[str, Decisions]:
    """Returns the decisions by student: only this student's, or with None everyone's."""
    decisions: dict[str, Decisions] = {}
    for row in _read_rows(db, assignment, student):
        if row.student not in decisions:
            decisions[row.student] = Decisions()
        row.add_to(decisions[row.student])
    return decisions


def read_rubrics(db: Database, assignment: str) -> dict[CellKey, list[MarkingItem]]:
    """Returns the rubric items of each question, as they were last stored."""
    rubrics = {}
    for row in _read_rows(db, assignment, EVERYONE):
        items = []
        for fields in row.value:
            if fields["as_written"]:  # an item that a TA added has no wording in source/
                fields["as_written"] = RubricItem(**fields["as_written"])
            items.append(MarkingItem(**fields))
        rubrics[row.notebook, row.cell] = items
    return rubrics


def read_named_mistakes(db: Database, assignment: str) -> list[NamedMistake]:
    """Returns the mistakes that TAs have named, including those that were withdrawn."""
    found = db.execute(
        "SELECT value FROM course_decision"
        " WHERE assignment = ? AND student = '' AND kind = 'named mistake' ORDER BY about",
        (assignment,),
    )
    return [NamedMistake.model_validate_json(value) for (value,) in found]


def read_dropped(db: Database) -> set[str]:
    """Returns the students who have left the class."""
    return {row.student for row in _read_rows(db, WHOLE_COURSE, None) if row.value}


def latest_decision(db: Database) -> int:
    """Returns the number of the latest decision, which is higher than that of any before it."""
    (number,) = db.execute("SELECT coalesce(max(id), 0) FROM course_decision").fetchone()
    return number


def decided_since(db: Database, assignment: str, last: int) -> set[str]:
    """Returns the students whom the decisions after number `last` are about."""
    # With the +, SQLite goes by the few new ids and not through all of the assignment's rows.
    query = "SELECT student FROM course_decision WHERE id > ? AND +assignment = ?"
    return {student for (student,) in db.execute(query, (last, assignment))}


def move_decisions(db: Database, assignment: str, old: str, new: str) -> None:
    """Gives the decisions about the student `old` to the student `new`."""
    db.execute(
        "UPDATE OR REPLACE course_decision SET student = ? WHERE assignment = ? AND student = ?",
        (new, assignment, old),
    )


def drop_decisions(db: Database, assignment: str, key: CellKey) -> None:
    """Deletes all that was decided about a cell."""
    statement = "DELETE FROM course_decision WHERE (assignment, notebook, cell) = (?, ?, ?)"
    db.execute(statement, (assignment, *key))
