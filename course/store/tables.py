"""nbgrader's tables, as a view of the record that nbgrader and the formgrader also write to.

`course_view` notes what we last wrote, and for which answers. Whatever differs from that is
someone's change, which `imported` turns into facts.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from course.model.assignment import Assignment
from course.model.deadlines import Deadlines, NbgraderTerms
from course.model.folder import SETTINGS_FILE
from course.model.marks import (
    SET_BY_STAFF,
    UNKNOWN,
    Decisions,
    Mark,
    Question,
    ScoreSheet,
    confirmed,
)
from course.model.notebook import Cell, CellKey, Role
from course.model.status import GradingRules, StudentStatus
from course.store.decisions import DecisionRow, comment_row, flag_row, mark_row
from course.store.formats import TableValues, save_view
from course.store.gradebook import Database, ensure, put, update
from course.text.terminal import say

COURSE_ID = "default_course"  # nbgrader's; no query of its own depends on it
EPOCH = datetime(1970, 1, 1)  # SQLAlchemy stores a length of time as a date counted from here
GRADE_COLUMNS = "auto_score", "manual_score", "extra_credit", "needs_manual_grade"
UNSCORED = [None, None, None, 1]
TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}
CELL_TYPES = {
    Role.ANSWER: ("SolutionCell",),
    Role.TEST: ("GradeCell",),
    Role.WRITTEN: ("GradeCell", "SolutionCell"),
    Role.TASK: ("TaskCell",),
}
CELLS = """
    SELECT notebook.name || '/' || cell.name, cell.id, cell.type,
           coalesce(grade_cells.max_score, task_cells.max_score)
    FROM notebook JOIN base_cell cell ON cell.notebook_id = notebook.id
    LEFT JOIN grade_cells ON grade_cells.id = cell.id
    LEFT JOIN task_cells ON task_cells.id = cell.id
    WHERE notebook.assignment_id = ?
"""
SUBMISSIONS = """
    SELECT student_id, id, timestamp, extension, written
    FROM submitted_assignment submission LEFT JOIN course_view USING (id)
"""
# CROSS JOIN fixes the order, so that one student's rows are found without reading everyone's.
COPIES = """
    FROM submitted_assignment submission CROSS JOIN notebook CROSS JOIN submitted_notebook copy
    ON copy.assignment_id = submission.id AND copy.notebook_id = notebook.id
    AND notebook.assignment_id = submission.assignment_id
"""
IN_CELLS = f"""{COPIES} CROSS JOIN base_cell cell ON cell.notebook_id = notebook.id
    CROSS JOIN {{0}} ON {{0}}.cell_id = cell.id AND {{0}}.notebook_id = copy.id
"""
FLAGS = f"SELECT student_id, name, copy.id, flagged, late_submission_penalty {COPIES}"
GRADES = f"""
    SELECT student_id, notebook.name || '/' || cell.name,
           auto_score, manual_score, extra_credit, needs_manual_grade {IN_CELLS.format("grade")}
"""
COMMENTS = f"""
    SELECT student_id, notebook.name || '/' || cell.name, manual_comment
    {IN_CELLS.format("comment")} AND manual_comment != ''
