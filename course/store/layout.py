"""Keeps an assignment's own rows in nbgrader's tables: its due date, notebooks and cells.

These rows are the same for the whole class. Each student's rows, in `tables.py`, refer to them.
"""

from datetime import datetime

from course.model.assignment import Assignment
from course.model.deadlines import Deadlines
from course.model.folder import SETTINGS_FILE
from course.model.marks import Question
from course.model.notebook import Cell, CellKey, Role
from course.store.gradebook import (
    Database,
    add_or_update_row,
    find_or_add_row,
    plain_rows,
    update,
)
from course.store.rows import SubmissionRows, TableValues, joined_key, save_note
from course.text.terminal import say

COURSE_ID = "default_course"  # nbgrader's default; no query of its own depends on it

# nbgrader has three types of cell, each with a table. A written answer is of two types at once.
TABLE_OF_TYPE = {
    "GradeCell": "grade_cells",  # takes a score
    "SolutionCell": "solution_cells",  # takes a comment
    "TaskCell": "task_cells",  # takes both
}
TYPES_OF_ROLE = {
    Role.ANSWER: ("SolutionCell",),
    Role.TEST: ("GradeCell",),
    Role.WRITTEN: ("GradeCell", "SolutionCell"),
    Role.TASK: ("TaskCell",),
}

SELECT_ASSIGNMENT = """
    SELECT id, duedate, written FROM assignment LEFT JOIN course_view USING (id) WHERE name = ?
"""
SELECT_NOTEBOOKS = "SELECT name, id FROM notebook WHERE assignment_id = ?"
SELECT_CELLS = """
    SELECT notebook.name || '/' || cell.name, cell.id, cell.type,
           coalesce(grade_cells.max_score, task_cells.max_score)
    FROM notebook JOIN base_cell cell ON cell.notebook_id = notebook.id
    LEFT JOIN grade_cells ON grade_cells.id = cell.id
    LEFT JOIN task_cells ON task_cells.id = cell.id
    WHERE notebook.assignment_id = ?
"""


def gradebook_time(moment: datetime | None) -> str | None:
    """Returns a time as the gradebook spells it."""
    return moment.isoformat(" ", "microseconds") if moment else None


def say_date_replaced(what: str) -> None:
    """Tells staff that a date which was set through nbgrader no longer holds."""
    say(f"{what} was set through nbgrader. The one in {SETTINGS_FILE} has replaced it.")


