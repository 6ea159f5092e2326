"""Reads the marks and comments that later ones have replaced, so that they can be put back."""

import json
from collections.abc import Mapping
from sqlite3 import Connection as Database
from typing import Any, NamedTuple

from course.model.marks import Mark, Question, ScoreSheet
from course.store.decisions import stored_mark

REPLACED = """
    SELECT student, about, value FROM course_decision
    WHERE assignment = ? AND student IN (SELECT value FROM json_each(?))
    AND kind = ? AND notebook = ? AND cell = ?
"""


class Replaced(NamedTuple):
    """What one save took the place of. A part is None if that save did not replace it."""

    mark: Mark | None
    comment: str | None


def read_replaced(
    db: Database, assignment: str, question: Question, sheets: Mapping[str, ScoreSheet]
) -> list[Replaced]:
    """Returns what was replaced on the answers in these students' sheets, the latest first."""
    students = json.dumps(list(sheets))
    saves: dict[tuple[int, str], dict[str, Any]] = {}  # by moment and student, and then by kind
    for kind, key in (("mark", question.key), ("comment", question.commented)):
        if key is None:
            continue
        rows = db.execute(REPLACED, (assignment, students, f"replaced {kind}", *key))
        for student, about, value in rows:
            moment, _, answer = about.partition(" ")
            if answer == sheets[student].answers[key]:
                saves.setdefault((int(moment), student), {})[kind] = json.loads(value)
    found = []
    for _, values in sorted(saves.items(), reverse=True):
        mark = stored_mark(values["mark"]) if "mark" in values else None
        found.append(Replaced(mark, values.get("comment")))
    return found