"""


def stored(moment: datetime | None) -> str | None:
    """A time as the gradebook spells it."""
    return moment.isoformat(" ", "microseconds") if moment else None


def key_of(name: str) -> CellKey:
    """The cell that `TableValues` knows by this name."""
    notebook, _, cell = name.partition("/")
    return notebook, cell


@dataclass
class SubmissionRows:
    """One student's rows."""

    id: str = ""
    timestamp: str | None = None
    copies: dict[str, str] = field(default_factory=dict)  # ids in `submitted_notebook`, by name
    now: TableValues = field(default_factory=TableValues)
    written: TableValues = field(default_factory=TableValues)

    def holds(self, wanted: TableValues) -> bool:
        """Whether the rows have these cells, scores, comments and flags."""
        return (
            self.written.answers.keys() == wanted.answers.keys()
            and (self.now.grades, self.now.comments) == (wanted.grades, wanted.comments)
            and sorted(self.now.flagged) == wanted.flagged
        )

    @property
    def foreign_date(self) -> datetime | None:
        """The date in the tables, unless it is our copy of one in `course.toml`."""
        date = self.now.date
        return datetime.fromisoformat(date) if date and date != self.written.date else None

    @property
    def foreign_penalties(self) -> dict[str, float]:
        """The penalties in the tables, unless they are ours."""
        return {} if self.now.penalties == self.written.penalties else self.now.penalties

    @property
    def terms(self) -> NbgraderTerms:
        """What the student was given through nbgrader."""
        return NbgraderTerms(
            (self.foreign_date or EPOCH) - EPOCH, sum(self.foreign_penalties.values())
        )


