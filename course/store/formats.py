"""The number of every stored format, and the migration of each older one.

A migration only adds, and each of its steps is a rename or a transaction. So one that is killed
loses nothing, and the next command takes it up again.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection as Database
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from course.model.assignment import Assignment
from course.model.attempts import Attempt, files_digest
from course.model.digests import (
    cells_that_count,
    changed_limits,
    changed_settings,
    digest,
    file_digest,
    handed_in_digest,
)
from course.model.errors import CourseError
from course.model.files import files_in, write_atomically
from course.model.folder import TIMESTAMP_FILE, Course
from course.model.marks import UNKNOWN, Mark, Question, questions_of, run_of_nothing
from course.model.modules import imported_files
from course.model.notebook import CellKey, Json, Role
from course.model.reads import Reads
from course.model.rubric import MarkingItem, RubricItem
from course.model.runs import Run, answer_digest, run_of
from course.records import RESULT_FILE, RESULT_FORMAT, Answer, Behaviour, Result
from course.store.decisions import comment_row, mark_row, read_rubrics, rubric_row, save_decisions

GRADEBOOK_FORMAT = 3
RECEIPT_FORMAT = 2
RUN_FORMAT = 1
GROUPS_FORMAT = 1
EXTENSIONS_FORMAT = 1
UPDATE_FORMAT = 1
NBGRADER_REVISION = "e43177bfe90b"
OLDER_REVISIONS = ("b6d005d67074", "50a4d84c131a", "724cde206c17", "167914646830", "282d30a0218e")

RECEIPT_FILE = ".receipt.json"
BEHAVIOURS = TypeAdapter(dict[str, dict[str, Behaviour]])  # by notebook and test
RUNS_FOLDER = ".runs"
Record = TypeVar("Record", bound=BaseModel)

# They are in the same file as nbgrader's tables, so that a restored copy agrees with itself.
TABLES = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS course_decision (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        assignment TEXT, student TEXT, kind TEXT, notebook TEXT, cell TEXT, about TEXT, value TEXT,
        UNIQUE (assignment, student, kind, notebook, cell, about));
    -- TableValues, by the id of a row in submitted_assignment or assignment.
    CREATE TABLE IF NOT EXISTS course_view (id TEXT PRIMARY KEY, written TEXT);
    CREATE TABLE IF NOT EXISTS course_format (version INTEGER PRIMARY KEY);
    INSERT OR IGNORE INTO course_format VALUES ({GRADEBOOK_FORMAT});
    COMMIT;
"""


class Damaged(CourseError):
    """A stored file cannot be read. The message names it."""


class FolderView(BaseModel):
    """What we last put in a student's folder. Whatever differs from it is someone's change."""

    files: dict[str, str] | None = None  # digests by name; None while they are being exchanged
    stamp: str = ""  # the text of timestamp.txt
    timed: str = ""  # the attempt whose time that is
    attempts: int = 0  # how many there were
    signature: str = ""  # of the files' sizes and times: while it holds, they need no reading


@dataclass
class TableValues:
    """What nbgrader's tables hold for a submission. Cells go by "notebook/grade_id"."""

    # The automatic and manual scores, the extra credit, and whether it needs a manual grade.
    grades: dict[str, list[Any]] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    flagged: list[str] = field(default_factory=list)  # notebooks
    penalties: dict[str, float] = field(default_factory=dict)  # by notebook
    date: str | None = None  # the extension; for an assignment, its due date
    # Only in `course_view`, which has what we last wrote to the tables, and what that was about:
    files: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    flag_reasons: dict[str, list[str]] = field(default_factory=dict)


def save_view(db: Database, row_id: str, values: TableValues) -> None:
    """Notes what was written to a submission's or an assignment's rows."""
    db.execute("REPLACE INTO course_view VALUES (?, ?)", (row_id, json.dumps(vars(values))))


def parse(path: Path | str, text: bytes, kind: type[Record], newest: int) -> Record:
    """A stored record. Raises Damaged, or CourseError if its format is later than `newest`."""
    try:
        fields = json.loads(text)
        if fields.get("format", 1) > newest:
            raise CourseError(f"{path} was written by a newer version of `course`. Upgrade first.")
        return kind.model_validate(fields)
    except (ValueError, TypeError, AttributeError):
        raise Damaged(f"{path} is cut off or damaged. Restore it, or delete it.") from None


