"""Turns the marks, comments and rubrics in an older gradebook into decisions.

The gradebook may come from nbgrader's own grader, from our version 0.1, which added no tables, or
from our format 1, whose tables `course_graded`, `course_item`, `course_missed`, `course_set_aside`
and `course_earlier_comment` are read here and left as they are.

An assignment or a submission has been migrated once `course_view` has a note for it. That note says
which values in nbgrader's tables are accounted for; any others are imported later as changes.
"""

import json
from pathlib import Path
from sqlite3 import Connection as Database
from sqlite3 import Row
from typing import Any

from course.model.assignment import Assignment
from course.model.marks import UNKNOWN, Mark, questions_of, run_of_nothing
from course.model.notebook import CellKey, Role
from course.model.rubric import MarkingItem, RubricItem
from course.model.runs import Run
from course.store.decisions import (
    EVERYONE,
    DecisionRow,
    comment_row,
    mark_row,
    read_rubrics,
    rubric_row,
    save_decisions,
)
from course.store.formats import DamagedFile, damage_message
from course.store.gradebook import transaction
from course.store.migrations.old_digests import first_tests_digest, second_tests_digest
from course.store.migrations.old_results import load_first_run, migrate_result, run_by_nbgrader
from course.store.rows import GradeRow, TableValues, joined_key, save_note
from course.store.runs import graded_digests

UNMIGRATED_ASSIGNMENT = """
    SELECT id, duedate FROM assignment WHERE name = ? AND id NOT IN (SELECT id FROM course_view)
"""
UNMIGRATED_SUBMISSIONS = """
    SELECT submission.id, student_id FROM submitted_assignment submission
    JOIN assignment ON assignment.id = assignment_id
    WHERE assignment.name = ? AND submission.id NOT IN (SELECT id FROM course_view)
"""
# This gives each row of a table with the name of its notebook, and its cell's name and points.
ROWS_WITH_CELLS = """
    SELECT notebook.name AS notebook, cell.name AS cell, {table}.*,
           coalesce(grade_cells.max_score, task_cells.max_score) AS cell_points
    FROM {table} JOIN base_cell cell ON cell.id = {table}.cell_id
    JOIN notebook ON notebook.id = cell.notebook_id
    LEFT JOIN grade_cells ON grade_cells.id = cell.id
    LEFT JOIN task_cells ON task_cells.id = cell.id
"""
ROWS_OF_SUBMISSION = f"""{ROWS_WITH_CELLS}
    WHERE {{table}}.notebook_id IN (SELECT id FROM submitted_notebook WHERE assignment_id = ?)
"""
RUBRIC_ITEMS = f"""{ROWS_WITH_CELLS.format(table="course_item")}
    WHERE notebook.assignment_id = ? ORDER BY as_written IS NULL, position
"""
PENALTIES = """
    SELECT name, late_submission_penalty FROM submitted_notebook copy
    JOIN notebook ON notebook.id = notebook_id
    WHERE copy.assignment_id = ? AND late_submission_penalty NOT NULL
"""


def migrate_gradebook(db: Database, assignment: Assignment) -> None:
    """Migrates whatever the gradebook still has from before, for this assignment."""
    old_assignment = db.execute(UNMIGRATED_ASSIGNMENT, (assignment.name,)).fetchone()
    old_submission = db.execute(UNMIGRATED_SUBMISSIONS, (assignment.name,)).fetchone()
    if not (old_assignment or old_submission):
        return
    with assignment.course.lock(), transaction(db):
        GradebookMigration(db, assignment).migrate_all()


def read_copied_dates(assignment: Assignment) -> list[list[str]]:
    """Returns the dates that version 0.2.0 copied from `course.toml` into nbgrader's tables.

    Each is a pair of a student and their extension, or of EVERYONE and the due date.
    """
    path = Path(f"{assignment.course.gradebook}.{assignment.name}.deadlines")
    if not path.exists():
        return []
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise DamagedFile(damage_message(path)) from None


def cell_key_in(row: Row) -> CellKey:
    """Returns the notebook and the cell that a row is about."""
    return row["notebook"], row["cell"]


