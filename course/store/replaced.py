"""Reads the marks and comments that later ones have replaced, so that a TA can put them back.

`decisions.save_decisions` keeps them, as rows of the kinds "replaced mark" and "replaced comment".
"""

import json
from collections.abc import Mapping
from sqlite3 import Connection as Database
from typing import Any, NamedTuple

from course.model.marks import Assessment, Mark, Question
from course.model.notebook import CellKey
from course.store.decisions import mark_from_json

SELECT_REPLACED = """
    SELECT student, about, value FROM course_decision
    WHERE assignment = ? AND student IN (SELECT value FROM json_each(?))
    AND kind = ? AND notebook = ? AND cell = ?
"""


class ReplacedMarking(NamedTuple):
    """Holds what one save took the place of. A part is None if that save did not replace it."""

    mark: Mark | None
    comment: str | None


class SaveId(NamedTuple):
    """Identifies one save of one student's mark or comment. A later save sorts later."""

    number: int
    student: str


def read_replaced(
    db: Database, assignment: str, question: Question, assessments: Mapping[str, Assessment]
) -> list[ReplacedMarking]:
    """Returns what was replaced on these students' present answers, the latest first.

    `assessments` has each student's scores, which say what their present answers are.
    """
    marks = _read_values(db, assignment, "replaced mark", question.key, assessments)
    comments = {}
    if question.commented is not None:
        comments = _read_values(db, assignment, "replaced comment", question.commented, assessments)

    found = []
    for save in sorted(marks.keys() | comments.keys(), reverse=True):
        mark = mark_from_json(marks[save]) if save in marks else None
        found.append(ReplacedMarking(mark, comments.get(save)))
    return found


def _read_values(
    db: Database, assignment: str, kind: str, key: CellKey, assessments: Mapping[str, Assessment]
) -> dict[SaveId, Any]:
    """Returns the values of one kind that go with the students' present answers to a cell."""
    students = json.dumps(list(assessments))
    values = {}
    for student, about, value in db.execute(SELECT_REPLACED, (assignment, students, kind, *key)):
        save_number, _, answer = about.partition(" ")
        if answer == assessments[student].answer_digests[key]:
            values[SaveId(int(save_number), student)] = json.loads(value)
    return values