def load(path: Path | str, kind: type[Record], newest: int) -> Record | None:
    """As `parse`, from a file. None if there is no such file."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs as much as this)
            return parse(path, file.read(), kind, newest)
    except (FileNotFoundError, NotADirectoryError):
        return None


def as_line(record: BaseModel, number: int) -> str:
    """The record as one line of JSON, with the number of its format."""
    return json.dumps({"format": number} | record.model_dump(exclude_defaults=True), default=str)


def write_run(folder: Path, result: Result, reads: Reads, files: Json) -> None:
    """Keeps a run in a student's folder of `autograded/`.

    It is one file with a line each for the `Run`, its `Result`, the notebooks' texts by name, and
    the behaviours of its wrong answers. Runs from before version 0.4 lack the last.
    """
    run, whole = run_of(result, reads), result.model_dump_json()
    run.result_bytes = len(whole.encode())
    behaviours = {name: notebook.behaviours for name, notebook in result.notebooks.items()}
    last_line = BEHAVIOURS.dump_json(behaviours).decode()
    lines = [as_line(run, RUN_FORMAT), whole, json.dumps(files), last_line, ""]
    write_atomically(folder / RUNS_FOLDER / f"{run.submission_digest}.jsonl", "\n".join(lines))


def graded_before(folder: Path | str) -> list[str]:
    """The digests of the work that has a run in this folder of `autograded/`."""
    try:
        names = os.listdir(f"{folder}/{RUNS_FOLDER}")  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [name.removesuffix(".jsonl") for name in names if name.endswith(".jsonl")]


def groups_path(course: Course, assignment: str) -> Path:
    """Gives the file of an assignment's groups. It is not hidden, so any copy takes it along."""
    return course.root / "submitted" / f"{assignment}.groups.json"


def prepare(db: Database) -> None:
    """Adds our tables if they are lacking. Raises CourseError for a schema of another version."""
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    if "grade" not in tables:
        raise CourseError(
            "gradebook.db is not an nbgrader gradebook. Restore a copy of it, or move it away "
            "to start a new one."
        )
    has_version = "alembic_version" in tables
    revision = db.execute("SELECT * FROM alembic_version").fetchone() if has_version else None
    if revision is None or revision[0] in OLDER_REVISIONS:
        raise CourseError("gradebook.db is from an older nbgrader. Run `nbgrader db upgrade`.")
    if revision[0] != NBGRADER_REVISION:
        raise CourseError(
            f"gradebook.db is from a newer nbgrader (schema {revision[0]}). Upgrade `course` first."
        )
    if "course_view" not in tables:
        db.executescript(TABLES)
    version = db.execute("SELECT max(version) FROM course_format").fetchone()[0]
    if version > GRADEBOOK_FORMAT:
        raise CourseError("gradebook.db was used by a newer version of `course`. Upgrade first.")
    if version < GRADEBOOK_FORMAT:  # an older version would misread what is stored from now on
        db.execute("INSERT OR IGNORE INTO course_format VALUES (?)", (GRADEBOOK_FORMAT,))


# Groups, which were in a hidden folder up to version 0.3.0. Their format is the same.


def hidden_groups_path(course: Course, assignment: str) -> Path:
    """Gives the place where the assignment's groups used to be."""
    return course.root / "submitted" / ".groups" / f"{assignment}.json"


def move_hidden_groups(course: Course, assignment: str) -> None:
    """Moves the assignment's groups to their present place, unless there are newer ones."""
    old = hidden_groups_path(course, assignment)
    new = groups_path(course, assignment)
    if old.exists() and not new.exists():
        with course.lock():
            if not new.exists():
                old.rename(new)


# Receipts of format 1. They are upgraded as they are read, and the next writing command keeps that.


class FolderReceipt(FolderView):
    """The receipt in a student's folder, in either format."""

    format: int = 1
    counted: str = ""
    picked: bool = False
    email: str = ""
    attempts: Any = 0  # format 1 lists their names


def upgrade_attempt(attempt: Attempt, stamp_by_hand: str | None) -> None:
    """In format 1, `stamp` was the LMS's time again, and one by hand was in a file of its own."""
    attempt.stamp = stamp_by_hand
    attempt.by_hand = attempt.name.endswith("by-hand")
    attempt.order_unknown = attempt.lms == "Brightspace" and bool(attempt.unread_time)