class Tables:
    """An assignment's rows. The methods that write need a transaction."""

    def __init__(self, db: Database, assignment: str) -> None:
        self.db, self.name = db, assignment
        self._read_layout()

    def _rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        """As plain tuples, which for a whole class is much faster than rows with names."""
        cursor = self.db.cursor()
        cursor.row_factory = None
        return cursor.execute(query, values).fetchall()

    def _read_layout(self) -> None:
        self.own = SubmissionRows()  # the assignment's, which has only a date
        query = "SELECT id, duedate, written FROM assignment LEFT JOIN course_view USING (id)"
        for row_id, due, written in self._rows(f"{query} WHERE name = ?", self.name):
            noted = TableValues(**json.loads(written or "{}"))
            self.own = SubmissionRows(row_id, now=TableValues(date=due), written=noted)
        query = "SELECT name, id FROM notebook WHERE assignment_id = ?"
        self.notebooks: dict[str, str] = dict(self._rows(query, self.own.id))
        self.scored: dict[str, str] = {}  # rows in `base_cell`, by "notebook/grade_id"
        self.commented: dict[str, str] = {}
        self.points: dict[str, float] = {}
        for name, row_id, kind, points in self._rows(CELLS, self.own.id):
            if kind != "SolutionCell":
                self.scored[name], self.points[name] = row_id, points
            if kind != "GradeCell":
                self.commented[name] = row_id

    def read(self, student: str | None = None) -> dict[str, SubmissionRows]:
        """By student: everyone's rows, or only this one's."""
        where, found = " WHERE submission.assignment_id = ?", {}
        values = [self.own.id]
        if student is not None:
            where, values = f"{where} AND student_id = ?", [self.own.id, student]
        for who, row_id, time, date, written in self._rows(SUBMISSIONS + where, *values):
            noted = TableValues(**json.loads(written or "{}"))
            found[who] = SubmissionRows(row_id, time, now=TableValues(date=date), written=noted)
        for who, notebook, copy, flagged, penalty in self._rows(FLAGS + where, *values):
            found[who].copies[notebook] = copy
            if flagged:
                found[who].now.flagged.append(notebook)
            if penalty is not None:
                found[who].now.penalties[notebook] = penalty
        for who, name, *grade in self._rows(GRADES + where, *values):
            found[who].now.grades[name] = grade
        for who, name, text in self._rows(COMMENTS + where, *values):
            found[who].now.comments[name] = text
        return found

    def imported(
        self, student: str, rows: SubmissionRows, old: Decisions, rules: GradingRules
    ) -> Iterator[DecisionRow]:
        """The importer: what someone has changed in a student's rows, as decisions."""
        now, written = rows.now, rows.written
        for name, (auto, manual, extra, needs_ta) in now.grades.items():
            _, manual_was, extra_was, needed_ta = written.grades.get(name, UNSCORED)
            is_confirmed = needed_ta and not needs_ta and (manual is not None or extra)
            if (manual, extra) == (manual_was, extra_was) and not is_confirmed:
                continue
            key, answer = key_of(name), written.answers.get(name, UNKNOWN)
            mark = Mark(manual, self.points[name], auto, extra, given_by="nbgrader")
            # A new score replaces the items. The same score keeps them, whether only the extra
            # credit has changed, or a mark that no longer stood is confirmed with "Resolve".
            marks = old.marks.get(key, {})
            if manual == manual_was and not needed_ta and answer in marks:
                mark = marks[answer]._replace(extra_credit=extra)
            elif manual == manual_was and manual is not None and marks and key in rules.rubrics:
                shown = marks.get(answer) or list(marks.values())[-1]
                mark = confirmed(shown, mark, rules.questions[key].cell, rules.rubrics[key])
            yield mark_row(student, key, answer, mark)
        for name in sorted(now.comments.keys() | written.comments.keys()):
            if name in self.commented and now.comments.get(name) != written.comments.get(name):
                answer = written.answers.get(name, UNKNOWN)
                yield comment_row(student, key_of(name), answer, now.comments.get(name, ""))
                yield from self._scores_seen(student, rows, rules, key_of(name))
        for notebook in sorted({*now.flagged} ^ {*written.flagged}):
            is_set = notebook in now.flagged
            for reason in [
                SET_BY_STAFF,
                *([] if is_set else written.flag_reasons.get(notebook, [])),
            ]:
                yield flag_row(student, notebook, reason, is_set)

    def _scores_seen(
        self, student: str, rows: SubmissionRows, rules: GradingRules, key: CellKey
    ) -> Iterator[DecisionRow]:
        """Yields a mark with no score for each test that a new comment was written beside."""
        for test in rules.questions.values():
            name = "/".join(test.key)
            if test.cell.role is not Role.TEST or test.commented != key:
                continue
            auto, manual, extra, _ = rows.now.grades.get(name, UNSCORED)
            answer = rows.written.answers.get(name, UNKNOWN)
            if auto is not None and manual is None and not extra:
                mark = Mark(None, test.cell.points, auto, given_by="nbgrader")
                yield mark_row(student, test.key, answer, mark)

    def note_imported(self, rows: SubmissionRows) -> None:
        """After `imported` has been stored: the same changes are not to be taken again."""
        now = rows.now
        rows.written = replace(
            rows.written, grades=now.grades, comments=now.comments, flagged=now.flagged
        )
        save_view(self.db, rows.id, rows.written)

    def has_cells_of(self, questions: dict[CellKey, Question]) -> bool:
        """Whether the tables have just these cells, with their points."""
        cells = {"/".join(key): question.cell for key, question in questions.items()}
        points = {name: cell.points for name, cell in cells.items() if cell.is_graded}
        commented = {name for name, cell in cells.items() if cell.role is not Role.TEST}
        return bool(self.own.id) and (points, commented) == (self.points, self.commented.keys())

    def register(self, assignment: Assignment, everyone: list[SubmissionRows]) -> None:
        """Brings the notebooks and cells in step with `source/`. Import everyone's rows first."""
        db, current = self.db, set()
        course = ensure(db, "course", {"id": COURSE_ID})
        own = ensure(db, "assignment", {"name": self.name}, course_id=course)
        if not self.own.id:
            save_view(db, own, TableValues())
        for notebook in assignment.notebooks:
            key = {"name": notebook.name, "assignment_id": own}
            current.add(notebook_id := ensure(db, "notebook", key, kernelspec="{}"))
            for cell in notebook.cells:
                if cell.role is not Role.GIVEN:
                    current.update(self._register_cell(notebook_id, cell))
        for name, row_id in {*self.scored.items(), *self.commented.items()}:
            if row_id in current:
                continue
            for rows in (rows for rows in everyone if rows.id):  # or this would pass for a change
                for values in (rows.now, rows.written):
                    values.grades.pop(name, None)
                    values.comments.pop(name, None)
                rows.written.answers.pop(name, None)
                save_view(db, rows.id, rows.written)
            for table in ("grade", "comment"):
                db.execute(f"DELETE FROM {table} WHERE cell_id = ?", (row_id,))
            for table in (*TABLES.values(), "base_cell"):
                db.execute(f"DELETE FROM {table} WHERE id = ?", (row_id,))
        for row_id in {*self.notebooks.values()} - current:
            for table in ("source_cell", "submitted_notebook"):
                db.execute(f"DELETE FROM {table} WHERE notebook_id = ?", (row_id,))
            db.execute("DELETE FROM notebook WHERE id = ?", (row_id,))
        self._read_layout()

    def _register_cell(self, notebook_id: str, cell: Cell) -> list[str]:
        db, rows = self.db, []
        key = {"name": cell.name, "notebook_id": notebook_id}
        kind = "code" if cell.is_code else "markdown"
        for cell_type in CELL_TYPES[cell.role]:
            rows.append(row := ensure(db, "base_cell", {**key, "type": cell_type}))
            if cell_type == "SolutionCell":
                ensure(db, TABLES[cell_type], {"id": row})
            else:
                put(db, TABLES[cell_type], {"id": row}, max_score=cell.points, cell_type=kind)
        put(db, "source_cell", key, cell_type=kind, locked=not cell.is_answer, source=cell.source)
        return rows

    def give_to(self, rows: SubmissionRows, student: str) -> None:
        """Makes one student's rows those of another, in place of any that the other has."""
        for own in self.read(student).values():
            self.remove(own)
        update(self.db, "submitted_assignment", rows.id, student_id=student)

    def remove(self, rows: SubmissionRows) -> None:
        """Deletes a student's rows."""
        for copy in rows.copies.values():
            for table in ("grade", "comment"):
                self.db.execute(f"DELETE FROM {table} WHERE notebook_id = ?", (copy,))
        self.db.execute("DELETE FROM submitted_notebook WHERE assignment_id = ?", (rows.id,))
        for table in ("course_view", "submitted_assignment"):
            self.db.execute(f"DELETE FROM {table} WHERE id = ?", (rows.id,))

    def write_due_date(self, deadlines: Deadlines) -> None:
        """Copies the due date of `course.toml`, or takes our copy away."""
        ours = deadlines.common_due if deadlines.sets_due else None
        theirs = self.own.foreign_date
        if ours and theirs and ours != theirs:
            say_replaced(f"The due date, {theirs} UTC,")
        update(self.db, "assignment", self.own.id, duedate=stored(ours or theirs))
        if (noted := TableValues(date=stored(ours))) != self.own.written:
            save_view(self.db, self.own.id, noted)

    def write(self, status: StudentStatus, rows: SubmissionRows, with_scores: bool) -> None:
        """Writes the student's dates, and if asked their scores. Import their rows first."""
        if not (rows.id or with_scores):
            return
        wanted, is_new = replace(rows.written), not rows.id
        if with_scores:
            run = status.last_run
            wanted = values_of(status.sheet, run.submission_digest if run else "")
            if status.outdated and wanted.files == rows.written.files:
                # A named group's share of a test's new points waits for the regrade to list it.
                for name, grade in wanted.grades.items():
                    grade[0] = rows.written.grades.get(name, grade)[0]
            if is_new or not rows.holds(wanted):
                self._write_scores(status.student, rows, wanted)
        self._write_dates(status, rows, wanted)
        if wanted != rows.written or is_new:
            save_view(self.db, rows.id, wanted)
            rows.written = wanted

    def _write_scores(self, student: str, rows: SubmissionRows, wanted: TableValues) -> None:
        db = self.db
        ensure(db, "student", {"id": student})
        place = {"assignment_id": self.own.id, "student_id": student}
        rows.id = ensure(db, "submitted_assignment", place)
        for notebook, row_id in self.notebooks.items():
            place = {"notebook_id": row_id, "assignment_id": rows.id}
            is_flagged = notebook in wanted.flagged
            rows.copies[notebook] = put(db, "submitted_notebook", place, flagged=is_flagged)
        for name, cell_id in self.scored.items():
            place = {"cell_id": cell_id, "notebook_id": rows.copies[key_of(name)[0]]}
            put(db, "grade", place, **dict(zip(GRADE_COLUMNS, wanted.grades[name], strict=True)))
        for name, cell_id in self.commented.items():
            place = {"cell_id": cell_id, "notebook_id": rows.copies[key_of(name)[0]]}
            put(db, "comment", place, manual_comment=wanted.comments.get(name))

    def _write_dates(
        self, status: StudentStatus, rows: SubmissionRows, wanted: TableValues
    ) -> None:
        deadlines, theirs = status.rules.deadlines, rows.foreign_date
        ours, due = None, deadlines.common_due
        is_ours = status.student in deadlines.extensions
        is_from_lms = status.student in deadlines.from_lms and not theirs
        if due and (is_ours or is_from_lms):  # nbgrader fails on an extension with no due date
            own_due = deadlines.due_for(status.student, NbgraderTerms())
            ours = EPOCH + (own_due - due) if own_due else None
            if theirs and theirs != ours:
                say_replaced(f"{status.student}'s extension, {theirs - EPOCH},")
            theirs = None
        wanted.date = stored(ours)
        handed_in = deadlines.handed_in(status.counted.version.timed) if status.counted else None
        dates = {"timestamp": stored(handed_in), "extension": stored(ours or theirs)}
        if [*dates.values()] != [rows.timestamp, rows.now.date]:
            update(self.db, "submitted_assignment", rows.id, **dates)

        wanted.penalties = penalty_shares(status) if deadlines.sets_penalties else {}
        penalties = wanted.penalties if deadlines.sets_penalties else rows.foreign_penalties
        for notebook, copy in rows.copies.items():
            if (penalty := penalties.get(notebook)) != rows.now.penalties.get(notebook):
                update(self.db, "submitted_notebook", copy, late_submission_penalty=penalty)