class GradebookMigration:
    """Migrates one assignment's rows. It needs the course's lock and a transaction."""

    def __init__(self, db: Database, assignment: Assignment) -> None:
        self.db = db
        self.assignment = assignment
        self.questions = questions_of(assignment)
        self.newer_digests = {first_tests_digest(assignment): second_tests_digest(assignment)}
        query = "SELECT 1 FROM sqlite_master WHERE name = 'course_graded'"
        self.has_format_1_tables = bool(db.execute(query).fetchone())
        self.copied_dates = read_copied_dates(assignment)
        self.rubrics: dict[CellKey, list[MarkingItem]] = {}

    def migrate_all(self) -> None:
        """Migrates the assignment, and then each submission, unless it has been migrated."""
        name = self.assignment.name
        for assignment_id, due in self._rows(UNMIGRATED_ASSIGNMENT, name):
            our_date = due if [EVERYONE, due] in self.copied_dates else None
            save_note(self.db, assignment_id, TableValues(date=our_date))
            self._migrate_rubrics(assignment_id)
        self.rubrics = read_rubrics(self.db, name)
        for submission_id, student in self._rows(UNMIGRATED_SUBMISSIONS, name):
            self._migrate_submission(submission_id, student)

    def _rows(self, query: str, *values: object) -> list[Row]:
        return self.db.execute(query, values).fetchall()

    def _format_1_rows(self, query: str, *values: object) -> list[Row]:
        """Returns the rows of a query on the tables of format 1, or none if those are not there."""
        return self._rows(query, *values) if self.has_format_1_tables else []

    def _migrate_rubrics(self, assignment_id: str) -> None:
        """Stores the rubric items of format 1 as decisions."""
        rubrics: dict[CellKey, list[MarkingItem]] = {}
        for row in self._format_1_rows(RUBRIC_ITEMS, assignment_id):
            as_written = None
            if row["as_written"]:
                as_written = RubricItem(**json.loads(row["as_written"]))
            item = MarkingItem(
                row["points"], row["criterion"], row["advice"], row["id"], as_written
            )
            rubrics.setdefault(cell_key_in(row), []).append(item)
        rows = [rubric_row(key, items) for key, items in rubrics.items()]
        save_decisions(self.db, self.assignment.name, rows)

    def _migrate_submission(self, submission_id: str, student: str) -> None:
        """Stores one student's marks as decisions, and notes which answers their rows are about."""
        grades = self._rows(ROWS_OF_SUBMISSION.format(table="grade"), submission_id)
        run = self._find_marked_run(submission_id, student, grades)
        note = self._note_on_run(run) if run else TableValues()
        decisions = self._decisions_set_aside(submission_id, student)

        for row in grades:
            key = cell_key_in(row)
            name = joined_key(key)
            note.grades[name] = GradeRow._make(row[column] for column in GradeRow._fields)
            mark = self._mark_in(row)
            if not mark.is_given:
                continue
            if row["needs_manual_grade"] or self._was_sent_back(run, key, mark):
                answer = UNKNOWN  # so that it is shown to a TA again
            else:
                answer = note.answers.get(name, UNKNOWN)
            decisions.append(mark_row(student, key, answer, mark))

        # The other comments are left out of the note, and so are imported for the present answers.
        for key, text in self._comments_on_earlier_answers(submission_id).items():
            decisions.append(comment_row(student, key, UNKNOWN, text))
            note.comments[joined_key(key)] = text

        self._note_our_dates(submission_id, student, note)
        save_decisions(self.db, self.assignment.name, decisions)
        save_note(self.db, submission_id, note)

    def _find_marked_run(self, submission_id: str, student: str, grades: list[Row]) -> Run | None:
        """Returns the run whose answers were marked, if there is any record of that.

        On the way, it stores the student's `result.json` as a run.
        """
        folder = self.assignment.course.autograded(student, self.assignment.name)
        migrate_result(folder, self.newer_digests)
        first_run = load_first_run(folder)

        # Format 1 noted the run in the gradebook.
        noted = self._format_1_rows("SELECT work FROM course_graded WHERE id = ?", submission_id)
        if noted:
            run = Run.model_validate_json(noted[0]["work"])
            if run.submission_digest:
                return run
            return run_of_nothing(self.assignment, graded_digests(folder))

        # nbgrader's own grader left only its notebooks.
        if first_run is None:
            return run_by_nbgrader(self.assignment, student)

        # Version 0.1 left a result, which goes with this gradebook if their scores agree.
        for row in grades:
            scores = first_run.scores.get(row["notebook"], {})
            if row["auto_score"] != scores.get(row["cell"]):
                return None
        return first_run if first_run.submission_digest else None

    def _note_on_run(self, run: Run) -> TableValues:
        """Returns a note with the run's digests, and with flags for the notebooks it doubts."""
        note = TableValues(files=run.submission_digest, flagged=sorted(run.doubts))
        for key, question in self.questions.items():
            note.answers[joined_key(key)] = question.answer_in(run)
        for notebook, doubts in run.doubts.items():
            note.flag_reasons[notebook] = [doubts]
        return note

    def _decisions_set_aside(self, submission_id: str, student: str) -> list[DecisionRow]:
        """Returns the marks and comments that format 1 kept for answers that no longer count."""
        decisions = []
        query = "SELECT * FROM course_set_aside WHERE entry_id = ?"
        for row in self._format_1_rows(query, submission_id):
            key = cell_key_in(row)
            answer = row["work"]
            given = json.loads(row["given"])
            if row["kind"] == "comment":
                decisions.append(comment_row(student, key, answer, given))
            else:
                decisions.append(mark_row(student, key, answer, self._mark_from(key, given)))
        return decisions

    def _mark_in(self, grade: Row) -> Mark:
        """Returns the mark in a row of `grade`, with the rubric items that format 1 has for it."""
        given = {
            "manual": grade["manual_score"],
            "points": grade["cell_points"],
            "auto": grade["auto_score"],
            "extra_credit": grade["extra_credit"],
        }
        query = "SELECT items, is_free FROM course_missed WHERE id = ? AND score = ?"
        for missed in self._format_1_rows(query, grade["id"], grade["manual_score"]):
            given.update(dict(missed))
        return self._mark_from(cell_key_in(grade), given)

    def _mark_from(self, key: CellKey, given: dict[str, Any]) -> Mark:
        """Returns the mark that has these fields, which go by their names in format 1."""
        mark = Mark(given["manual"], given["points"], given["auto"], given["extra_credit"])
        if given.get("items") is None:
            return mark
        # In format 1, a mark by rubric items counted as having seen all the items that there are.
        seen = [item.id for item in self.rubrics.get(key, ())]
        missed = given["items"].split()
        return mark._replace(seen=seen, missed=missed, is_free=given["is_free"] == 1)

    def _was_sent_back(self, run: Run | None, key: CellKey, mark: Mark) -> bool:
        """Says whether version 0.1 asked a TA to look at this mark again.

        It said so in a note of the run, which outlasts the restoring of an older gradebook.
        """
        question = self.questions.get(key)
        if run is None or question is None or question.cell.role is Role.TEST:
            return False
        ending = f" gave {mark.score or 0:g}."
        for note in run.noted("recheck"):
            if (note.notebook, note.cell) == key and note.text.endswith(ending):
                return True
        return False

    def _comments_on_earlier_answers(self, submission_id: str) -> dict[CellKey, str]:
        """Returns the comments that format 1 knew to have been written on another answer."""
        comments = {}
        query = "SELECT 1 FROM course_earlier_comment WHERE id = ? AND text = ?"
        for row in self._rows(ROWS_OF_SUBMISSION.format(table="comment"), submission_id):
            if self._format_1_rows(query, row["id"], row["manual_comment"]):
                comments[cell_key_in(row)] = row["manual_comment"]
        return comments

    def _note_our_dates(self, submission_id: str, student: str, note: TableValues) -> None:
        """Adds the extension and penalties to the note, if they were copied from `course.toml`."""
        query = "SELECT extension FROM submitted_assignment WHERE id = ?"
        (extension,) = self.db.execute(query, (submission_id,)).fetchone()
        if [student, extension] in self.copied_dates:
            note.date = extension
        if self.copied_dates:
            note.penalties = dict(self.db.execute(PENALTIES, (submission_id,)).fetchall())