def upgrade_folder(
    old: FolderReceipt, attempts: list[Attempt], shown: dict[str, str]
) -> FolderView:
    """Moves the choice and the address to the attempts. `shown` is what `old.counted` showed."""
    for attempt in attempts:
        attempt.email = attempt.email or old.email
        if old.picked and attempt.name == old.counted:
            attempt.chosen_among = len(old.attempts)
    files = shown if old.counted else None
    return FolderView(files=files, stamp=old.stamp, timed=old.counted, attempts=len(attempts))


# Gradebooks of format 1, of version 0.1, which had no tables of ours, and of nbgrader's own grader.

UNMIGRATED = """
    SELECT submission.id, student_id FROM submitted_assignment submission
    JOIN assignment ON assignment.id = assignment_id
    WHERE assignment.name = ? AND submission.id NOT IN (SELECT id FROM course_view)
"""
OLD_CELLS = """
    SELECT notebook.name AS notebook, cell.name AS cell, {0}.*,
           coalesce(grade_cells.max_score, task_cells.max_score) AS points
    FROM {0} JOIN base_cell cell ON cell.id = {0}.cell_id
    JOIN notebook ON notebook.id = cell.notebook_id
    LEFT JOIN grade_cells ON grade_cells.id = cell.id
    LEFT JOIN task_cells ON task_cells.id = cell.id
"""
OF_SUBMISSION = (
    " WHERE {0}.notebook_id IN (SELECT id FROM submitted_notebook WHERE assignment_id=?)"
)
FIRST_LIMITS = {
    "seconds",
    "memory_mb",
    "output_characters",
    "value_mb",
    "scratch_mb",
    "notebook_mb",
}


def migrate(db: Database, assignment: Assignment) -> None:
    """Puts on record whatever the gradebook has from before, for this assignment."""
    query = "SELECT 1 FROM assignment WHERE name = ? AND id NOT IN (SELECT id FROM course_view)"
    if not any(db.execute(one, (assignment.name,)).fetchone() for one in (query, UNMIGRATED)):
        return
    with assignment.course.lock(), db:
        db.execute("BEGIN IMMEDIATE")
        migration = Migration(db, assignment)
        migration.take_assignment()
        for row_id, student in db.execute(UNMIGRATED, (assignment.name,)).fetchall():
            migration.take_submission(row_id, student)


def first_tests_digest(assignment: Assignment) -> str:
    """What `tests_digest` was before format 2."""
    cells = []
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            if cell.is_code or cell.role is not Role.GIVEN:
                kind = notebook.name, cell.name, cell.role.name, cell.points, sorted(cell.tags)
                cells.append((*kind, cell.is_code, cell.source if cell.is_code else ""))
    modules = [file_digest(module.path) for module in imported_files(assignment)]
    side_files = [(name, file_digest(path)) for name, path in assignment.side_files.items()]
    limits = assignment.limits.model_dump(include=FIRST_LIMITS)
    return digest([cells, modules, side_files, limits, *changed_settings(assignment)])


def second_tests_digest(assignment: Assignment) -> str:
    """Returns what `tests_digest` was in version 0.3, whose runs do not say what they read."""
    root = assignment.course.root
    modules = imported_files(assignment)
    files = {module.name: module.path for module in modules} | assignment.side_files
    for package in sorted({"helpers", *(module.name.split(".")[0] for module in modules)}):
        if (root / package).is_dir():
            for name, path in files_in(root / package, follow_links=True).items():
                if path.suffix != ".py" and path.is_file():
                    files[f"{package}/{name}"] = path
    parts = cells_that_count(assignment)
    parts += [(name, file_digest(path)) for name, path in files.items()]
    return digest([*parts, changed_limits(assignment), *changed_settings(assignment)])


