"""The assignment's notebooks and cells in the gradebook, kept in step with `source/`."""

from dataclasses import dataclass, field

from course.gradebook.database import Database, ensure, transaction, update
from course.gradebook.entries import CellKey
from course.gradebook.rubrics import follow_source
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.notebook import Cell, Role

COURSE_ID = "default_course"  # nbgrader's; no query of its own depends on it
TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}
CELL_TYPES = {
    Role.GIVEN: (),
    Role.ANSWER: ("SolutionCell",),
    Role.TEST: ("GradeCell",),
    Role.WRITTEN: ("GradeCell", "SolutionCell"),
    Role.TASK: ("TaskCell",),
}
MARKED = """
    SELECT 1 FROM grade WHERE cell_id = :id AND (manual_score IS NOT NULL OR extra_credit)
    UNION SELECT 1 FROM comment WHERE cell_id = :id AND manual_comment != ''
"""


@dataclass
class Layout:
    """The ids of an assignment's rows."""

    assignment: str
    notebooks: dict[str, str] = field(default_factory=dict)
    scored: dict[CellKey, str] = field(default_factory=dict)
    commented: dict[CellKey, str] = field(default_factory=dict)


def register_cell(db: Database, layout: Layout, notebook: str, cell: Cell) -> None:
    """Makes or updates the cell's rows, and enters their ids in `layout`."""
    key = {"name": cell.name, "notebook_id": layout.notebooks[notebook]}
    kind = "code" if cell.is_code else "markdown"
    for cell_type in CELL_TYPES[cell.role]:
        row, table = ensure(db, "base_cell", {**key, "type": cell_type}), TABLES[cell_type]
        if cell_type != "GradeCell":
            layout.commented[notebook, cell.name] = row
        if cell_type == "SolutionCell":
            ensure(db, table, {"id": row})
            continue
        layout.scored[notebook, cell.name] = row
        ensure(db, table, {"id": row}, max_score=cell.points, cell_type=kind)
        # A mark out of other points has to be given again.
        db.execute(
            "UPDATE grade SET needs_manual_grade = 1 WHERE cell_id = :id AND manual_score NOT NULL"
            f" AND (SELECT max_score FROM {table} WHERE id = :id) != :points",
            {"id": row, "points": cell.points},
        )
        update(db, table, row, max_score=cell.points, cell_type=kind)
    if cell.role is not Role.GIVEN:
        row = ensure(db, "source_cell", dict(key), cell_type=kind, locked=not cell.is_answer)
        update(db, "source_cell", row, cell_type=kind, source=cell.source)


def remove_old_cells(
    db: Database, assignment: Assignment, layout: Layout, drop_marks: bool
) -> None:
    """Deletes what is not in `layout`. Raises CourseError rather than lose a mark unasked."""
    current = {*layout.scored.values(), *layout.commented.values()}
    notebooks = db.execute("SELECT * FROM notebook WHERE assignment_id = ?", (layout.assignment,))
    for notebook in notebooks.fetchall():
        cells = db.execute("SELECT * FROM base_cell WHERE notebook_id = ?", (notebook["id"],))
        for cell in (cell for cell in cells.fetchall() if cell["id"] not in current):
            row = {"id": cell["id"]}
            if not drop_marks and db.execute(MARKED, row).fetchone():
                raise CourseError(
                    f"TAs have marked cell '{cell['name']}' of {notebook['name']}.ipynb, which is "
                    "no longer in source/. Restore its name, or give those marks up with "
                    f"`{assignment.command('release', '--drop-marks')}`."
                )
            for table in ("grade", "comment", "course_item"):
                db.execute(f"DELETE FROM {table} WHERE cell_id = :id", row)
            for table in (TABLES[cell["type"]], "base_cell"):
                db.execute(f"DELETE FROM {table} WHERE id = :id", row)
        if notebook["name"] not in layout.notebooks:
            for table in ("source_cell", "submitted_notebook"):
                db.execute(f"DELETE FROM {table} WHERE notebook_id = ?", (notebook["id"],))
            db.execute("DELETE FROM notebook WHERE id = ?", (notebook["id"],))


def enrol(db: Database, layout: Layout, student: str) -> None:
    """Makes whichever rows of a student's submission are lacking, with no scores in them."""
    ensure(db, "student", {"id": student})
    submitted = {"assignment_id": layout.assignment, "student_id": student}
    entry = ensure(db, "submitted_assignment", dict(submitted))
    copies = {
        name: ensure(
            db, "submitted_notebook", {"notebook_id": row, "assignment_id": entry}, flagged=0
        )
        for name, row in layout.notebooks.items()
    }
    for (notebook, _), row in layout.scored.items():
        ensure(db, "grade", {"cell_id": row, "notebook_id": copies[notebook]}, needs_manual_grade=1)
    for (notebook, _), row in layout.commented.items():
        ensure(db, "comment", {"cell_id": row, "notebook_id": copies[notebook]})


def register(db: Database, assignment: Assignment, drop_marks: bool = False) -> Layout:
    """Brings the gradebook in step with `source/`; `drop_marks` is for cells that have left it."""
    with transaction(db):
        course = ensure(db, "course", {"id": COURSE_ID})
        layout = Layout(ensure(db, "assignment", {"name": assignment.name}, course_id=course))
        cells_before = db.execute("SELECT count(*) FROM base_cell").fetchone()[0]
        for notebook in assignment.notebooks:
            key: dict[str, object] = {"name": notebook.name, "assignment_id": layout.assignment}
            layout.notebooks[notebook.name] = ensure(db, "notebook", key, kernelspec="{}")
            for cell in notebook.cells:
                register_cell(db, layout, notebook.name, cell)
        if db.execute("SELECT count(*) FROM base_cell").fetchone()[0] > cells_before:
            query = "SELECT student_id FROM submitted_assignment WHERE assignment_id = ?"
            for (student,) in db.execute(query, (layout.assignment,)).fetchall():
                enrol(db, layout, student)
        remove_old_cells(db, assignment, layout, drop_marks)
    follow_source(db, assignment)
    return layout
