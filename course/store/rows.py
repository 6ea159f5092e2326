"""Defines the records that hold one student's values from nbgrader's tables.

We write scores to those tables, and so do nbgrader and its formgrader. To tell their changes from
ours, the table `course_view` keeps a note of what we last wrote. `tables.py` reads and writes both.

Such a *note* is a copy of `TableValues`. It has nothing to do with the grader's `Note`.
"""

import json
from dataclasses import dataclass, field
from datetime import datetime
from sqlite3 import Connection as Database
from typing import NamedTuple

from course.model.deadlines import NbgraderTerms
from course.model.notebook import CellKey

EPOCH = datetime(1970, 1, 1)  # SQLAlchemy stores a length of time as a date counted from here


class GradeRow(NamedTuple):
    """Holds one cell's row of nbgrader's table `grade`. The fields are named as its columns are."""

    auto_score: float | None
    manual_score: float | None
    extra_credit: float | None
    needs_manual_grade: int  # 1 or 0


UNSCORED = GradeRow(auto_score=None, manual_score=None, extra_credit=None, needs_manual_grade=1)


def joined_key(key: CellKey) -> str:
    """Returns "notebook/grade_id", which is how `TableValues` names a cell."""
    return "/".join(key)


def split_key(name: str) -> CellKey:
    """Returns the notebook and the grade_id in "notebook/grade_id"."""
    notebook, _, cell = name.partition("/")
    return notebook, cell


@dataclass
class TableValues:
    """Holds what nbgrader's tables have for one submission. Cells go by "notebook/grade_id"."""

    grades: dict[str, GradeRow] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    flagged: list[str] = field(default_factory=list)  # the names of notebooks
    penalties: dict[str, float] = field(default_factory=dict)  # for lateness, by notebook
    date: str | None = None  # the extension; in the note on an assignment, its due date

    # nbgrader has no place for the rest. Only our note has it, to say what the values were about.
    files: str = ""  # the digest of the work
    answers: dict[str, str] = field(default_factory=dict)  # the digest of each answer
    flag_reasons: dict[str, list[str]] = field(default_factory=dict)  # by notebook

    @classmethod
    def from_note(cls, note: str | None) -> "TableValues":
        """Returns the values in a note from `course_view`. With no note, they are empty."""
        if not note:
            return cls()
        values = cls(**json.loads(note))
        values.grades = {name: GradeRow(*grade) for name, grade in values.grades.items()}
        return values

    def has_scores_of(self, other: "TableValues") -> bool:
        """Says whether the other values have the same scores, comments and flags."""
        return (
            self.grades == other.grades
            and self.comments == other.comments
            and sorted(self.flagged) == sorted(other.flagged)
        )


def save_note(db: Database, row_id: str, values: TableValues) -> None:
    """Notes in `course_view` what we wrote for the submission or assignment with this id."""
    db.execute("REPLACE INTO course_view VALUES (?, ?)", (row_id, json.dumps(vars(values))))


@dataclass
class SubmissionRows:
    """Holds one student's values as the tables have them now, and as we last wrote them."""

    id: str = ""  # of the row in `submitted_assignment`; empty if there is none yet
    timestamp: str | None = None
    notebook_ids: dict[str, str] = field(default_factory=dict)  # in `submitted_notebook`, by name
    now: TableValues = field(default_factory=TableValues)
    written: TableValues = field(default_factory=TableValues)

    @property
    def date_from_nbgrader(self) -> datetime | None:
        """Returns the date in the tables, unless it is the one that we wrote."""
        if not self.now.date or self.now.date == self.written.date:
            return None
        return datetime.fromisoformat(self.now.date)

    @property
    def penalties_from_nbgrader(self) -> dict[str, float]:
        """Returns the late penalties in the tables, unless they are those that we wrote."""
        if self.now.penalties == self.written.penalties:
            return {}
        return self.now.penalties

    @property
    def terms(self) -> NbgraderTerms:
        """Returns the extension and the penalty that the student was given through nbgrader."""
        extension_date = self.date_from_nbgrader or EPOCH
        penalty = sum(self.penalties_from_nbgrader.values())
        return NbgraderTerms(extension=extension_date - EPOCH, penalty=penalty)