def files_in_tables(db: Database, assignment: str, student: str) -> str:
    """The digest of the work that the student's rows are about."""
    query = """SELECT written FROM submitted_assignment JOIN course_view USING (id)
               WHERE student_id = ?
               AND assignment_id = (SELECT id FROM assignment WHERE name = ?)"""
    row = db.execute(query, (student, assignment)).fetchone()
    return json.loads(row[0])["files"] if row else ""


def say_replaced(what: str) -> None:
    """Tells that a date from nbgrader no longer holds."""
    say(f"{what} was set through nbgrader. The one in {SETTINGS_FILE} has replaced it.")


def values_of(sheet: ScoreSheet, files: str) -> TableValues:
    """A sheet as nbgrader's tables hold it. `files` is the digest of the work."""
    values = TableValues(
        flagged=sorted(sheet.flagged), files=files, flag_reasons=sheet.flag_reasons
    )
    values.answers = {"/".join(key): answer for key, answer in sheet.answers.items()}
    values.comments = {"/".join(key): text for key, text in sheet.comments.items()}
    for key, cell in sheet.scores.items():
        needs_ta = int(cell.score is None)
        values.grades["/".join(key)] = [cell.without_mark, cell.manual, cell.extra_credit, needs_ta]
    return values


def penalty_shares(status: StudentStatus) -> dict[str, float]:
    """nbgrader keeps a penalty for each notebook, and none may pass what that notebook earned."""
    shares: dict[str, float] = {}
    owed = status.penalty
    for (notebook, _), cell in status.sheet.scores.items():
        if owed and (share := max(0, min(owed, cell.score or 0))):
            shares[notebook] = round(shares.get(notebook, 0) + share, 6)
            owed = round(owed - share, 6)
    return shares