class AssignmentLayout:
    """Holds the ids of an assignment's rows. The methods that write need a transaction."""

    def __init__(self, db: Database, assignment: str) -> None:
        self.db = db
        self.name = assignment
        self._read()

    def _read(self) -> None:
        """Reads the rows of the assignment, its notebooks and its cells, if it has any yet."""
        self.row = SubmissionRows()  # the assignment's own, of which only the id and date are used
        for row_id, due, note in plain_rows(self.db, SELECT_ASSIGNMENT, self.name):
            now = TableValues(date=due)
            self.row = SubmissionRows(row_id, now=now, written=TableValues.from_note(note))
        self.notebook_ids: dict[str, str] = dict(plain_rows(self.db, SELECT_NOTEBOOKS, self.row.id))

        # These go by "notebook/grade_id". The ids are those of rows in `base_cell`.
        self.scored_ids: dict[str, str] = {}
        self.commented_ids: dict[str, str] = {}
        self.points: dict[str, float] = {}
        for name, cell_id, cell_type, points in plain_rows(self.db, SELECT_CELLS, self.row.id):
            if cell_type != "SolutionCell":
                self.scored_ids[name] = cell_id
                self.points[name] = points
            if cell_type != "GradeCell":
                self.commented_ids[name] = cell_id

    def has_cells_of(self, questions: dict[CellKey, Question]) -> bool:
        """Says whether the tables have just these cells, with the same points."""
        if not self.row.id:
            return False
        points = {}
        commented = set()
        for key, question in questions.items():
            if question.cell.is_graded:
                points[joined_key(key)] = question.cell.points
            if question.cell.role is not Role.TEST:
                commented.add(joined_key(key))
        return points == self.points and commented == self.commented_ids.keys()

    def write_cells(self, assignment: Assignment, everyone: list[SubmissionRows]) -> None:
        """Brings the notebooks and cells in step with `source/`.

        The scores of a cell that is gone are deleted, so import everyone's changes first.
        """
        current_ids = self._add_current_rows(assignment)
        for name, cell_id in {*self.scored_ids.items(), *self.commented_ids.items()}:
            if cell_id not in current_ids:
                self._delete_cell(name, cell_id, everyone)
        for notebook_id in self.notebook_ids.values():
            if notebook_id not in current_ids:
                self._delete_notebook(notebook_id)
        self._read()

    def _add_current_rows(self, assignment: Assignment) -> set[str]:
        """Adds the rows that are lacking, and returns the ids of all notebooks and cells in use."""
        course_id = find_or_add_row(self.db, "course", {"id": COURSE_ID})
        assignment_id = find_or_add_row(
            self.db, "assignment", {"name": self.name}, course_id=course_id
        )
        if not self.row.id:  # an assignment with no note would be taken for one to migrate
            save_note(self.db, assignment_id, TableValues())

        current_ids = set()
        for notebook in assignment.notebooks:
            key = {"name": notebook.name, "assignment_id": assignment_id}
            notebook_id = find_or_add_row(self.db, "notebook", key, kernelspec="{}")
            current_ids.add(notebook_id)
            for cell in notebook.cells:
                if cell.role is not Role.GIVEN:
                    current_ids.update(self._write_cell(notebook_id, cell))
        return current_ids

    def _write_cell(self, notebook_id: str, cell: Cell) -> list[str]:
        """Adds or updates a cell's rows, and returns the ids of those in `base_cell`."""
        key = {"name": cell.name, "notebook_id": notebook_id}
        kind = "code" if cell.is_code else "markdown"
        cell_ids = []
        for cell_type in TYPES_OF_ROLE[cell.role]:
            cell_id = find_or_add_row(self.db, "base_cell", {**key, "type": cell_type})
            cell_ids.append(cell_id)
            table = TABLE_OF_TYPE[cell_type]
            if cell_type == "SolutionCell":
                find_or_add_row(self.db, table, {"id": cell_id})
            else:
                add_or_update_row(
                    self.db, table, {"id": cell_id}, max_score=cell.points, cell_type=kind
                )
        add_or_update_row(
            self.db,
            "source_cell",
            key,
            cell_type=kind,
            locked=not cell.is_answer,
            source=cell.source,
        )
        return cell_ids

    def _delete_cell(self, name: str, cell_id: str, everyone: list[SubmissionRows]) -> None:
        """Deletes a cell, with every student's score and comment on it."""
        # The cell has to leave our notes too, or its absence would pass for someone's change.
        for rows in everyone:
            if not rows.id:
                continue
            for values in (rows.now, rows.written):
                values.grades.pop(name, None)
                values.comments.pop(name, None)
            rows.written.answers.pop(name, None)
            save_note(self.db, rows.id, rows.written)
        for table in ("grade", "comment"):
            self.db.execute(f"DELETE FROM {table} WHERE cell_id = ?", (cell_id,))
        for table in (*TABLE_OF_TYPE.values(), "base_cell"):
            self.db.execute(f"DELETE FROM {table} WHERE id = ?", (cell_id,))

    def _delete_notebook(self, notebook_id: str) -> None:
        """Deletes a notebook, with every student's row for it."""
        for table in ("source_cell", "submitted_notebook"):
            self.db.execute(f"DELETE FROM {table} WHERE notebook_id = ?", (notebook_id,))
        self.db.execute("DELETE FROM notebook WHERE id = ?", (notebook_id,))

    def write_due_date(self, deadlines: Deadlines) -> None:
        """Copies the due date of `course.toml`. If that sets none, only nbgrader's own stays."""
        ours = deadlines.common_due if deadlines.sets_due else None
        from_nbgrader = self.row.date_from_nbgrader
        if ours and from_nbgrader and ours != from_nbgrader:
            say_date_replaced(f"The due date, {from_nbgrader} UTC,")
        update(self.db, "assignment", self.row.id, duedate=gradebook_time(ours or from_nbgrader))
        note = TableValues(date=gradebook_time(ours))
        if note != self.row.written:
            save_note(self.db, self.row.id, note)