def nbgraders_cells(path: Path) -> dict[str, Json]:
    """The cells of nbgrader's autograded notebook by grade_id; none if it cannot be read."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return {raw["metadata"].get("nbgrader", {}).get("grade_id"): raw for raw in cells}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


class Migration:
    """Turns one assignment's older rows and results into facts. The old tables are left alone."""

    def __init__(self, db: Database, assignment: Assignment) -> None:
        self.db, self.assignment, self.course = db, assignment, assignment.course
        self.questions = questions_of(assignment)
        self.same_tests = {first_tests_digest(assignment): second_tests_digest(assignment)}
        self.has_our_tables = bool(
            db.execute("SELECT 1 FROM sqlite_master WHERE name = 'course_graded'").fetchone()
        )
        # The dates that were copied from course.toml, as pairs of a student (or none) and a date.
        path = Path(f"{self.course.gradebook}.{assignment.name}.deadlines")
        try:
            self.copies = json.loads(path.read_bytes()) if path.exists() else []
        except ValueError:
            raise Damaged(f"{path} is cut off or damaged. Restore it, or delete it.") from None

    def old_rows(self, query: str, *values: object) -> list[Any]:
        """The rows of a query on the tables of format 1, which may not be there."""
        return self.db.execute(query, values).fetchall() if self.has_our_tables else []

    def take_assignment(self) -> None:
        """The due date and the rubric items."""
        name = self.assignment.name
        query = "SELECT id, duedate FROM assignment WHERE name = ?"
        row_id, due = self.db.execute(query, (name,)).fetchone()
        if not self.db.execute("SELECT 1 FROM course_view WHERE id = ?", (row_id,)).fetchone():
            save_view(self.db, row_id, TableValues(date=due if ["", due] in self.copies else None))
            rubrics: dict[CellKey, list[MarkingItem]] = {}
            query = OLD_CELLS.format("course_item") + " WHERE notebook.assignment_id = ?"
            for row in self.old_rows(f"{query} ORDER BY as_written IS NULL, position", row_id):
                written = row["as_written"] and RubricItem(**json.loads(row["as_written"]))
                # The first `points` is the item's own.
                item = MarkingItem(
                    row["points"], row["criterion"], row["advice"], row["id"], written
                )
                rubrics.setdefault((row["notebook"], row["cell"]), []).append(item)
            save_decisions(self.db, name, [rubric_row(*pair) for pair in rubrics.items()])
        self.rubrics = read_rubrics(self.db, name)

    def take_result(self, student: str) -> Run | None:
        """Keeps `result.json` as a run. Gives the run that a gradebook of version 0.1 was at."""
        folder = self.course.autograded(student, self.assignment.name)
        first = folder / RUNS_FOLDER / "before-upgrade.json"
        with suppress(Damaged):  # then it is graded again
            result = load(folder / RESULT_FILE, Result, RESULT_FORMAT)
            if result and result.submission_digest not in graded_before(folder):
                # Such a gradebook does not say what it scores, and may be restored at any time.
                noted = json.loads((folder / RESULT_FILE).read_bytes()).get("work_before_upgrade")
                run = Run(**noted) if noted else run_of(result, Reads())
                write_atomically(first, as_line(run, RUN_FORMAT))
                result.tests_digest = self.same_tests.get(result.tests_digest, result.tests_digest)
                result.notes = [note for note in result.notes if note.kind != "recheck"]
                files = {path.name: path.read_text("utf-8") for path in folder.glob("*.ipynb")}
                write_run(folder, result, Reads(), files)
        return load(first, Run, RUN_FORMAT)

    def run_by_nbgrader(self, student: str) -> Run | None:
        """From the notebooks that nbgrader's own grader left in `autograded/`, which TAs marked."""
        submitted = self.course.submitted(student, self.assignment.name)
        autograded = self.course.autograded(student, self.assignment.name)
        if not submitted.is_dir() or (autograded / RESULT_FILE).exists():
            return None
        files = {name: handed_in_digest(path) for name, path in files_in(submitted).items()}
        stamp, graded_stamp = files.pop(TIMESTAMP_FILE, None), autograded / TIMESTAMP_FILE
        is_same = stamp == (handed_in_digest(graded_stamp) if graded_stamp.exists() else None)
        run = Run(submission_digest=files_digest(files) if is_same else "earlier files")
        for notebook in self.assignment.notebooks:
            with suppress(ValueError, KeyError, TypeError):
                for name, cell in nbgraders_cells(autograded / notebook.path.name).items():
                    if name and cell["metadata"]["nbgrader"].get("solution"):
                        source, pictures = "".join(cell["source"]), cell.get("attachments", {})
                        answer = Answer(source=source, attempted=True, attachments=pictures)
                        run.answers.setdefault(notebook.name, {})[name] = answer_digest(answer, [])
        return run if run.answers else None

    def marked_run(self, row_id: str, student: str, grades: list[Any]) -> Run | None:
        """What the submission's marks were given for, if there is any record of that."""
        run = self.take_result(student)
        for (work,) in self.old_rows("SELECT work FROM course_graded WHERE id = ?", row_id):
            if (run := Run.model_validate_json(work)).submission_digest:
                return run
            folder = self.course.autograded(student, self.assignment.name)
            return run_of_nothing(self.assignment, graded_before(folder))
        if run is None:
            return self.run_by_nbgrader(student)
        for row in grades:
            if row["auto_score"] != run.scores.get(row["notebook"], {}).get(row["cell"]):
                return None
        return run if run.submission_digest else None

    def take_submission(self, row_id: str, student: str) -> None:
        """Notes what its rows are about. The importer takes what is not made a fact here."""
        grades, comments = (
            self.db.execute((OLD_CELLS + OF_SUBMISSION).format(table), (row_id,)).fetchall()
            for table in ("grade", "comment")
        )
        run, view, facts = self.marked_run(row_id, student, grades), TableValues(), []
        if run:
            view.files, view.flagged = run.submission_digest, sorted(run.doubts)
            view.answers = {"/".join(k): one.answer_in(run) for k, one in self.questions.items()}
            view.flag_reasons = {notebook: [doubts] for notebook, doubts in run.doubts.items()}
        for row in self.old_rows("SELECT * FROM course_set_aside WHERE entry_id = ?", row_id):
            key, given = (row["notebook"], row["cell"]), json.loads(row["given"])
            if row["kind"] == "comment":
                facts.append(comment_row(student, key, row["work"], given))
            else:
                facts.append(mark_row(student, key, row["work"], self.mark(key, given)))
        for row in grades:
            key, name = (row["notebook"], row["cell"]), f"{row['notebook']}/{row['cell']}"
            given = {"auto": row["auto_score"], "manual": row["manual_score"], **row}
            query = "SELECT items, is_free FROM course_missed WHERE id = ? AND score = ?"
            for missed in self.old_rows(query, row["id"], row["manual_score"]):
                given |= dict(missed)
            needs_ta = row["needs_manual_grade"]
            view.grades[name] = [given["auto"], given["manual"], row["extra_credit"], needs_ta]
            if (mark := self.mark(key, given)).is_given:
                is_sent_back = needs_ta or (
                    run and was_sent_back(run, self.questions.get(key), mark)
                )
                answer = UNKNOWN if is_sent_back else view.answers.get(name, UNKNOWN)
                facts.append(mark_row(student, key, answer, mark))
        for row in comments:
            query = "SELECT 1 FROM course_earlier_comment WHERE id = ? AND text = ?"
            if self.old_rows(query, row["id"], row["manual_comment"]):
                key = row["notebook"], row["cell"]
                facts.append(comment_row(student, key, UNKNOWN, row["manual_comment"]))
                view.comments["/".join(key)] = row["manual_comment"]
        self.take_dates(row_id, student, view)
        save_decisions(self.db, self.assignment.name, facts)
        save_view(self.db, row_id, view)

    def mark(self, key: CellKey, given: dict[str, Any]) -> Mark:
        """A mark by items counts as having seen all that there are, as it did in format 1."""
        mark = Mark(given["manual"], given["points"], given["auto"], given["extra_credit"])
        if given.get("items") is None:
            return mark
        seen = [item.id for item in self.rubrics.get(key, ())]
        return mark._replace(
            seen=seen, missed=given["items"].split(), is_free=given["is_free"] == 1
        )

    def take_dates(self, row_id: str, student: str, view: TableValues) -> None:
        """Tells our copies of `course.toml` from what was set through nbgrader."""
        query = "SELECT extension FROM submitted_assignment WHERE id = ?"
        (extension,) = self.db.execute(query, (row_id,)).fetchone()
        view.date = extension if [student, extension] in self.copies else None
        query = """SELECT name, late_submission_penalty FROM submitted_notebook copy
                   JOIN notebook ON notebook.id = notebook_id
                   WHERE copy.assignment_id = ? AND late_submission_penalty NOT NULL"""
        view.penalties = dict(self.db.execute(query, (row_id,)).fetchall()) if self.copies else {}


def was_sent_back(run: Run, question: Question | None, mark: Mark) -> bool:
    """Version 0.1 kept that in a note, which outlasts the restoring of an older gradebook."""
    if question is None or question.cell.role is Role.TEST:
        return False
    notes = [note for note in run.noted("recheck") if (note.notebook, note.cell) == question.key]
    return any(note.text.endswith(f" gave {mark.score or 0:g}.") for note in notes)
